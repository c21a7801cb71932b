"""The statistics of a corpus, as in ELCC (Boldt and Mortensen, 2024).

A line is a message or a sentence, without its end symbol. A table of counts has none.
"""

import math

import numpy as np

from lexcli.analyses.lexicon.estimation import corrected_entropy
from lexcli.core.arrays import Bits, Integers
from lexcli.core.hashing import scramble
from lexcli.corpus.series import Corpus
from lexcli.measures.entropy import entropy
from lexcli.tables.table import Row

_LINES_AT_ONCE = 1 << 15


def measure(counts: Integers, corpus: Corpus | None) -> Row:
    """Every statistic of the words with these counts, and of the lines of their corpus."""
    words, plain = int(np.count_nonzero(counts)), entropy(counts)
    row: Row = {
        "tokens": int(counts.sum()),
        "lines": None,
        "unique_tokens": words,
        "unique_lines": None,
        "entropy": plain,
        "entropy_corrected": corrected_entropy(counts),
        "entropy_normalized": plain / math.log2(words) if plain else None,
        **dict.fromkeys(("entropy_per_line", "bigram_entropy", "conditional_entropy")),
        **dict.fromkeys(("message_entropy", "tokens_per_line", "tokens_per_line_sd")),
    }
    if corpus is None:
        return row
    lengths = corpus.lengths()
    messages = np.unique(hash_lines(corpus, lengths), return_counts=True)[1]
    bigram, conditional = _pair_entropies(corpus)
    return row | {
        "lines": len(lengths),
        "unique_lines": len(messages),
        "entropy_per_line": plain * float(lengths.mean()),
        "bigram_entropy": bigram,
        "conditional_entropy": conditional,
        "message_entropy": entropy(messages),
        "tokens_per_line": float(lengths.mean()),
        "tokens_per_line_sd": float(lengths.std()),
    }


def word_counts(corpus: Corpus) -> Integers:
    """How often each symbol of the alphabet occurs, with none for the end symbol."""
    counts = corpus.counts()
    counts[corpus.end] = 0
    return counts


def hash_lines(corpus: Corpus, lengths: Integers) -> Bits:
    """64 bits for each line, which tell the lines apart."""
    hashes, done = [], 0
    for first in range(0, len(lengths), _LINES_AT_ONCE):
        spans = lengths[first : first + _LINES_AT_ONCE] + 1
        starts, size = np.cumsum(spans) - spans, spans.sum()
        places = np.arange(1, size + 1) - np.repeat(starts, spans)
        placed = (places << 32) + corpus.series[done : done + size]
        hashes.append(np.add.reduceat(scramble(placed.view(np.uint64)), starts))
        done += size
    return np.concatenate(hashes)


def _pair_entropies(corpus: Corpus) -> tuple[float | None, float | None]:
    """The entropy of two neighbours within a line, and of the second given the first."""
    series, size = corpus.series, len(corpus.alphabet)
    within = (series[:-1] != corpus.end) & (series[1:] != corpus.end)
    if not within.any():
        return None, None
    pairs = series[:-1][within].astype(np.uint32 if size <= 1 << 16 else np.uint64)
    pairs *= size
    pairs += series[1:][within]
    pairs, counts = np.unique(pairs, return_counts=True)
    joint, first = entropy(counts), entropy(np.bincount((pairs // size).astype(np.int64), counts))
    return joint, max(0.0, joint - first)
