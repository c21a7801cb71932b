"""n log₂ n, of which every entropy of counts is a sum, for kernels."""

import math

import numpy as np

from lexcli.core.kernels import step

_KNOWN = np.array([count * math.log2(max(count, 1)) for count in range(1024)])


@step
def xlogx(count: int) -> float:
    return _KNOWN[count] if count < len(_KNOWN) else count * math.log2(count)
