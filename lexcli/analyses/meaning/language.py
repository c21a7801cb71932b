"""A language as its distinct rows, each a meaning and a message, with how often they occur."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.meaning.attributes import Attributes
from lexcli.core.arrays import Integers
from lexcli.measures.distinct import number_rows


@dataclass(frozen=True, eq=False)
class Language:
    """The rows are sorted by meaning."""

    name: str
    alphabet: Sequence[str]
    messages: NDArray[Any]
    """A row's symbols, with −1 after the end."""
    message_numbers: Integers
    attributes: Attributes
    """Of each distinct meaning."""
    meaning_numbers: Integers
    counts: Integers

    @classmethod
    def of(
        cls,
        name: str,
        alphabet: Sequence[str],
        messages: NDArray[Any],
        attributes: Attributes,
        counts: Integers,
    ) -> Self:
        """Merge the rows that are the same."""
        meant, meanings = number_rows(attributes.points)
        said, _ = number_rows(messages)
        numbers, rows = number_rows(np.column_stack([meant, said]))
        totals = np.bincount(numbers, counts).astype(np.int64)
        distinct = attributes.take(meanings)
        return cls(name, alphabet, messages[rows], said[rows], distinct, meant[rows], totals)

    @property
    def size(self) -> int:
        """The rows, with their repeats."""
        return int(self.counts.sum())

    @cached_property
    def meaning_counts(self) -> Integers:
        return np.bincount(self.meaning_numbers, self.counts).astype(np.int64)

    @cached_property
    def values(self) -> Integers:
        """Each row's value of each attribute."""
        return self.attributes.values[self.meaning_numbers]

    @cached_property
    def categories(self) -> Integers:
        """A number for each row's meaning, where real values in one bin count as the same."""
        return number_rows(self.attributes.values)[0][self.meaning_numbers]


@dataclass(frozen=True, eq=False)
class Deal:
    """A meaning and a count for each of a language's messages, row by row."""

    meaning_numbers: Integers
    counts: Integers

    @classmethod
    def actual(cls, language: Language) -> Self:
        return cls(language.meaning_numbers, language.counts)

    @classmethod
    def shuffled(cls, language: Language, random: np.random.Generator) -> Self:
        """Give each meaning another's messages, in their proportions, and keep its own count.

        Shuffling single rows would also part the repeats of a meaning from their message, and any
        consistent code, however arbitrary, would then stand above chance.
        """
        totals, giver = language.meaning_counts, language.meaning_numbers
        taker = random.permutation(len(totals))[giver]
        through = np.cumsum(language.counts) - (np.cumsum(totals) - totals)[giver]
        # Systematic sampling: the counts stay whole, and unchanged where the totals are equal.
        offsets = random.integers(totals)[giver]
        low, high = (
            (edge * totals[taker] + offsets) // totals[giver]
            for edge in (through - language.counts, through)
        )
        return cls(taker, high - low)

    def rows_at(self, places: Integers) -> Integers:
        """The rows at these places in the list of all repeats, sorted by meaning."""
        order = np.argsort(self.meaning_numbers, kind="stable")
        return order[np.searchsorted(np.cumsum(self.counts[order]), places, side="right")]
