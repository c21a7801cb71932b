"""Read a front as a phase diagram: which grammar minimises F = E − S/β̂, and where that changes.

Shapes are measured with both axes running from 0 to 1 between the front's ends.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from lexcli.analyses.pareto.search.archive import TIE
from lexcli.analyses.pareto.search.points import Points
from lexcli.core.arrays import Floats, Integers

FIRST_ORDER, SECOND_ORDER, STRAIGHT = "first-order", "second-order", "straight"

# Smaller cavities and corners come and go with the seed of the search.
LEAST_DEPTH = 0.02
LEAST_TURN = 15.0
"""Degrees."""
CORNER_REACH = 0.02
LEAST_LENGTH = 0.25
MOST_WOBBLE = 0.01
"""The largest distance from a straight stretch, as a share of its length."""
LEAST_STRAIGHT_GRAMMARS = 5
NOISE_MULTIPLE = 3


@dataclass(frozen=True)
class Feature:
    """A cavity, a corner or a straight stretch."""

    kind: str
    first: int
    last: int
    """The places, among the points, of the grammars at its two ends; the same for a corner."""
    beta_low: float
    beta_high: float
    size: float
    """A cavity's depth, a corner's turn in degrees, or a stretch's length."""
    witnesses: tuple[int, ...]
    """The places of the grammars that it is measured on."""
    noise: float | None = None
    """The standard deviation, over resampled corpora, of the depth, the turn or the wobble."""


def corners(points: Points) -> Integers:
    """The places of the corners of the front's convex hull, by rising energy."""
    energy, entropy = points.energy.tolist(), points.entropy.tolist()
    hull: list[int] = []
    for new in points.front.tolist():
        while len(hull) > 1:
            old, middle = hull[-2:]
            share = (energy[middle] - energy[old]) / (energy[new] - energy[old])
            if entropy[middle] > entropy[old] + share * (entropy[new] - entropy[old]) + TIE:
                break
            hull.pop()
        hull.append(new)
    return np.array(hull, np.int64)


def beta_intervals(points: Points) -> Floats:
    """For each point, the lowest and highest β̂ at which it minimises F; NaN if it never does."""
    hull = corners(points)
    slopes = np.diff(points.entropy[hull]) / np.diff(points.energy[hull])
    intervals = np.full((len(points.energy), 2), np.nan)
    intervals[hull] = np.column_stack([np.append(slopes, 0), np.append(np.inf, slopes)])
    return intervals


def _below(shape: Points) -> Floats:
    """Each point's distance below the line from the first to the last."""
    across, up = shape.energy - shape.energy[0], shape.entropy - shape.entropy[0]
    distances: Floats = (across * up[-1] - up * across[-1]) / np.hypot(across[-1], up[-1])
    return distances


def _length(shape: Points) -> float:
    return float(np.hypot(shape.energy[-1] - shape.energy[0], shape.entropy[-1] - shape.entropy[0]))


def _depth(shape: Points) -> float:
    """A cavity's depth: that of its middle grammar or, if it is empty, that of its one step."""
    if len(shape.energy) == 2:
        return float(np.diff(shape.energy)[0] * np.diff(shape.entropy)[0] / _length(shape))
    return float(_below(shape)[1])


def _turn(shape: Points) -> float:
    return float(-np.diff(np.degrees(np.arctan2(np.diff(shape.entropy), np.diff(shape.energy))))[0])


def _wobble(shape: Points) -> float:
    return float(np.abs(_below(shape)).max() / _length(shape))


_MEASURES = {FIRST_ORDER: _depth, SECOND_ORDER: _turn, STRAIGHT: _wobble}


def find_features(points: Points) -> list[Feature]:
    """Every feature that the front's shape shows, by rising energy, before any test of noise."""
    front = points.front
    if len(front) < 3:
        return []
    shape = points[front].normalised(points[front])
    hull = corners(shape)
    spans = [
        *((STRAIGHT, span) for span in _stretches(shape, hull)),
        *((FIRST_ORDER, span) for span in _cavities(shape, hull)),
        *((SECOND_ORDER, span) for span in _sharp_corners(shape, hull)),
    ]
    features = []
    for kind, span in spans:
        places = front[span]
        ends = places[[1, 1]] if kind == SECOND_ORDER else places[[0, -1]]
        sides = points[places if kind == SECOND_ORDER else ends]
        slopes = np.diff(sides.entropy) / np.diff(sides.energy)
        size = (
            _length(shape[span]) / np.sqrt(2) if kind == STRAIGHT else _MEASURES[kind](shape[span])
        )
        first, last = ends.tolist()
        low, high, witnesses = float(slopes[-1]), float(slopes[0]), tuple(places.tolist())
        features.append(Feature(kind, first, last, low, high, float(size), witnesses))
    return sorted(features, key=lambda feature: points.energy[feature.first])


def _cavities(shape: Points, hull: Integers) -> Iterator[Integers]:
    """Edges of the hull that the front sags beneath, or jumps across with no grammar between."""
    usual_step = np.median(np.hypot(np.diff(shape.energy), np.diff(shape.entropy)))
    for first, last in pairwise(hull.tolist()):
        inside = shape[np.arange(first, last + 1)]
        span = np.array([first, first + int(_below(inside).argmax()), last])
        if last == first + 1:
            span = span[[0, 2]]
            if _length(inside) < max(5 * usual_step, LEAST_LENGTH):
                continue
        if _depth(shape[span]) >= LEAST_DEPTH:
            yield span


def _turns(shape: Points) -> tuple[Floats, Integers, Integers]:
    """The turn at each point between the nearest points a reach away, and their places.

    It is NaN within reach of the ends.
    """
    along = (shape.energy + shape.entropy) / np.sqrt(2)
    before = np.searchsorted(along, along - CORNER_REACH, "right") - 1
    after = np.searchsorted(along, along + CORNER_REACH)
    turns = np.full(len(along), np.nan)
    for point in np.flatnonzero((before >= 0) & (after < len(along))):
        turns[point] = _turn(shape[np.array([before[point], point, after[point]])])
    return turns, before, after


def _sharp_corners(shape: Points, hull: Integers) -> Iterator[Integers]:
    """Corners that turn more than any within reach, and far more than the front beside them."""
    turns, before, after = _turns(shape[hull])
    front_turns, front_before, front_after = _turns(shape)
    for corner in np.flatnonzero(turns >= LEAST_TURN).tolist():
        low, high, point = before[corner], after[corner], hull[corner]
        sharpest = low + 1 + np.nanargmax(turns[low + 1 : high]) == corner
        # A smooth curve that is sampled sparsely turns as much at each of its points.
        beside = front_turns[[front_before[point], front_after[point]]]
        if sharpest and not (beside >= turns[corner] / 1.5).any():
            yield hull[[low, corner, high]]


def _stretches(shape: Points, hull: Integers) -> Iterator[Integers]:
    """The longest stretches between corners that many grammars follow closely, without overlap."""
    along = (shape.energy + shape.entropy) / 2
    firsts, lasts = hull[np.array(np.triu_indices(len(hull), 1))]
    lengths = along[lasts] - along[firsts]
    # A look at the middle grammar alone rules out most spans.
    sags = _below(shape[np.array([firsts, (firsts + lasts) // 2, lasts])])[1]
    likely = (lengths >= LEAST_LENGTH) & (np.abs(sags) <= 2 * MOST_WOBBLE * lengths)
    likely &= lasts - firsts + 1 >= LEAST_STRAIGHT_GRAMMARS
    taken = np.zeros(len(along), bool)
    spans = zip(lengths[likely], firsts[likely], lasts[likely], strict=True)
    for length, first, last in sorted(spans, reverse=True):
        inside = np.arange(first, last + 1)
        if taken[first:last].any() or np.diff(along[inside]).max() > length / 2:
            continue
        if _wobble(shape[inside]) <= MOST_WOBBLE:
            taken[first:last] = True
            farthest = first + np.abs(_below(shape[inside])).argmax()
            yield np.unique([*np.linspace(first, last, 9).round().astype(int), farthest])


Replicas = Callable[[Integers], tuple[Sequence[Points], Sequence[Points]]]
"""Places these grammars again: on resampled corpora, and at ten times more and less smoothing."""


def robust_features(points: Points, replicas: Replicas) -> list[Feature]:
    """The features that stand out from resampling noise and survive a change of smoothing."""
    features = find_features(points)
    if not features:
        return []
    ends = points.front[[0, -1]]
    places = np.unique([*ends, *(place for feature in features for place in feature.witnesses)])
    resampled, resmoothed = replicas(places)

    def measured(feature: Feature, others: Sequence[Points]) -> Floats:
        witnesses, frame = np.searchsorted(places, feature.witnesses), np.searchsorted(places, ends)
        with np.errstate(invalid="ignore", divide="ignore"):
            shapes = [other[witnesses].normalised(other[frame]) for other in others]
            return np.array([_MEASURES[feature.kind](shape) for shape in shapes])

    kept = []
    for feature in features:
        noise, changed = (
            float(measured(feature, resampled).std(ddof=1)),
            measured(feature, resmoothed),
        )
        if feature.kind == STRAIGHT:
            robust = noise <= MOST_WOBBLE and (changed <= 2 * MOST_WOBBLE).all()
        else:
            robust = feature.size >= NOISE_MULTIPLE * noise and (changed >= feature.size / 2).all()
        if robust:
            kept.append(replace(feature, noise=noise))
    return kept
