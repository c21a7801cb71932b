"""Count what follows each history, and score predictions on held-out text.

A *window* is a history and the next symbol, as a number in base `size` with the next symbol as its
lowest digit. Only windows that occur are kept. Before a stretch's start stand end marks.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.grammar.maxent.counts import default_smoothing, smoothed
from lexcli.analyses.memory.stream import Stream
from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel
from lexcli.core.progress import Progress

_DENSE_CELLS = 2**20
_CONCENTRATIONS = 2.0 ** np.arange(-4, 13)
_EXHAUSTED = 0.5


@dataclass(frozen=True, eq=False)
class Tally:
    """Distinct windows in order, and how often each occurs."""

    windows: Integers
    counts: Integers

    def count_of(self, windows: Integers) -> Integers:
        places = np.minimum(np.searchsorted(self.windows, windows), len(self.windows) - 1)
        return np.where(self.windows[places] == windows, self.counts[places], 0)


@dataclass(frozen=True, eq=False)
class Level:
    """The windows whose histories have one length."""

    length: int
    size: int
    training: Tally
    test: Tally

    @cached_property
    def starts(self) -> Integers:
        """Where each history's windows start in `training`, and last their number."""
        return _run_starts(self.training.windows // self.size)

    @cached_property
    def histories(self) -> Tally:
        starts = self.starts[:-1]
        counts = np.add.reduceat(self.training.counts, starts)
        return Tally(self.training.windows[starts] // self.size, counts)


def longest_history(size: int) -> int:
    """The most symbols of history that fit in a window's 63 bits."""
    return int(62 / math.log2(size)) - 1


def count_levels(stream: Stream, longest: int, progress: Progress) -> Iterator[Level]:
    """From no history up to `longest`, or until half of the text has histories of its own."""
    size, held = stream.size, stream.held_out
    dense = max(0, min(longest, int(math.log(_DENSE_CELLS, size)) - 1))
    cells = size ** (dense + 1)
    tables = np.bincount(_windows(stream, dense) + cells * held, minlength=2 * cells)
    for length in range(longest + 1):
        progress(length, longest + 1)
        if length <= dense:
            summed = tables.reshape(2, -1, size ** (length + 1)).sum(axis=1)
            tallies = [Tally(np.flatnonzero(table), table[table > 0]) for table in summed]
        else:
            windows = _windows(stream, length)
            tallies = [_tally(windows[~held]), _tally(windows[held])]
        level = Level(length, size, *tallies)
        yield level
        if length and len(level.histories.counts) > _EXHAUSTED * len(held):
            return


def held_out_bits(levels: list[Level]) -> list[float]:
    """Bits per symbol for each length of history. Each model falls back on the one before it."""
    bits, size = [], levels[0].size
    shorter, predicted = np.zeros(1, np.int64), np.array([1 / size])
    for level in levels:
        windows, histories = level.test.windows, level.histories
        fallback = predicted[np.searchsorted(shorter, windows % size**level.length)]
        kinds = Tally(histories.windows, np.diff(level.starts)).count_of(windows // size)
        seen = level.training.count_of(windows), histories.count_of(windows // size), kinds
        cost, predicted = interpolate(*seen, fallback, level.test.counts)
        bits.append(cost)
        shorter = windows
    return bits


def interpolate(
    counts: Integers, totals: Integers, kinds: Integers, fallback: Floats, tested: Integers
) -> tuple[float, Floats]:
    """Witten-Bell smoothing, with the best weight for the fallback: its bits and probabilities.

    Each argument has an entry for each window of the test: how often training saw it and its
    history, how many kinds of symbol followed that, and how often the test has it.
    """

    def smooth(concentration: float) -> tuple[float, Floats]:
        weights = concentration * np.maximum(kinds, 1)
        probabilities = (counts + weights * fallback) / (totals + weights)
        return float(0 - (tested * np.log2(probabilities)).sum() / tested.sum()), probabilities

    return min(map(smooth, _CONCENTRATIONS), key=lambda scored: scored[0])


def pair_grammar_bits(pairs: Level) -> float:
    """The held-out bits of the model that `grammar` fits by default."""
    counts = np.zeros(pairs.size**2)
    counts[pairs.training.windows] = pairs.training.counts
    table = smoothed(counts.reshape(pairs.size, -1), default_smoothing(counts))
    conditional = (table / table.sum(axis=1, keepdims=True)).ravel()[pairs.test.windows]
    return float(np.average(0 - np.log2(conditional), weights=pairs.test.counts))


def _tally(windows: Integers) -> Tally:
    windows.sort()
    starts = _run_starts(windows)
    return Tally(windows[starts[:-1]], np.diff(starts))


def _run_starts(values: Integers) -> Integers:
    return np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])


def _windows(stream: Stream, length: int) -> Integers:
    windows = np.empty(len(stream.series), np.int64)
    _roll(stream.series, stream.bounds, stream.size, stream.end, length, windows)
    return windows


@kernel
def _roll(
    series: NDArray[Any], bounds: Integers, size: int, end: int, length: int, windows: Integers
) -> None:
    oldest, opening = size**length, 0
    for _ in range(length):
        opening = opening * size + end
    for stretch in range(len(bounds) - 1):
        history, start = opening, bounds[stretch]
        for i in range(start, bounds[stretch + 1]):
            windows[i] = history * size + series[i]
            history = windows[i] - oldest * (series[i - length] if i - length >= start else end)
