"""A Pareto front, and the grammars along it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from rich.text import Text

from lexcli.analyses.grammar.fitted import Grammar
from lexcli.analyses.pareto.analysis import Picked
from lexcli.analyses.pareto.pareto import Pareto, pareto
from lexcli.analyses.pareto.verdict import brief_verdict, describe_fronts, verdict
from lexcli.analyses.pareto.view import front_plot
from lexcli.charts.model import Line, Plot
from lexcli.charts.palette import REGIONS
from lexcli.core.arrays import Integers
from lexcli.core.progress import Progress
from lexcli.core.seeds import derive_seed
from lexcli.core.settings import Value
from lexcli.core.text import printable
from lexcli.tui.common.corpus_screen import CorpusCall
from lexcli.tui.common.scene import Scene

_SENTENCES = 8
_ANNOTATED_COLUMNS = 90
_MOST_SYMBOLS_SHOWN = 400


@dataclass(frozen=True, eq=False)
class FrontWalk:
    call: CorpusCall
    result: Pareto
    places: Integers
    """The optimal grammars' indices in the front, from the finest to the coarsest."""
    findings: Text

    @classmethod
    def run(cls, call: CorpusCall, progress: Progress) -> Self:
        result = call.make(pareto, progress)
        analysis = result.analyses[0]
        paragraphs = [*verdict(analysis), *describe_fronts(analysis)]
        findings = Text.assemble(("Findings\n", "bold"), "\n".join(f"• {p}" for p in paragraphs))
        return cls(call, result, np.flatnonzero(analysis.front.optimal), findings)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def by_energy(self) -> bool:
        return self.result.analyses[0].settings.objectives == "energy"

    @property
    def opening(self) -> int:
        """The index of the grammar nearest the middle of those that win at some β̂."""
        wins = np.isfinite(self.result.analyses[0].front.betas[self.places, 0])
        winners = np.flatnonzero(wins) if wins.any() else np.arange(len(self))
        return int(winners[np.abs(winners - len(self) // 2).argmin()])

    def at_beta(self, beta: float) -> int:
        return int(np.abs(self.places - self.result.analyses[0].front.at_beta(beta)).argmin())

    def nearest_beta(self, index: int) -> float:
        """A β̂ that picks a grammar near this one."""
        betas = self.result.analyses[0].front.betas
        corners = np.flatnonzero(np.isfinite(betas[:, 0]))
        if not len(corners):
            return 0.5
        return float(
            betas[corners[np.abs(corners - self.places[index]).argmin()]].clip(max=1).mean()
        )

    def scene(self, index: int, beta: float | None, draw: int) -> Scene:
        """`draw` counts the times that other sentences were asked for."""
        analysis, place = self.result.analyses[0], int(self.places[index])
        front = analysis.front
        fitted = Grammar.fit(analysis.hierarchy, Picked(front, place).labels)
        pick = self._pick(place) if beta is None else {"beta": beta}
        classes = f"{front.classes[place]:,}"
        energy, entropy = front.points.energy[place], front.points.entropy[place]
        low, high = front.betas[place]
        wins = f"{low:.3f} to {high:.3f}" if high < np.inf else f"above {low:.3f}"
        kept = f"{front.information[place]:.3f} of {analysis.summary['information']:.3f}"
        measures = [("bits kept", kept)]
        if self.by_energy:
            measures += [
                ("energy, entropy", f"{energy:.3f}, {entropy:.3f}"),
                ("wins at β̂", "none" if np.isnan(low) else wins),
            ]
        return Scene(
            self.call.command("pareto", **pick),
            lambda: replace(analysis, picked=Picked(front, place)).rows,
            {"front": lambda size: self._plot(place, size[0] >= _ANNOTATED_COLUMNS)},
            [
                ("classes", classes),
                *reversed(brief_verdict(analysis).items()),
                *measures,
            ],
            f"grammar {index + 1:,} of {len(self):,}, from fine to coarse",
            {
                "groups": _classes(fitted),
                "sentences": _sentences(fitted, derive_seed(analysis.seed, "sentences", draw)),
                "findings": self.findings,
            },
            inputs=self.call.inputs,
        )

    def _plot(self, place: int, annotated: bool) -> Plot:
        """The front, with lines from the chosen grammar to the axes."""
        analysis = self.result.analyses[0]
        plot = front_plot(analysis, Picked(analysis.front, place), annotated)
        chosen = plot.layers[-1]
        (x,), (y,) = np.ravel(chosen.x), np.ravel(chosen.y)
        left = np.nanmin(np.concatenate([np.ravel(layer.x) for layer in plot.layers]))
        low = np.nanmin(np.concatenate([np.ravel(layer.y) for layer in plot.layers]))
        guides = Line([left, x, x], [y, y, low], style=chosen.style)
        return replace(plot, layers=[guides, *plot.layers])

    def _pick(self, place: int) -> dict[str, Value]:
        """The shortest option that picks this grammar."""
        front = self.result.analyses[0].front
        if not self.by_energy:
            return {"classes": int(front.classes[place])}
        energy = float(front.points.energy[place])
        roundings = (round(energy, digits) for digits in range(2, 16))
        return {"energy": next((e for e in roundings if front.at_energy(e) == place), energy)}


def _chip(text: str, number: int) -> Text:
    return Text(printable(text), f"#101010 on {REGIONS[number % len(REGIONS)]}")


def _merged(fitted: Grammar) -> list[list[str]]:
    return [members for members in fitted.classes.values() if len(members) > 1]


def _classes(fitted: Grammar) -> Text:
    """Each class of several symbols in braces and a colour, and then those that stand alone."""
    alone = [members[0] for members in fitted.classes.values() if len(members) == 1]
    chips = [
        _chip("{" + " ".join(members[:_MOST_SYMBOLS_SHOWN]) + "}", number)
        for number, members in enumerate(_merged(fitted))
    ]
    parts = [*chips, Text(printable(" ".join(alone[:_MOST_SYMBOLS_SHOWN])))]
    return Text.assemble((f"Classes ({len(fitted.names):,})\n", "bold"), Text(" ").join(parts))


def _sentences(fitted: Grammar, seed: int) -> Text:
    """Synthetic sentences, with each symbol in the colour of its class."""
    colours = {symbol: n for n, members in enumerate(_merged(fitted)) for symbol in members}
    lines = [
        Text(" ").join(
            _chip(symbol, colours[symbol]) if symbol in colours else Text(printable(symbol))
            for symbol in text.split(" ")[:_MOST_SYMBOLS_SHOWN]
        )
        for text in fitted.generate(_SENTENCES, seed).columns["text"]
    ]
    return Text("\n› ").join([Text("Synthetic sentences", "bold"), *lines])
