"""Fit a power and an exponential to the information that stands clear of the floor."""

from dataclasses import dataclass

import numpy as np

from lexcli.analyses.memory.decay import Decay
from lexcli.core.arrays import Floats, Integers

_FEWEST_DISTANCES = 3
_LEAST_RANGE, _LEAST_POWER_RANGE = 10, 30
_LEAST_FALL = 3
_WORST_MISFIT = 0.25
_BETTER = 2
_PAST_CHAIN = 2


@dataclass(frozen=True)
class Fit:
    """ln(excess) = intercept − slope · x, where x is ln(distance) or the distance itself."""

    intercept: float
    slope: float
    misfit: float
    """The root-mean-square error of the logarithm."""
    is_power: bool

    def at(self, distances: Integers) -> Floats:
        x = np.log(distances) if self.is_power else distances
        return np.asarray(np.exp(self.intercept - self.slope * x))


@dataclass(frozen=True)
class Shape:
    decay: str
    """none, undecided, exponential or power."""
    reason: str = ""
    """Why it is undecided."""
    power: Fit | None = None
    exponential: Fit | None = None


def outlasts_chain(decay: Decay) -> bool:
    """Whether the far end of what stands clear is well above the pair chain."""
    far = decay.clear & (decay.distances > decay.reach / 2)
    return bool((decay.information > decay.threshold + _PAST_CHAIN * decay.chain)[far].any())


def fit_shape(decay: Decay) -> Shape:
    distances, excess = decay.distances[decay.clear], decay.excess[decay.clear]
    if len(distances) == 0:
        return Shape("none")
    if len(distances) < _FEWEST_DISTANCES:
        return Shape("undecided", "too few distances stand clear to fit a curve")
    # Each decade of distance counts the same, however many distances were measured in it.
    weights = np.log(decay.distances + 0.5) - np.log(np.append(0, decay.distances[:-1]) + 0.5)
    power, exponential = (
        _fit(distances, excess, weights[decay.clear], is_power) for is_power in (True, False)
    )
    better, worse = sorted((power, exponential), key=lambda fit: fit.misfit)
    first, last = better.at(distances[[0, -1]])
    obstacles = {
        "under a decade of distances stands clear, which is too few to tell a power from an "
        "exponential": distances[-1] < _LEAST_RANGE * distances[0],
        "the information hardly falls": first < _LEAST_FALL * last,
        "neither a power nor an exponential fits": better.misfit > _WORST_MISFIT,
        "a power and an exponential fit about equally": worse.misfit < _BETTER * better.misfit,
        "a power fits better, but over so short a range two exponentials would fit as well": (
            better.is_power and distances[-1] < _LEAST_POWER_RANGE * distances[0]
        ),
        "a power fits, but the pair chain, which is a sum of exponentials, gives as much": (
            better.is_power and not outlasts_chain(decay)
        ),
    }
    reason = next((reason for reason, holds in obstacles.items() if holds), "")
    name = "undecided" if reason else "power" if better.is_power else "exponential"
    return Shape(name, reason, power, exponential)


def _fit(distances: Integers, excess: Floats, weights: Floats, is_power: bool) -> Fit:
    x, y = np.log(distances) if is_power else distances, np.log(excess)
    slope, intercept = np.polyfit(x, y, 1, w=np.sqrt(weights)).tolist()
    misfit = np.sqrt(np.average((y - intercept - slope * x) ** 2, weights=weights))
    return Fit(intercept, -slope, float(misfit), is_power)
