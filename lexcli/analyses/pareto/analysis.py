"""Everything that `pareto` finds for one corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from lexcli.analyses.grammar.grammar import Grammar
from lexcli.analyses.grammar.hierarchy import Hierarchy
from lexcli.analyses.grammar.maxent.counts import mutual_information
from lexcli.analyses.grammar.partition_files import Assignment, apply_partition, groups_of
from lexcli.analyses.grammar.settings import CLASSES
from lexcli.analyses.pareto.controls import Controls, run_controls
from lexcli.analyses.pareto.front import (
    Front,
    dendrogram_front,
    place,
    searched_front,
    with_features,
)
from lexcli.analyses.pareto.search import bottleneck
from lexcli.analyses.pareto.search.archive import Labels
from lexcli.analyses.pareto.search.fronts import Points, bend, boltzmann_bound, quality
from lexcli.analyses.pareto.settings import BETA, ENERGY, FrontSettings
from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress, unwatched
from lexcli.corpus.series import Corpus
from lexcli.tables.table import Row, Table


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    hierarchy: Hierarchy
    settings: FrontSettings
    seed: int
    fronts: dict[str, Front]
    """By method: "dendrogram", "search", or both."""
    own: Front | None
    """The user's own partition, as a front of one grammar."""
    controls: Controls | None

    @classmethod
    def run(
        cls,
        hierarchy: Hierarchy,
        settings: FrontSettings,
        seed: int,
        partition: Sequence[Assignment] | None = None,
        classes: int | None = None,
        progress: Progress = unwatched,
    ) -> Self:
        own = None
        if partition is not None:
            labels = apply_partition(partition, hierarchy.corpus)[0].astype(np.int16)[None]
            own = _measure("partition", labels, hierarchy, settings, progress)
        if settings.objectives == "energy":
            fronts = _energy_fronts(hierarchy, settings, seed, progress)
        else:
            wanted = [classes, None if own is None else int(own.classes[0])]
            levels = bottleneck.levels_to_search(hierarchy.text.size, filter(None, wanted))
            fronts = _information_fronts(hierarchy, settings, levels, seed, progress)
        controls = None
        if settings.shuffles:
            reusable = "search" in fronts and settings.moves == "swap"
            searched = fronts["search"].points if reusable else None
            controls = run_controls(hierarchy, settings, searched, seed, progress)
        return cls(hierarchy, settings, seed, fronts, own, controls)

    @property
    def corpus(self) -> Corpus:
        return self.hierarchy.corpus

    @property
    def front(self) -> Front:
        """The best front: the searched one, if there was a search."""
        return list(self.fronts.values())[-1]

    @cached_property
    def bound(self) -> Points:
        """The Boltzmann curve, from the finest grammar to the coarsest."""
        return boltzmann_bound(np.exp2(-self.hierarchy.finest.tables[0]))

    def pick(
        self, *, classes: int | None = None, beta: float | None = None, energy: float | None = None
    ) -> int:
        """The index in `front` of the grammar with these classes, this β̂ or this energy."""
        classes, beta, energy = CLASSES.check(classes), BETA.check(beta), ENERGY.check(energy)
        if [classes, beta, energy].count(None) != 2:
            raise SettingError(
                "classes", "or beta or energy picks a grammar; give one of the three"
            )
        if classes is not None:
            return self.front.with_classes(classes)
        if beta is not None:
            return self.front.at_beta(beta)
        assert energy is not None
        return self.front.at_energy(energy)

    def grammar(self, index: int | None = None, method: str | None = None, **pick: Any) -> Grammar:
        """The grammar at an index of a front, or the one that `pick` finds from the keywords."""
        front = self.fronts[method] if method and index is not None else self.front
        labels = front.labels[self.pick(**pick) if index is None else index]
        return Grammar.fit(self.hierarchy, labels.astype(np.int64))

    @cached_property
    def rows(self) -> Table:
        """A row for each grammar of each method, and for the user's own partition."""
        return Table.join(map(self._rows, filter(None, [*self.fronts.values(), self.own])))

    def _rows(self, front: Front) -> Table:
        betas = np.where(np.isnan(front.betas), np.array(None), front.betas)
        columns: dict[str, list[Any]] = {
            "corpus": [self.corpus.name] * len(front),
            "method": [front.method] * len(front),
            "classes": front.classes.tolist(),
            "energy": front.points.energy.tolist(),
            "entropy": front.points.entropy.tolist(),
            "pareto": front.optimal.tolist(),
            "beta_low": betas[:, 0].tolist(),
            "beta_high": betas[:, 1].tolist(),
        }
        if front.information is not None:
            columns["information"] = front.information.tolist()
        columns |= {name: [value] * len(front) for name, value in self._settings_used.items()}
        columns["partition"] = [groups_of(labels, self.corpus.alphabet) for labels in front.labels]
        return Table(columns)

    @property
    def _settings_used(self) -> Row:
        fitter = self.hierarchy.fitter
        used = self.hierarchy.reading.columns() | self.settings.columns()
        del used["method"]  # Each row names its own.
        resolved = {"smoothing": fitter.smoothing, "penalty": fitter.penalty, "seed": self.seed}
        return used | {"symbols": self.corpus.symbols} | resolved

    @cached_property
    def transitions(self) -> Table:
        """The transitions and straight stretches that stand out, each with its place and size."""
        return Table.from_rows(
            {
                "corpus": self.corpus.name,
                "method": front.method,
                "kind": feature.kind,
                "energy_low": float(front.points.energy[feature.first]),
                "energy_high": float(front.points.energy[feature.last]),
                "classes_finer": int(front.classes[feature.first]),
                "classes_coarser": int(front.classes[feature.last]),
                "beta_low": feature.beta_low,
                "beta_high": feature.beta_high,
                "size": feature.size,
                "noise": feature.noise,
            }
            for front in self.fronts.values()
            for feature in front.features
        )

    @cached_property
    def summary(self) -> Row:
        """The measures of the fronts and the outcome of the controls; None where not computed."""
        controls, counts = self.controls, self.hierarchy.counts
        straightness = controls.straightness if controls else None
        row: Row = {
            "corpus": self.corpus.name,
            "alphabet": len(counts),
            "pairs": int(counts.sum()),
            "information": mutual_information(counts),
            "information_shuffled": controls and float(controls.shuffled_information.mean()),
            "p_order": controls and controls.p_order,
        }
        for method in ("dendrogram", "search"):
            front = self.fronts.get(method) if self.settings.objectives == "energy" else None
            row[f"quality_{method}"] = front and quality(front.points, self.bound)
            row[f"bend_{method}"] = front and bend(front.points)
        return row | {
            "bend_tested": straightness and straightness.bend,
            "bend_shuffled": straightness and float(np.median(straightness.shuffled)),
            "bend_markov": straightness and float(np.median(straightness.markov)),
            "p_straight_shuffled": straightness and straightness.p_shuffled,
            "p_straight_markov": straightness and straightness.p_markov,
            "partition_distance": self.own and self.front.shortfall(self.own),
            **self._settings_used,
        }

    def __repr__(self) -> str:
        return f"<Analysis of {self.corpus.name}: {', '.join(self.fronts)}>"


def _energy_fronts(
    hierarchy: Hierarchy, settings: FrontSettings, seed: int, progress: Progress
) -> dict[str, Front]:
    dendrogram = dendrogram_front(hierarchy, progress)
    fronts = [] if settings.method == "search" else [dendrogram]
    if settings.method != "dendrogram":
        fronts.append(searched_front(hierarchy, dendrogram, seed, settings.effort, progress))
    return {front.method: with_features(front, hierarchy, seed, progress) for front in fronts}


def _information_fronts(
    hierarchy: Hierarchy, settings: FrontSettings, levels: list[int], seed: int, progress: Progress
) -> dict[str, Front]:
    fronts = {}
    if settings.method != "search":
        kept = bottleneck.kept_by_levels(hierarchy.counts, hierarchy.dendrogram)
        fronts["dendrogram"] = replace(dendrogram_front(hierarchy, progress), information=kept)
    if settings.method != "dendrogram":
        counts, dendrogram, jobs = hierarchy.counts, hierarchy.dendrogram, hierarchy.jobs
        labels = bottleneck.search_classes(
            counts, dendrogram, levels, seed, settings.effort, jobs, progress
        )
        fronts["search"] = _measure("search", labels, hierarchy, settings, progress)
    return fronts


def _measure(
    method: str, labels: Labels, hierarchy: Hierarchy, settings: FrontSettings, progress: Progress
) -> Front:
    front = Front(method, labels, place(hierarchy.fitter, hierarchy.counts, labels, progress))
    if settings.objectives == "energy":
        return front
    kept = [bottleneck.kept_information(hierarchy.counts, partition) for partition in labels]
    return replace(front, information=np.array(kept))
