"""A fitted maximum-entropy model of windows, and what follows from it. Energies are in bits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from lexcli.analyses.grammar.maxent.counts import Windows, balanced
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress, unwatched
from lexcli.measures.entropy import entropy

MOST_STATES = 2**28
CHUNK_CELLS = 2**20


@dataclass(frozen=True, eq=False)
class Model:
    """P(window) ∝ 2^(−E), where E sums `tables[t][x_i, x_j]` over the tth positions i < j."""

    width: int
    tables: Floats
    converged: bool = True
    iterations: int = 0
    """Steps that the solver took, which is 0 for a closed form."""
    spins: Floats | None = None
    """The spin glass J of flip moves, in nats: E = sᵀJs on bits of 0 and 1."""

    @property
    def size(self) -> int:
        return int(self.tables.shape[1])

    @property
    def positions(self) -> list[tuple[int, int]]:
        return list(combinations(range(self.width), 2))

    @cached_property
    def normaliser(self) -> float | None:
        """log₂ of the sum of 2^(−E) over all windows, or None if there are too many."""
        if self.width > 3 and self.size**self.width > MOST_STATES:
            return None
        weights = dict(zip(self.positions, np.exp2(-self.tables), strict=True))
        # Sum out the last symbol by a matrix product, for one value of the first at a time.
        last = self.width - 1
        if last == 1:
            return float(np.log2(weights[0, 1].sum()))
        middle = np.ones((self.size,) * last)
        for (first, second), table in weights.items():
            if first > 0:
                middle = middle * np.expand_dims(
                    table, tuple({*range(last)} - {first - 1, second - 1})
                )
        sums = middle @ weights[0, last].T
        for position in range(last - 1, 0, -1):
            sums = (sums * weights[0, position].T).sum(axis=-2)
        return float(np.log2(sums.sum()))

    def energies(self, states: Integers) -> Floats | None:
        """−log₂P of each window, or None if the model cannot be normalised."""
        if self.normaliser is None:
            return None
        energies = np.full(len(states), self.normaliser)
        for (first, second), table in zip(self.positions, self.tables, strict=True):
            energies += table[states[:, first], states[:, second]]
        return energies

    def divergence(self, windows: Windows) -> float | None:
        """KL(data ‖ model), in bits per window."""
        energies = self.energies(windows.states)
        if energies is None:
            return None
        return max(float(np.average(energies, weights=windows.counts)) - entropy(windows.counts), 0)

    def continuations(self, contexts: Integers) -> Iterator[tuple[slice, Floats]]:
        """For chunks of `contexts`, the probability of each symbol that could end the window."""
        rows = max(CHUNK_CELLS // self.size, 1)
        for start in range(0, len(contexts), rows):
            chunk = slice(start, start + rows)
            weights = self._last_weights[0][contexts[chunk, 0]]
            for position in range(1, self.width - 1):
                weights *= self._last_weights[position][contexts[chunk, position]]
            yield chunk, weights / weights.sum(axis=1, keepdims=True)

    @cached_property
    def _last_weights(self) -> Floats:
        return np.exp2(-self.tables[[second == self.width - 1 for _, second in self.positions]])

    def surprisals(self, states: Integers, progress: Progress = unwatched) -> Floats:
        """−log₂P(last symbol | the others) for each window."""
        shape = (self.size,) * (self.width - 1)
        codes = np.ravel_multi_index(tuple(states[:, :-1].T), shape)
        order = np.argsort(codes)
        _, firsts, groups = np.unique(codes[order], return_index=True, return_inverse=True)
        surprisals = np.empty(len(states))
        for chunk, chances in self.continuations(states[order[firsts], :-1]):
            progress(0, 0)
            low, high = np.searchsorted(groups, [chunk.start, chunk.stop])
            rows = order[low:high]
            surprisals[rows] = 0 - np.log2(
                chances[groups[low:high] - chunk.start, states[rows, -1]]
            )
        return surprisals

    def coupling(self, table: int, probabilities: Floats) -> Floats:
        """The pure interaction in one table, given the probabilities of pairs at its positions.

        Any function of one symbol can move from table to table. We fix that freedom so that the
        interaction alone leaves the frequencies of single symbols unchanged. For a window of two,
        that is minus the pointwise mutual information.
        """
        rows, columns = probabilities.sum(axis=1), probabilities.sum(axis=0)
        if self.width > 2:
            probabilities = balanced(np.exp2(-self.tables[table]), rows, columns)
        coupling: Floats = np.log2(np.outer(rows, columns) / probabilities)
        return coupling
