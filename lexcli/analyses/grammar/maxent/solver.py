"""Minimise a probability flow, which is smooth and convex in the couplings."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.simd.threads import single_threaded

Objective = Callable[[Floats], tuple[float, Floats, Floats]]
"""From couplings to the value, its gradient and its curvature: near enough the Hessian's diagonal.

Common and rare pairs differ in curvature by orders of magnitude, so scaling by it saves most steps.
"""

MOST_ITERATIONS = 2000
TOLERANCE = 1e-5
MEMORY = 6
MOST_HALVINGS = 40


@dataclass(frozen=True, eq=False)
class Solution:
    couplings: Floats
    converged: bool
    iterations: int


def minimise(objective: Objective, start: Floats, tolerance: float = TOLERANCE) -> Solution:
    """Run L-BFGS until no coupling's gradient exceeds `tolerance`, in units of √curvature."""
    from scipy.optimize import minimize

    scale = 1 / np.sqrt(objective(start)[2])

    def scaled(offset: Floats) -> tuple[float, Floats]:
        value, gradient, _ = objective(start + scale * offset)
        return value, gradient * scale

    with single_threaded():
        result = minimize(
            scaled,
            np.zeros_like(start),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": MOST_ITERATIONS, "gtol": tolerance, "ftol": 0, "maxcor": MEMORY},
        )
    converged = bool(np.abs(result.jac).max() <= tolerance)
    return Solution(start + scale * result.x, converged, result.nit)


def descend(objective: Objective, start: Floats, tolerance: float = TOLERANCE) -> Solution:
    """As `minimise`, in a third of the steps, for the hundreds of fits along a front.

    This L-BFGS scales each step by the curvature where it is, which SciPy's cannot do. The two stop
    at points that differ within the tolerance, so a single fit keeps to SciPy, and its digits.
    """
    couplings, (value, gradient, curvature) = start, objective(start)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
    for iteration in range(MOST_ITERATIONS):
        if (gradient**2 <= tolerance**2 * curvature).all():
            return Solution(couplings, True, iteration)
        direction, weights = -gradient, []
        for step, change, product in reversed(history):
            weights.append(step @ direction / product)
            direction -= weights[-1] * change
        direction /= curvature
        if history:
            step, change, product = history[-1]
            direction *= product / (change @ (change / curvature))
        for step, change, product in history:
            direction += (weights.pop() - change @ direction / product) * step
        for _ in range(MOST_HALVINGS):
            moved = couplings + direction
            with np.errstate(all="ignore"):
                reached = objective(moved)
            if reached[0] <= value + 1e-4 * (gradient @ direction):
                break
            direction /= 2
        else:
            break
        change = reached[1] - gradient
        history.append((direction, change, float(direction @ change)))
        couplings, (value, gradient, curvature) = moved, reached
    return Solution(couplings, False, iteration)
