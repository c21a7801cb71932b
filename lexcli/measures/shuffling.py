"""Shuffle inside kernels. On large arrays it is several times as fast as numpy."""

from typing import Any

import numpy as np

from lexcli.core.arrays import Bits
from lexcli.core.generator import below
from lexcli.core.kernels import step


def generator_from(random: np.random.Generator) -> Bits:
    return random.integers(2**63, size=1, dtype=np.uint64)


@step
def shuffle(values: Any, count: int, generator: Bits) -> None:
    """The first `count` values, as Fisher and Yates do."""
    for place in range(count):
        drawn = place + below(generator, count - place)
        values[place], values[drawn] = values[drawn], values[place]
