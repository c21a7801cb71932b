"""A corpus as stretches of symbols that no pair or history crosses."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.grammar.rare_words import held_out_naming_bits
from lexcli.core.arrays import Booleans, Integers
from lexcli.corpus.series import Corpus
from lexcli.measures.held_out import held_out_tenth

_LONGEST_PIECE = 200


@dataclass(frozen=True, eq=False)
class Stream:
    corpus: Corpus
    series: NDArray[np.uint16]
    end: int
    files: Integers
    """Where each file starts, and last the length of the series."""
    within: bool
    has_sentences: bool

    @classmethod
    def of(cls, corpus: Corpus, within: bool) -> Self:
        """Where each file is one unbroken sequence, its end mark is no part of the process."""
        inner = corpus.series != corpus.end
        has_sentences = len(inner) - np.count_nonzero(inner) > len(corpus.file_starts)
        if not has_sentences:
            corpus = corpus.keep(inner)
        files = np.append(corpus.file_starts, len(corpus.series)).astype(np.int64)
        series = corpus.series.astype(np.uint16)
        return cls(corpus, series, corpus.end, files, within, bool(has_sentences))

    @property
    def size(self) -> int:
        return len(self.corpus.alphabet)

    @cached_property
    def bounds(self) -> Integers:
        """Where each stretch starts, and last the length of the series."""
        return self._sentences if self.within else self.files

    @cached_property
    def spans(self) -> Integers:
        """A start and a stop for each stretch of pairs. Within sentences, ends take no part."""
        trimmed = int(self.within and self.has_sentences)
        return np.column_stack([self.bounds[:-1], self.bounds[1:] - trimmed])

    @cached_property
    def sentence_length(self) -> int | None:
        """The length of the sentences, if they all have the same."""
        lengths = np.diff(self._sentences)
        return int(lengths[0]) - 1 if self.has_sentences and np.ptp(lengths) == 0 else None

    @cached_property
    def held_out(self) -> Booleans:
        """The same random tenth of the sentences every time. Very long ones go in pieces."""
        starts, stops = self._sentences[:-1], self._sentences[1:]
        long = stops - starts > _LONGEST_PIECE
        cuts = [
            np.arange(*span, _LONGEST_PIECE) for span in zip(starts[long], stops[long], strict=True)
        ]
        lengths = np.diff(np.unique(np.concatenate([self._sentences, *cuts])))
        return held_out_tenth(lengths)

    @cached_property
    def naming_bits(self) -> float:
        """What every model must add to its held-out bits to say which word the lumped symbol is."""
        return held_out_naming_bits(self.corpus, self.held_out)

    @cached_property
    def _sentences(self) -> Integers:
        return (
            np.append(0, np.flatnonzero(self.series == self.end) + 1)
            if self.has_sentences
            else self.files
        )
