"""Minimum probability flow with single-bit flips: the paper's spin glass.

A state s is a string of bits (the 0/1 basis) with energy E = sᵀJs in nats, J symmetric. The flow is
K = Σ over states p(s) Σ over bits exp((E(s) − E(s with that bit flipped)) / 2).
"""

from dataclasses import replace

import numpy as np

from lexcli.analyses.grammar.maxent.solver import Solution, descend, minimise
from lexcli.core.arrays import Floats
from lexcli.core.progress import Progress, unwatched


class FlipFlow:
    """The penalised flow out of pairs of one-hot symbols, whose frequencies are `shares`.

    J has a block within each position and one across them. Turning on bit i beside symbol a, with
    b at the other position, has the rate exp(−Jᵢᵢ/2 − Jₐᵢ − Jᵢᵦ), so the flow factors into matrix
    products. The couplings are the block across, then each position's diagonal and upper triangle.
    """

    def __init__(self, shares: Floats, penalty: float, progress: Progress = unwatched) -> None:
        size = len(shares)
        self.shares, self.progress = shares, progress
        rows, columns = np.triu_indices(size, 1)
        self._upper, self._lower = rows * size + columns, columns * size + rows
        self._places = np.diag(np.arange(size))
        self._places[rows, columns] = self._places[columns, rows] = size + np.arange(len(rows))
        copies = np.bincount(self._places.ravel())
        self._stiffness = 2 * penalty * np.concatenate([np.full(size**2, 2), copies, copies])
        self.zero = np.zeros(len(self._stiffness))

    def _blocks(self, couplings: Floats) -> tuple[Floats, Floats]:
        size = len(self.shares)
        return couplings[: size**2].reshape(size, size), couplings[size**2 :].reshape(2, -1)

    def matrix(self, couplings: Floats) -> Floats:
        """The symmetric matrix J."""
        across, (first, second) = self._blocks(couplings)
        return np.block([[first[self._places], across], [across.T, second[self._places]]])

    def __call__(self, couplings: Floats) -> tuple[float, Floats, Floats]:
        self.progress(0, 0)
        size = len(self.shares)
        across, within = self._blocks(np.exp(-couplings))
        # The flows that turn bits on and off, summed for each coupling that they depend on.
        on, off = np.zeros((2, len(couplings)))
        (on_across, on_within), (off_across, off_within) = self._blocks(on), self._blocks(off)
        leaving, flow = self.shares / across, 0.0
        for position in range(2):
            # Tables are turned to have this position down the rows.
            shares, others = (self.shares.T, across) if position else (self.shares, across.T)
            fields = np.sqrt(within[position, :size])
            rates = within[position].take(self._places)
            rates *= fields
            np.fill_diagonal(rates, 0)
            turned_on = shares @ others
            turned_on *= rates
            on_across += shares.T @ rates if position else rates.T @ shares
            off_across += leaving / (fields if position else fields[:, None])
            on_within[position, :size] = turned_on.sum(axis=0) / 2
            on_within[position, size:] = turned_on.take(self._upper) + turned_on.take(self._lower)
            off_within[position, :size] = leaving.sum(axis=1 - position) / fields / 2
            flow += 2 * (on_within[position, :size] + off_within[position, :size]).sum()
        on_across *= across
        pull = self._stiffness * couplings
        return flow + float(pull @ couplings) / 2, off - on + pull, on + off + self._stiffness


def fit_pairs(
    counts: Floats, penalty: float, progress: Progress = unwatched, quick: bool = False
) -> Solution:
    """The 2N × 2N spin glass of a table of pairs. `quick` is for the many fits of a front."""
    flow = FlipFlow(counts / counts.sum(), penalty, progress)
    solution = (descend if quick else minimise)(flow, flow.zero)
    return replace(solution, couplings=flow.matrix(solution.couplings))


def pair_probabilities(spins: Floats) -> Floats:
    """The spin glass's distribution over the states that spell a pair of symbols."""
    size = len(spins) // 2
    fields = spins.diagonal()
    energies = fields[:size, None] + fields[size:] + 2 * spins[:size, size:]
    weights: Floats = np.exp(energies.min() - energies)
    weights /= weights.sum()
    return weights
