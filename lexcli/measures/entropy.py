"""Shannon entropy, in bits."""

import numpy as np
from numpy.typing import ArrayLike


def entropy(weights: ArrayLike) -> float:
    """The entropy of counts or probabilities, in an array of any shape."""
    values = np.asarray(weights, dtype=np.float64)
    shares = values[values > 0] / values.sum()
    return float(-(shares * np.log2(shares)).sum()) + 0.0  # Adding zero turns -0.0 into 0.0.
