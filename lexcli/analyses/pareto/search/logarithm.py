"""x log₂x for the inner loops of searches, in a form that the compiler can vectorise."""

import numpy as np

from lexcli.core.kernels import step

FAST = {"reassoc", "contract", "nsz", "arcp"}
"""The liberties with arithmetic that those loops take."""

_ROOT_HALF = np.float64(np.sqrt(0.5)).view(np.int64)
_BITS = 2 / np.log(2)


@step(fastmath=FAST, forceinline=True)
def times_log(value: float) -> float:
    """value · log₂(value), with the logarithm right to 1e-13. It is 0 at 0, and near 0 near it."""
    # |value| = 2^exponent · mantissa, with √½ ≤ mantissa < √2.
    bits = np.float64(abs(value)).view(np.int64)
    exponent = (bits - _ROOT_HALF) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    # ln(mantissa) = 2 artanh(ratio), by its series.
    ratio = (mantissa - 1) / (mantissa + 1)
    square = ratio * ratio
    # Estrin's order of evaluation makes shorter chains of dependence than Horner's.
    fourth = square * square
    head = 1 + square * (1 / 3) + fourth * (1 / 5 + square * (1 / 7))
    tail = 1 / 9 + square * (1 / 11) + fourth * (1 / 13 + square * (1 / 15))
    return float(value * (np.int32(exponent) + _BITS * ratio * (head + fourth * fourth * tail)))
