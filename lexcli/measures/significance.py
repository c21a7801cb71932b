"""What every test and interval shares: its level, p-values from controls, and their correction."""

import numpy as np
from numpy.typing import ArrayLike

from lexcli.core.arrays import Floats

SIGNIFICANCE = 0.05
CONFIDENCE = 0.95


def p_value(observed: float, controls: Floats, tolerance: float = 1e-12) -> float:
    """(1 + k)/(1 + N), where k of the N controls reach the observed value, less `tolerance`."""
    return (1 + int((controls >= observed - tolerance).sum())) / (1 + len(controls))


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) correction for the number of tests. NaN is no test."""
    count = np.count_nonzero(~np.isnan(p_values))
    order, corrected = np.argsort(p_values)[:count], p_values.copy()
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(count, 0, -1)).clip(max=1)
    return corrected


def t_quantile(freedom: ArrayLike) -> Floats:
    """The standard errors from a mean to each end of its interval, by whole degrees of freedom.

    Loading SciPy for this would take a quarter of a report's time. With t = √ν·tan θ, the density
    of θ is cos^(ν−1) θ. That only falls, so Newton's method climbs from 0 to the quantile.
    """
    distinct, places = np.unique(freedom, return_inverse=True)
    nu = np.where(distinct >= 1, distinct, np.nan)[:, None]
    nodes, weights = np.polynomial.legendre.leggauss(32)

    def density(angle: Floats) -> Floats:
        return np.asarray(np.exp((1 - nu) / 2 * np.log1p(np.tan(angle) ** 2)))

    def mass(end: Floats) -> Floats:
        return np.asarray((weights * density((nodes + 1) * end / 2)).sum(1)[:, None] * end / 2)

    wanted, angle = CONFIDENCE * mass(np.minimum(np.pi / 2, 9 / np.sqrt(nu))), 0 * nu
    for _ in range(10):
        angle += (wanted - mass(angle)) / density(angle)
    quantiles: Floats = (np.sqrt(nu) * np.tan(angle)).ravel()
    return quantiles[places].reshape(np.shape(freedom))
