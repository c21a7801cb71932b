"""Exact binomial draws whose cost does not grow with the number of trials."""

import math

import numpy as np

from lexcli.core.arrays import Bits
from lexcli.core.generator import uniform
from lexcli.core.kernels import step

_LEAST_MEAN_FOR_REJECTION = 16
_SMALL_STIRLING_ERRORS = np.array(
    [
        math.lgamma(k + 1) - (k + 0.5) * math.log(k + 1) + (k + 1) - 0.5 * math.log(2 * math.pi)
        for k in range(32)
    ]
)


@step
def binomial(generator: Bits, trials: int, chance: float) -> int:
    rarer = min(chance, 1 - chance)
    if trials * rarer < _LEAST_MEAN_FOR_REJECTION:
        count = _by_inversion(generator, trials, rarer)
    else:
        count = _by_rejection(generator, trials, rarer)
    return count if chance <= 0.5 else trials - count


@step
def _by_inversion(generator: Bits, trials: int, chance: float) -> int:
    """Walk up the probabilities from zero until they use up a uniform draw."""
    while True:
        rest = uniform(generator)
        if rest < 1 - trials * chance:  # P(0) is at least this, which spares the exponential.
            return 0
        odds = chance / (1 - chance)
        mass = math.exp(trials * math.log1p(-chance))
        count = 0
        while mass > 0:  # Rounding can leave a sliver past the last count; then draw again.
            if rest < mass:
                return count
            rest -= mass
            mass *= odds * (trials - count) / (count + 1)
            count += 1


@step
def _by_rejection(generator: Bits, trials: int, chance: float) -> int:
    """Transformed rejection with a squeeze, with the constants of Hörmann (1993)."""
    spread = math.sqrt(trials * chance * (1 - chance))
    width = 1.15 + 2.53 * spread
    tail = -0.0873 + 0.0248 * width + 0.01 * chance
    while True:
        across, height = uniform(generator) - 0.5, uniform(generator)
        margin = 0.5 - abs(across)
        place = (2 * tail / margin + width) * across + trials * chance + 0.5
        if not 0 <= place < trials + 1:
            continue
        count = int(place)
        if margin >= 0.07 and height * width <= 0.92 * width - 4.2:
            return count
        hat = (2.83 + 5.1 / width) * spread / (tail / margin**2 + width)
        if math.log(height * hat) <= _log_ratio_to_mode(count, trials, chance):
            return count


@step
def _log_ratio_to_mode(count: int, trials: int, chance: float) -> float:
    """ln P(count)/P(mode), arranged so that no large logarithms of factorials cancel."""
    mode = int((trials + 1) * chance)
    excess, failures = count - mode, trials - count
    return (
        (mode + 0.5) * math.log1p(-excess / (count + 1))
        + (trials - mode + 0.5) * math.log1p(excess / (failures + 1))
        + excess * math.log(chance * (failures + 1) / ((1 - chance) * (count + 1)))
        + (_stirling_error(mode) + _stirling_error(trials - mode))
        - (_stirling_error(count) + _stirling_error(failures))
    )


@step
def _stirling_error(number: int) -> float:
    """ln(number!) less Stirling's formula."""
    if number < len(_SMALL_STIRLING_ERRORS):
        return float(_SMALL_STIRLING_ERRORS[number])
    inverse = 1 / (number + 1)
    square = inverse * inverse
    return inverse * (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680)))
