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
    """The standard errors from a mean to each end of its interval, by degrees of freedom."""
    from scipy.special import stdtrit

    distinct, places = np.unique(freedom, return_inverse=True)
    quantiles = np.asarray(stdtrit(distinct, (1 + CONFIDENCE) / 2), float)
    return quantiles[places].reshape(np.shape(freedom))
