"""From the settings of a run to those of FiLex, and from FiLex's entropy back to the run's.

    α = a·rate^−p,   β = 1 + b·buffer^q,   S = size,   N = 1 + c·steps/buffer^r,
    entropy = h + k·(log₂S − h)·E[H]/log₂S.

A mapping is held as z-scores under its prior, so the prior is a standard normal.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.studies.predict.expectation import expected_entropy
from lexcli.studies.predict.settings import SIZE

PRIOR = {
    "alpha_scale": (-0.3, 1.5),
    "alpha_exponent": (1.5, 0.45),
    "beta_scale": (0.0, 1.3),
    "beta_exponent": (1.0, 0.3),
    "iterations_scale": (2.2, 1.5),
    "iterations_exponent": (0.7, 0.35),
    "entropy_floor": (1.3, 0.9),
    "gain": (0.9, 0.12),
}
"""The mean and s.d. of ln a, p, ln b, q, ln c, r, h and k, with settings divided by `origin`."""

_MEANS, _SDS = np.transpose(list(PRIOR.values()))
_REACH = np.sqrt(3)  # In s.d.s; the three-point Gauss-Hermite rule.


class Expansion(NamedTuple):
    """The entropy at some settings as `intercept + slopes @ mapping`, and what that leaves out."""

    intercept: Floats
    slopes: Floats
    curvatures: Floats
    """The s.d. of the quadratic term along each axis of the belief."""


@dataclass(frozen=True, eq=False)
class Belief:
    """A normal distribution over mappings. Settings are arrays with a column for each role."""

    origin: Floats
    """The settings at which the prior is stated."""
    mean: Floats
    root: Floats
    """The Cholesky factor of the covariance."""

    @classmethod
    def prior(cls, origin: Floats) -> "Belief":
        return cls(origin, np.zeros(len(PRIOR)), np.eye(len(PRIOR)))

    def expand(self, settings: Floats) -> Expansion:
        """The straight line that fits best across the belief, where a tangent would mislead."""
        strides = _REACH * self.root.T
        mappings = self.mean + np.vstack([0 * self.mean, strides, -strides])
        entropies = self._entropies(mappings, settings)
        centre, ahead, behind = np.split(entropies, [1, 1 + len(strides)])
        slopes = np.linalg.solve(strides, (ahead - behind) / 2).T
        bends = (ahead + behind - 2 * centre).T / _REACH**2
        intercept = centre[0] + bends.sum(1) / 2 - slopes @ self.mean
        return Expansion(intercept, slopes, bends / np.sqrt(2))

    def _entropies(self, mappings: Floats, settings: Floats) -> Floats:
        a, p, b, q, c, r, floor, gain = (_MEANS + _SDS * mappings).T[:, :, None]
        rate, buffer, _, steps = np.log(settings / self.origin).T
        size = settings[:, SIZE].clip(2)  # One word has no evenness; its entropy is bounded later.
        logarithms = np.array([a - p * rate, b + q * buffer, c + steps - r * buffer])
        alpha, beta, iterations = np.exp(logarithms.clip(-50, 50))
        evenness = expected_entropy(alpha, 1 + beta, size, 1 + iterations) / np.log2(size)
        entropies: Floats = floor + gain * (np.log2(size) - floor) * evenness
        return entropies

    def coefficients(self) -> dict[str, float]:
        """a, p, b, q, c, r, h and k, in the units of the settings themselves."""
        a, p, b, q, c, r, floor, gain = _MEANS + _SDS * self.mean
        rate, buffer, _, steps = np.log(self.origin)
        a, b, c = np.exp([a + p * rate, b - q * buffer, c - steps + r * buffer])
        return dict(zip(PRIOR, map(float, (a, p, b, q, c, r, floor, gain)), strict=True))
