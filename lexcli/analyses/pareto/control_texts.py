"""Texts with no syntax, or an arbitrary one, to hold a corpus against."""

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.grammar.maxent.counts import Text, balanced, symbol_shares
from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel
from lexcli.corpus.shuffling import shuffled


def shuffled_counts(text: Text, seed: int) -> Floats:
    """The pairs of one shuffled copy."""
    counts = np.zeros((text.size, text.size), np.int32)
    series = shuffled(text.series, text.end, text.file_starts, seed)
    _count_pairs(series, np.append(text.file_starts, len(series)), counts)
    return counts.astype(np.float64)


@kernel
def _count_pairs(series: NDArray[np.uint16], files: Integers, counts: NDArray[np.int32]) -> None:
    for file in range(len(files) - 1):
        text = series[files[file] : files[file + 1]]
        for i in range(len(text) - 1):
            counts[text[i], text[i + 1]] += 1


def markov_counts(counts: Floats, seed: int) -> Floats:
    """As many pairs as in `counts`, from a random chain with the same frequencies of symbols.

    The chain's affinities are exponential draws, as in rows that are uniform over the simplex.
    """
    random = np.random.default_rng(seed)
    frequencies = symbol_shares(counts)
    present = np.flatnonzero(frequencies)
    affinities = random.standard_exponential((len(present), len(present)))
    chain = balanced(affinities, frequencies[present], frequencies[present])
    chain /= chain.sum()
    pairs = random.multinomial(int(counts.sum()), chain.ravel())
    drawn, cells = np.zeros(counts.shape), np.flatnonzero(pairs > 0)
    drawn[present[cells // len(present)], present[cells % len(present)]] = pairs[cells]
    return drawn


def resampled_counts(text: Text, seed: int) -> Floats:
    """The pairs of as many sentences as the text has, drawn from it with replacement."""
    sentences = len(text.sentence_lengths)
    drawn = np.random.default_rng(seed).integers(sentences, size=sentences)
    return text.pair_counts(np.bincount(drawn, minlength=sentences).astype(np.uint8))
