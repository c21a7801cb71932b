"""The Pareto fronts of the grammars of one corpus or several, with their controls."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lexcli.analyses.grammar.corpora import read_for_fitting
from lexcli.analyses.grammar.fitted import Grammar
from lexcli.analyses.grammar.hierarchy import Hierarchy
from lexcli.analyses.grammar.partition_files import (
    Partition,
    apply_partition,
    check_files,
    read_partition,
)
from lexcli.analyses.pareto.analysis import Analysis
from lexcli.analyses.pareto.settings import FrontSettings, Pick
from lexcli.analyses.pareto.verdict import verdict
from lexcli.analyses.pareto.view import pareto_view
from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.calls import public, take_settings
from lexcli.core.errors import SettingError
from lexcli.core.files import PathLike
from lexcli.core.names import Names
from lexcli.core.progress import Progress, part_of, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.core.workers import resolve_jobs
from lexcli.corpus.settings import CorpusSettings
from lexcli.corpus.sources import CorpusLike
from lexcli.tables.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Pareto(Result):
    """An analysis of each corpus, all with one share of smoothing."""

    analyses: list[Analysis]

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
        """The grammar with these classes, this β̂ or this energy; by default, the one picked."""
        if len(self.analyses) > 1:
            raise SettingError("corpus", "must be one to pick a grammar; use `analyses[i].grammar`")
        return self.analyses[0].grammar(classes=classes, beta=beta, energy=energy)

    def headline(self) -> str:
        return "fronts of " + ", ".join(each.corpus.name for each in self.analyses)

    def view(self) -> View:
        return pareto_view(self.analyses, self.summary)


@public(CorpusSettings, FrontSettings)
def pareto(
    *corpora: CorpusLike,
    classes: int | None = None,
    beta: float | None = None,
    energy: float | None = None,
    partition: Partition | None = None,
    save_partition: PathLike | None = None,
    overwrite: bool = False,
    pool: bool = False,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> Pareto:
    """Find the Pareto-optimal grammars of each corpus, or of the embedded sample.

    `classes`, `beta` or `energy` picks a grammar on the front, which `save_partition` writes.
    `partition` places your own classes beside the front. `settings` are the other options of
    `lexcli pareto`, such as `symbols="upos"`, `objectives="information"` or `shuffles=999`.
    """
    reading = take_settings(CorpusSettings, settings)
    chosen = FrontSettings.of(settings)
    seed, jobs = resolve_seed(seed), resolve_jobs(jobs)
    pick = Pick.of(chosen.objectives, classes, beta, energy)
    if save_partition is not None:
        pick.require("save_partition")
    several = len(corpora) > 1 and not pool
    saved = check_files(corpora, reading, partition, save_partition, overwrite, several)

    own = None if partition is None else read_partition(partition)
    read = read_for_fitting(
        corpora, reading, own, pool=pool, label=label, seed=seed, progress=progress
    )
    hierarchies = [Hierarchy(corpus, reading, chosen, jobs=jobs) for corpus in read]
    if several and chosen.smooths:
        # Smoothing sets the energy of unseen pairs, so all take the share that the sparsest needs.
        chosen = replace(chosen, smoothing=max(each.fitter.smoothing for each in hierarchies))
        hierarchies = [replace(each, settings=chosen) for each in hierarchies]

    # Whatever can be refused is, for every corpus, before any is searched.
    partitions = [None if own is None else apply_partition(own, each)[0] for each in read]
    for each in hierarchies:
        each.check_classes(pick.classes)
        each.fitter.check_size(each.text.size)

    analyses = []
    for number, (each, labels) in enumerate(zip(hierarchies, partitions, strict=True)):
        # A corpus's stages each count from 0, so among several only the corpora are counted.
        report = part_of(progress, number, len(read), 0) if several else progress
        analyses.append(Analysis.run(each, chosen, seed, labels, pick, report))
    if saved:
        analyses[0].grammar().save_partition(saved)
    return Pareto(analyses)
