"""Elementary functions and noise on vectors, to float32 precision.

The polynomials interpolate at Chebyshev points, and are evaluated in pairs of terms (Estrin's
scheme), which waits less on earlier results than Horner's.
"""

import math
from typing import Any

import numpy as np

from lexcli.core.arrays import Bits, Singles
from lexcli.core.generator import next_bits
from lexcli.emergent.compiled.lanes import (
    LANES,
    inlined,
    lane_numbers,
    maximum,
    minimum,
    reinterpret,
    routine,
    store,
    to_reals,
)

LOG2_E = math.log2(math.e)

_FRACTION_BITS = 23
_ROUNDER = 1.5 * 2**_FRACTION_BITS  # Adding it leaves the nearest integer in the lowest bits.
_ROOT_HALF = int(np.float32(math.sqrt(0.5)).view(np.uint32))


@inlined
def exp2(power: Any) -> Any:
    """2 ** power, for powers within ±125."""
    rounded = power + _ROUNDER
    rest = power - (rounded - _ROUNDER)
    square = rest * rest
    high = (0.00133813025 * rest + 0.00966636852) * square + (0.0555038101 * rest + 0.24022349)
    near_one = high * square + (0.693147181 * rest + 1.0)
    return reinterpret(reinterpret(near_one) + (reinterpret(rounded) << _FRACTION_BITS))


@inlined
def log2(value: Any) -> Any:
    """The logarithm of a positive number, as 2 ** exponent × (1 + rest) with a small rest."""
    shifted = reinterpret(value) - _ROOT_HALF
    fraction = shifted & (2**_FRACTION_BITS - 1)
    exponent = to_reals(shifted - fraction) * 2.0**-_FRACTION_BITS
    rest = reinterpret(fraction + _ROOT_HALF) - 1.0
    square = rest * rest
    low = (-0.360225182 * rest + 0.480916708) * square + (-0.721352931 * rest + 1.44269499)
    high = (-0.142759734 * rest + 0.232652579) * square + (-0.249271822 * rest + 0.287288882)
    return (high * (square * square) + low) * rest + exponent


@inlined
def tanh(value: Any) -> Any:
    growth = exp2(minimum(maximum(value * (2 * LOG2_E), -30.0), 30.0))
    return (growth - 1.0) / (growth + 1.0)


@routine
def draw_waits(waits: Singles, rows: int, columns: int, generator: Bits) -> None:
    """Fill a matrix with −log₂U, for uniform U. Minus their logarithms are Gumbel noise.

    Each U is a hash of its place and a fresh 64-bit key, so that all lanes are drawn at once.
    """
    key = next_bits(generator)
    stride = 0x9E3779B9
    counter = lane_numbers() * stride + key
    for row in range(rows):
        for column in range(0, columns, LANES):
            bits = (counter ^ (counter >> 16)) * 0x85EBCA6B
            bits ^= key >> np.uint64(32)
            bits = (bits ^ (bits >> 13)) * 0xC2B2AE35
            uniform = to_reals(bits >> 9) * 2.0**-23 + 2.0**-24
            store(waits, row, column, 0.0 - log2(uniform))
            counter += LANES * stride
