"""The Pareto fronts of the grammars of one corpus or several, with their controls."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lexcli.analyses.grammar.grammar import Grammar
from lexcli.analyses.grammar.hierarchy import Hierarchy, Source, gather_corpora, split_settings
from lexcli.analyses.grammar.partition_files import Partition, read_partition
from lexcli.analyses.grammar.settings import CLASSES
from lexcli.analyses.pareto.analysis import Analysis
from lexcli.analyses.pareto.settings import FrontSettings
from lexcli.analyses.pareto.verdict import verdict
from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.tables.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Pareto:
    """An analysis of each corpus, all with one share of smoothing."""

    analyses: list[Analysis]

    @property
    def normalised(self) -> bool:
        """Whether the alphabets differ, so that only normalised axes can be compared."""
        return len({frozenset(analysis.corpus.alphabet) for analysis in self.analyses}) > 1

    @cached_property
    def rows(self) -> Table:
        """A row for each grammar, in bits per pair."""
        return Table.join(analysis.rows for analysis in self.analyses)

    @cached_property
    def transitions(self) -> Table:
        """A row for each transition or straight stretch that stands out from noise."""
        return Table.join(analysis.transitions for analysis in self.analyses)

    @cached_property
    def summary(self) -> Table:
        """A row for each corpus."""
        return Table.from_rows(
            analysis.summary
            | {"transitions": list(analysis.transitions), "verdict": " ".join(verdict(analysis))}
            for analysis in self.analyses
        )

    @property
    def verdict(self) -> str:
        """What the controls show, in plain sentences, with a line for each corpus."""
        return "\n".join(f"{row['corpus']}: {row['verdict']}" for row in self.summary)

    def grammar(
        self, *, classes: int | None = None, beta: float | None = None, energy: float | None = None
    ) -> Grammar:
        """The grammar on the front with these classes, this β̂ or this energy."""
        if len(self.analyses) > 1:
            raise SettingError("corpus", "must be one to pick a grammar; use `analyses[i].grammar`")
        return self.analyses[0].grammar(classes=classes, beta=beta, energy=energy)

    def __repr__(self) -> str:
        return f"<Pareto fronts of {', '.join(each.corpus.name for each in self.analyses)}>"


def pareto(
    *corpora: Source,
    partition: Partition | None = None,
    classes: int | None = None,
    pool: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> Pareto:
    """Find the Pareto-optimal grammars of each corpus, or of the embedded sample.

    `partition` places your own classes beside the front. `classes` adds a number of classes to
    those searched for information. `settings` are the options of `lexcli pareto`, such as
    `symbols="upos"`, `objectives="information"`, `effort=10` or `shuffles=999`.
    """
    reading, chosen = split_settings(FrontSettings, settings)
    seed, classes = resolve_seed(seed), CLASSES.check(classes)
    own = None if partition is None else read_partition(partition)
    hierarchies = [
        Hierarchy(corpus, reading, chosen, jobs=jobs)
        for corpus in gather_corpora(corpora, reading, pool, progress)
    ]
    if len(hierarchies) > 1:
        # Smoothing sets the energy of unseen pairs, so all take the share that the sparsest needs.
        chosen = replace(chosen, smoothing=max(each.fitter.smoothing for each in hierarchies))
        hierarchies = [replace(each, settings=chosen) for each in hierarchies]
    return Pareto(
        [Analysis.run(each, chosen, seed, own, classes, progress) for each in hierarchies]
    )
