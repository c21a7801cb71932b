"""Minimise a probability flow, which is smooth and convex in the couplings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexcli.analyses.grammar.maxent.blas import single_threaded
from lexcli.core.arrays import Floats

Objective = Callable[[Floats], tuple[float, Floats]]
"""From couplings to the objective's value and its gradient."""

MOST_ITERATIONS = 2000
TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False)
class Solution:
    couplings: Floats
    converged: bool
    iterations: int


def minimise(
    objective: Objective, start: Floats, curvature: Floats, tolerance: float = TOLERANCE
) -> Solution:
    """Run L-BFGS until no coupling's gradient exceeds `tolerance`, in units of √curvature.

    `curvature` estimates the Hessian's diagonal. Common and rare pairs differ in it by orders of
    magnitude, so scaling by it saves most of the iterations.
    """
    from scipy.optimize import minimize

    scale = 1 / np.sqrt(curvature)

    def scaled(offset: Floats) -> tuple[float, Floats]:
        value, gradient = objective(start + scale * offset)
        return value, gradient * scale

    with single_threaded():
        result = minimize(
            scaled,
            np.zeros_like(start),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": MOST_ITERATIONS, "gtol": tolerance, "ftol": 0, "maxcor": 6},
        )
    converged = bool(np.abs(result.jac).max() <= tolerance)
    return Solution(start + scale * result.x, converged, result.nit)
