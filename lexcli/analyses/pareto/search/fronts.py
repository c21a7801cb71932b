"""Grammars as points of energy and entropy, and the measures of a front."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexcli.analyses.grammar.partitions import Dendrogram, merged
from lexcli.analyses.pareto.search.archive import TIE, Labels
from lexcli.analyses.pareto.search.blocks import Blocks, load, symbol_table
from lexcli.analyses.pareto.search.logarithm import FAST, times_log
from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.kernels import kernel
from lexcli.core.progress import Progress, unwatched
from lexcli.measures.entropy import entropy


@dataclass(frozen=True, eq=False)
class Points:
    """Energies and entropies, in bits per pair."""

    energy: Floats
    entropy: Floats

    def __getitem__(self, chosen: Integers | Booleans) -> "Points":
        return Points(self.energy[chosen], self.entropy[chosen])

    @cached_property
    def optimal(self) -> Booleans:
        """Whether no other point is as good on both counts and better on one."""
        return undominated(self.energy, self.entropy)

    @cached_property
    def front(self) -> Integers:
        """The places of the optimal points by rising energy, with one of each set of equals."""
        places = np.flatnonzero(self.optimal)
        places = places[np.argsort(self.energy[places], kind="stable")]
        return places[np.diff(self.energy[places], prepend=-np.inf) > TIE]

    def normalised(self, ends: "Points") -> "Points":
        """These points, on axes where the first of `ends` is (0, 0) and the last is (1, 1)."""
        return Points(_rescaled(self.energy, ends.energy), _rescaled(self.entropy, ends.entropy))


def _rescaled(values: Floats, ends: Floats) -> Floats:
    span = ends[-1] - ends[0]
    rescaled: Floats = (values - ends[0]) / (span if span > TIE else 1)
    return rescaled


def undominated(costs: Floats, gains: Floats) -> Booleans:
    """Whether no other point has as low a cost and as high a gain, and is better on one."""
    order = np.argsort(costs)
    best_within = np.concatenate([[-np.inf], np.maximum.accumulate(gains[order])])
    best_if_cheaper = best_within[np.searchsorted(costs[order], costs - TIE)]
    best_if_no_dearer = best_within[np.searchsorted(costs[order], costs + TIE)]
    return (best_if_cheaper < gains - TIE) & (best_if_no_dearer <= gains + TIE)


def place(energies: Floats, labels: Integers, coarse: Floats) -> tuple[float, float]:
    """The energy and entropy of any model of classes, with each class spread over its members."""
    sizes = np.bincount(labels)
    cells = np.outer(sizes, sizes)
    energy = (coarse * merged(energies, labels) / cells).sum()
    return float(energy), entropy(coarse) + float((coarse * np.log2(cells)).sum())


def place_merged(probabilities: Floats, labels: Labels, progress: Progress = unwatched) -> Points:
    """The points of partitions, one to a row, whose models are the finest one merged."""
    blocks = Blocks.over(symbol_table(probabilities))
    points = np.empty((2, len(labels)))
    for row, partition in enumerate(labels):
        progress(row, len(labels))
        points[:, row] = load(blocks, partition)
    return Points(*points)


def place_levels(probabilities: Floats, dendrogram: Dendrogram) -> Points:
    """As `place_merged` for every level, in the time that it takes for one."""
    energies = -np.log2(probabilities)
    finest = float(np.einsum("ab,ab", probabilities, energies))
    changes = _merge_in_turn(probabilities.copy(), energies, dendrogram.joins)
    return Points(*(finest + changes.cumsum(axis=1)))


@kernel(fastmath=FAST)
def _merge_in_turn(masses: Floats, energies: Floats, joins: Integers) -> Floats:
    """The change in energy and entropy at each merge, by the sums in `blocks`."""
    sizes = np.ones(len(masses))
    changes = np.zeros((2, len(masses)))
    for merge in range(len(joins)):
        kept, absorbed = joins[merge, 0], joins[merge, 1]
        # Take out one class's terms and then the other's, and put in those of their union.
        for turn in range(3):
            label, sign = absorbed if turn == 0 else kept, 1 if turn == 2 else -1
            if turn == 2:
                sizes[kept] += sizes[absorbed]
                sizes[absorbed] = 0
                for table in (masses, energies):
                    for other in range(len(sizes)):
                        table[kept, other] += table[absorbed, other]
                    for other in range(len(sizes)):
                        table[other, kept] += table[other, absorbed]
            for other in range(len(sizes)):
                if sizes[other] == 0 or (turn == 1 and other == absorbed):
                    continue
                cells = sizes[label] * sizes[other]
                weight = sign / 2 if other == label else sign
                for first, second in ((label, other), (other, label)):
                    share = masses[first, second] / cells
                    changes[0, merge + 1] += weight * share * energies[first, second]
                    changes[1, merge + 1] -= weight * cells * times_log(share)
    return changes


def boltzmann_bound(probabilities: Floats, points: int = 201) -> Points:
    """The curve of Q ∝ P^b from b = 1 to 0, which no grammar can beat."""
    values, cells = np.unique(probabilities, return_counts=True)
    if len(values) > 10**5:
        points = 51
    energies = -np.log2(values)
    curve = np.empty((2, points))
    for point, power in enumerate(np.linspace(1, 0, points)):
        weights = cells * np.exp2(-power * energies)
        energy = (weights * energies).sum() / weights.sum()
        curve[:, point] = energy, power * energy + np.log2(weights.sum())
    return Points(*curve)


def quality(points: Points, bound: Points) -> float | None:
    """The area that the points dominate, as a share of the bound's. None if the bound has none."""
    if bound.energy[-1] - bound.energy[0] < 1e-6:
        return None
    front, curve = points[points.front].normalised(bound), bound.normalised(bound)
    widths = np.diff(front.energy.clip(0, 1), append=1)
    return float(widths @ front.entropy.clip(0, 1) / np.trapezoid(curve.entropy, curve.energy))


def bend(points: Points) -> float:
    """The front's largest distance from the chord between its ends, with both axes from 0 to 1."""
    front = points[points.front]
    front = front.normalised(front)
    return float(np.abs(front.entropy - front.energy).max() / np.sqrt(2))
