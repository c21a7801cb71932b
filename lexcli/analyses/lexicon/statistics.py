"""The statistics of a corpus's lines, as in ELCC (Boldt and Mortensen, 2024)."""

from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Integers
from lexcli.core.hashing import scramble
from lexcli.corpus.series import Corpus
from lexcli.measures.entropy import entropy

_LINES_AT_ONCE = 1 << 15


@dataclass(frozen=True)
class LineStatistics:
    """A line is a message or a sentence, without its end symbol. A table of counts has none."""

    lines: int | None = None
    unique_lines: int | None = None
    tokens_per_line: float | None = None
    tokens_per_line_sd: float | None = None
    bigram_entropy: float | None = None
    """Of neighbouring tokens within a line; None if no line has two."""
    message_entropy: float | None = None

    @classmethod
    def of(cls, corpus: Corpus) -> "LineStatistics":
        spans = np.diff(np.flatnonzero(corpus.series == corpus.end), prepend=-1)
        messages, bigrams = _count_messages(corpus, spans), _count_bigrams(corpus)
        return cls(
            lines=len(spans),
            unique_lines=len(messages),
            tokens_per_line=float((spans - 1).mean()),
            tokens_per_line_sd=float(spans.std()),
            bigram_entropy=entropy(bigrams) if len(bigrams) else None,
            message_entropy=entropy(messages),
        )


def _count_messages(corpus: Corpus, spans: Integers) -> Integers:
    """How often each distinct line occurs. Lines are told apart by 64-bit hashes."""
    hashes, done = [], 0
    for first in range(0, len(spans), _LINES_AT_ONCE):
        lengths = spans[first : first + _LINES_AT_ONCE]
        starts, size = np.cumsum(lengths) - lengths, lengths.sum()
        places = np.arange(1, size + 1) - np.repeat(starts, lengths)
        placed = (places << 32) + corpus.series[done : done + size]
        hashes.append(np.add.reduceat(scramble(placed.view(np.uint64)), starts))
        done += size
    return np.unique(np.concatenate(hashes), return_counts=True)[1]


def _count_bigrams(corpus: Corpus) -> Integers:
    series, size = corpus.series, len(corpus.alphabet)
    within = (series[:-1] != corpus.end) & (series[1:] != corpus.end)
    pairs = series[:-1][within].astype(np.uint32 if size <= 1 << 16 else np.uint64)
    pairs *= size
    pairs += series[1:][within]
    return np.unique(pairs, return_counts=True)[1]
