"""Kendall's τ-b, with a bootstrap interval and a p-value."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np

from lexcli.core.arrays import Floats, Integers
from lexcli.core.generator import below, start
from lexcli.core.kernels import kernel, step
from lexcli.measures.significance import CONFIDENCE

RESAMPLES = 2000
MOST_RESAMPLED = 2000
LEAST_FOR_INTERVAL = 6
_MOST_FOR_EXACT_P = 33


@dataclass(frozen=True)
class Correlation:
    """All are None where x or y is constant, and the 95% interval also for too few runs."""

    tau: float | None = None
    tau_low: float | None = None
    tau_high: float | None = None
    p_value: float | None = None

    @property
    def sign(self) -> int | None:
        """The sign of τ, where the interval settles it."""
        if self.tau_low is None or self.tau_high is None or self.tau_low <= 0 <= self.tau_high:
            return None
        return 1 if self.tau_low > 0 else -1


def correlate(x: Floats, y: Floats, interval: bool = True) -> Correlation:
    """The same pairs give the same figures, in any order."""
    order = np.lexsort((y, x))
    (x_ranks, x_ties), (y_ranks, y_ties) = _rank(x[order]), _rank(y[order])
    if len(x_ties) < 2 or len(y_ties) < 2:
        return Correlation()
    tau = float(_resampled_taus(x_ranks, y_ranks, 0)[0])
    p_value = _p_value(tau, x_ties.astype(float), y_ties.astype(float))
    if not interval or len(x) < LEAST_FOR_INTERVAL:
        return Correlation(tau, None, None, p_value)

    # τ's spread falls as 1/√n, so that of a large sample follows from a random part of it.
    part = np.sort(np.random.default_rng(0).permutation(len(x))[:MOST_RESAMPLED])
    if len(part) < len(x):
        x_ranks, y_ranks = x_ranks[part], _rank(y_ranks[part])[0]
    own, *resampled = _resampled_taus(x_ranks, y_ranks, RESAMPLES)
    if math.isnan(own):
        return Correlation(tau, None, None, p_value)
    ends = 50 - 100 * CONFIDENCE / 2, 50 + 100 * CONFIDENCE / 2
    spread = (np.nanpercentile(resampled, ends) - own) * math.sqrt(len(part) / len(x))
    low, high = np.clip(tau + spread, -1, 1).tolist()
    return Correlation(tau, low, high, p_value)


def _rank(values: Floats | Integers) -> tuple[Integers, Integers]:
    _, ranks, ties = np.unique(values, return_inverse=True, return_counts=True)
    return ranks.astype(np.int64, copy=False), ties


def _p_value(tau: float, x_ties: Floats, y_ties: Floats) -> float:
    """Two-sided, against independence."""
    n = float(x_ties.sum())
    if len(x_ties) == len(y_ties) == n <= _MOST_FOR_EXACT_P:
        # In a random order, the kth run is discordant with from 0 to k − 1 earlier ones, evenly.
        chances = reduce(np.convolve, (np.full(k, 1 / k) for k in range(1, len(x_ties) + 1)))
        discordant = round((1 - abs(tau)) * n * (n - 1) / 4)
        return min(1.0, 2 * float(chances[: discordant + 1].sum()))
    # Under independence, the variance of concordant less discordant pairs (Kendall, 1970).
    pairs, triples = n * (n - 1), n * (n - 1) * (n - 2)
    untied_pairs = math.prod(pairs - (t * (t - 1)).sum() for t in (x_ties, y_ties))
    untied_triples = math.prod(triples - (t * (t - 1) * (t - 2)).sum() for t in (x_ties, y_ties))
    variance = untied_pairs / (2 * pairs) + untied_triples / (9 * triples)
    return math.erfc(abs(tau) * math.sqrt(untied_pairs / 4 / (2 * variance)))


@kernel
def _resampled_taus(x: Integers, y: Integers, resamples: int) -> Floats:
    """τ of the ranks themselves, then of each resample. They are sorted by x, then y."""
    generator = np.empty(1, np.uint64)
    start(generator, 0)
    taus = np.empty(resamples + 1)
    weights = np.ones(len(x), np.int64)
    for resample in range(resamples + 1):
        taus[resample] = _weighted_tau(x, y, weights)
        weights[:] = 0
        for _ in range(len(x) if resamples else 0):
            weights[below(generator, len(x))] += 1
    return taus


@step
def _weighted_tau(x: Integers, y: Integers, weights: Integers) -> float:
    """τ-b with each pair taken `weights` times. A Fenwick tree counts the earlier, higher ys."""
    tree, with_y = np.zeros(len(y) + 1, np.int64), np.zeros(len(y), np.int64)
    seen = discordant = tied_x = tied_y = tied_both = same_x = same_both = 0
    for i in range(len(x)):
        if i and x[i] != x[i - 1]:
            same_x = same_both = 0
        elif i and y[i] != y[i - 1]:
            same_both = 0
        weight = weights[i]
        if weight == 0:
            continue
        among_copies = weight * (weight - 1) // 2
        tied_x += weight * same_x + among_copies
        tied_y += weight * with_y[y[i]] + among_copies
        tied_both += weight * same_both + among_copies
        node, no_higher = y[i] + 1, 0
        while node > 0:
            no_higher += tree[node]
            node &= node - 1
        discordant += weight * (seen - no_higher)
        node = y[i] + 1
        while node < len(tree):
            tree[node] += weight
            node += node & -node
        with_y[y[i]] += weight
        seen, same_x, same_both = seen + weight, same_x + weight, same_both + weight
    pairs = seen * (seen - 1) // 2
    surplus = pairs - tied_x - tied_y + tied_both - 2 * discordant
    return float(surplus / math.sqrt(float(pairs - tied_x) * float(pairs - tied_y)))
