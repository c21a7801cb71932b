"""Which sampler runs which iterations. Only speed depends on this choice, never the distribution.

It looks at neither N nor whether anyone is watching, so a trace shows the very run that it traces.
"""

import math

import numpy as np

from lexcli.core.arrays import Integers
from lexcli.core.kernels import step

URN_DRAWS_PER_WORD = 512
MOST_URN_DRAWS = 1 << 22
SPARE_REPEATS = 16


def checkpoints(iterations: int) -> Integers:
    """The iterations that a trace reports: those with two significant digits, and the last."""
    decades = [np.arange(10, 100) * 10**power for power in range(len(str(iterations)))]
    marks = np.concatenate([np.arange(10), *decades])
    return np.append(marks[marks < iterations], iterations)


@step
def urn_iterations(beta: int, size: int) -> int:
    """Iterations that are cheaper draw by draw: early on, most draws repeat recent ones."""
    return min(URN_DRAWS_PER_WORD * size, MOST_URN_DRAWS) // beta


@step
def block_end(alpha: float, beta: int, size: int, done: int) -> int:
    """Where the next block ends, which is never past a checkpoint.

    m iterations hold about βm²/2(α + n) repeats. A block is cheapest when they cost as much as its
    multinomial, and a repeat costs about as much as a word.
    """
    length = int(math.sqrt(2 * (size + SPARE_REPEATS) * (alpha + done) / beta)) + 1
    spacing = 1
    while spacing * 100 <= done:
        spacing *= 10
    return min(done + length, (done // spacing + 1) * spacing)
