"""The information between whole messages and meanings, and its level by chance."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lexcli.analyses.meaning.language import Language
from lexcli.core.arrays import Bits, Integers
from lexcli.core.kernels import kernel
from lexcli.measures.distinct import number_rows
from lexcli.measures.entropy import entropy
from lexcli.measures.shuffling import generator_from, shuffle
from lexcli.measures.xlogx import xlogx

_ROWS_PER_CELL = 30  # About as many are shuffled in the time that a cell takes to draw.


@dataclass(frozen=True, eq=False)
class Channel:
    """All in bits, as counted."""

    language: Language

    @cached_property
    def message_entropy(self) -> float:
        return entropy(self._message_counts)

    @cached_property
    def meaning_entropy(self) -> float:
        return entropy(self._meaning_counts)

    @cached_property
    def information(self) -> float:
        language = self.language
        pairs, _ = number_rows(np.column_stack([language.categories, language.message_numbers]))
        return self._less(entropy(np.bincount(pairs, language.counts)))

    @cached_property
    def never_repeats(self) -> bool:
        """Whether all the meanings differ, or all the messages, so that no shuffle matters."""
        language = self.language
        return language.size in (len(self._meaning_counts), len(self._message_counts))

    def shuffled_information(self, random: np.random.Generator) -> float:
        """With the messages of single rows dealt at random."""
        if self.never_repeats:
            return self.information
        size, meanings = self.language.size, self._meaning_counts
        left = self._message_counts.copy()
        if size > _ROWS_PER_CELL * len(meanings) * len(left):  # Draw the table, not the rows.
            cells = []
            for count in meanings:
                cells.append(random.multivariate_hypergeometric(left, count))
                left -= cells[-1]
            return self._less(entropy(np.concatenate(cells)))
        logs = _deal(self._messages.copy(), meanings, len(left), generator_from(random))
        return self._less(math.log2(size) - logs / size)

    def _less(self, joint_entropy: float) -> float:
        entropies = self.message_entropy, self.meaning_entropy
        # Rounding must not leave an ambiguity of 1e-16 in a code that has none.
        gap = joint_entropy - max(entropies)
        return max(0.0, min(entropies) - (gap if gap > 1e-12 else 0))

    @cached_property
    def _meaning_counts(self) -> Integers:
        return np.bincount(self.language.categories, self.language.counts).astype(np.int64)

    @cached_property
    def _message_counts(self) -> Integers:
        return np.bincount(self.language.message_numbers, self.language.counts).astype(np.int64)

    @cached_property
    def _messages(self) -> Any:
        return np.repeat(self.language.message_numbers.astype(np.int32), self.language.counts)


@kernel
def _deal(messages: Any, meaning_counts: Integers, kinds: int, generator: Bits) -> float:
    """Σ n log₂ n over the cells of the table, once the messages are shuffled among the meanings."""
    shuffle(messages, len(messages), generator)
    cells, logs, start = np.zeros(kinds, np.int64), 0.0, 0
    for count in meaning_counts:
        for message in messages[start : start + count]:
            cells[message] += 1
        for message in messages[start : start + count]:
            logs += xlogx(cells[message])
            cells[message] = 0
        start += count
    return logs
