"""Everything that `pareto` finds for one corpus."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from lexcli.analyses.grammar.fitted import Grammar
from lexcli.analyses.grammar.hierarchy import Hierarchy
from lexcli.analyses.grammar.maxent.counts import mutual_information
from lexcli.analyses.grammar.partition_files import groups_of
from lexcli.analyses.pareto.controls import Controls, run_controls
from lexcli.analyses.pareto.front import (
    Front,
    dendrogram_front,
    measured_front,
    searched_front,
    with_features,
)
from lexcli.analyses.pareto.search import bottleneck
from lexcli.analyses.pareto.search.points import Points
from lexcli.analyses.pareto.settings import FrontSettings, Pick
from lexcli.analyses.pareto.shape import bend, boltzmann_bound, quality
from lexcli.core.arrays import Integers
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.corpus.series import Corpus
from lexcli.tables.table import Row, Table


class Picked(NamedTuple):
    """One grammar of a front."""

    front: Front
    place: int

    @property
    def labels(self) -> Integers:
        return np.array(self.front.labels[self.place], np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    hierarchy: Hierarchy
    settings: FrontSettings
    seed: int
    levels: Front
    """The dendrogram's, whatever the method: a search starts from them."""
    fronts: dict[str, Front]
    """By method: "dendrogram", "search", or both."""
    own: Front | None
    """The user's own partition, as a front of one grammar."""
    controls: Controls | None
    picked: Picked | None = None

    @classmethod
    def run(
        cls,
        hierarchy: Hierarchy,
        settings: FrontSettings,
        seed: int,
        partition: Integers | None,
        pick: Pick,
        progress: Progress = unwatched,
    ) -> Self:
        objectives, own = settings.objectives, None
        if partition is not None:
            labels = partition.astype(np.int16)[None]
            own = measured_front("partition", objectives, labels, hierarchy, progress)
        levels = dendrogram_front(hierarchy, objectives, progress)
        fronts = {} if settings.method == "search" else {"dendrogram": levels}
        if settings.method != "dendrogram":
            wanted = [*filter(None, [pick.classes]), *(own.classes.tolist() if own else [])]
            fronts["search"] = _search(hierarchy, settings, levels, wanted, seed, progress)
        if objectives == "energy":
            fronts = {m: with_features(f, hierarchy, seed, progress) for m, f in fronts.items()}
        controls = None
        if settings.shuffles:
            reusable = "search" in fronts and settings.moves == "swap"
            searched = fronts["search"].points if reusable else None
            controls = run_controls(hierarchy, settings, searched, seed, progress)
        found = cls(hierarchy, settings, seed, levels, fronts, own, controls)
        return replace(found, picked=found.find(pick)) if pick else found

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
        return boltzmann_bound(self.hierarchy.probabilities)

    def find(self, pick: Pick) -> Picked:
        """The grammar on the front with these classes, this β̂ or this energy."""
        front = self.front
        if pick.beta is not None:
            return Picked(front, front.at_beta(pick.beta))
        if pick.energy is not None:
            return Picked(front, front.at_energy(pick.energy))
        classes = self.hierarchy.check_classes(pick.classes)
        if (place := front.with_classes(classes)) is not None:
            return Picked(front, place)
        # Only the finished search shows this, and the dendrogram has every number of classes.
        nearest = front.classes[np.abs(front.classes - classes).argmin()]
        notes.warning(
            f"No grammar on the searched front of {self.corpus.name} has {classes:,} classes (the "
            f"nearest has {nearest:,}), so the dendrogram's is picked."
        )
        return Picked(self.levels, len(self.levels) - classes)

    def grammar(
        self, *, classes: int | None = None, beta: float | None = None, energy: float | None = None
    ) -> Grammar:
        """The grammar with these classes, this β̂ or this energy; by default, the one picked."""
        pick, picked = Pick.of(self.settings.objectives, classes, beta, energy), self.picked
        if pick or picked is None:
            pick.require("grammar")
            picked = self.find(pick)
        return Grammar.fit(self.hierarchy, picked.labels)

    @cached_property
    def rows(self) -> Table:
        """A row for each grammar of each method, and for the user's own partition."""
        fronts = self.fronts
        if self.picked and self.picked.front.method not in fronts:
            fronts = {"dendrogram": self.levels} | fronts
        return Table.join(map(self._rows, filter(None, [*fronts.values(), self.own])))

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
            "information": front.information.tolist(),
            "picked": [False] * len(front),
        }
        if self.picked and self.picked.front.method == front.method:
            columns["picked"][self.picked.place] = True
        columns |= {name: [value] * len(front) for name, value in self._settings_used.items()}
        columns["partition"] = groups_of(front.labels, self.corpus.alphabet)
        return Table(columns)

    @property
    def _settings_used(self) -> Row:
        used = self.hierarchy.settings_used | {"seed": self.seed}
        del used["method"]  # Each row names its own.
        return used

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
        controls, counts, picked = self.controls, self.hierarchy.counts, self.picked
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
            "picked_classes": picked and int(picked.front.classes[picked.place]),
            "picked_information": picked and float(picked.front.information[picked.place]),
            **self._settings_used,
        }

    def __repr__(self) -> str:
        return f"<Analysis of {self.corpus.name}: {', '.join(self.fronts)}>"


def _search(
    hierarchy: Hierarchy,
    settings: FrontSettings,
    levels: Front,
    wanted: list[int],
    seed: int,
    progress: Progress,
) -> Front:
    """The searched front. For information, it has a grammar at each `wanted` number of classes."""
    if settings.objectives == "energy":
        return searched_front(hierarchy, levels, seed, settings.effort, progress)
    sizes = bottleneck.levels_to_search(len(levels), wanted)
    counts, dendrogram, jobs = hierarchy.counts, hierarchy.dendrogram, hierarchy.jobs
    labels = bottleneck.search_classes(
        counts, dendrogram, sizes, seed, settings.effort, jobs, progress
    )
    return measured_front("search", "information", labels, hierarchy, progress)
