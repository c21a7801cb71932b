"""Group histories by the next symbol that they predict: the first half of CSSR.

A history keeps the group of its *parent*, which is itself without its oldest symbol, unless a test
tells them apart. It then joins another group, or founds one. The test is a Bayes factor between
Dirichlet-multinomials, which needs no large counts.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from lexcli.analyses.memory.histories import Level
from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel, step
from lexcli.core.progress import Progress

_MOST_GROUPS = 4000
_HISTORIES_AT_ONCE = 2000


def group_histories(
    levels: Sequence[Level], significance: float, progress: Progress
) -> Iterator[tuple[Integers, Integers]]:
    """For each level but the first: each history's group, and those that left their parent's."""
    size, groups = levels[0].size, np.zeros(1, np.int64)
    pooled, logs = np.zeros((_MOST_GROUPS, size)), np.zeros((size, _MOST_GROUPS))
    pooled[0, levels[0].training.windows] = levels[0].training.counts
    logs[:, 0] = np.log((pooled[0] + 1 / size) / (pooled[0].sum() + 1))
    founded = 1
    for shorter, level in pairwise(levels):
        windows, counts = level.training.windows, level.histories.counts
        parents = np.searchsorted(
            shorter.histories.windows, level.histories.windows % size**shorter.length
        )
        # The prior is the parent's own distribution, with a count for each kind of symbol in it.
        scales = np.diff(shorter.starts) / shorter.histories.counts
        priors = shorter.training.count_of(windows % size**level.length) * np.repeat(
            scales[parents], np.diff(level.starts)
        )
        inherited = groups[parents]
        groups, weights = inherited.copy(), np.diff(shorter.starts)[parents].astype(float)
        cells = level.starts, windows % size, level.training.counts, priors, weights
        repeated = np.flatnonzero(counts > 1)
        order = repeated[np.argsort(-counts[repeated], kind="stable")]
        for first in range(0, len(order), _HISTORIES_AT_ONCE):
            progress(level.length, len(levels))
            batch = order[first : first + _HISTORIES_AT_ONCE]
            founded = _assign(cells, batch, -math.log(significance), pooled, logs, founded, groups)
        yield groups, np.flatnonzero(groups != inherited)


@kernel
def _assign(
    cells: Any,
    order: Integers,
    threshold: float,
    pooled: Floats,
    logs: Floats,
    founded: int,
    groups: Integers,
) -> int:
    """Move the histories that need it, and give the new number of groups."""
    starts, symbols, counts, _, _ = cells
    size, nothing, scores = pooled.shape[1], np.zeros(pooled.shape[1]), np.zeros(len(pooled))
    for history in order:
        alone = _log_likelihood(cells, history, nothing)
        if alone - _log_likelihood(cells, history, pooled[groups[history]]) <= threshold:
            continue
        scores[:founded] = 0
        for cell in range(starts[history], starts[history + 1]):
            for group in range(founded):
                scores[group] += counts[cell] * logs[symbols[cell], group]
        best = 0
        for group in range(founded):
            best = group if scores[group] > scores[best] else best
        if (
            founded < len(pooled)
            and alone - _log_likelihood(cells, history, pooled[best]) > threshold
        ):
            best, founded = founded, founded + 1
        groups[history], total = best, 1.0
        for cell in range(starts[history], starts[history + 1]):
            pooled[best, symbols[cell]] += counts[cell]
        for symbol in range(size):
            total += pooled[best, symbol]
        for symbol in range(size):
            logs[symbol, best] = math.log((pooled[best, symbol] + 1 / size) / total)
    return founded


@step
def _log_likelihood(cells: Any, history: int, known: Floats) -> float:
    """Of what followed a history, given the prior and the counts `known` of a group."""
    starts, symbols, counts, priors, weights = cells
    mass, total, result = weights[history], 0, 0.0
    for count in known:
        mass += count
    for cell in range(starts[history], starts[history + 1]):
        before = known[symbols[cell]] + priors[cell]
        result += math.lgamma(before + counts[cell]) - math.lgamma(before)
        total += counts[cell]
    return result + math.lgamma(mass) - math.lgamma(mass + total)
