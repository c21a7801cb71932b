"""Partitions of an alphabet, held as the class number of each symbol, and Ward's dendrogram."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Floats, Integers


def renumbered(labels: NDArray[Any]) -> Integers:
    """The same partition, with its classes numbered from 0 in order of their first symbol."""
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[places]


def members(labels: NDArray[Any]) -> list[list[int]]:
    """The symbols of each class, in order of the classes' first symbols."""
    groups: dict[int, list[int]] = {}
    for symbol, label in enumerate(labels.tolist()):
        groups.setdefault(label, []).append(symbol)
    return list(groups.values())


def merged(table: Floats, labels: NDArray[Any]) -> Floats:
    """Sum a table of pairs of symbols into a table of pairs of classes."""
    classes = int(labels.max()) + 1
    cells = np.add.outer(labels.astype(np.int64) * classes, labels).ravel()
    sums = np.bincount(cells, table.ravel(), classes**2).astype(np.float64, copy=False)
    return sums.reshape(classes, classes)


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """An order in which to merge symbols, as a SciPy linkage matrix.

    Merge i joins nodes `linkage[i, 0]` and `linkage[i, 1]` at height `linkage[i, 2]` into node
    size + i. The nodes below `size` are the symbols.
    """

    linkage: Floats

    @classmethod
    def of(cls, energies: Floats) -> Self:
        """Cluster the symbols by their row and column of energies, with Ward's linkage."""
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import squareform

        profiles = np.hstack([energies, energies.T])
        profiles -= profiles.mean(axis=0)
        # One matrix product is many times faster than SciPy's distances on a large vocabulary.
        products = profiles @ profiles.T
        lengths = products.diagonal()
        squares = squareform(lengths[:, None] + lengths - 2 * products, checks=False)
        # Rounding keeps the last bits, which vary between machines, from breaking ties.
        return cls(linkage(np.sqrt(np.maximum(squares.round(7), 0)), "ward"))

    @property
    def size(self) -> int:
        return len(self.linkage) + 1

    @cached_property
    def joins(self) -> Integers:
        """For each merge, the first symbols of the two classes that it joins, lower one first."""
        firsts = list(range(self.size))
        joins = []
        for left, right in self.linkage[:, :2].astype(int).tolist():
            joins.append(sorted((firsts[left], firsts[right])))
            firsts.append(joins[-1][0])
        return np.array(joins, np.int64)

    @cached_property
    def levels(self) -> NDArray[np.int16]:
        """Every level's partition as a row, from the finest to the single class."""
        levels = np.empty((self.size, self.size), np.int16)
        levels[0] = np.arange(self.size)
        for merge, (kept, absorbed) in enumerate(self.joins):
            before = levels[merge]
            gone = before[absorbed]
            levels[merge + 1] = np.where(before == gone, before[kept], before - (before > gone))
        return levels

    def level(self, classes: int) -> Integers:
        """The partition with this many classes."""
        return np.array(self.levels[self.size - classes], np.int64)

    @cached_property
    def leaves(self) -> list[int]:
        """The symbols in an order in which no branches cross."""
        from scipy.cluster.hierarchy import leaves_list

        return [int(leaf) for leaf in leaves_list(self.linkage)]
