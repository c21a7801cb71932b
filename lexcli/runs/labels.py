"""What charts and sentences call a run's columns."""

from collections.abc import Mapping

from lexcli.core.settings import Settings, Value
from lexcli.core.text import show_cell

_LABELS = {
    "entropy": "entropy (bits)",
    "entropy_argmax": "argmax entropy (bits)",
    "message_entropy": "message entropy (bits)",
    "accuracy_held_out": "held-out accuracy",
    "updates_taken": "updates",
    "mean_steps": "mean steps per episode",
    "1/alpha": "1/α",
    "alpha": "α",
    "beta": "β",
    "size": "size S",
    "iterations": "iterations N",
}


def label(column: str) -> str:
    return _LABELS.get(column, column.replace("_", " "))


def noun(column: str) -> str:
    """The label without its unit, for a sentence."""
    return label(column).removesuffix(" (bits)")


def sentence_case(words: str) -> str:
    return words[:1].upper() + words[1:] if words[:1].isascii() else words  # Not α to Α.


def name_group(group: Mapping[str, Value]) -> str:
    return ", ".join(f"{label(name)} = {show_cell(value)}" for name, value in group.items())


def run_heading(title: str, settings: Settings, seed: int) -> str:
    """The heading of a lone run, with the settings that are not the defaults."""
    given, usual = settings.columns(), type(settings)().columns()
    changed = {name: value for name, value in given.items() if value not in (usual.get(name), None)}
    return " · ".join(filter(None, [title, name_group(changed), f"seed {seed}"]))


def signed(tau: float | None) -> str:
    return "–" if tau is None else f"{tau:+.2f}".replace("-", "−")


def show_p(p_value: float | None, equals: str = "") -> str:
    if p_value is None or p_value != p_value:
        return "–"
    return f"{equals}{p_value:.2g}" if p_value >= 1e-3 else "< 0.001"
