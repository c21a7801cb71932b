"""Count the pairs of symbols at many distances, and measure each table.

A small alphabet lets one count serve several distances: it is of a symbol with a *gram*, the run of
symbols that starts at some distance from it. Past the end of a stretch a gram holds a void symbol.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Bits, Floats, Integers
from lexcli.core.kernels import kernel, step
from lexcli.core.progress import Progress
from lexcli.measures.shuffling import shuffle

_CACHED_CELLS = 2**16
_STEPS_AT_ONCE = 10**8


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
        _measure(series, grams, size, spans, groups[part] * run + 1, measured[part])
        progress(first, len(groups))
    return measured[group_of, offsets].T


@kernel
def shuffled(series: Any, end: int, files: Integers, generator: Bits) -> Any:
    """The symbols shuffled within each file, with the ends of sentences left in place."""
    words, mixed = np.empty(len(series) + 1, np.uint16), np.empty(len(series), np.uint16)
    for file in range(len(files) - 1):
        count = 0
        for i in range(files[file], files[file + 1]):
            words[count] = series[i]
            count += series[i] != end
        shuffle(words, count, generator)
        count = 0
        for i in range(files[file], files[file + 1]):
            mixed[i] = end if series[i] == end else words[count]
            count += series[i] != end
    return mixed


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


@step
def _summarize(table: Any, size: int, measured: Floats) -> None:
    """The table is flat, and its rows end in a column for the void."""
    columns, logs, total, returns = np.zeros(size, np.int64), 0.0, 0, 0.0
    for first in range(size):
        row = 0
        for second in range(size):
            count = table[np.uint64(first * (size + 1) + second)]
            row += count
            columns[second] += count
            if count > 1:
                logs += count * math.log2(count)
        if row:
            logs -= row * math.log2(row)
            total, returns = total + row, returns + table[first * (size + 2)] / row
    for column in columns:
        logs -= column * math.log2(column) if column else 0.0
    if total:
        measured[0], measured[2] = total, returns
        measured[1] = max(0.0, math.log2(total) + logs / total)
