"""FiLex under a fitted mapping, plus a correction for what it misses: see docs/methods/predict.md.

Settings are arrays with a row for each run and a column for each of the four roles.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Booleans, Floats
from lexcli.core.progress import Progress, unwatched
from lexcli.studies.predict.mapping import PRIOR, Belief
from lexcli.studies.predict.process import Process
from lexcli.studies.predict.regression import Posterior, Prior
from lexcli.studies.predict.settings import SIZE

FEWEST_RUNS = 3
REACH = 2.05
"""S.d.s to each end of a 95% interval: over 1.96, since runs have heavier tails than a normal."""

_AMPLITUDES = (0.05, 0.15, 0.4, 1.0)  # Of the Gaussian process, in bits.
_UNSEEN_SLOPE = 0.45  # The s.d. of the slope on a setting that never varies, in bits per e-fold.
_MAPPING = slice(1, 1 + len(PRIOR))  # Among the features.
_MOST_PASSES, _MOST_RUNS_IN_A_PASS = 15, 500
_ROWS_AT_ONCE = 500

Normal = tuple[float, float]
"""A mean and an s.d."""


class Estimate(NamedTuple):
    entropy: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Calibration:
    settings: Floats
    entropies: Floats
    bounded: bool
    """Whether entropy is at most log₂ of the size."""
    belief: Belief
    process: Process

    @classmethod
    def of(
        cls, settings: Floats, entropies: Floats, origin: Floats, bounded: bool
    ) -> "Calibration":
        """Expand FiLex about a belief, fit, and take the fit as the next belief, until it rests."""
        # In one order, so that the same runs give the same numbers however they are listed.
        order = np.lexsort([entropies, *settings.T])
        few = order[:: -(-len(order) // _MOST_RUNS_IN_A_PASS)]
        process = Process.through(settings[few])
        trial = cls(settings[few], entropies[few], bounded, Belief.prior(origin), process)
        for _ in range(_MOST_PASSES):
            mean, covariance = trial._fit(trial._priors_with_filex()).moments
            step = mean[_MAPPING] - trial.belief.mean
            root = np.asarray(np.linalg.cholesky(covariance[_MAPPING, _MAPPING]), float)
            # Whole steps can swing to and fro without end.
            trial = replace(trial, belief=Belief(origin, trial.belief.mean + 0.7 * step, root))
            if np.linalg.norm(np.linalg.solve(root, step)) < 0.2:
                break
        return replace(trial, settings=settings, entropies=entropies)

    @property
    def varies(self) -> Booleans:
        varies: Booleans = np.ptp(self.settings, axis=0) > 0
        return varies

    @property
    def filex_weight(self) -> float:
        """The probability that FiLex plays a part, as against the correction alone."""
        return float(self.posterior.weights[: len(_AMPLITUDES)].sum())

    @cached_property
    def posterior(self) -> Posterior:
        return self._fit(self._priors_with_filex() + self._priors_without_filex())

    def estimate(
        self, settings: Floats, *, of_mean: bool = False, progress: Progress = unwatched
    ) -> Estimate:
        """The mean entropy, with an interval for single runs or else for that mean."""
        mean, covariance = self.posterior.moments
        noise = 0 if of_mean else self.posterior.noise_variance
        found = np.empty((3, len(settings)))
        for rows in _stretches(len(settings)):
            progress(rows.start, len(settings))
            features = self._features(settings[rows])
            left_out = 1 - (features[:, -len(self.process.knots) :] ** 2).sum(1)
            variance = ((features @ covariance) * features).sum(1) + noise
            reach = REACH * np.sqrt(variance + self._process_variance * left_out.clip(0))
            # Bound the centre first, or far from the runs an interval could close up on a bound.
            found[:, rows] = self.bound(features @ mean, settings[rows]) + np.outer(
                [0, -1, 1], reach
            )
        return Estimate(*self.bound(found, settings))

    @property
    def fitted(self) -> Floats:
        """The mean entropy at each run's settings."""
        return self.bound(self._run_features @ self.posterior.moments[0], self.settings)

    def covariance(self, settings: Floats) -> Floats:
        """Of the mean entropies at these settings."""
        features = self._features(settings)
        carried = features @ self.posterior.moments[1] @ features.T
        return carried + self._process_variance * self.process.left_out(settings)

    @cached_property
    def left_out(self) -> Floats:
        """Each run's entropy as the other runs predict it."""
        return self._left_out(self.posterior)

    def left_out_without_filex(self) -> Floats:
        return self._left_out(Posterior(self.posterior.fits[len(_AMPLITUDES) :]))

    def _left_out(self, posterior: Posterior) -> Floats:
        found = [
            posterior.left_out(self._run_features[rows], self.entropies[rows])
            for rows in _stretches(len(self.entropies))
        ]
        return self.bound(np.concatenate(found), self.settings)

    def bound(self, entropies: Floats, settings: Floats) -> Floats:
        return entropies.clip(0, np.log2(settings[:, SIZE]) if self.bounded else None)

    def outside(self, settings: Floats) -> Booleans:
        """Whether any setting lies beyond those of the runs."""
        beyond = (settings < self.settings.min(0)) | (settings > self.settings.max(0))
        return np.asarray(beyond.any(1))

    def _fit(self, priors: list[Prior]) -> Posterior:
        return Posterior.of(priors, self._run_features, self.entropies)

    @cached_property
    def _process_variance(self) -> float:
        variances = [fit.prior.sds[-1] ** 2 for fit in self.posterior.fits]
        return float(self.posterior.weights.sum(1) @ variances)

    @cached_property
    def _run_features(self) -> Floats:
        stretches = _stretches(len(self.settings))
        return np.vstack([self._features(self.settings[rows]) for rows in stretches])

    @cached_property
    def _centre(self) -> Floats:
        return np.asarray(np.log(self.settings).mean(0))

    def _features(self, settings: Floats) -> Floats:
        """FiLex's expansion, a constant, the settings' logarithms and the Gaussian process."""
        constant, logarithms = np.ones(len(settings)), np.log(settings) - self._centre
        correction = (constant, logarithms, self.process.features(settings))
        return np.column_stack([*self.belief.expand(settings), *correction])

    def _priors_with_filex(self) -> list[Prior]:
        return [self._prior(2, 1, (0, 0.3), [(0, a / 4)] * 4, a) for a in _AMPLITUDES]

    def _priors_without_filex(self) -> list[Prior]:
        """Together as likely as those with it. Entropy is nearly flat, or it rises with size."""
        flat = [(0, 0.1), (0, 0.1), (0, 0.15), (0, 0.1)]
        rising = [(0, 0.2), (0, 0.2), (0.9, 0.4), (0, 0.2)]
        return [self._prior(1, 0, (3, 2), s, a) for s in (flat, rising) for a in _AMPLITUDES]

    def _prior(
        self, odds: int, filex: int, constant: Normal, slopes: Sequence[Normal], amplitude: float
    ) -> Prior:
        """For each feature's coefficient. `filex` is 1 or 0, and switches FiLex on or off."""
        normals = [
            (filex, 0),
            *[(0, filex)] * (2 * len(PRIOR)),
            constant,
            *[
                (mean, sd if varies else _UNSEEN_SLOPE)
                for (mean, sd), varies in zip(slopes, self.varies, strict=True)
            ],
            *[(0, amplitude)] * len(self.process.knots),
        ]
        return Prior(odds, *np.transpose(normals))


def along(point: Floats, role: int, values: Floats) -> Floats:
    """The settings of a point, with one role taking each of `values`."""
    return np.where(np.arange(len(point)) == role, values[:, None], point)


def _stretches(count: int) -> Iterator[slice]:
    return (slice(start, start + _ROWS_AT_ONCE) for start in range(0, count, _ROWS_AT_ONCE))
