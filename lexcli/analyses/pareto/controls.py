"""Hold a corpus against shuffled copies of itself and against random Markov chains."""

from dataclasses import dataclass

import numpy as np

from lexcli.analyses.grammar.hierarchy import Hierarchy
from lexcli.analyses.grammar.maxent.counts import mutual_information, smoothed
from lexcli.analyses.grammar.partitions import Dendrogram
from lexcli.analyses.pareto.control_texts import markov_counts, shuffled_counts
from lexcli.analyses.pareto.search.points import Points, place_levels, place_merged
from lexcli.analyses.pareto.search.walkers import search_front
from lexcli.analyses.pareto.settings import FrontSettings
from lexcli.analyses.pareto.shape import bend
from lexcli.core.arrays import Floats
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import derive_seed
from lexcli.core.workers import map_threads, resolve_jobs
from lexcli.measures.significance import p_value
from lexcli.simd.threads import single_threaded

MOST_CELLS_AT_ONCE = 2**24
"""Each control holds about 100 bytes for every pair of symbols, so many cores could fill memory."""


@dataclass(frozen=True, eq=False)
class Straightness:
    """The bend of the corpus's front, which is its largest distance from its chord, and others'."""

    bend: float
    shuffled: Floats
    markov: Floats
    shuffled_front: Points
    """The front of one shuffled copy, to draw."""

    @property
    def p_shuffled(self) -> float:
        """How often a shuffled copy's front is as straight."""
        return p_value(-self.bend, -self.shuffled)

    @property
    def p_markov(self) -> float:
        return p_value(-self.bend, -self.markov)


@dataclass(frozen=True, eq=False)
class Controls:
    information: float
    shuffled_information: Floats
    straightness: Straightness | None
    """None where the objective is information, which has no energy-entropy front."""

    @property
    def p_order(self) -> float:
        """How often neighbours in a shuffled copy share as much information."""
        return p_value(self.information, self.shuffled_information)


def run_controls(
    hierarchy: Hierarchy,
    settings: FrontSettings,
    searched: Points | None,
    seed: int,
    progress: Progress = unwatched,
) -> Controls:
    """Treat the corpus and every control alike: the same smoothing, clustering, swaps and effort.

    `searched` is the corpus's own searched front under swap moves, if that is at hand.
    """
    counts, smoothing = hierarchy.counts, hierarchy.fitter.smoothing
    with_fronts = settings.objectives == "energy"

    def front(counts: Floats, seed: int, check: Progress) -> Points:
        probabilities = smoothed(counts, smoothing)
        if settings.cluster_on == "couplings":
            dendrogram = Dendrogram.of_couplings(counts)
        else:
            dendrogram = Dendrogram.of(probabilities)
        if settings.controls == "dendrogram":
            return place_levels(probabilities, dendrogram)
        labels = search_front(probabilities, dendrogram, seed, settings.effort, 1, check)
        return place_merged(probabilities, labels, check)

    drawn: list[Points] = []

    def control(number: int, check: Progress) -> list[float]:
        """A shuffled copy's information, then the bends of its front and of a random chain's."""
        shuffle_seed, chain_seed = (derive_seed(seed, use, number) for use in ("shuffle", "chain"))
        shuffled = shuffled_counts(hierarchy.text, shuffle_seed)
        if not with_fronts:
            return [mutual_information(shuffled)]
        shuffled_front = front(shuffled, shuffle_seed, check)
        if number == 0:
            drawn.append(shuffled_front)
        check(0, 0)
        chain_front = front(markov_counts(counts, chain_seed), chain_seed, check)
        return [mutual_information(shuffled), bend(shuffled_front), bend(chain_front)]

    jobs = min(resolve_jobs(hierarchy.jobs), max(MOST_CELLS_AT_ONCE // counts.size, 1))
    with single_threaded():
        outcomes = map_threads(control, range(settings.shuffles), jobs, progress)
    information, *bends = np.transpose(outcomes)
    straightness = None
    if with_fronts:
        if searched is None or settings.controls == "dendrogram":
            own = front(counts, seed, progress)
        else:
            own = searched
        straightness = Straightness(bend(own), bends[0], bends[1], drawn[0])
    return Controls(mutual_information(counts), information, straightness)
