"""The entropy of the source behind a sample of words, and how sure we can be of it."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma, hyperu

from lexcli.core.arrays import Integers
from lexcli.core.progress import Progress
from lexcli.corpus.series import Corpus
from lexcli.measures.significance import t_quantile

HALVES = 200
LEAST_LINES = 4

_MOST_GROUPS = 500
_BATCH = 10
_BITS = 32
_TERMS_SUMMED = 2000


def corrected_entropy(counts: Integers) -> float:
    """Chao, Wang and Jost's (2013) estimate in bits, which allows for the words not yet seen."""
    values, words = np.unique(counts[counts > 0], return_counts=True)
    tokens = int(values @ words)
    if tokens < 2:
        return 0.0
    nats = float((words * values / tokens) @ (digamma(tokens) - digamma(values)))
    once, twice = (int(words[values == times].sum()) for times in (1, 2))
    if once > 1 or (once and twice):
        # How common a word seen once really is, by Good and Turing's argument.
        odds = 2 * twice / ((tokens - 1) * once) if twice else 2 / ((tokens - 1) * (once - 1))
        nats += once / tokens * _discovery_tail(tokens, math.log1p(odds))
    return nats / math.log(2)


def _discovery_tail(tokens: int, decay: float) -> float:
    """Σ exp(−decay·(k + 1)) / (tokens + k) over k ≥ 0; the paper's form of it overflows."""
    steps = np.arange(_TERMS_SUMMED)
    summed = (np.exp(-decay * (steps + 1)) / (tokens + steps)).sum()
    edge = _TERMS_SUMMED - 0.5  # The rest is an integral, and U(1, 1, x) = exp(x)·E₁(x).
    return float(summed + math.exp(-decay * (edge + 1)) * hyperu(1, 1, decay * (tokens + edge)))


def margin_from_lines(corpus: Corpus, seed: int, progress: Progress) -> float | None:
    """Half the width of the interval for `corrected_entropy`, from random halves of the lines.

    Halves vary about the whole as the whole varies about its source. Unlike draws with
    replacement, they keep rare words rare.
    """
    random = np.random.default_rng(seed)
    lengths = corpus.lengths()
    if len(lengths) < LEAST_LINES:
        return None
    # Dealing the lines at random into groups makes a half cost far less than a pass over the text.
    groups = min(len(lengths), _MOST_GROUPS)
    dealt = (random.permutation(len(lengths)) % groups).astype(np.int32)
    words = corpus.series[corpus.series != corpus.end].astype(np.int32)
    table = csr_array(
        (np.ones(len(words), np.int32), (words, np.repeat(dealt, lengths))),
        shape=(len(corpus.alphabet), groups),
    )

    def halves() -> Iterator[Integers]:
        chosen = np.tile(np.arange(groups) < groups // 2, (_BATCH, 1))
        return iter((table @ random.permuted(chosen, axis=1).T.astype(np.int64)).T.copy())

    return _margin(halves, groups, progress)


def margin_from_counts(counts: Integers, seed: int, progress: Progress) -> float | None:
    """The same from random halves of the tokens, for a table that has no lines."""
    random, tokens = np.random.default_rng(seed), int(counts.sum())
    if tokens < LEAST_LINES:
        return None
    # For the many small counts, a random bit for each token is far cheaper than a binomial draw.
    large, masks = counts[counts > _BITS], (1 << counts[counts <= _BITS]) - 1

    def halves() -> Iterator[Integers]:
        for _ in range(_BATCH):
            bits = random.integers(1 << _BITS, size=len(masks)) & masks
            yield np.append(random.binomial(large, 0.5), np.bitwise_count(bits))

    return _margin(halves, tokens, progress)


def _margin(halves: Callable[[], Iterator[Integers]], units: int, progress: Progress) -> float:
    estimates: list[float] = []
    while len(estimates) < HALVES:
        estimates += map(corrected_entropy, halves())
        progress(len(estimates), HALVES)
    freedom = min(units, HALVES) - 1
    return float(t_quantile(freedom) * np.std(estimates, ddof=1))
