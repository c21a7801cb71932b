"""Minimum probability flow with moves that swap one symbol of a window for another.

A window x has energy E = Σ over positions i < j of J[i, j][x_i, x_j], in nats. The flow is
K = Σ over windows p(x) Σ over swaps exp((E(x) − E(x after the swap)) / 2).
"""

from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.grammar.maxent.counts import Windows
from lexcli.analyses.grammar.maxent.solver import Solution, minimise
from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel
from lexcli.core.progress import Progress, unwatched
from lexcli.core.workers import map_threads

SLICE_CELLS = 2**26
TOLERANCE = 1e-4
"""Ten times tighter takes twice the steps, and changes KL and held-out bits by under 1e-5."""


@kernel(fastmath={"reassoc", "contract"})
def _add_flows(
    bounds: Integers,
    contexts: NDArray[np.uint16],
    symbols: NDArray[np.uint16],
    shares: Floats,
    weights: Floats,
    inflow: Floats,
    outflow: Floats,
) -> None:
    """Add the flows of swaps at one position, to the couplings that they enter and leave.

    Windows `bounds[g]` to `bounds[g + 1]` differ only in their symbol at this position, so they
    share one sum over the new symbol. `weights[k, c, s]` is exp(−J/2) between symbol c at the kth
    other position and s at this one. A swap of a symbol for itself is counted, and cancels.
    """
    others, _, size = weights.shape
    ease = np.empty(size)
    for group in range(len(bounds) - 1):
        context = contexts[group, 0]
        for symbol in range(size):
            ease[symbol] = weights[0, context, symbol]
        for other in range(1, others):
            context = contexts[group, other]
            for symbol in range(size):
                ease[symbol] *= weights[other, context, symbol]
        total_ease = 0.0
        for symbol in range(size):
            total_ease += ease[symbol]
        total_push = 0.0
        for window in range(bounds[group], bounds[group + 1]):
            push = shares[window] / ease[symbols[window]]
            total_push += push
            for other in range(others):
                outflow[other, contexts[group, other], symbols[window]] += push * total_ease
        for other in range(others):
            context = contexts[group, other]
            for symbol in range(size):
                inflow[other, context, symbol] += total_push * ease[symbol]


class _Position:
    """The windows grouped by what stands at every position but one."""

    def __init__(self, windows: Windows, position: int) -> None:
        others = np.delete(windows.states, position, axis=1)
        codes = np.ravel_multi_index(tuple(others.T), (windows.size,) * others.shape[1])
        order = np.argsort(codes, kind="stable")
        self.bounds = np.flatnonzero(np.diff(codes[order], prepend=-1, append=-1))
        self.contexts = others[order[self.bounds[:-1]]].astype(np.uint16)
        self.symbols = windows.states[order, position].astype(np.uint16)
        self.shares = windows.counts[order] / windows.counts.sum()
        self.tables = [
            (table, pair[0] == position)
            for table, pair in enumerate(combinations(range(windows.width), 2))
            if position in pair
        ]

    def flows(self, weights: Floats, progress: Progress) -> Floats:
        """The inflow and the outflow, for each table that this position is in."""
        facing = np.array([weights[t].T if flipped else weights[t] for t, flipped in self.tables])
        flows = np.zeros((2, *facing.shape))
        groups = SLICE_CELLS // weights.shape[1]
        for first in range(0, len(self.contexts), groups):
            progress(0, 0)
            bounds, contexts = self.bounds[first : first + groups + 1], self.contexts[first:]
            _add_flows(bounds, contexts, self.symbols, self.shares, facing, flows[0], flows[1])
        return flows


class SwapFlow:
    """The flow plus `penalty` · Σ (J − prior)², where J has a table for every two positions."""

    def __init__(
        self,
        windows: Windows,
        prior: Floats,
        penalty: float,
        jobs: int | None = None,
        progress: Progress = unwatched,
    ) -> None:
        self.prior, self.penalty, self.progress = prior, penalty, progress
        self.positions = [_Position(windows, position) for position in range(windows.width)]
        # Threads cost more than they save on small problems.
        self.jobs = jobs if len(self.positions[0].contexts) * windows.size > 10**6 else 1

    def __call__(self, couplings: Floats) -> tuple[float, Floats, Floats]:
        inflow, outflow = self._flows(couplings)
        # A swap is counted once in each table of its position, and each window once as its own.
        width = len(self.positions)
        flow = outflow.sum() / (width - 1) - width
        offset = couplings - self.prior.ravel()
        value = flow + self.penalty * np.square(offset).sum()
        gradient = (outflow - inflow) / 2 + 2 * self.penalty * offset
        return float(value), gradient, (inflow + outflow) / 4 + 2 * self.penalty

    def _flows(self, couplings: Floats) -> Floats:
        weights = np.exp(couplings / -2).reshape(self.prior.shape)
        if self.jobs == 1:
            parts = [position.flows(weights, self.progress) for position in self.positions]
        else:
            parts = map_threads(
                lambda position, check: position.flows(weights, check),
                self.positions,
                self.jobs,
                lambda done, total: self.progress(0, 0),
            )
        flows = np.zeros((2, *self.prior.shape))
        for position, part in zip(self.positions, parts, strict=True):
            for other, (table, flipped) in enumerate(position.tables):
                flows[:, table] += part[:, other].mT if flipped else part[:, other]
        return flows.reshape(2, -1)


def fit_windows(flow: SwapFlow, start: Floats, tolerance: float = TOLERANCE) -> Solution:
    """The tables of couplings that minimise the flow."""
    solution = minimise(flow, start.ravel(), tolerance)
    return replace(solution, couplings=solution.couplings.reshape(start.shape))
