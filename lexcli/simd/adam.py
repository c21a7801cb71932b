"""Adam (Kingma and Ba, 2015) after clipping the gradient's norm, with PyTorch's conventions."""

import math

from lexcli.core.arrays import Singles
from lexcli.simd.lanes import LANES, flush, load, spread, square_root, store, total
from lexcli.simd.routines import routine

MEAN, SQUARE = 0, 1
"""The rows of `moments`."""

_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-5

# Values this far below epsilon move no weight. Left alone they would decay into subnormal numbers.
_NEGLIGIBLE = 1e-17


@routine
def _norm(gradient: Singles) -> float:
    near = far = spread(0.0)
    for place in range(0, gradient.shape[1], LANES):
        slope = load(gradient, 0, place)
        near, far = far, near + slope * slope  # Taking turns, each sum waits less for itself.
    return math.sqrt(total(near + far))


@routine
def adam_step(
    weights: Singles,
    gradient: Singles,
    moments: Singles,
    count: int,
    learning_rate: float,
    max_norm: float,
) -> bool:
    """Make update number `count`, from 1. Returns False, with no update, if the gradient is NaN."""
    length = weights.shape[1]
    norm = _norm(gradient)
    if math.isnan(norm):
        return False
    clipping = spread(min(1.0, max_norm / (norm + 1e-6)))
    # Both corrections for the moments' start at zero fold into the step size and epsilon.
    correction = math.sqrt(1 - _SQUARE_DECAY**count)
    step_size = spread(learning_rate * correction / (1 - _MEAN_DECAY**count))
    epsilon = spread(_EPSILON * correction)
    for place in range(0, length, LANES):
        slope = flush(load(gradient, 0, place) * clipping, _NEGLIGIBLE)
        mean = load(moments, MEAN, place) * _MEAN_DECAY + slope * (1 - _MEAN_DECAY)
        square = load(moments, SQUARE, place) * _SQUARE_DECAY + _NEGLIGIBLE**2
        square += slope * slope * (1 - _SQUARE_DECAY)
        store(moments, MEAN, place, flush(mean, _NEGLIGIBLE))
        store(moments, SQUARE, place, square)
        change = mean / (square_root(square) + epsilon)
        store(weights, 0, place, load(weights, 0, place) - step_size * change)
    return True
