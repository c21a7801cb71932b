"""The split of a text on which `grammar` and `memory` test their models."""

import numpy as np

from lexcli.core.arrays import Booleans, Integers


def held_out_tenth(lengths: Integers) -> Booleans:
    """Mark the symbols in a random tenth of the pieces of these lengths, the same every time."""
    held = np.random.default_rng(0).permutation(len(lengths)) < len(lengths) // 10
    return np.repeat(held, lengths)
