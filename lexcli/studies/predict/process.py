"""A Gaussian process in the logarithms of the settings, for what FiLex misses."""

from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Floats

_LENGTH_SCALE = 2.5  # In the natural logarithm of a setting.
_MOST_KNOTS = 128
_ENOUGH = 1e-4  # The share of the process's variance that the knots may leave out.


def _covariance(these: Floats, those: Floats) -> Floats:
    """Matérn's, with ν = 5/2."""
    squares = sum((a[:, None] - b) ** 2 for a, b in zip(these.T, those.T, strict=True))
    distance = np.sqrt(5 * squares) / _LENGTH_SCALE
    covariance: Floats = (1 + distance + distance**2 / 3) * np.exp(-distance)
    return covariance


@dataclass(frozen=True, eq=False)
class Process:
    """A Gaussian process of unit variance, as features whose weights are standard normal.

    They come from its values at a few of the runs (Nyström's method), so that the cost grows only
    in step with the runs.
    """

    knots: Floats
    whitening: Floats

    @classmethod
    def through(cls, settings: Floats) -> "Process":
        """Take knots by pivoted Cholesky: each is the run that the earlier ones say least about."""
        places = np.log(np.unique(settings, axis=0))
        factor, chosen = np.empty((len(places), 0)), list[int]()
        while len(chosen) < _MOST_KNOTS and (left := 1 - (factor**2).sum(1)).max() > _ENOUGH:
            chosen.append(knot := int(left.argmax()))
            column = _covariance(places, places[[knot]])[:, 0] - factor @ factor[knot]
            factor = np.column_stack([factor, column / np.sqrt(left[knot])])
        return cls(places[chosen], np.asarray(np.linalg.inv(factor[chosen]).T, float))

    def features(self, settings: Floats) -> Floats:
        return _covariance(np.log(settings), self.knots) @ self.whitening

    def left_out(self, settings: Floats) -> Floats:
        """The covariance among these settings that their features do not carry."""
        features = self.features(settings)
        return _covariance(np.log(settings), np.log(settings)) - features @ features.T
