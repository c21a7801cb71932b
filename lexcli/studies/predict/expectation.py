"""FiLex's expected entropy, from the table that scripts/make_entropy_table.py works out."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from lexcli.core.arrays import Floats

TABLE = Path(__file__).with_name("expected_entropy.npz")
OCTAVES = {"alpha": (-10, 14), "beta": (0, 16), "size": (0, 16), "iterations": (0, 20)}
"""The table's axes. Each has an entry at every power of two from the first to the last."""

_MARGIN = 2


@cache
def _spline() -> Floats:
    with np.load(TABLE) as stored:
        bits = stored["millibits"] / 1000
    # The spline is flat at its ends. A margin that carries the slope on keeps that outside.
    padded = np.pad(bits, _MARGIN, "reflect", reflect_type="odd")
    coefficients: Floats = ndimage.spline_filter(padded)
    return coefficients


def expected_entropy(
    alpha: ArrayLike, beta: ArrayLike, size: ArrayLike, iterations: ArrayLike
) -> Floats:
    """The mean over all seeds, in bits. A setting beyond the table counts as at its edge."""
    octaves = np.log2(np.broadcast_arrays(alpha, beta, size, iterations))
    places = [
        np.clip(octave, first, last) - first + _MARGIN
        for octave, (first, last) in zip(octaves, OCTAVES.values(), strict=True)
    ]
    bits: Floats = ndimage.map_coordinates(_spline(), places, mode="mirror", prefilter=False)
    return bits
