"""The discrete power law P(x) ∝ x^−α for x ≥ xmin, fitted as in Clauset, Shalizi and Newman (2009).

Data come as a histogram: distinct values in ascending order, and how often each occurs.
"""

import math

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.kernels import kernel, step

LEAST_TAIL = 10
LEAST_VALUES = 3
_STEEPEST = 50.0
_CUTS_TRIED = 1000
_STEP = 1e-4


@step
def _zeta(alpha: float, start: float) -> float:
    """Σ (x / start)^−α over x = start, start + 1, …: Hurwitz's ζ, scaled so as not to underflow."""
    total, x, term = 0.0, start, 1.0
    while x < 10 + alpha:
        total += term
        x += 1
        term = (x / start) ** -alpha
    # Euler and Maclaurin's series gives the rest.
    second, third = (alpha + 1) * (alpha + 2) / x**2, (alpha + 3) * (alpha + 4) / x**2
    correction = alpha / x / 12 * (1 - second / 60 * (1 - third / 42))
    return float(total + term * (x / (alpha - 1) + 0.5 + correction))


@step
def _likeliest_alpha(xmin: float, mean_log: float) -> float:
    """Newton's method on the convex α·mean(log(x / xmin)) + log ζ, from the continuous estimate."""
    alpha = min(1 + 1 / (mean_log - math.log1p(-0.5 / xmin)), _STEEPEST)
    for _ in range(50):
        below = math.log(_zeta(alpha - _STEP, xmin))
        here = math.log(_zeta(alpha, xmin))
        above = math.log(_zeta(alpha + _STEP, xmin))
        slope, bend = (
            mean_log + (above - below) / (2 * _STEP),
            (above - 2 * here + below) / _STEP**2,
        )
        last, alpha = alpha, min(max(alpha - slope / max(bend, 1e-6), (1 + alpha) / 2), _STEEPEST)
        if abs(alpha - last) < 1e-6:
            break
    return alpha


@step
def _distance(
    values: Floats, at_least: Floats, cut: int, alpha: float, enough: float, suspect: int
) -> tuple[float, int]:
    """Kolmogorov and Smirnov's distance over the tail, given up at `enough`, and where it lies.

    It lies in much the same place for neighbouring cuts, so that `suspect` is tried first. Both
    curves only fall, so the ends of a stretch can show that nothing within it is farther.
    """
    xmin, tail, whole = values[cut], at_least[cut], _zeta(alpha, values[cut])
    worst, index = 0.0, max(suspect, cut)
    done, model_past_done, stride = cut - 1, 1.0, 0
    while worst < enough and index < len(values):
        chance = (values[index] / xmin) ** -alpha / whole
        model = chance * _zeta(alpha, values[index])
        gap = max(
            abs(at_least[index] / tail - model), abs(at_least[index + 1] / tail - model + chance)
        )
        if gap > worst:
            worst, suspect = gap, index
        within = max(at_least[done + 1] / tail - model, model_past_done - at_least[index] / tail)
        if index == done + 1 or within <= worst:
            done, model_past_done, stride = index, model - chance, 2 * stride + 1
        else:
            stride //= 2
        index = max(done + 1, min(done + stride, len(values) - 1))
    return worst, suspect


@kernel
def fit_power_law(values: Floats, times: Floats) -> tuple[float, float, float]:
    """α, xmin and the distance, at the xmin that makes the distance least. NaN for too few data."""
    at_least, log_sums = np.empty(len(values) + 1), np.empty(len(values) + 1)
    at_least[-1] = log_sums[-1] = 0
    for index in range(len(values) - 1, -1, -1):
        at_least[index] = at_least[index + 1] + times[index]
        log_sums[index] = log_sums[index + 1] + times[index] * math.log(values[index])
    best_alpha, best_xmin, least, cut, suspect = math.nan, math.nan, math.inf, 0, 0
    while cut <= len(values) - LEAST_VALUES and at_least[cut] >= LEAST_TAIL:
        xmin = values[cut]
        alpha = _likeliest_alpha(xmin, log_sums[cut] / at_least[cut] - math.log(xmin))
        distance, suspect = _distance(values, at_least, cut, alpha, least, suspect)
        if distance < least:
            best_alpha, best_xmin, least = alpha, xmin, distance
        cut += 1 + cut // _CUTS_TRIED
    return best_alpha, best_xmin, least
