"""Grammars as points of energy and entropy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexcli.analyses.grammar.partitions import Dendrogram, merged, seen_pairs
from lexcli.analyses.pareto.search.archive import TIE, Labels
from lexcli.analyses.pareto.search.logarithm import FAST, times_log
from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.kernels import kernel, step
from lexcli.core.progress import Progress, unwatched
from lexcli.measures.entropy import entropy


@dataclass(frozen=True, eq=False)
class Points:
    """Energies and entropies, in bits per pair."""

    energy: Floats
    entropy: Floats

    def __getitem__(self, chosen: Integers | Booleans) -> "Points":
        return Points(self.energy[chosen], self.entropy[chosen])

    @property
    def plane(self) -> Floats:
        """The energies and the entropies, as two rows."""
        return np.array([self.energy, self.entropy])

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


def place_model(energies: Floats, labels: Integers, coarse: Floats) -> tuple[float, float]:
    """The energy and entropy of any model of classes, with each class spread over its members."""
    sizes = np.bincount(labels)
    cells = np.outer(sizes, sizes)
    energy = (coarse * merged(energies, labels) / cells).sum()
    return float(energy), entropy(coarse) + float((coarse * np.log2(cells)).sum())


def place_merged(probabilities: Floats, labels: Labels, progress: Progress = unwatched) -> Points:
    """The points of partitions, one to a row, whose models are the finest one merged."""
    least, seen = seen_pairs(probabilities)
    points = np.empty((2, len(labels)))
    for row, partition in enumerate(labels):
        progress(row, len(labels))
        sizes, cells = np.bincount(partition), seen.merged(partition)
        areas = sizes[cells.firsts] * sizes[cells.seconds]
        shares, savings = least + cells.values[0] / areas, cells.values[1]
        points[:, row] = (shares * savings).sum(), (shares * areas * np.log2(shares / least)).sum()
    return Points(*(-np.log2(least) - points))


def place_levels(probabilities: Floats, dendrogram: Dendrogram) -> Points:
    """As `place_merged` for every level, in the time that it takes for a few."""
    least, seen = seen_pairs(probabilities)
    sums = np.zeros((*probabilities.shape, 2))
    sums[seen.firsts, seen.seconds] = seen.values.T
    finest = -np.log2(least) - ((least + seen.values[0]) * seen.values[1]).sum()
    changes = _merge_in_turn(sums, least, dendrogram.joins)
    return Points(*(finest - changes.cumsum(axis=1)))


@kernel(fastmath=FAST)
def _merge_in_turn(sums: Floats, least: float, joins: Integers) -> Floats:
    """The change at each merge in the two sums of `place_merged`, over the seen pairs."""
    sizes, changes = np.ones(len(sums)), np.zeros((2, len(sums)))
    classes = np.arange(len(sums))
    for merge in range(len(joins)):
        kept, absorbed = joins[merge, 0], joins[merge, 1]
        own, other_size = sizes[kept], sizes[absorbed]
        energy = entropy = 0.0
        remaining = 0
        for place in range(len(sums) - merge):
            other = classes[place]
            classes[remaining] = other
            remaining += other != absorbed
            if other in (kept, absorbed):
                continue
            size = sizes[other]
            for side in range(2):
                a, b, c, d = (
                    (kept, other, absorbed, other) if side else (other, kept, other, absorbed)
                )
                excess, savings = sums[a, b, 0], sums[a, b, 1]
                more_excess, more_savings = sums[c, d, 0], sums[c, d, 1]
                if excess + more_excess > 0:
                    sums[a, b, 0], sums[a, b, 1] = excess + more_excess, savings + more_savings
                    first = _terms(excess, savings, own * size, least)
                    second = _terms(more_excess, more_savings, other_size * size, least)
                    both = _terms(sums[a, b, 0], sums[a, b, 1], (own + other_size) * size, least)
                    energy += both[0] - first[0] - second[0]
                    entropy += both[1] - first[1] - second[1]
        excess = savings = 0.0
        for a in (kept, absorbed):
            for b in (kept, absorbed):
                part = _terms(sums[a, b, 0], sums[a, b, 1], sizes[a] * sizes[b], least)
                energy, entropy = energy - part[0], entropy - part[1]
                excess, savings = excess + sums[a, b, 0], savings + sums[a, b, 1]
        sums[kept, kept, 0], sums[kept, kept, 1], sizes[kept] = excess, savings, own + other_size
        both = _terms(excess, savings, sizes[kept] ** 2, least)
        changes[0, merge + 1], changes[1, merge + 1] = energy + both[0], entropy + both[1]
    return changes


@step(fastmath=FAST, forceinline=True)
def _terms(excess: float, savings: float, area: float, least: float) -> tuple[float, float]:
    """What a pair of classes, of `area` pairs of symbols, takes off the energy and the entropy."""
    share = least + excess / area
    return share * savings, area * least * times_log(share / least)
