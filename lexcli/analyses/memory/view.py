"""Information against distance, held-out bits against history, and small machines."""

from collections.abc import Sequence

import numpy as np

from lexcli.analyses.memory.analysis import Analysis
from lexcli.analyses.memory.machine import Machine
from lexcli.charts.model import (
    GUIDE,
    Axis,
    Band,
    Chart,
    Edge,
    Graph,
    Layer,
    Line,
    Panels,
    Plot,
    Points,
)
from lexcli.charts.view import View, verdict_lines
from lexcli.core.arrays import Floats
from lexcli.tables.table import Table

MOST_DRAWN_STATES, MOST_DRAWN_TRANSITIONS = 10, 30
DECAY_TITLE = "Information against distance"
_STATES_SHOWN = 12
_SENTENCES_SHOWN = 40
_WORST_DRAWN = 0.75  # A fit that is further off would only be clutter.
_BELOW_FLOOR = 30  # How far under the floor the axis goes, as a factor.


def memory_view(analyses: Sequence[Analysis], summary: Table, sentences: Table | None) -> View:
    alone, first = len(analyses) == 1, summary[0]
    panels = [decay_plot(each, DECAY_TITLE if alone else each.corpus.name) for each in analyses]
    charts: list[Chart] = [panels[0] if alone else Panels(DECAY_TITLE, panels)]
    if any(each.prediction().bits for each in analyses):
        charts.append(prediction_plot(analyses))
    shown = ["corpus", "length", "reach", "decay", "entropy_rate_bound"]
    shown += [name for name in ("states", "statistical_complexity") if name in first]
    tables = {"": summary.select(shown)}
    for each in analyses:
        if machine := each.machine:
            whose = "" if alone else f" of {each.corpus.name}"
            charts += filter(None, [machine_graph(machine, f"ε-machine{whose}")])
            cut = f": the commonest {_STATES_SHOWN}" if len(machine.names) > _STATES_SHOWN else ""
            tables[f"States{whose}{cut}"] = state_table(machine, _STATES_SHOWN)
    if sentences is not None:
        cut = f": the first {_SENTENCES_SHOWN}" if len(sentences) > _SENTENCES_SHOWN else ""
        kept = ["text"] if alone else ["corpus", "text"]
        tables[f"Sentences{cut}"] = sentences[:_SENTENCES_SHOWN].select(kept)
    name = f"{first['corpus']} ({first['symbols']})" if alone else f"{len(analyses)} corpora"
    scope = ", within sentences" if first["within"] else ""
    verdicts = verdict_lines(summary)
    return View(f"Memory of {name}{scope}, seed {first['seed']}", charts, tables, verdicts, summary)


def decay_plot(analysis: Analysis, title: str = DECAY_TITLE) -> Plot:
    """The fits are of the information above the floor, so they are drawn on top of it."""
    decay, shape = analysis.decay(), analysis.shape
    x, clear = decay.distances, decay.clear
    least = max(float(np.median(decay.floor)) / _BELOW_FLOOR, 1e-12)

    def visible(values: Floats) -> Floats:
        return np.where(values >= least, values, np.nan)

    if analysis.is_periodic:  # Joined up, the floor's peaks would be a comb that hides the rest.
        layers: list[Layer] = [Points(x, visible(decay.floor), "floor", GUIDE, faint=True)]
    else:
        low, high = np.maximum([decay.floor_low, decay.floor_high], least)
        layers = [
            Band(x, low, "95% of shuffles", GUIDE, high),
            Line(x, visible(decay.floor), "floor", GUIDE),
        ]
    layers.append(Line(x, visible(decay.chain), "pair chain", 1))
    fitted = x <= decay.reach
    for style, name, fit in ((2, "power", shape.power), (3, "exponential", shape.exponential)):
        if fit and fit.misfit < _WORST_DRAWN and not analysis.is_periodic:
            curve = fit.at(x[fitted]) + decay.floor[fitted]
            layers.append(Line(x[fitted], curve, f"{name} fit", style, faint=shape.decay != name))
    counted = np.maximum(decay.information, least)
    for marked, label, faint in ((~clear, "not clear", True), (clear, "clear", False)):
        if marked.any():
            layers.append(Points(x[marked], counted[marked], label, faint=faint))
    return Plot(
        title, Axis("distance, symbols", log=True), Axis("information, bits", log=True), layers
    )


def prediction_plot(analyses: Sequence[Analysis]) -> Plot:
    layers: list[Layer] = []
    for style, each in enumerate(analyses):
        bits = each.prediction().bits
        label = each.corpus.name if len(analyses) > 1 else "every history"
        lengths = np.arange(len(bits))
        layers += [Line(lengths, bits, label, style), Points(lengths, bits, label, style)]
        if machine := each.machine:
            x, y = [machine.history], [machine.held_out_bits]
            layers.append(Points(x, y, "ε-machine", len(analyses), prominent=True))
    longest = max(len(each.prediction().bits) for each in analyses)
    ticks = [(length, str(length)) for length in range(0, longest, 1 + longest // 12)]
    axes = Axis("history, symbols", ticks=ticks), Axis("held-out bits per symbol")
    return Plot("Prediction as the history grows", *axes, layers)


def machine_graph(machine: Machine, title: str) -> Graph | None:
    """None for a machine that is too large to draw."""
    if len(machine.names) > MOST_DRAWN_STATES or len(machine.counts) > MOST_DRAWN_TRANSITIONS:
        return None
    columns = machine.sources, machine.targets, machine.symbols, machine.probabilities
    edges = [
        Edge(source, target, f"{machine.alphabet[symbol]}: {probability:.2g}", probability)
        for source, target, symbol, probability in zip(*(c.tolist() for c in columns), strict=True)
    ]
    several = max(map(len, machine.histories)) > 1
    notes = ["after " + " | ".join(histories) for histories in machine.histories if several]
    return Graph(title, machine.names, edges, notes)


def state_table(machine: Machine, count: int) -> Table:
    """The commonest states, each with its histories and the symbols that it expects most."""

    def expected(state: int) -> str:
        return ", ".join(
            f"{machine.alphabet[machine.symbols[k]]} {machine.probabilities[k]:.0%}"
            for k in machine.likeliest(state, 3)
        )

    return Table(
        {
            "after": [" | ".join(histories) for histories in machine.histories[:count]],
            "share": (machine.visits / machine.visits.sum())[:count].tolist(),
            "comes": [expected(state) for state in range(min(count, len(machine.names)))],
        }
    )
