"""The settings of a Lewis game."""

from collections.abc import Mapping
from dataclasses import dataclass

from lexcli.core.errors import SettingError
from lexcli.core.settings import Settings, Value, choice, integer, parameters, real, text
from lexcli.core.wording import mention
from lexcli.runs.presets import Preset

MEASURES: Mapping[str, type] = {
    "updates_taken": int,
    "accuracy": float,
    "accuracy_held_out": float,
    "entropy": float,
    "message_entropy": float,
    "mean_length": float,
    "topsim": float,
    "posdis": float,
    "bosdis": float,
    "status": str,
}
"""What a run reports, in column order."""

MOST_OBJECTS = 10**6
MOST_ATTRIBUTES = 100
MOST_VALUES = 10**4
"""Of all attributes together."""
_MOST_DRAWS = 10**8  # Random numbers for one batch.


@dataclass(frozen=True)
class LewisSettings(Settings):
    """Everything but the seed that shapes a run."""

    task: str = choice(
        "reconstruct",
        "The receiver names every attribute of the object, or picks it out among distractors.",
        "reconstruct",
        "discriminate",
    )
    distractors: int = integer(
        4,
        "Other objects shown beside the target (discriminate).",
        least=1,
        most=1000,
        when={"task": ("discriminate",)},
    )
    objects: str | None = text(
        None,
        "A table of your own objects: a row for each, a column for each attribute, and an"
        " optional `count`.",
    )
    attributes: int = integer(2, "Attributes of an object.", least=1, most=19)
    values: int = integer(10, "Values of each attribute.", least=2, most=MOST_VALUES)
    frequencies: str = choice(
        "uniform",
        "Objects come up equally often, or in proportion to 1 / their rank.",
        "uniform",
        "zipf",
    )
    held_out: float = real(0.1, "Share of the objects that training never shows.", most=0.99)
    size: int = integer(
        10, "Symbols to choose from, not counting the end mark.", least=1, most=4096, symbol="S"
    )
    length: int = integer(
        3, "Most symbols in a message, not counting the end mark.", least=1, most=100
    )
    ending: str = choice(
        "fixed",
        "Every message has the full length, or the sender chooses when to stop.",
        "fixed",
        "variable",
    )
    length_cost: float = real(
        0.0,
        "Loss added for each symbol (variable ending).",
        most=1e6,
        when={"ending": ("variable",)},
    )
    hidden: int = integer(64, "Units in each agent's GRU.", least=1, most=2048)
    embedding: int = integer(16, "Dimensions of a symbol's embedding.", least=1, most=2048)
    estimator: str = choice(
        "reinforce",
        "The sender learns by REINFORCE, or through the soft symbols of a Gumbel-Softmax.",
        "reinforce",
        "gumbel",
    )
    temperature: float = real(
        1.0,
        "Temperature of the Gumbel-Softmax; lower is nearer one-hot.",
        least=1e-6,
        most=1e6,
        when={"estimator": ("gumbel",)},
    )
    batch_size: int = integer(1024, "Episodes in each update.", least=1, most=2**17)
    updates: int = integer(1000, "Steps of Adam.", least=0, most=10**9)
    learning_rate: float = real(3e-3, "Adam's step size.", most=1e6, positive=True)
    entropy_coefficient: float = real(
        0.5,
        "Weight of the bonus for varied symbols (reinforce).",
        most=1e6,
        when={"estimator": ("reinforce",)},
    )
    engine: str = choice(
        "numba",
        "What trains the agents: our compiled code, or plain PyTorch, which is far slower.",
        "numba",
        "torch",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.objects is not None:
            for name in filter(self._changed, ("attributes", "values")):
                raise SettingError(name, f"cannot be set along with {mention('objects')}")
        elif self.values**self.attributes > MOST_OBJECTS:
            raise SettingError(
                "attributes",
                f"{self.attributes} with {self.values:,} values each make more than the limit of"
                f" {MOST_OBJECTS:,} objects; list a sample of them in {mention('objects')}",
            )
        else:
            self.count_held_out(self.values**self.attributes)
        if self.batch_size * (self.draws + self.candidates) > _MOST_DRAWS:
            most = _MOST_DRAWS // (self.draws + self.candidates)
            raise SettingError("batch_size", f"must be at most {most:,} in a game this large")

    def _changed(self, name: str) -> bool:
        return bool(getattr(self, name) != parameters(type(self))[name].default)

    def columns(self) -> dict[str, Value]:
        unused = () if self.objects is None else ("attributes", "values")
        return super().columns() | dict.fromkeys(unused)

    def count_held_out(self, objects: int) -> int:
        """The share of this many objects, rounded down. Refuses to leave too few for a game."""
        count = int(objects * self.held_out + 1e-9)  # 100 × 0.29 falls just short of 29.
        if objects - count < 2:
            raise SettingError("held_out", f"must leave at least 2 of the {objects:,} objects")
        return count

    @property
    def choices(self) -> int:
        """What the sender picks from: the symbols, and then the end mark if it may stop early."""
        return self.size + (self.ending == "variable")

    @property
    def symbol_cost(self) -> float:
        """The length cost, where the sender has a say in the length."""
        return self.length_cost if self.ending == "variable" else 0.0

    @property
    def candidates(self) -> int:
        """Objects in an episode: the target, and any distractors."""
        return 1 + (self.distractors if self.task == "discriminate" else 0)

    @property
    def draws(self) -> int:
        """Random numbers that the sender uses in an episode."""
        return self.length * (self.choices if self.estimator == "gumbel" else 1)

    def operations(self, features: int) -> int:
        """Roughly the floating-point operations that an episode costs if it shares none."""
        inputs = self.embedding if self.estimator == "gumbel" else 0
        step = 3 * self.hidden * (self.hidden + inputs + 16) + 1000
        choosing = self.length * self.choices * (self.hidden + 2 * inputs + 32)
        answer = self.hidden * (features if self.task == "reconstruct" else 4 * self.candidates)
        answers = self.length + 1 if inputs and self.ending == "variable" else 1
        return 6 * ((2 * self.length + 1) * step + choosing + answers * answer)


LEWIS_PRESETS = {
    "learning-rate": Preset("learning_rate", {"learning_rate": "1e-4:0.1:500"}),
    "batch-size": Preset("batch_size", {"batch_size": "8:2048:500"}),
    "size": Preset("size", {"size": "4:64:500"}),
    "updates": Preset("updates", {"updates": "10:5000:500"}),
}
