"""Zipf's law, as a power law of the words' counts: its fit, an interval, and a test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import zeta

from lexcli.analyses.lexicon.power_law import fit_power_law
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress
from lexcli.core.seeds import derive_seed
from lexcli.core.workers import map_threads
from lexcli.measures.significance import CONFIDENCE, p_value
from lexcli.measures.verdicts import is_undecided

RESAMPLES = 200
LEAST_P = 0.1
LEAST_TO_JUDGE = 50
LEAST_SPAN = 10

_BATCH = 10
_VALUES_LISTED = 1000


@dataclass(frozen=True)
class Zipf:
    """Among the `words` said at least `xmin` times, the share said x times goes as x^−α."""

    alpha: float
    alpha_low: float | None
    alpha_high: float | None
    xmin: int
    words: int
    span: float
    """The greatest count over `xmin`."""
    p_value: float
    """How often a true power law lies as far from its own fit."""

    @property
    def undecided(self) -> bool:
        return is_undecided(self.p_value, RESAMPLES, LEAST_P)

    @property
    def plausible(self) -> bool | None:
        """Anything is straight over a short stretch, and few words can rule nothing out."""
        if self.span < LEAST_SPAN or (self.p_value < LEAST_P and not self.undecided):
            return False
        return None if self.undecided or self.words < LEAST_TO_JUDGE else True

    def at_least(self, counts: Floats) -> Floats:
        """How many words the fit expects to be said at least so many times."""
        return self.words * _survival(self.alpha, self.xmin, counts)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The counts that words have, how many `times` each is had, and the best power law of them."""

    values: Floats
    times: Integers
    alpha: float
    xmin: float
    distance: float

    @classmethod
    def of(cls, counts: Integers) -> Self:
        values, times = np.unique(counts, return_counts=True)
        return cls(values.astype(np.float64), times, *_fit(values.astype(np.float64), times))

    @property
    def tail(self) -> int:
        return int(self.times[self.values >= self.xmin].sum())

    @cached_property
    def _law(self) -> tuple[Floats, Floats]:
        """Counts and their chances: the words' own below `xmin`, and then the law's first.

        The last cell is for all that are greater, where the continuous law serves.
        """
        body = self.values < self.xmin
        listed = np.linspace(self.xmin, self.xmin + _VALUES_LISTED, _VALUES_LISTED + 1)
        expected = -np.diff(_survival(self.alpha, self.xmin, listed), append=0) * self.tail
        words = np.append(self.times[body], expected)
        return np.append(self.values[body], listed), words / words.sum()

    def refit(self, random: np.random.Generator) -> tuple[float, float]:
        """How far a resample's α is above this one, and a true power law's distance."""
        words, (cells, chances) = self.times.sum(), self._law
        resampled = _fit(self.values, random.multinomial(words, self.times / words))
        drawn = random.multinomial(words, chances)
        beyond = (cells[-1] - 0.5) * (1 + random.pareto(self.alpha - 1, drawn[-1])) + 0.5
        large, repeats = np.unique(np.floor(np.minimum(beyond, 1e100)), return_counts=True)
        synthetic = _fit(np.append(cells[:-1], large), np.append(drawn[:-1], repeats))
        return resampled[0] - self.alpha, synthetic[2] - self.distance


def fit_zipf(
    samples: Sequence[Spectrum], seed: int, jobs: int | None, progress: Progress
) -> Zipf | None:
    """The mean fit to samples of one size, or None if most have too few different counts."""
    fits = [each for each in samples if not math.isnan(each.alpha)]
    if 2 * len(fits) <= len(samples):
        return None

    def refit(first: int, check: Progress) -> list[tuple[float, float]]:
        random, found = np.random.default_rng(derive_seed(seed, first)), []
        for number in range(first, first + _BATCH):
            check(0, 0)
            found.append(fits[number % len(fits)].refit(random))
        return found

    refits = np.concatenate(map_threads(refit, range(0, RESAMPLES, _BATCH), jobs, progress))
    errors, distances = (column[np.isfinite(column)] for column in refits.T)
    alpha, low, high = float(np.mean([each.alpha for each in fits])), None, None
    if 2 * len(errors) > RESAMPLES:
        ends = np.quantile(errors, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
        low, high = (alpha + ends).tolist()
    typical = sorted(fits, key=lambda each: (each.xmin, each.tail))[len(fits) // 2]
    span, p = float(typical.values[-1] / typical.xmin), p_value(0, distances, tolerance=0)
    return Zipf(alpha, low, high, int(typical.xmin), typical.tail, span, p)


def _fit(values: Floats, times: Integers) -> tuple[float, float, float]:
    return fit_power_law(values[times > 0], times[times > 0].astype(np.float64))


def _survival(alpha: float, xmin: float, values: Floats) -> Floats:
    """The chance of at least each value."""
    whole = zeta(alpha, xmin)
    if whole < 1e-290:  # It underflows only for a steep law of huge counts, which is continuous.
        return (values / xmin) ** (1 - alpha)
    return np.asarray(zeta(alpha, values) / whole)
