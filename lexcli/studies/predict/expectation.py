"""FiLex's expected entropy, from the table that scripts/make_entropy_table.py works out."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from lexcli.core.arrays import Floats

TABLE = Path(__file__).with_name("expected_entropy.npz")
OCTAVES = {"alpha": (-10, 14), "beta": (0, 16), "size": (0, 16), "iterations": (0, 20)}
"""The table's axes. Each has an entry at every power of two from the first to the last."""

_MARGIN = 2
_CUBIC = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6
"""The weights of a B-spline's four nearest coefficients, by power of the way between two."""
_CHUNK = 512


@cache
def _spline() -> Floats:
    """The 4 × 4 × 4 × 4 coefficients around each cell. SciPy's would take 0.4 s to load."""
    with np.load(TABLE) as stored:
        bits = stored["millibits"] / 1000
    # The spline is flat at its ends. A margin that carries the slope on keeps that outside.
    values = np.pad(bits, _MARGIN, "reflect", reflect_type="odd")
    for size in values.shape:  # Each product turns the next axis to the front.
        at_knots = (4 * np.eye(size) + np.eye(size, k=1) + np.eye(size, k=-1)) / 6
        at_knots[0, 1] = at_knots[-1, -2] = 2 / 6
        values = np.tensordot(values, np.linalg.inv(at_knots), (0, 1))
    return sliding_window_view(values, (4, 4, 4, 4))


def _interpolate(places: Floats) -> Floats:
    cells = np.nan_to_num(places, nan=1).astype(int)
    weights = np.vander((places - cells).ravel(), 4, increasing=True) @ _CUBIC
    values = _spline()[tuple(cells - 1)]
    for along_axis in weights.reshape(4, -1, 1, 4):
        values = along_axis @ values.reshape(len(values), 4, -1)
    return np.ravel(values)


def expected_entropy(
    alpha: ArrayLike, beta: ArrayLike, size: ArrayLike, iterations: ArrayLike
) -> Floats:
    """The mean over all seeds, in bits. A setting beyond the table counts as at its edge."""
    octaves = np.log2(np.broadcast_arrays(alpha, beta, size, iterations))
    places = [
        np.clip(octave, first, last) - first + _MARGIN
        for octave, (first, last) in zip(octaves, OCTAVES.values(), strict=True)
    ]
    points = np.reshape(places, (4, -1))
    chunks = [points[:, start : start + _CHUNK] for start in range(0, points.shape[1], _CHUNK)]
    return np.concatenate([[], *map(_interpolate, chunks)]).reshape(octaves.shape[1:])
