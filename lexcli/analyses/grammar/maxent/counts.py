"""Count the pairs and longer windows of a symbol series, and smooth the counts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.measures.entropy import entropy

CHUNK = 2**20
DEFAULT_PSEUDOCOUNT = 0.5
LARGEST_DEFAULT_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Text:
    """Symbols 0 … size − 1. Each sentence ends in `end`, and no window crosses a file's start."""

    series: NDArray[np.integer[Any]]
    size: int
    end: int
    file_starts: Integers

    @cached_property
    def sentence_lengths(self) -> Integers:
        """Symbols in each sentence, its end included."""
        return np.diff(np.flatnonzero(self.series == self.end), prepend=-1)

    def windows(self, width: int) -> Iterator[tuple[slice, Integers, Booleans]]:
        """Chunks of windows: where they start, their codes in base `size`, and which are whole."""
        starts = len(self.series) - width + 1
        crossing = np.add.outer(self.file_starts, np.arange(1 - width, 0)).ravel()
        for first in range(0, starts, CHUNK):
            last = min(first + CHUNK, starts)
            codes = np.zeros(last - first, np.int64)
            for position in range(width):
                codes *= self.size
                codes += self.series[first + position : last + position]
            whole = np.ones(last - first, bool)
            whole[crossing[(crossing >= first) & (crossing < last)] - first] = False
            yield slice(first, last), codes, whole

    def pair_counts(self, sentence_weights: NDArray[Any] | None = None) -> Floats:
        """A size × size table. A pair takes the weight of the sentence of its second symbol."""
        counts = np.zeros(self.size**2)
        if sentence_weights is not None:
            second_weights = np.repeat(sentence_weights, self.sentence_lengths)[1:]
        for span, codes, whole in self.windows(2):
            weights = whole if sentence_weights is None else whole * second_weights[span]
            counts += np.bincount(codes, weights, counts.size)
        return counts.reshape(self.size, self.size)


@dataclass(frozen=True, eq=False)
class Windows:
    """The distinct windows of a text, as rows of `states`, and how often each occurs."""

    states: Integers
    counts: Floats
    size: int

    @classmethod
    def of(cls, text: Text, width: int, chosen: Booleans | None = None) -> Self:
        """Count the windows of `text`, or only those whose start is `chosen`."""
        codes, counts = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for span, chunk, whole in text.windows(width):
            kept = whole if chosen is None else whole & chosen[span]
            distinct, times = np.unique(chunk[kept], return_counts=True)
            codes.append(distinct)
            counts.append(times)
        return cls._gather(np.concatenate(codes), np.concatenate(counts), text.size, width)

    @classmethod
    def _gather(cls, codes: Integers, counts: NDArray[Any], size: int, width: int) -> Self:
        distinct, places = np.unique(codes, return_inverse=True)
        states = np.stack(np.unravel_index(distinct, (size,) * width), axis=1)
        return cls(states, np.bincount(places, counts).astype(np.float64), size)

    @property
    def width(self) -> int:
        return int(self.states.shape[1])

    def merged(self, labels: Integers) -> Self:
        """The same windows, with each symbol replaced by its class."""
        classes = int(labels.max()) + 1
        if np.array_equal(labels, np.arange(self.size)):
            return replace(self)
        codes = np.ravel_multi_index(tuple(labels[self.states].T), (classes,) * self.width)
        return self._gather(codes, self.counts, classes, self.width)

    def pair_counts(self, first: int = 0, second: int = 1) -> Floats:
        """How often each pair of symbols stands at two positions of the window."""
        codes = self.states[:, first] * self.size + self.states[:, second]
        counts = np.bincount(codes, self.counts, self.size**2).astype(np.float64)
        return counts.reshape(self.size, self.size)


def bits_within_classes(windows: Windows, labels: Integers) -> Floats:
    """−log₂P(symbol | its class), by how often each ends a window, plus half a count."""
    counts = np.bincount(windows.states[:, -1], windows.counts, windows.size) + DEFAULT_PSEUDOCOUNT
    bits: Floats = np.log2(np.bincount(labels, counts)[labels] / counts)
    return bits


def default_smoothing(counts: Floats) -> float:
    """Half a count per pair, as a share of the data, and at most 5%."""
    return min(DEFAULT_PSEUDOCOUNT * counts.size / float(counts.sum()), LARGEST_DEFAULT_SHARE)


def smoothed(counts: Floats, share: float, class_sizes: Integers | None = None) -> Floats:
    """Probabilities, after adding `share` of the data evenly over the pairs of symbols.

    For counts of classes, `class_sizes` makes this the merged table of the smoothed symbols.
    """
    spread = 1 / counts.size
    if class_sizes is not None:
        spread = np.outer(class_sizes, class_sizes) / class_sizes.sum() ** 2
    table: Floats = counts * (1 / (counts.sum() * (1 + share)))
    table += spread * (share / (1 + share))
    return table


def mutual_information(table: Floats) -> float:
    """Bits that one symbol of a pair tells about the other, from counts or probabilities."""
    return max(entropy(table.sum(axis=0)) + entropy(table.sum(axis=1)) - entropy(table), 0.0)


def symbol_shares(table: Floats) -> Floats:
    """Each symbol's share of the places in pairs, first or second."""
    shares: Floats = (table.sum(axis=0) + table.sum(axis=1)) / (2 * table.sum())
    return shares


def balanced(table: Floats, rows: Floats, columns: Floats) -> Floats:
    """Scale the rows and columns of a table to these sums, by Sinkhorn's iteration."""
    column_scales = np.ones(len(columns))
    for _ in range(10_000):
        row_scales = rows / (table @ column_scales)
        sums = row_scales @ table
        if np.allclose(sums * column_scales, columns, rtol=1e-9, atol=0):
            break
        column_scales = columns / sums
    scaled: Floats = np.outer(row_scales, column_scales)
    scaled *= table
    return scaled
