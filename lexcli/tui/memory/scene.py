"""A corpus's memory, with one state of its ε-machine picked out."""

from dataclasses import dataclass
from typing import Self

from rich.text import Text

from lexcli.analyses.memory.machine import Machine
from lexcli.analyses.memory.memory import Memory, memory
from lexcli.analyses.memory.view import decay_plot, machine_graph, prediction_plot
from lexcli.charts.model import Axis, Bars, Chart, Plot
from lexcli.core.progress import Progress
from lexcli.core.text import printable, show_cell
from lexcli.tui.common.corpus_screen import CorpusCall
from lexcli.tui.common.scene import ChartMaker, Scene

_COLUMNS_PER_BAR = 7
_MOVES_LISTED = 4


@dataclass(frozen=True, eq=False)
class Recall:
    call: CorpusCall
    result: Memory
    charts: dict[str, ChartMaker]

    @classmethod
    def run(cls, call: CorpusCall, progress: Progress) -> Self:
        result = call.make(memory, progress)
        result.assess(progress)
        (analysis,) = result.analyses
        charts: dict[str, ChartMaker] = {"decay": lambda _: decay_plot(analysis)}
        if analysis.prediction().bits:
            charts["prediction"] = lambda _: prediction_plot(result.analyses)
        return cls(call, result, charts)

    @property
    def states(self) -> int:
        machine = self.result.analyses[0].machine
        return len(machine.names) if machine else 0

    def scene(self, state: int) -> Scene:
        row, machine = self.result.summary[0], self.result.analyses[0].machine
        readings = [
            ("reach", f"{row['reach']:,}"),
            ("decay", row["decay"]),
            ("entropy rate ≤", show_cell(row["entropy_rate_bound"])),
            ("symbols", f"{row['length']:,} {row['symbols']}"),
        ]
        findings, charts = Text(printable(row["verdict"])), self.charts
        caption = "] finds the ε-machine"
        if machine:
            complexity = show_cell(machine.statistical_complexity)
            readings[1:1] = [("states", f"{self.states:,}"), ("complexity", complexity)]
            findings = Text("\n").join([_describe(machine, state), findings])
            charts = charts | {"machine": lambda size: _machine_chart(machine, state, size[0])}
            caption = f"state {state + 1:,} of {self.states:,}"
        command, rows = self.call.command("memory"), lambda: self.result.rows
        texts = {"findings": findings}
        return Scene(command, rows, charts, readings, caption, texts, inputs=self.call.inputs)


def _describe(machine: Machine, state: int) -> Text:
    moves = ", ".join(
        f"{machine.alphabet[machine.symbols[k]]} {machine.probabilities[k]:.0%}"
        f" → {machine.names[machine.targets[k]]}"
        for k in machine.likeliest(state, _MOVES_LISTED)
    )
    after = printable("After " + " | ".join(machine.histories[state]))
    return Text.assemble((after, "bold"), printable(f" comes {moves}."))


def _machine_chart(machine: Machine, state: int, columns: int) -> Chart:
    """The whole machine if it is small, and otherwise what one state expects."""
    if graph := machine_graph(machine, "ε-machine"):
        return graph
    taken = machine.likeliest(state, max(2, columns // _COLUMNS_PER_BAR - 1))
    names = [machine.alphabet[symbol] for symbol in machine.symbols[taken]]
    bars = Bars(range(len(taken)), machine.probabilities[taken])
    return Plot(f"After {machine.names[state]}", Axis.named("", names), Axis("probability"), [bars])
