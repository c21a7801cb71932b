"""Random numbers inside kernels: SplitMix64 (Steele, Lea and Flood, 2014).

The nth output is `scramble(start + n * GOLDEN)`, so a loop can also compute many at once.
"""

import math
from typing import Any

import numpy as np

from lexcli.core import hashing
from lexcli.core.arrays import Bits
from lexcli.core.kernels import step

GOLDEN = np.uint64(0x9E3779B97F4A7C15)

scramble = step(hashing.scramble)


@step
def start(generator: Bits, seed: int) -> None:
    """Seed a generator, which is an array of one uint64."""
    generator[0] = scramble(np.uint64(seed) + GOLDEN)


@step
def next_bits(generator: Bits) -> Any:
    generator[0] += GOLDEN
    return scramble(generator[0])


@step
def uniform(generator: Bits) -> float:
    """A draw from [0, 1)."""
    return float(np.int64(next_bits(generator) >> np.uint64(11))) * 2.0**-53


@step
def below(generator: Bits, count: int) -> int:
    """A draw from 0 … count − 1."""
    return int(uniform(generator) * count)


@step
def normal(generator: Bits) -> float:
    """A standard normal draw, by the Box–Muller transform."""
    radius = math.sqrt(-2 * math.log(1 - uniform(generator)))
    return radius * math.cos(2 * math.pi * uniform(generator))
