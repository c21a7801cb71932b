"""Adam (Kingma and Ba, 2015) after clipping the gradient's norm, with PyTorch's conventions."""

import math

from lexcli.core.arrays import Singles
from lexcli.core.kernels import routine
from lexcli.simd.lanes import LANES, broadcast, flush, load, reduce_sum, sqrt, store

FIRST, SECOND = 0, 1
"""The rows of `moments`."""

_BETA1, _BETA2 = 0.9, 0.999

# Values this far below epsilon move no weight. Left alone they would decay into subnormal numbers.
_NEGLIGIBLE = 1e-17


@routine
def _norm(gradient: Singles) -> float:
    near = far = broadcast(0.0)
    for place in range(0, gradient.shape[1], LANES):
        grad = load(gradient, 0, place)
        near, far = far, near + grad * grad  # Taking turns, each sum waits less for itself.
    return math.sqrt(reduce_sum(near + far))


@routine
def adam_step(
    weights: Singles,
    gradient: Singles,
    moments: Singles,
    count: int,
    learning_rate: float,
    epsilon: float,
    max_norm: float,
) -> bool:
    """Make update number `count`, from 1. Returns False, with no update, if the gradient is NaN.

    `weights` and `gradient` are one row each. With an infinite `max_norm`, nothing is clipped.
    """
    length = weights.shape[1]
    norm = _norm(gradient)
    if math.isnan(norm):
        return False
    clipping = broadcast(min(1.0, max_norm / (norm + 1e-6)))
    # Both corrections for the moments' start at zero fold into the step size and epsilon.
    correction = math.sqrt(1 - _BETA2**count)
    step_size = broadcast(learning_rate * correction / (1 - _BETA1**count))
    floor = broadcast(epsilon * correction)
    for place in range(0, length, LANES):
        grad = flush(load(gradient, 0, place) * clipping, _NEGLIGIBLE)
        mean = load(moments, FIRST, place) * _BETA1 + grad * (1 - _BETA1)
        square = load(moments, SECOND, place) * _BETA2 + _NEGLIGIBLE**2
        square += grad * grad * (1 - _BETA2)
        store(moments, FIRST, place, flush(mean, _NEGLIGIBLE))
        store(moments, SECOND, place, square)
        change = mean / (sqrt(square) + floor)
        store(weights, 0, place, load(weights, 0, place) - step_size * change)
    return True
