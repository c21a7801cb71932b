"""Find the distinct rows of a matrix, far faster than `numpy.unique` along an axis."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Integers

_KEY_LIMIT = 2**62


def number_rows(matrix: NDArray[Any]) -> tuple[Integers, Integers]:
    """Number the distinct rows in sorted order. Gives each row's number, and a row with each."""
    keys, span = np.zeros(len(matrix), np.int64), 1
    for column in matrix.T:
        if column.dtype.kind == "i" and int(column.max()) - int(column.min()) < len(matrix):
            digits = column.astype(np.int64) - column.min()
        else:
            digits = np.unique(column, return_inverse=True)[1]
        base = int(digits.max()) + 1
        if span * base > _KEY_LIMIT:
            keys = np.unique(keys, return_inverse=True)[1]
            span = int(keys.max()) + 1
        keys, span = keys * base + digits, span * base
    distinct, numbers = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.int64)
    examples[numbers] = np.arange(len(matrix))
    return numbers, examples


def number_values(matrix: NDArray[Any]) -> Integers:
    """Replace each column's values by 0, 1, 2, … in sorted order."""
    return np.stack([np.unique(column, return_inverse=True)[1] for column in matrix.T], axis=1)
