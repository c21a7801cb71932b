"""Bayesian linear regression, averaged exactly over several priors and a grid of noise levels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Floats

NOISE = np.geomspace(0.005, 4, 64)
"""The s.d.s of single runs that are weighed, in bits."""

_NOISE_LOG_PRIOR = -((np.log(NOISE) + 1) ** 2) / 2  # Log-normal: 0.37 bits, times or over e.


class Prior(NamedTuple):
    """Independent normal coefficients. An s.d. of 0 fixes one at its mean."""

    odds: float
    """Against the other priors."""
    means: Floats
    sds: Floats


class _Fit(NamedTuple):
    """One prior's posterior. Along `axes` it is independent, with a row for each noise level."""

    prior: Prior
    axes: Floats
    means: Floats
    variances: Floats
    log_evidence: Floats


def _fit(prior: Prior, gram: Floats, count: int) -> _Fit:
    """`gram` holds the products of the features and, last, the outcome."""
    to_residual = np.append(-prior.means, 1)
    products = gram @ to_residual
    strengths, rotation = np.linalg.eigh(gram[:-1, :-1] * np.outer(prior.sds, prior.sds))
    axes = prior.sds[:, None] * rotation
    pull, noise = products[:-1] @ axes, NOISE[:, None] ** 2
    variances = noise / (noise + strengths.clip(0))
    means = pull * variances / noise
    misfit = (products @ to_residual - means @ pull) / NOISE**2
    log_likelihood = (np.log(variances).sum(1) - misfit) / 2 - count * np.log(NOISE)
    log_evidence = log_likelihood + _NOISE_LOG_PRIOR + np.log(prior.odds)
    return _Fit(prior, axes, means, variances, log_evidence)


def _normalised(log_weights: Floats) -> Floats:
    """Weights that sum to 1 over priors and noise levels, which are the last two axes."""
    weights = np.exp(log_weights - log_weights.max((-2, -1), keepdims=True))
    normalised: Floats = weights / weights.sum((-2, -1), keepdims=True)
    return normalised


@dataclass(frozen=True, eq=False)
class Posterior:
    fits: Sequence[_Fit]

    @classmethod
    def of(cls, priors: Sequence[Prior], features: Floats, outcomes: Floats) -> "Posterior":
        joined = np.column_stack([features, outcomes])
        gram = joined.T @ joined
        return cls([_fit(prior, gram, len(outcomes)) for prior in priors])

    @cached_property
    def weights(self) -> Floats:
        """The probability of each prior with each noise level."""
        return _normalised(np.array([fit.log_evidence for fit in self.fits]))

    @cached_property
    def noise_variance(self) -> float:
        return float(self.weights.sum(0) @ NOISE**2)

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """The coefficients' mean and covariance."""
        centres = np.vstack([fit.prior.means + fit.means @ fit.axes.T for fit in self.fits])
        mean = self.weights.ravel() @ centres
        covariance = ((centres - mean).T * self.weights.ravel()) @ (centres - mean)
        for fit, weights in zip(self.fits, self.weights, strict=True):
            covariance += (fit.axes * (weights @ fit.variances)) @ fit.axes.T
        return mean, covariance

    def left_out(self, features: Floats, outcomes: Floats) -> Floats:
        """For some of the rows that were fitted, what all the other rows predict of each.

        Under one prior and noise level, leaving a row out divides its residual by 1 − leverage.
        It also takes that row's share out of the evidence, so the average is weighed afresh.
        """
        misses, log_weights = [], []
        for fit in self.fits:
            along = features @ fit.axes
            slack = 1 - along**2 @ (fit.variances.T / NOISE**2)
            miss = ((outcomes - features @ fit.prior.means)[:, None] - along @ fit.means.T) / slack
            variance = NOISE**2 / slack
            misses.append(miss)
            log_weights.append(fit.log_evidence + (miss**2 / variance + np.log(variance)) / 2)
        weights = _normalised(np.stack(log_weights, 1))
        predictions: Floats = outcomes - (weights * np.stack(misses, 1)).sum((1, 2))
        return predictions
