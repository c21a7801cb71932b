"""Find the K classes that keep the most mutual information between neighbours.

With M the counts of pairs of classes and f(x) = x log₂x, the information is, but for constants,
Σ f(M) − Σ f(row sums) − Σ f(column sums). Moving a symbol changes only the cells of the classes
that it stands beside, so one pass over those gives its gain in every class at once.
"""

from typing import NamedTuple

import numpy as np

from lexcli.analyses.pareto.search.archive import Labels
from lexcli.analyses.pareto.search.logarithm import FAST, times_log
from lexcli.core.arrays import Bits, Floats, Integers
from lexcli.core.generator import uniform
from lexcli.core.kernels import kernel, step


class Neighbours(NamedTuple):
    """Run 2s lists the other symbols that follow symbol s, and run 2s + 1 those before it."""

    bounds: Integers
    symbols: Labels
    counts: Floats
    repeats: Floats
    """How often each symbol follows itself."""

    @classmethod
    def of(cls, counts: Floats) -> "Neighbours":
        others = counts - np.diag(counts.diagonal())
        sides = np.stack([others, others.T], axis=1).reshape(-1, len(counts))
        runs, symbols = np.nonzero(sides)
        bounds = np.searchsorted(runs, np.arange(len(sides) + 1))
        return cls(bounds, symbols.astype(np.int16), sides[runs, symbols], counts.diagonal().copy())


class Classes(NamedTuple):
    """`cells[0, c, d]` counts class d before class c, and `cells[1, c, d]` counts it after."""

    labels: Labels
    sizes: Integers
    cells: Floats
    terms: Floats
    """f of each cell."""
    totals: Floats
    """How often each class stands first, and second."""

    @classmethod
    def of(cls, labels: Labels, table: Floats) -> "Classes":
        cells = np.array([table.T, table])
        terms = cells * np.log2(np.maximum(cells, 1))
        return cls(labels, np.bincount(labels), cells, terms, cells.sum(axis=1))


@step(fastmath=FAST)
def _shift(classes: Classes, links: Floats, repeats: float, label: int, sign: int) -> None:
    """Add a symbol's links to a class, or with a sign of −1 take them away."""
    _, sizes, cells, terms, totals = classes
    sizes[label] += sign
    for side in range(2):
        for other in range(len(sizes)):
            link = links[side, other]
            if link > 0 or other == label:
                link += repeats if other == label else 0.0
                totals[side, label] += sign * link
                link -= repeats if other == label and side == 1 else 0.0
                count = cells[side, other, label] + sign * link
                cells[side, other, label] = cells[1 - side, label, other] = count
                terms[side, other, label] = terms[1 - side, label, other] = times_log(count)


@kernel(fastmath=FAST)
def exchange(
    neighbours: Neighbours,
    classes: Classes,
    symbols: Integers,
    temperatures: Floats,
    generator: Bits,
) -> int:
    """Draw each of `symbols` a new class by Boltzmann weights, and return how many moved.

    A temperature is in bits per neighbour, so that common and rare symbols freeze together.
    """
    bounds, beside, counts, all_repeats = neighbours
    labels, sizes, cells, terms, totals = classes
    links, gains = np.empty((2, len(sizes))), np.empty(len(sizes))
    moved = 0
    for turn in range(len(symbols)):
        symbol = symbols[turn]
        home, repeats = int(np.int64(labels[symbol])), all_repeats[symbol]
        if sizes[home] == 1:
            continue
        for label in range(len(sizes)):
            links[0, label] = links[1, label] = gains[label] = 0
        for side in range(2):
            for entry in range(bounds[2 * symbol + side], bounds[2 * symbol + side + 1]):
                links[side, np.uint16(labels[np.uint16(beside[entry])])] += counts[entry]
        _shift(classes, links, repeats, home, -1)

        weight = 0.0
        for side in range(2):
            total = repeats
            for other in range(len(sizes)):
                link = links[side, other]
                if link > 0:
                    total += link
                    for label in range(len(sizes)):
                        gains[label] += (
                            times_log(cells[side, other, label] + link) - terms[side, other, label]
                        )
            for label in range(len(sizes)):
                gains[label] += times_log(totals[side, label])
                gains[label] -= times_log(totals[side, label] + total)
            weight += total
        # A class's cell with itself takes both sides' links at once, not one at a time.
        for label in range(len(sizes)):
            count, after, before = cells[0, label, label], links[0, label], links[1, label]
            gains[label] += times_log(count + after + before + repeats) + terms[0, label, label]
            gains[label] -= times_log(count + after) + times_log(count + before)

        temperature = temperatures[turn] * weight
        gains[home] += 1e-6  # Rounding alone must not move a symbol.
        floor = gains.max() - 10 * temperature
        best, chosen = -np.inf, home
        for label in range(len(sizes)):
            if gains[label] >= floor:
                score = gains[label] - temperature * np.log(-np.log(uniform(generator)))
                if score > best:
                    best, chosen = score, label
        _shift(classes, links, repeats, chosen, 1)
        labels[symbol] = chosen
        moved += chosen != home
    return moved
