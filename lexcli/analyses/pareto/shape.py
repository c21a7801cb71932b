"""The measures of a front: the bound on it, how near it comes to that, and how far it bends."""

import numpy as np

from lexcli.analyses.pareto.search.points import Points
from lexcli.core.arrays import Floats


def boltzmann_bound(probabilities: Floats, points: int = 201) -> Points:
    """The curve of Q ∝ P^b from b = 1 to 0, which no grammar can beat."""
    values, cells = np.unique(probabilities, return_counts=True)
    if len(values) > 10**5:
        points = 51
    energies = -np.log2(values)
    curve = np.empty((2, points))
    for point, power in enumerate(np.linspace(1, 0, points)):
        weights = cells * np.exp2(-power * energies)
        energy = (weights * energies).sum() / weights.sum()
        curve[:, point] = energy, power * energy + np.log2(weights.sum())
    return Points(*curve)


def quality(points: Points, bound: Points) -> float | None:
    """The area that the points dominate, as a share of the bound's. None if the bound has none."""
    if bound.energy[-1] - bound.energy[0] < 1e-6:
        return None
    front, curve = points[points.front].normalised(bound), bound.normalised(bound)
    widths = np.diff(front.energy.clip(0, 1), append=1)
    return float(widths @ front.entropy.clip(0, 1) / np.trapezoid(curve.entropy, curve.energy))


def bend(points: Points) -> float:
    """The front's largest distance from the chord between its ends, with both axes from 0 to 1."""
    front = points[points.front]
    front = front.normalised(front)
    return float(np.abs(front.entropy - front.energy).max() / np.sqrt(2))
