"""Count the pairs of symbols at many distances, and measure each table.

A small alphabet lets one count serve several distances: it is of a symbol with a *gram*, the run of
symbols that starts at some distance from it. Past the end of a stretch a gram holds a void symbol.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel, step
from lexcli.core.progress import Progress
from lexcli.measures.xlogx import xlogx

_CACHED_CELLS = 2**16
_STEPS_AT_ONCE = 10**8
_SPARSE = 1 / 8


def measure_pairs(
    series: NDArray[np.uint16], size: int, spans: Integers, distances: Integers, progress: Progress
) -> Floats:
    """For each distance: the pairs, their information in bits, and Σ P(a | a) over the symbols."""
    run, room = 1, min(_CACHED_CELLS, len(series) // 16)
    while (size + 1) ** (run + 2) <= room:
        run += 1
    grams = _grams(series, size, spans, run) if run > 1 else series
    groups, offsets = np.divmod(distances - 1, run)
    groups, group_of = np.unique(groups, return_inverse=True)
    measured = np.zeros((len(groups), run, 3))
    batch = max(1, _STEPS_AT_ONCE // (len(series) + size**2))
    for first in range(0, len(groups), batch):
        part = slice(first, first + batch)
        if len(series) < _SPARSE * size**2:
            _measure_sparse(series, size, spans, groups[part] + 1, measured[part, 0])
        else:
            _measure(series, grams, size, spans, groups[part] * run + 1, measured[part])
        progress(first, len(groups))
    return measured[group_of, offsets].T


@kernel
def _grams(series: Any, size: int, spans: Integers, run: int) -> Any:
    """In base size + 1, with the nearest symbol as the lowest digit."""
    grams, base = np.zeros(len(series), np.uint16), np.uint16(size + 1)
    for span in range(len(spans)):
        start, stop = spans[span, 0], spans[span, 1]
        for offset in range(run - 1, -1, -1):
            last = np.uint64(max(start, stop - offset))
            for i in range(np.uint64(start), last):
                grams[i] = grams[i] * base + series[i + np.uint64(offset)]
            for i in range(last, np.uint64(stop)):
                grams[i] = grams[i] * base + size
    return grams


@kernel
def _measure(
    series: Any, grams: Any, size: int, spans: Integers, distances: Integers, measured: Floats
) -> None:
    base, run = size + 1, measured.shape[1]
    stride, cells = np.uint32(base**run), np.empty(1024, np.uint32)
    counts, table = np.empty(size * base**run, np.uint32), np.empty(size * base, np.uint32)
    for group in range(len(distances)):
        counts[:] = 0
        distance = distances[group]
        for span in range(len(spans)):
            stop = spans[span, 1] - distance
            for start in range(spans[span, 0], stop, len(cells)):
                # Worked out apart from the counting, the cells take vector instructions.
                near, far = np.uint64(start), np.uint64(start + distance)
                length = np.uint64(min(len(cells), stop - start))
                for i in range(length):
                    cells[i] = series[near + i] * stride + grams[far + i]
                for i in range(length):
                    counts[cells[i]] += 1
        # Take the table of the lowest digit, then sum that digit away, in place.
        rest = base ** (run - 1)
        for offset in range(run - 1):
            table[:] = 0
            for first in range(size):
                for higher in range(first * rest, (first + 1) * rest):
                    total = 0
                    for second in range(base):
                        table[first * base + second] += counts[higher * base + second]
                        total += counts[higher * base + second]
                    counts[higher] = total
            _summarize(table, size, measured[group, offset])
            rest //= base
        _summarize(counts, size, measured[group, run - 1])


@kernel
def _measure_sparse(
    series: Any, size: int, spans: Integers, distances: Integers, measured: Floats
) -> None:
    """With far fewer pairs than cells, a second walk of the text reads and clears the table."""
    counts = np.zeros((size, size), np.uint32)
    for group, distance in enumerate(distances):
        margins, logs = np.zeros((3, size), np.int64), 0.0
        for span in range(len(spans)):
            for i in range(spans[span, 0], spans[span, 1] - distance):
                counts[series[i], series[i + distance]] += 1
        for span in range(len(spans)):
            for i in range(spans[span, 0], spans[span, 1] - distance):
                first, second = series[i], series[i + distance]
                margins[0, first] += 1
                margins[1, second] += 1
                margins[2, first] += first == second
                logs += xlogx(counts[first, second])
                counts[first, second] = 0
        _conclude(margins, logs, measured[group])


@step
def _summarize(table: Any, size: int, measured: Floats) -> None:
    """The table is flat, and its rows end in a column for the void."""
    margins, logs = np.zeros((3, size), np.int64), 0.0
    for first in range(size):
        row = 0
        for second in range(size):
            count = table[np.uint64(first * (size + 1) + second)]
            row += count
            margins[1, second] += count
            logs += xlogx(count)
        margins[0, first], margins[2, first] = row, table[first * (size + 2)]
    _conclude(margins, logs, measured)


@step
def _conclude(margins: Integers, logs: float, measured: Floats) -> None:
    """From a table's row sums, column sums and diagonal, and the sum of its cells' terms."""
    for symbol in range(margins.shape[1]):
        row = margins[0, symbol]
        logs -= xlogx(row) + xlogx(margins[1, symbol])
        measured[0] += row
        measured[2] += margins[2, symbol] / max(row, 1)
    total = measured[0]
    if total:
        measured[1] = max(0.0, math.log2(total) + logs / total)
