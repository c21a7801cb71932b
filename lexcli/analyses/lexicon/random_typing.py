"""Words or messages as forms with lengths, and the control for them: keys struck at random."""

from dataclasses import dataclass

import numpy as np
import regex

from lexcli.analyses.lexicon.draws import Counted
from lexcli.analyses.lexicon.statistics import hash_lines
from lexcli.core.arrays import Floats, Integers
from lexcli.corpus.series import Corpus

MOST_KEYSTROKES = 20_000_000

_AT_ONCE = 1 << 20
_NO_LETTER = regex.compile(r"[^\p{L}\p{N}\0]+")


@dataclass(frozen=True, eq=False)
class Forms:
    """The distinct words or messages. The letters of a message are its symbols."""

    counts: Integers
    lengths: Integers | None = None
    letter_counts: Floats | None = None


def forms_of(text: Counted, unit: str) -> Forms:
    said = np.flatnonzero(text.counts)
    counts = text.counts[said]
    if unit == "messages" and text.corpus:
        return Forms(*_distinct_lines(text.corpus), counts.astype(np.float64))
    if not text.spelled:
        return Forms(counts)
    letters = _NO_LETTER.sub("", "\0".join(text.words[word] for word in said.tolist()) + "\0")
    points = np.frombuffer(letters.encode("utf-32-le"), np.uint32)
    lengths = np.diff(np.flatnonzero(points == 0), prepend=-1) - 1
    letter_counts = np.bincount(points[points > 0], np.repeat(counts, lengths))
    # A word with no letters, such as %, would make the least mean length too small.
    return Forms(counts, lengths.clip(1), letter_counts[letter_counts > 0].astype(np.float64))


def _distinct_lines(corpus: Corpus) -> tuple[Integers, Integers]:
    """The count and the length of each."""
    lengths = corpus.lengths()
    hashes = hash_lines(corpus, lengths)
    order = np.argsort(hashes)
    first = np.flatnonzero(np.append(True, np.diff(hashes[order]) > 0))
    return np.diff(first, append=len(order)), lengths[order[first]]


def type_at_random(forms: Forms, seed: int) -> Forms | None:
    """As many forms from a typist who strikes each letter as often as the corpus has it.

    The typist stops with the same chance after every letter, within the corpus's shortest and
    longest length, and so as to give its mean length.
    """
    if forms.lengths is None or forms.letter_counts is None or not len(forms.letter_counts):
        return None
    random, keys = np.random.default_rng(seed), len(forms.letter_counts)
    mean = float(forms.counts / forms.counts.sum() @ forms.lengths)
    # An empty message is no reason to type mostly empty ones.
    shortest = max(int(forms.lengths.min()), min(1, int(mean)))
    possible = np.arange(shortest, forms.lengths.max() + 1)
    tokens = max(1, min(int(forms.counts.sum()), int(MOST_KEYSTROKES / (mean + 1))))
    lengths = np.repeat(possible, random.multinomial(tokens, _geometric(possible, mean)))
    series = np.empty(lengths.sum() + tokens, np.min_scalar_type(keys))
    for start in range(0, len(series), _AT_ONCE):
        part = series[start : start + _AT_ONCE]
        struck = random.multinomial(len(part), forms.letter_counts / forms.letter_counts.sum())
        part[:] = random.permutation(np.repeat(np.arange(keys), struck))
    series[np.cumsum(lengths + 1) - 1] = keys
    typed = Corpus("", "tokens", ("",) * (keys + 1), series, keys, np.zeros(1, np.int64))
    return Forms(*_distinct_lines(typed))


def _geometric(lengths: Integers, mean: float) -> Floats:
    """Chances of the lengths that change by a constant factor, which bisection finds."""
    low, high = -40.0, 40.0
    for _ in range(50):
        exponents = (low + high) / 2 * lengths
        chances: Floats = np.exp(exponents - exponents.max())
        chances /= chances.sum()
        low, high = (
            ((low + high) / 2, high) if chances @ lengths < mean else (low, (low + high) / 2)
        )
    return chances
