"""The mean of each statistic over samples of one size, and how sure we can be of that mean."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexcli.analyses.lexicon.statistics import measure, word_counts
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress
from lexcli.core.workers import map_threads
from lexcli.corpus.sampling import Sampler, draw_generator
from lexcli.corpus.series import Corpus
from lexcli.measures.significance import t_quantile
from lexcli.tables.table import Row

WITH_INTERVALS = (
    "unique_tokens",
    "entropy",
    "entropy_corrected",
    "bigram_entropy",
    "conditional_entropy",
    "message_entropy",
)
_ROUNDING = 1e-9
_MOST_FOR_URN = 10**9  # numpy's limit. Beyond it we draw with replacement.


@dataclass(frozen=True, eq=False)
class Counted:
    """Words with their counts, and the corpus that they are from unless that is a table."""

    name: str
    symbols: str
    words: Sequence[str]
    counts: Integers
    corpus: Corpus | None = None
    spelled: bool = True
    """Whether the words are written out, so that they have lengths."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Counted":
        spelled = corpus.symbols in ("words", "lemmas")
        return cls(
            corpus.name, corpus.symbols, corpus.alphabet, word_counts(corpus), corpus, spelled
        )

    @property
    def tokens(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def _sampler(self) -> Sampler | None:
        return Sampler(self.corpus) if self.corpus else None

    def draw(self, size: int, random: np.random.Generator) -> "Counted":
        """Whole lines up to `size` tokens or, from a table, just so many tokens."""
        if self._sampler:
            return Counted.of(self._sampler.draw(size, random))
        counts = self.counts
        if size < self.tokens < _MOST_FOR_URN:
            counts = random.multivariate_hypergeometric(counts, size)
        elif size < self.tokens:
            counts = random.multinomial(size, counts / self.tokens)
        return Counted(self.name, self.symbols, self.words, counts, None, self.spelled)


def mean_over_draws(
    whole: Counted, size: int, draws: int, seed: int, jobs: int | None, progress: Progress
) -> Row:
    """The mean statistics of samples of `size` tokens, with 95% intervals for the source's.

    More draws cannot tell more than the corpus does. Samples of n tokens out of M vary by
    σ²(1/n − 1/M), and the corpus itself by σ²/M; above n = M/2 we judge σ from halves.
    """

    def sample(tokens: int, times: int) -> list[Row]:
        def measure_draw(draw: int, _: Progress) -> Row:
            drawn = whole.draw(tokens, draw_generator(seed, draw))
            return measure(drawn.counts, drawn.corpus)

        return map_threads(measure_draw, range(times), jobs, progress)

    rows, part = sample(size, draws if size < whole.tokens else 1), min(size, whole.tokens // 2)
    parts = rows if part == size else sample(part, draws) if _can_halve(whole) else []
    means: Row = {}
    for name in rows[0]:
        values = _values(rows, name)
        means[name] = float(values.mean()) if len(values) else None
        if name in WITH_INTERVALS:
            margin = _margin(values, _values(parts, name), part / (whole.tokens - part))
            means |= interval(name, means[name], margin)
    return means


def interval(name: str, value: float, margin: float | None) -> Row:
    """Its two columns. They are empty where the parts never differ, which shows no certainty."""
    ends = (
        (max(0.0, value - margin), value + margin)
        if margin and margin > _ROUNDING
        else (None, None)
    )
    return dict(zip((f"{name}_low", f"{name}_high"), ends, strict=True))


def _can_halve(whole: Counted) -> bool:
    longest = 1 if whole.corpus is None else whole.corpus.lengths().max()
    return bool(4 * longest <= whole.tokens)


def _values(rows: Sequence[Row], name: str) -> Floats:
    return np.array([row[name] for row in rows if row[name] is not None], dtype=np.float64)


def _margin(values: Floats, parts: Floats, odds: float) -> float | None:
    if len(parts) < 2 or not len(values) or np.ptp(parts) < _ROUNDING:
        return None
    # As a share of the mean, the spread of halves carries over to counts that grow with size.
    corpus = (parts.std(ddof=1) / parts.mean() * values.mean()) ** 2 * odds
    drawing = values.var(ddof=1) / len(values) if len(values) > 1 else 0
    return float(t_quantile(len(parts) - 1)) * math.sqrt(corpus + drawing)
