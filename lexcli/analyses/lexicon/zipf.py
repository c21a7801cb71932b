"""Zipf's law, as a power law of the words' counts: its fit, an interval, and a test."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import zeta

from lexcli.analyses.lexicon.power_law import fit_power_law
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress
from lexcli.core.seeds import derive_seed
from lexcli.core.workers import map_threads
from lexcli.measures.significance import CONFIDENCE, p_value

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
    def plausible(self) -> bool | None:
        """Anything is straight over a short stretch, and few words can rule nothing out."""
        if self.p_value < LEAST_P or self.span < LEAST_SPAN:
            return False
        return True if self.words >= LEAST_TO_JUDGE else None

    def at_least(self, counts: Floats) -> Floats:
        """How many words the fit expects to be said at least so many times."""
        return self.words * _survival(self.alpha, self.xmin, counts)


def fit_zipf(counts: Integers, seed: int, jobs: int | None, progress: Progress) -> Zipf | None:
    """The fit to positive counts, or None if there are too few different ones."""
    values, times = (each.astype(np.float64) for each in np.unique(counts, return_counts=True))
    alpha, xmin, distance = fit_power_law(values, times)
    if math.isnan(alpha):
        return None
    body, shares = values < xmin, times / len(counts)
    tail = int(times[~body].sum())
    # The law's first values are drawn as a histogram, like the words below it; the last cell is for
    # all that are greater, where the continuous law serves.
    listed = np.linspace(xmin, xmin + _VALUES_LISTED, _VALUES_LISTED + 1)
    chances = -np.diff(_survival(alpha, xmin, listed), append=0) * tail / len(counts)
    cells, chances = np.append(values[body], listed[:-1]), np.append(shares[body], chances)

    def refit(first: int, check: Progress) -> list[tuple[float, float]]:
        random, found = np.random.default_rng(derive_seed(seed, first)), []
        for draw in range(_BATCH):
            check(draw, _BATCH)
            resampled = _fit(values, random.multinomial(len(counts), shares))
            drawn = random.multinomial(len(counts), chances / chances.sum())
            beyond = (listed[-1] - 0.5) * (1 + random.pareto(alpha - 1, drawn[-1])) + 0.5
            large, repeats = np.unique(np.floor(np.minimum(beyond, 1e100)), return_counts=True)
            synthetic = _fit(np.append(cells, large), np.append(drawn[:-1], repeats))
            found.append((resampled[0], synthetic[2]))
        return found

    alphas, distances = np.concatenate(
        map_threads(refit, range(0, RESAMPLES, _BATCH), jobs, progress)
    ).T
    alphas, distances = alphas[np.isfinite(alphas)], distances[np.isfinite(distances)]
    low = high = None
    if 2 * len(alphas) > RESAMPLES:
        low, high = np.quantile(alphas, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    p = p_value(distance, distances, tolerance=0)
    return Zipf(alpha, low, high, int(xmin), tail, float(values[-1] / xmin), p)


def _fit(values: Floats, times: Integers) -> tuple[float, float, float]:
    return fit_power_law(values[times > 0], times[times > 0].astype(np.float64))


def _survival(alpha: float, xmin: float, values: Floats) -> Floats:
    """The chance of at least each value."""
    whole = zeta(alpha, xmin)
    if whole < 1e-290:  # It underflows only for a steep law of huge counts, which is continuous.
        return (values / xmin) ** (1 - alpha)
    return np.asarray(zeta(alpha, values) / whole)
