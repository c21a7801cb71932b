"""Texts with no syntax, or an arbitrary one, to hold a corpus against."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.grammar.maxent.counts import Text, balanced, symbol_shares
from lexcli.core.arrays import Bits, Floats
from lexcli.core.kernels import kernel
from lexcli.measures.shuffling import generator_from, shuffle


@dataclass(frozen=True, eq=False)
class Shuffler:
    """Shuffles the symbols within each file, and keeps the ends of sentences in place.

    Moving the ends too would make messages of one length look as if they had a syntax.
    """

    text: Text
    ends: NDArray[np.bool_]
    inner: NDArray[np.int16]

    @classmethod
    def of(cls, text: Text) -> "Shuffler":
        ends = text.series == text.end
        return cls(text, ends, text.series[~ends].astype(np.int16))

    def pair_counts(self, seed: int) -> Floats:
        """The pairs of one shuffled copy."""
        text = self.text
        bounds = np.append(text.file_starts, len(text.series)).astype(np.int64)
        generator = generator_from(np.random.default_rng(seed))
        counts = np.zeros((text.size, text.size), np.int32)
        _count_shuffled(self.inner.copy(), self.ends, text.end, bounds, counts, generator)
        return counts.astype(np.float64)


@kernel
def _count_shuffled(
    inner: NDArray[np.int16],
    ends: NDArray[np.bool_],
    end: int,
    bounds: NDArray[np.int64],
    counts: NDArray[np.int32],
    generator: Bits,
) -> None:
    """Shuffle each file's inner symbols, then count them between the ends.

    Kept apart from the counting, the shuffle's reads from all over memory can overlap.
    """
    dealt = 0
    for file in range(len(bounds) - 1):
        last = dealt
        for position in range(bounds[file], bounds[file + 1]):
            last += not ends[position]
        shuffle(inner[dealt:last], last - dealt, generator)
        previous = -1
        for position in range(bounds[file], bounds[file + 1]):
            symbol = inner[dealt] if dealt < last else end
            symbol = end if ends[position] else symbol
            dealt += not ends[position]
            if previous >= 0:
                counts[previous, symbol] += 1
            previous = symbol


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
