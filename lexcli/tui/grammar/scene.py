"""One level of a corpus's grammar, with a cursor on a pair of its classes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from lexcli.analyses.grammar.fitted import Grammar
from lexcli.analyses.grammar.grammar import Grammars, grammars
from lexcli.analyses.grammar.verdict import describe_fit, describe_pair, strongest
from lexcli.analyses.grammar.view import coupling_heatmap, dendrogram_plot
from lexcli.charts.model import Plot
from lexcli.core.progress import Progress
from lexcli.core.text import printable, show_cell
from lexcli.tui.common.corpus_screen import CorpusCall
from lexcli.tui.common.scene import ChartMaker, Scene

_DENDROGRAM_MARGIN = 5
_TITLE_COLUMNS = 38
_MOST_MEMBERS = 12


@dataclass(frozen=True, eq=False)
class Level:
    call: CorpusCall
    grammar: Grammar
    findings: Mapping[str, Text]
    dendrogram: ChartMaker
    too_rare: NDArray[np.bool_]
    """The pairs that the heat map gives no colour."""

    @classmethod
    def read(cls, call: CorpusCall, classes: int | None, progress: Progress) -> Self:
        fitted = call.make(grammars, progress, classes=classes)
        assert isinstance(fitted, Grammars)
        return cls._of(call, fitted[0], progress)

    def at(self, classes: int | None, progress: Progress) -> Self:
        return self._of(self.call, self.grammar.at(classes, progress), progress)

    @classmethod
    def _of(cls, call: CorpusCall, fitted: Grammar, progress: Progress) -> Self:
        """Work out all that a scene needs, so that moving the cursor costs nothing."""
        fitted.assess(progress)
        findings = {}
        for name, pairs in zip(("attractions", "repulsions"), strongest(fitted), strict=True):
            title = f"Strongest {name}" if pairs else f"No {name} stand out from chance"
            findings[name] = Text.assemble((title, "bold"), *(f"\n{printable(p)}" for p in pairs))
        too_rare = np.isnan(np.asarray(coupling_heatmap(fitted).values, float))
        return cls(call, fitted, findings, partial(_dendrogram, fitted), too_rare)

    @property
    def classes(self) -> int:
        return len(self.grammar.names)

    @property
    def symbols(self) -> int:
        return len(self.grammar.corpus.alphabet)

    def commonest_pair(self) -> tuple[int, int]:
        return divmod(int(self.grammar.pairs[1, 2].count.argmax()), self.classes)

    def follow(self, earlier: "Level", cursor: tuple[int, int]) -> tuple[int, int]:
        """The cell here that holds the symbols of a cell at another level."""
        first, second = (np.argmax(earlier.grammar.labels == label) for label in cursor)
        return int(self.grammar.labels[first]), int(self.grammar.labels[second])

    def scene(self, cursor: tuple[int, int]) -> Scene:
        fitted, fit = self.grammar, self.grammar.summary[0]
        level = self.classes if self.classes < self.symbols else None
        return Scene(
            self.call.command("grammar", classes=level),
            lambda: fitted.rows,
            {"couplings": lambda _: coupling_heatmap(fitted, cursor), "tree": self.dendrogram},
            [
                ("shared bits", f"{fit['information']:.3f}"),
                ("pairs", f"{fit['pairs']:,}"),
                ("held-out bits", show_cell(fit["held_out_bits"])),
                ("symbols", f"{self.symbols:,} {fit['symbols']}"),
                ("classes", f"{self.classes:,}"),
                ("KL from the data", show_cell(fit["kl"])),
            ],
            f"{self.classes:,} of {self.symbols:,} classes",
            {"pair": self._describe(*cursor), **self.findings},
            inputs=self.call.inputs,
        )

    def _describe(self, first: int, second: int) -> Text:
        names, pairs = self.grammar.names, self.grammar.pairs[1, 2]
        coupling = pairs.coupling[first, second]
        effect = "attracts" if coupling < 0 else "repels" if coupling > 0 else "is neutral"
        if self.too_rare[first, second]:
            effect = "is too rare to tell"
        figures = (
            f"coupling {coupling:+.2f} bits, probability {pairs.probability[first, second]:.2g}"
        )
        lines = [
            Text.assemble(
                (printable(f"{names[first]} → {names[second]}"), "bold"), f" {effect}: {figures}"
            ),
            Text(printable(describe_pair(self.grammar, first, second))),
        ]
        for name in dict.fromkeys((names[first], names[second])):
            if len(members := self.grammar.classes[name]) > 1:
                listed = " ".join(members[:_MOST_MEMBERS]) + " …" * (len(members) > _MOST_MEMBERS)
                lines.append(Text(printable(f"{name} = {listed}"), "dim"))
        lines += [Text(), Text(printable(" ".join(describe_fit(self.grammar)[1:])), "dim")]
        return Text("\n").join(lines)


def _dendrogram(fitted: Grammar, size: tuple[int, int]) -> Plot:
    plot = dendrogram_plot(fitted, most_leaves=size[1] - _DENDROGRAM_MARGIN)
    if size[0] >= _TITLE_COLUMNS:
        return plot
    is_cut = plot.rows < len(fitted.labels)
    return replace(plot, title="Dendrogram, its top" if is_cut else "Dendrogram")
