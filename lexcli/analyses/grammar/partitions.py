"""Partitions of an alphabet, held as the class number of each symbol, and Ward's dendrogram."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Booleans, Floats, Integers

LARGE_ALPHABET = 512
SPARSE_SHARE = 1 / 32
DECIMALS = 7
"""Rounding squared distances keeps their last bits, which vary by machine, from breaking ties."""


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
class Cells:
    """Some cells of a table of pairs. Few pairs of a large vocabulary occur, so these are few."""

    firsts: Integers
    seconds: Integers
    values: Floats
    """A row for each quantity, with a column for each cell."""

    @classmethod
    def where(cls, chosen: Booleans, table: Floats) -> Self:
        places = np.flatnonzero(chosen)
        return cls(places // len(table), places % len(table), table.take(places)[None])

    def merged(self, labels: NDArray[Any]) -> Self:
        """The sums by pairs of classes, for the pairs in which the first quantity's is not 0."""
        classes = int(labels.max()) + 1
        codes = labels.astype(np.int64)[self.firsts] * classes + labels[self.seconds]
        if classes**2 <= 8 * len(codes):
            sums = np.array([np.bincount(codes, values) for values in self.values])
            kept = np.flatnonzero(sums[0])
            sums = sums[:, kept]
        else:
            kept, places = np.unique(codes, return_inverse=True)
            sums = np.array([np.bincount(places, values) for values in self.values])
        return type(self)(kept // classes, kept % classes, sums.astype(np.float64, copy=False))


def seen_pairs(probabilities: Floats) -> tuple[float, Cells]:
    """The least probability, which every unseen pair has, and the cells that exceed it.

    Their two quantities are that excess, and the bits of energy that they save.
    """
    least = float(probabilities.min())
    seen = Cells.where(probabilities > least, probabilities)
    values = np.vstack([seen.values - least, np.log2(seen.values / least)])
    return least, replace(seen, values=values)


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """An order in which to merge symbols, as a SciPy linkage matrix.

    Merge i joins nodes `linkage[i, 0]` and `linkage[i, 1]` at height `linkage[i, 2]` into node
    size + i. The nodes below `size` are the symbols.
    """

    linkage: Floats

    @classmethod
    def of(cls, probabilities: Floats) -> Self:
        """Cluster the symbols by their row and column of energies, with Ward's linkage."""
        if len(probabilities) >= LARGE_ALPHABET:
            return cls._of_products(_sparse_products(probabilities))
        energies = -np.log2(probabilities)
        profiles = np.hstack([energies, energies.T])
        profiles -= profiles.mean(axis=0)
        return cls._of_products(profiles @ profiles.T)

    @classmethod
    def of_couplings(cls, counts: Floats) -> Self:
        """Cluster the symbols by the direction of their row and column of couplings.

        Plain couplings would still part frequent from rare, since smoothing makes rare symbols
        attract one another. Here a pair with little evidence is neutral, each neighbour weighs as
        much as it is frequent, and every symbol's profile has a length of 1.
        """
        products = _coupling_products(counts) + _coupling_products(counts.T)
        scales = 1 / np.sqrt(np.maximum(products.diagonal(), 1e-9))
        products *= scales
        products *= scales[:, None]
        return cls._of_products(products)

    @classmethod
    def _of_products(cls, products: Floats) -> Self:
        """Ward's linkage from the profiles' inner products, which it may overwrite.

        One matrix product is many times faster than SciPy's distances on a large vocabulary.
        """
        if len(products) >= LARGE_ALPHABET:
            from lexcli.analyses.grammar.ward import ward

            return cls(ward(products, DECIMALS))
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import squareform

        lengths = products.diagonal()
        squares = squareform(lengths[:, None] + lengths - 2 * products, checks=False)
        return cls(linkage(np.sqrt(np.maximum(squares.round(DECIMALS), 0)), "ward"))

    @property
    def size(self) -> int:
        return len(self.linkage) + 1

    @cached_property
    def joins(self) -> Integers:
        """For each merge, the first symbols of the two classes that it joins, lower one first."""
        firsts = list(range(self.size))
        nodes = self.linkage[:, :2].astype(np.int64)
        for left, right in zip(*nodes.T.tolist(), strict=True):
            firsts.append(min(firsts[left], firsts[right]))
        return np.sort(np.array(firsts)[nodes], axis=1)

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

    def top(self, classes: int) -> Self:
        """The last merges alone, whose leaves are the classes of `level(classes)`."""
        merges = self.linkage[self.size - classes :].copy()
        nodes, new = merges[:, :2].astype(int), 2 * self.size - classes
        firsts = np.append(np.arange(self.size), self.joins[:, 0])[nodes]
        merges[:, :2] = np.where(nodes < new, self.level(classes)[firsts], nodes - new + classes)
        sizes = [1] * classes
        for left, right in merges[:, :2].astype(int).tolist():
            sizes.append(sizes[left] + sizes[right])
        merges[:, 3] = sizes[classes:]
        return type(self)(merges)

    @cached_property
    def leaves(self) -> list[int]:
        """The symbols in an order in which no branches cross."""
        from scipy.cluster.hierarchy import leaves_list

        return [int(leaf) for leaf in leaves_list(self.linkage)]


def _sparse_products(probabilities: Floats) -> Floats:
    """The inner products of the symbols' savings, which set them as far apart as energies do."""
    from scipy.sparse import csc_array

    size, (_, seen) = len(probabilities), seen_pairs(probabilities)
    places = np.append(seen.firsts, seen.seconds), np.append(seen.seconds, seen.firsts + size)
    return _row_products(csc_array((np.tile(seen.values[1], 2), places), (size, 2 * size)))


def _coupling_products(counts: Floats) -> Floats:
    """The inner products of the rows of weighted couplings.

    A row is log₂(expected + 1), which symbols of one frequency share, less log₂(count + 1).
    """
    firsts, seconds = counts.sum(axis=1), counts.sum(axis=0)
    frequencies, kinds = np.unique(firsts, return_inverse=True)
    expected = np.log2(np.outer(frequencies, seconds / seconds.sum()) + 1) * np.sqrt(seconds)
    if len(counts) < LARGE_ALPHABET:
        rows: Floats = expected[kinds] - np.log2(counts + 1) * np.sqrt(seconds)
        return rows @ rows.T
    from scipy.sparse import csc_array

    seen = csc_array(counts)
    seen.data = np.log2(seen.data + 1) * np.repeat(np.sqrt(seconds), np.diff(seen.indptr))
    mixed = (expected @ expected.T)[kinds] / 2 - seen @ expected.T
    products = _row_products(seen)
    products += mixed[:, kinds]
    products += mixed.T.copy()[kinds]
    return products


def _row_products(profiles: Any) -> Floats:
    """Of a sparse matrix, in which the columns of a few common neighbours are mostly full."""
    size = profiles.shape[0]
    common = np.diff(profiles.indptr) > SPARSE_SHARE * size
    dense, sparse = profiles[:, common].toarray(), profiles[:, ~common]
    products: Floats = dense @ dense.T
    rest = (sparse @ sparse.T).tocoo()
    products.ravel()[rest.col.astype(np.int64) * size + rest.row] += rest.data
    return products
