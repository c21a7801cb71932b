"""Charts of a Lewis game: the language itself, and how it formed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexcli.charts.model import Axis, Line, MessageGrid, Plot
from lexcli.charts.view import View
from lexcli.core.arrays import Integers
from lexcli.core.text import show_cell
from lexcli.models.lewis.language import Language
from lexcli.models.lewis.objects import Objects
from lexcli.models.lewis.run import LewisRun
from lexcli.models.lewis.settings import MEASURES
from lexcli.runs.labels import label
from lexcli.runs.trainer import outline
from lexcli.runs.view import lexicon_chart, lexicon_table

_MOST_SIDE = 40  # Rows, and columns, of the grid of messages.


def run_view(run: LewisRun, list_symbols: bool = False) -> View:
    """One run, for a terminal or a figure."""
    view = outline(run, "Lewis game", f"{run.updates_taken:,} updates", learning_curves)
    if run.diverged:
        return view
    charts, tables = [message_grid(run.language), *view.charts], {}
    if run.lexicon is not None and (list_symbols or len(view.charts) < 4):
        bars = lexicon_chart(run.lexicon, "Symbols")
        charts.append(replace(bars, x=replace(bars.x, label="symbol, by rank")))
    if run.lexicon is not None and list_symbols:
        tables["Commonest symbols"] = lexicon_table(run.lexicon)
    return replace(view, charts=charts, tables=tables, sentences=describe(run.language))


def percent(share: float | None) -> str:
    """Rounded down, so that 100% means every trial."""
    return "–" if share is None else f"{int(1e3 * share + 1e-6) / 10:g}%"


def describe(language: Language) -> list[str]:
    hidden, count = int(language.world.held_out.sum()), len(language.symbols)
    skill = f"Accuracy {percent(language.accuracy)} on {count - hidden:,} training objects"
    if hidden:
        skill += f" and {percent(language.accuracy_held_out)} on {hidden:,} held out"
    shown = {name: show_cell(getattr(language, name, None)) for name in MEASURES}
    sentences = [
        f"{skill}, after {language.updates_taken:,} updates.",
        f"Entropy {shown['entropy']} bits a symbol and {shown['message_entropy']} a message;"
        f" mean length {shown['mean_length']}.",
    ]
    structure = [f"{name} {shown[name]}" for name in ("topsim", "posdis", "bosdis")]
    if None in (language.topsim, language.posdis, language.bosdis):
        structure[-1] += " (a dash needs several attributes, and messages that vary)"
    return [*sentences, f"Compositionality: {', '.join(structure)}."]


def learning_curves(snapshots: Sequence[Language]) -> list[Plot]:
    """Those that have something to show."""
    plots = [accuracy_curve(snapshots), structure_curve(snapshots), entropy_curve(snapshots)]
    if snapshots[0].world.settings.ending == "variable":
        plots.append(length_curve(snapshots))
    return [plot for plot in plots if plot.layers]


def _curve(snapshots: Sequence[Language], title: str, axis: Axis, **labels: str) -> Plot:
    updates = [each.updates_taken for each in snapshots]
    curves = {name: np.array([getattr(each, name) for each in snapshots], float) for name in labels}
    lines = [
        Line(updates, values, labels[name], style)
        for style, (name, values) in enumerate(curves.items())
        if np.isfinite(values).any()
    ]
    return Plot(title, Axis("updates"), axis, lines)


def accuracy_curve(snapshots: Sequence[Language]) -> Plot:
    share = Axis("accuracy", limits=(0, 1.02))
    return _curve(snapshots, "Accuracy", share, accuracy="training", accuracy_held_out="held out")


def structure_curve(snapshots: Sequence[Language]) -> Plot:
    names = {name: name for name in ("topsim", "posdis", "bosdis")}
    return _curve(snapshots, "Compositionality", Axis("score"), **names)


def entropy_curve(snapshots: Sequence[Language]) -> Plot:
    return _curve(snapshots, "Entropy", Axis("bits"), entropy="symbols", message_entropy="messages")


def length_curve(snapshots: Sequence[Language]) -> Plot:
    span = Axis("mean length", limits=(0, 1.02 * snapshots[0].world.settings.length))
    return _curve(snapshots, "Length", span, mean_length="")


def message_grid(language: Language) -> MessageGrid:
    """The last attribute across and the others down. Objects that fill no grid form a list."""
    objects = language.world.objects
    down = len(objects.names) - 1
    places = _arrange(objects, down) if down else None
    if places is None or (places >= 0).mean() < 0.5:
        down += 1
        places = _arrange(objects, down)
    present, shown = places >= 0, int((places >= 0).sum())
    title = "Messages" + (
        f" of {shown:,} of {len(objects):,} objects" if shown < len(objects) else ""
    )
    return MessageGrid(
        title,
        np.where(present[..., None], language.symbols[places], -1),
        [" ".join(map(str, objects.meaning(place)[:down])) for place in places.max(1)],
        [" ".join(map(str, objects.meaning(place)[down:])) for place in places.max(0)],
        row_label=", ".join(map(label, objects.names[:down])) if down < 9 else f"{down} attributes",
        column_label="".join(map(label, objects.names[down:])),
        marked=present & language.world.held_out[places],
        marked_label="held out",
        crossed=present & (language.understood[places] < 0.5),
        crossed_label="misunderstood",
    )


def _arrange(objects: Objects, down: int) -> Integers:
    """The object in each cell, or −1, with a row for each combination of the first attributes."""
    rows: dict[tuple[int, ...], int] = {}
    columns: dict[tuple[int, ...], int] = {}
    places = np.full((_MOST_SIDE, _MOST_SIDE), -1)
    for place, meaning in enumerate(objects.meanings[:50_000].tolist()):
        row = rows.setdefault(tuple(meaning[:down]), len(rows))
        if row < _MOST_SIDE:
            column = columns.setdefault(tuple(meaning[down:]), len(columns))
            if column < _MOST_SIDE:
                places[row, column] = place
    used: Integers = places[places.max(1) >= 0][:, : len(columns)]
    return used
