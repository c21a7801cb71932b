"""Minimum probability flow with single-bit flips: the paper's spin glass.

A state s is a string of bits (the 0/1 basis) with energy E = sᵀJs in nats, J symmetric. The flow is
K = Σ over states p(s) Σ over bits exp((E(s) − E(s with that bit flipped)) / 2).
"""

from dataclasses import replace
from typing import Any

import numpy as np

from lexcli.analyses.grammar.maxent.solver import Solution, minimise
from lexcli.core.arrays import Floats
from lexcli.core.progress import Progress, unwatched

_MOST_DENSE_ROWS = 64


def _quick_factor(bits: Floats) -> Any:
    """A one-hot half only picks rows, which a sparse product does sooner once there are many."""
    if len(bits) <= _MOST_DENSE_ROWS:
        return bits
    from scipy.sparse import csr_array

    return csr_array(bits)


class FlipFlow:
    """The penalised flow out of states made of a left and a right half.

    `shares[a, b]` is the frequency of the state whose halves are `left[a]` and `right[b]`. The
    field on a bit is a sum over the halves, so the flow factors into matrix products.
    """

    def __init__(self, shares: Floats, left: Floats, right: Floats, penalty: float) -> None:
        self.shares = shares
        self.penalty = penalty
        self.spins = left.shape[1] + right.shape[1]
        in_left = np.arange(self.spins) < left.shape[1]
        left = np.pad(left, ((0, 0), (0, right.shape[1])))
        right = np.pad(right, ((0, 0), (in_left.sum(), 0)))
        self.left, self.right = _quick_factor(left), _quick_factor(right)
        # Whether each half allows a bit to be off, and then whether it allows it to be on.
        self._left_allows = np.hstack([1 - left, left + ~in_left])
        self._right_allows = np.hstack([1 - right, right + in_left])
        self._upper = np.triu_indices(self.spins)
        self._places = np.zeros((self.spins, self.spins), np.int64)
        self._places[self._upper] = self._places.T[self._upper] = range(len(self._upper[0]))
        self._copies = np.bincount(self._places.ravel())

    def matrix(self, couplings: Floats) -> Floats:
        """J from its upper triangle."""
        return couplings[self._places]

    def __call__(self, couplings: Floats) -> tuple[float, Floats]:
        flow, gradient = self._flow(couplings, -1)
        weighted = self.penalty * self._copies * couplings
        return flow + float(weighted @ couplings), gradient + 2 * weighted

    def curvature(self, couplings: Floats) -> Floats:
        """Near enough the Hessian's diagonal."""
        return self._flow(couplings, +1)[1] + 2 * self.penalty * self._copies

    def _flow(self, couplings: Floats, off_sign: int) -> tuple[float, Floats]:
        """The flow, and its sums by coupling with `off_sign` on flips of bits that were off."""
        between = self.matrix(couplings)
        fields = between.diagonal() / 2
        np.fill_diagonal(between, 0)
        left = np.exp(self.left @ between + fields)
        right = np.exp(self.right @ between)
        left = np.hstack([1 / left, left]) * self._left_allows
        right = np.hstack([1 / right, right]) * self._right_allows
        by_left, by_right = left * (self.shares @ right), right * (self.shares.T @ left)
        net_left = by_left[:, self.spins :] + off_sign * by_left[:, : self.spins]
        net_right = by_right[:, self.spins :] + off_sign * by_right[:, : self.spins]
        sums = self.left.T @ net_left + self.right.T @ net_right
        sums += sums.T
        np.fill_diagonal(sums, net_left.sum(axis=0) / 2)
        return float(by_left.sum()), sums[self._upper]


def fit_spins(flow: FlipFlow, progress: Progress = unwatched) -> Solution:
    """The symmetric matrix J that minimises the flow."""

    def objective(couplings: Floats) -> tuple[float, Floats]:
        progress(0, 0)
        return flow(couplings)

    start = np.zeros(flow.spins * (flow.spins + 1) // 2)
    solution = minimise(objective, start, flow.curvature(start))
    return replace(solution, couplings=flow.matrix(solution.couplings))


def fit_pairs(counts: Floats, penalty: float, progress: Progress = unwatched) -> Solution:
    """The 2N × 2N spin glass of a table of pairs, with each symbol one-hot."""
    one_hot = np.eye(len(counts))
    return fit_spins(FlipFlow(counts / counts.sum(), one_hot, one_hot, penalty), progress)


def pair_probabilities(spins: Floats) -> Floats:
    """The spin glass's distribution over the states that spell a pair of symbols."""
    size = len(spins) // 2
    fields = spins.diagonal()
    energies = fields[:size, None] + fields[size:] + 2 * spins[:size, size:]
    weights: Floats = np.exp(energies.min() - energies)
    weights /= weights.sum()
    return weights
