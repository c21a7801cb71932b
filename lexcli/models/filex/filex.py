"""The call for one run of FiLex, and its result."""

import math
from dataclasses import dataclass
from functools import cached_property

from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.arrays import Floats
from lexcli.core.calls import public
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.models.filex.settings import FilexSettings
from lexcli.models.filex.simulation import Outcomes, Runs, follow, simulate
from lexcli.tables.table import Row, Table


@dataclass(frozen=True, eq=False, repr=False)
class FilexRun(Result):
    """One finished run."""

    settings: FilexSettings
    seed: int
    entropy: float
    """In bits."""
    diversity: float
    """1 − Σp², the chance that two words drawn from the lexicon differ."""
    probabilities: Floats
    """Each word's probability; shape (S,)."""

    @classmethod
    def of(cls, settings: FilexSettings, seed: int, alone: Outcomes) -> "FilexRun":
        entropy, diversity = alone.entropy.item(), alone.diversity.item()
        return cls(settings, seed, entropy, diversity, alone.probabilities)

    @cached_property
    def expected_diversity(self) -> float:
        """The exact mean of `diversity` over all seeds."""
        return float(_alone(self.settings, self.seed).expected_diversity()[0])

    @cached_property
    def trace(self) -> Table:
        """This run's `entropy` at each checkpoint `iteration`."""
        stops, outcomes = follow(self.settings, self.seed)
        return Table({"iteration": stops.tolist(), "entropy": outcomes.entropy.tolist()})

    def row(self) -> Row:
        """The run as `lexcli filex` reports it."""
        return {**self.settings.columns(), "seed": self.seed, "entropy": self.entropy}

    def view(self, detail: str = "run", exact: bool = False) -> View:
        from lexcli.runs.view import lexicon_chart, lexicon_table, trace_chart

        charts, tables = [lexicon_chart(self.probabilities)], {}
        if detail == "trace":
            charts.append(trace_chart([self.trace], "iteration"))
        if detail == "lexicon":
            tables["Commonest words"] = lexicon_table(self.probabilities)
        sentences = [
            f"Entropy {self.entropy:.4g} bits of at most {math.log2(self.settings.size):.4g}:"
            f" as much as {2**self.entropy:,.1f} equally common words."
        ]
        if exact:
            sentences.append(
                f"1 − Σp² is {self.diversity:.5g} in this run;"
                f" its exact expectation is {self.expected_diversity:.5g}."
            )
        return View(charts=charts, tables=tables, sentences=sentences)


@public(FilexSettings)
def filex(
    *, seed: int | None = None, progress: Progress = unwatched, **settings: float
) -> FilexRun:
    """Run FiLex once. The settings are `alpha`, `beta`, `size` and `iterations`."""
    checked, seed = FilexSettings.of(settings), resolve_seed(seed)
    outcomes = simulate(_alone(checked, seed), lexicons=True, progress=progress)
    return FilexRun.of(checked, seed, outcomes)


def _alone(settings: FilexSettings, seed: int) -> Runs:
    return Runs.of(settings.alpha, settings.beta, settings.size, settings.iterations, seed)
