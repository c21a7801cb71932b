"""SplitMix64's finaliser, in plain numpy so that planning a sweep need not load numba."""

from typing import Any

import numpy as np


def scramble(bits: Any) -> Any:
    """Map uint64s one-to-one to uint64s that look unrelated."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
