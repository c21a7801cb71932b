"""Positional and bag-of-symbols disentanglement (Chaabouni et al., 2020).

Both ask whether each *feature* of a message tells of one attribute alone. For posdis a feature is
the symbol at a position, and for bosdis the count of a symbol. `messages` is a matrix of symbols
from 0, with −1 after each message's end, and `meanings` a matrix of attribute values.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel
from lexcli.measures.distinct import number_values
from lexcli.measures.xlogx import xlogx


@dataclass(frozen=True, eq=False)
class Features:
    """The rows in which each feature takes each value, sorted by feature and then by value.

    One value goes unlisted: past the end for a position, and zero for a count. So the size follows
    the tokens, however many symbols there are.
    """

    features: Integers
    values: Integers
    rows: Integers

    @classmethod
    def positions(cls, messages: Integers) -> Self:
        rows, places = np.nonzero(messages >= 0)
        symbols = messages[rows, places].astype(np.int64)
        order = np.lexsort((symbols, places))
        return cls(places[order], symbols[order], rows[order])

    @classmethod
    def bags(cls, messages: Integers) -> Self:
        rows, places = np.nonzero(messages >= 0)
        keys = messages[rows, places].astype(np.int64) * len(messages) + rows
        keys, repeats = np.unique(keys, return_counts=True)
        symbols, rows = np.divmod(keys, len(messages))
        order = np.lexsort((repeats, symbols))
        return cls(symbols[order], repeats[order], rows[order])

    def information(self, attributes: Integers, counts: Integers) -> tuple[Floats, Floats]:
        """I(feature; attribute) as a matrix, and H(feature), in bits. Values count from 0."""
        columns = np.ascontiguousarray(attributes.T, np.int64)
        shape = int(self.features.max(initial=-1)) + 1, len(columns)
        information, entropies = np.zeros(shape), np.zeros(shape[0])
        listed = self.features, self.values, self.rows
        _inform(listed, columns, counts, int(columns.max()) + 1, information, entropies)
        return np.maximum(information, 0), entropies

    def disentanglement(self, attributes: Integers, counts: Integers) -> float | None:
        """Over the features that vary, the mean of (best − second best information) / entropy."""
        information, entropies = self.information(attributes, counts)
        varies = entropies > 0
        if information.shape[1] < 2 or not varies.any():
            return None
        second, best = np.sort(information[varies])[:, -2:].T
        return min(1.0, float(((best - second) / entropies[varies]).mean()))


def posdis(
    messages: ArrayLike, meanings: ArrayLike, counts: ArrayLike | None = None
) -> float | None:
    """With each row repeated `counts` times. None for one attribute, or constant messages."""
    return _measure(Features.positions(np.asarray(messages)), meanings, counts)


def bosdis(
    messages: ArrayLike, meanings: ArrayLike, counts: ArrayLike | None = None
) -> float | None:
    """As `posdis`, with the count of each symbol in place of each position."""
    return _measure(Features.bags(np.asarray(messages)), meanings, counts)


def _measure(features: Features, meanings: ArrayLike, counts: ArrayLike | None) -> float | None:
    if len(features.rows) == 0:
        return None
    attributes = number_values(np.asarray(meanings))
    repeats = np.ones(len(attributes), np.int64) if counts is None else np.asarray(counts, np.int64)
    return features.disentanglement(attributes, repeats)


@kernel
def _inform(
    listed: tuple[Integers, Integers, Integers],
    attributes: Integers,
    counts: Integers,
    size: int,
    information: Floats,
    entropies: Floats,
) -> None:
    """With f(n) = n log n, N·I = f(N) − Σ f(feature's counts) − Σ f(margin) + Σ f(joint counts).

    An attribute value that meets only the unlisted value of a feature cancels from the last two.
    """
    features, values, rows = listed
    joint, met = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for a in range(len(attributes)):
        attribute, margin, total = attributes[a], np.zeros(size, np.int64), 0
        for row in range(len(counts)):
            margin[attribute[row]] += counts[row]
            total += counts[row]
        entry = 0
        while entry < len(rows):
            feature, begun, unlisted, own, shared = features[entry], entry, total, 0.0, 0.0
            while entry < len(rows) and features[entry] == feature:
                value, first, mass = values[entry], entry, 0
                while entry < len(rows) and features[entry] == feature and values[entry] == value:
                    joint[attribute[rows[entry]]] += counts[rows[entry]]
                    entry += 1
                # Go through whichever is shorter: the attribute's values, or these rows.
                few = entry - first < size
                for k in range(entry - first if few else size):
                    v = attribute[rows[first + k]] if few else k
                    shared, mass = shared + xlogx(joint[v]), mass + joint[v]
                    met[v] += joint[v]
                    joint[v] = 0
                own, unlisted = own + xlogx(mass), unlisted - mass
            few = entry - begun < size
            for k in range(entry - begun if few else size):
                v = attribute[rows[begun + k]] if few else k
                if met[v]:
                    shared += xlogx(margin[v] - met[v]) - xlogx(margin[v])
                    met[v] = 0
            entropies[feature] = (xlogx(total) - own - xlogx(unlisted)) / total
            information[feature, a] = entropies[feature] + shared / total
