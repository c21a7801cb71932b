"""The cost of symbols outside a grammar's vocabulary. Without it, foreign text would come cheap."""

from collections.abc import Sequence

import numpy as np

from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.corpus.series import Corpus, count_codes

_GAP = 0xFF  # UTF-8 never uses this byte.


def naming_bits(words: Sequence[str], counts: Integers, named: Sequence[str]) -> Floats:
    """−log₂P of each of `named`, as the next draw from a source that gave `words` so often.

    As in Witten and Bell's smoothing, a new word has the weight of the number of distinct ones,
    and is then spelt out.
    """
    seen = {word: count for word, count in zip(words, counts.tolist(), strict=True) if count}
    kinds = max(len(seen), 1)
    with np.errstate(divide="ignore"):
        repeated = np.log2([seen.get(word, 0) for word in named])
    spelt = np.log2(kinds) - _spelling_bits([*seen], named)
    bits: Floats = np.log2(counts.sum() + kinds) - np.logaddexp2(repeated, spelt)
    return bits


def _spelling_bits(examples: Sequence[str], words: Sequence[str]) -> Floats:
    """The cost of each word's bytes and of its end, each given the byte before."""
    taught, text = _bytes(examples), _bytes(words)
    pairs = np.bincount(taught[:-1] * 256 + taught[1:], minlength=256**2).reshape(256, 256)
    singles = (pairs.sum(axis=0) + 0.5) / (pairs.sum() + 128)
    chances = pairs + np.count_nonzero(pairs, axis=1, keepdims=True).clip(1) * singles
    bits = np.log2(chances.sum(axis=1, keepdims=True) / chances)
    return np.add.reduceat(bits[text[:-1], text[1:]], np.flatnonzero(text == _GAP)[:-1])


def _bytes(words: Sequence[str]) -> Integers:
    spelt = bytes([_GAP]).join([b"", *(word.encode(errors="replace") for word in words), b""])
    return np.frombuffer(spelt, np.uint8).astype(np.int64)


def lumped_counts(corpus: Corpus, chosen: Booleans | bool = True) -> Integers:
    """How often the lumped symbol stands for each symbol of `corpus.whole`, at `chosen` places."""
    whole = corpus.whole
    return count_codes(whole.series[(corpus.series == corpus.rest) & chosen], len(whole.alphabet))


def held_out_naming_bits(corpus: Corpus, held: Booleans) -> float:
    """What it adds to each `held` symbol, on average, to say which word the lumped one is."""
    if corpus.rest is None:
        return 0.0
    words, tested = corpus.whole.alphabet, lumped_counts(corpus, held)
    named = [words[code] for code in np.flatnonzero(tested).tolist()]
    bits = naming_bits(words, lumped_counts(corpus, ~held), named)
    return float(bits @ tested[tested > 0] / np.count_nonzero(held))
