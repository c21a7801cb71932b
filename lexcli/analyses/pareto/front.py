"""The fronts of one corpus: the dendrogram's, the searched one, and the user's own classes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lexcli.analyses.grammar.hierarchy import Hierarchy
from lexcli.analyses.grammar.maxent.counts import smoothed
from lexcli.analyses.grammar.maxent.fitting import Fitter
from lexcli.analyses.grammar.maxent.model import Model
from lexcli.analyses.grammar.partitions import merged
from lexcli.analyses.pareto import phases
from lexcli.analyses.pareto.control_texts import resampled_counts
from lexcli.analyses.pareto.search import bottleneck
from lexcli.analyses.pareto.search.archive import TIE, Labels
from lexcli.analyses.pareto.search.points import (
    Points,
    place_levels,
    place_merged,
    place_model,
    undominated,
)
from lexcli.analyses.pareto.search.walkers import search_front
from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.seeds import derive_seed
from lexcli.core.wording import mention
from lexcli.core.workers import map_threads
from lexcli.simd.threads import single_threaded

RESAMPLES = 16
MOST_REFITS = 100
FEWEST_SYMBOLS_FOR_THREADS = 64


@dataclass(frozen=True, eq=False)
class Front:
    """The grammars of one method, from the finest to the coarsest. An index names one of them."""

    method: str
    objectives: str
    labels: Labels
    """Each grammar's partition, as a row of class numbers."""
    points: Points
    information: Floats
    """The mutual information that each keeps between the classes of neighbours."""
    features: tuple[phases.Feature, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def name(self) -> str:
        return "searched front" if self.method == "search" else f"{self.method} front"

    @cached_property
    def classes(self) -> Integers:
        classes: Integers = self.labels.max(axis=1).astype(np.int64) + 1
        return classes

    @cached_property
    def optimal(self) -> Booleans:
        """Whether no other grammar of this method dominates each."""
        if self.objectives == "energy":
            return self.points.optimal
        return undominated(self.classes.astype(float), self.information)

    @cached_property
    def betas(self) -> Floats:
        """The lowest and highest β̂ at which each minimises the free energy, or NaN."""
        if self.objectives == "energy" and self.method != "partition":
            return phases.beta_intervals(self.points)
        return np.full((len(self), 2), np.nan)

    def at_beta(self, beta: float) -> int:
        """The grammar that minimises F = E − S/β̂."""
        return int(np.flatnonzero((self.betas[:, 0] <= beta) & (beta <= self.betas[:, 1]))[0])

    def at_energy(self, energy: float) -> int:
        """The optimal grammar nearest to this energy."""
        places = np.flatnonzero(self.optimal)
        return int(places[np.abs(self.points.energy[places] - energy).argmin()])

    def with_classes(self, classes: int) -> int | None:
        """Any grammar with this many classes; of several, the one highest above the chord."""
        places = np.flatnonzero(self.classes == classes)
        if not len(places):
            return None
        shape = self.points[places].normalised(self.points)
        return int(places[np.argmax(shape.entropy - shape.energy)])

    def shortfall(self, other: "Front") -> float:
        """Bits of entropy that `other`'s grammar lacks, beside the best here of no more energy.

        For information, the bits lacking beside the best of no more classes.
        """
        if self.objectives == "information":
            best = self.information[self.classes <= other.classes[0]].max()
            return float(best - other.information[0])
        within = self.points.energy <= max(other.points.energy[0], self.points.energy.min()) + TIE
        return float(self.points.entropy[within].max() - other.points.entropy[0])


def place(
    fitter: Fitter,
    counts: Floats,
    labels: Labels,
    progress: Progress = unwatched,
    finest: Model | None = None,
) -> Points:
    """The exact energy and entropy of partitions, with the model refitted for each."""
    if fitter.moves == "swap":
        return place_merged(smoothed(counts, fitter.smoothing), labels, progress)
    fitter = replace(fitter, quick=True)

    def refit(partition: Integers, check: Progress) -> tuple[float, float, bool]:
        model = whole
        if not np.array_equal(partition, symbols):
            model = fitter.pairs(merged(counts, partition), np.bincount(partition), check)
        point = place_model(whole.tables[0], partition, np.exp2(-model.tables[0]))
        return *point, model.converged

    # Small fits are mostly Python, and would only take turns.
    jobs = fitter.jobs if len(counts) > FEWEST_SYMBOLS_FOR_THREADS else 1
    with single_threaded():
        symbols = np.arange(len(counts))
        whole = finest or fitter.pairs(counts, np.ones_like(symbols), progress)
        refitted = map_threads(refit, list(labels.astype(np.int64)), jobs, progress)
    energy, entropy, converged = np.transpose(refitted)
    if not converged.all():
        notes.warning(
            f"Some fits did not converge, so their points are rough: raise {mention('penalty')}."
        )
    return Points(energy, entropy)


def _place_own(hierarchy: Hierarchy, labels: Labels, progress: Progress) -> Points:
    return place(hierarchy.fitter, hierarchy.counts, labels, progress, hierarchy.finest)


def measured_front(
    method: str, objectives: str, labels: Labels, hierarchy: Hierarchy, progress: Progress
) -> Front:
    points = _place_own(hierarchy, labels, progress)
    return Front(method, objectives, labels, points, bottleneck.kept_by(hierarchy.counts, labels))


def dendrogram_front(hierarchy: Hierarchy, objectives: str, progress: Progress) -> Front:
    levels = hierarchy.dendrogram.levels
    if hierarchy.fitter.moves == "swap":
        points = place_levels(hierarchy.probabilities, hierarchy.dendrogram)
    else:
        points = _place_own(hierarchy, levels, progress)
    kept = bottleneck.kept_by_levels(hierarchy.counts, hierarchy.dendrogram)
    return Front("dendrogram", objectives, levels, points, kept)


def searched_front(
    hierarchy: Hierarchy, dendrogram: Front, seed: int, effort: float, progress: Progress
) -> Front:
    """Search with the finest model merged, which is exact for swaps; for flips, then refit."""
    probabilities = hierarchy.probabilities
    labels = search_front(
        probabilities, hierarchy.dendrogram, seed, effort, hierarchy.jobs, progress
    )
    if hierarchy.fitter.moves == "flip":
        spread = np.unique(np.linspace(0, len(labels) - 1, MOST_REFITS).round().astype(int))
        refitted, kept = _place_own(hierarchy, labels[spread], progress), dendrogram.optimal
        labels = np.vstack([labels[spread], dendrogram.labels[kept]])
        points = Points(*np.hstack([refitted.plane, dendrogram.points[kept].plane]))
    else:
        points = _place_own(hierarchy, labels, progress)
    labels = labels[points.front]
    information = bottleneck.kept_by(hierarchy.counts, labels)
    return Front("search", "energy", labels, points[points.front], information)


def with_features(front: Front, hierarchy: Hierarchy, seed: int, progress: Progress) -> Front:
    """The front with those of its transitions and straight stretches that are not noise."""
    fitter = hierarchy.fitter

    def replicas(places: Integers) -> tuple[list[Points], list[Points]]:
        labels = front.labels[places]
        seeds = [derive_seed(seed, "resample", number) for number in range(RESAMPLES)]
        resampled = [
            place(fitter, resampled_counts(hierarchy.text, each), labels, progress)
            for each in seeds
        ]
        # What smooths a spin glass is its penalty.
        fitters = [
            replace(
                fitter, smoothing=fitter.smoothing * factor, penalty=(fitter.penalty or 0) * factor
            )
            for factor in (0.1, 10)
        ]
        return resampled, [place(each, hierarchy.counts, labels, progress) for each in fitters]

    return replace(front, features=tuple(phases.robust_features(front.points, replicas)))
