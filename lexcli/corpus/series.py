"""A corpus as one long series of symbols."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexcli.core.arrays import Integers

Codes = NDArray[np.integer[Any]]

_SLICE = 1 << 20


class Unpadded(list[Any]):
    """Messages whose maker says that every token counts, though some may look like padding."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentences or messages, each followed by one end symbol."""

    name: str
    symbols: str
    """The kind of symbol: a value of the setting `symbols`."""
    alphabet: tuple[str, ...]
    """Distinct names. The end symbol is "." unless the corpus has a token of that name."""
    series: Codes
    """Indices into the alphabet, in the smallest type that holds them: widen before arithmetic."""
    end: int
    file_starts: Integers
    """Where each file starts in the series, beginning with 0. Pairs never cross files."""
    rest: int | None = None
    """The symbol that stands for every word outside the vocabulary, if there is one."""
    sample: int | None = None
    """The size that was asked for, if this is a sample of a corpus."""
    unlumped: "Corpus | None" = None
    """The same text with every symbol as itself, if `rest` stands for some."""
    case: str | None = None
    """What became of capitals, unless the symbols count as written."""

    @property
    def whole(self) -> "Corpus":
        return self.unlumped or self

    def __repr__(self) -> str:
        return f"<Corpus {self.name}: {len(self.series):,} symbols ({self.symbols})>"

    def counts(self) -> Integers:
        """How often each symbol of the alphabet occurs."""
        return count_codes(self.series, len(self.alphabet))

    def lengths(self) -> Integers:
        """The number of symbols in each sentence or message, without its end symbol."""
        return np.diff(np.flatnonzero(self.series == self.end), prepend=-1) - 1

    @property
    def tokens(self) -> int:
        """The number of symbols, without the end symbols."""
        return int(np.count_nonzero(self.series != self.end))

    def recode(
        self, alphabet: Sequence[str], codes: ArrayLike, rest: int | None = None
    ) -> "Corpus":
        """The same text on another alphabet, where symbol i becomes symbol `codes[i]`."""
        table = np.asarray(codes).astype(np.min_scalar_type(len(alphabet) - 1))
        return replace(
            self,
            alphabet=tuple(alphabet),
            series=table[self.series],
            end=int(table[self.end]),
            rest=rest,
            unlumped=None if rest is None else self.whole,
        )

    def keep(self, kept: NDArray[np.bool_]) -> "Corpus":
        """The corpus with only the marked positions of its series."""
        sizes = [np.count_nonzero(part) for part in np.split(kept, self.file_starts[1:])]
        return self.take(kept, np.cumsum([0, *sizes[:-1]]))

    def take(self, places: Integers | NDArray[np.bool_], file_starts: Integers) -> "Corpus":
        """The corpus with only these places of its series, as files that start anew."""
        unlumped = self.unlumped and self.unlumped.take(places, file_starts)
        return replace(self, series=self.series[places], file_starts=file_starts, unlumped=unlumped)


def count_codes(codes: Codes, size: int) -> Integers:
    """`numpy.bincount` in slices, since it makes a 64-bit copy of its input."""
    counts = np.zeros(size, dtype=np.int64)
    for start in range(0, len(codes), _SLICE):
        counts += np.bincount(codes[start : start + _SLICE], minlength=size)
    return counts


def unused_name(taken: Collection[str], *preferred: str) -> str:
    """The first preferred name that is free, or the last one in enough angle brackets."""
    name = next((name for name in preferred if name not in taken), preferred[-1])
    while name in taken:
        name = f"<{name}>"
    return name
