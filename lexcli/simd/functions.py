"""Elementary functions and noise on vectors, to about one part in a million.

The polynomials interpolate at Chebyshev points, and are evaluated in pairs of terms (Estrin's
scheme), which waits less on earlier results than Horner's.
"""

import math
from typing import Any

import numpy as np

from lexcli.core.arrays import Bits, Singles
from lexcli.core.generator import next_bits
from lexcli.core.kernels import inlined, routine
from lexcli.simd.lanes import (
    LANES,
    lane_numbers,
    load,
    maximum,
    minimum,
    multiply_add,
    reinterpret,
    store,
    to_floats,
)

LOG2_E = math.log2(math.e)

_FRACTION_BITS = 23
# Adding it leaves the nearest integer in the lowest bits, as the exponent of twice that power.
_ROUNDER = 1.5 * 2**_FRACTION_BITS + 128
_ROOT_HALF = int(np.float32(math.sqrt(0.5)).view(np.uint32))


@inlined
def exp2(power: Any) -> Any:
    """2 ** power, for powers within ±125."""
    rounded = power + _ROUNDER
    rest = power - (rounded - _ROUNDER)
    square = rest * rest
    high = (0.000669065125 * rest + 0.00483318426) * square + (0.02775190505 * rest + 0.120111745)
    near_half = high * square + (0.3465735905 * rest + 0.5)
    return near_half * reinterpret(reinterpret(rounded) << _FRACTION_BITS)


@inlined
def minus_log2(value: Any) -> Any:
    """−log₂ of a positive number, as 2 ** exponent × (1 + rest) with a small rest."""
    exponent = (reinterpret(value) - _ROOT_HALF) & -(2**_FRACTION_BITS)
    rest = reinterpret(reinterpret(value) - exponent) - 1.0
    square = rest * rest
    low = (0.359524455 * rest - 0.480613125) * square + (0.721360179 * rest - 1.44269652)
    high = -0.168186591 * square + (0.267963871 * rest - 0.296119557)
    of_rest = (high * (square * square) + low) * rest
    return multiply_add(to_floats(exponent), -(2.0**-_FRACTION_BITS), of_rest)


@inlined
def tanh(value: Any) -> Any:
    growth = exp2(minimum(maximum(value * (2 * LOG2_E), -30.0), 30.0))
    return 1.0 - 2.0 / (growth + 1.0)


@routine
def draw_gumbel(noise: Singles, rows: int, generator: Bits) -> None:
    """Fill rows with −log₂(−log₂U), for uniform U: Gumbel noise for logits in base 2.

    Each U is a hash of its place and a fresh 64-bit key, so that all lanes are drawn at once.
    """
    key = next_bits(generator)
    stride = 0x9E3779B9
    counter = lane_numbers() * stride + key
    # Short loops beat one long one: the processor overlaps more of their iterations.
    for place in range(0, rows * noise.shape[1], LANES):
        bits = (counter ^ (counter >> 16)) * 0x85EBCA6B
        bits ^= key >> np.uint64(32)
        bits = (bits ^ (bits >> 13)) * 0xC2B2AE35
        store(noise, 0, place, to_floats(bits >> 9) * 2.0**-23 + 2.0**-24)
        counter += LANES * stride
    for _ in range(2):
        for place in range(0, rows * noise.shape[1], LANES):
            store(noise, 0, place, minus_log2(load(noise, 0, place)))
