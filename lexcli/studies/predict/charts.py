"""The calibrated curves over the runs, and each run against what the others predict of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexcli.charts.model import (
    GUIDE,
    Axis,
    Chart,
    Intervals,
    Layer,
    Line,
    Panels,
    Plot,
    Points,
    Rules,
)
from lexcli.charts.view import show_cell
from lexcli.core.arrays import Floats
from lexcli.studies.predict.calibration import along
from lexcli.studies.predict.curves import curve
from lexcli.studies.predict.group import Group
from lexcli.studies.predict.predict import Prediction

_MOST_CURVES = 8  # Of one group. Scattered points would each need a curve of their own.
_MOST_MARKED = 12


class _Slice(NamedTuple):
    """One curve: a group's entropy along a role, with the other roles fixed."""

    group: Group
    point: Floats
    marked: Floats
    """The role's values that were asked about or found."""
    label: str
    is_alone: bool
    """Whether the group has no other curve."""


def prediction_charts(found: Prediction) -> list[Chart]:
    groups = found.groups
    points = [_points(found, number) for number in range(len(groups))]
    plots = []
    for place in _places(found, points):
        slices = [s for pair in zip(groups, points, strict=True) for s in _slices(*pair, place)]
        plots.append(_plot(found, slices, place))
    title = "Calibrated FiLex, and where 95% of runs fall"
    curves = Panels(title, plots, share_x=False)
    return [curves, _left_out_plot(groups)]


def _points(found: Prediction, number: int) -> Floats:
    """One group's points, with NaN for a role that has no value asked for or found."""
    if found.solved_for is not None:
        place, searches = found.solved_for, found.searches[number]
        values = [s.solutions[:, 0] if len(s.solutions) else np.array([np.nan]) for s in searches]
        points = [along(s.point, place, v) for s, v in zip(searches, values, strict=True)]
        return np.vstack(points) if points else found.asked[number].points
    group = found.groups[number]
    return group.filled(found.asked[number].points) if found.asked else np.full((1, 4), np.nan)


def _places(found: Prediction, points: Sequence[Floats]) -> list[int]:
    """The roles to plot along: the one solved for or swept most, or else each that varies."""
    if found.solved_for is not None:
        return [found.solved_for]
    played = list(found.groups[0].roles.played)
    counts = {place: max(len(np.unique(part[:, place])) for part in points) for place in played}
    swept = max(played, key=counts.__getitem__)
    if counts[swept] > 1 and all(_anchors(part, swept) is not None for part in points):
        return [swept]
    varies = np.any([group.calibration.varies for group in found.groups], axis=0)
    for group, part in zip(found.groups, points, strict=True):
        varies |= (group.filled(part) != group.middle).any(0)
    return [place for place in played if varies[place]] or played[:1]


def _anchors(points: Floats, place: int) -> Floats | None:
    """The combinations of the other roles, unless there are too many to draw."""
    anchors = np.unique(np.where(np.arange(4) == place, 1, points), axis=0)
    return anchors if len(anchors) <= _MOST_CURVES else None


def _slices(group: Group, points: Floats, place: int) -> Iterator[_Slice]:
    filled = group.filled(points)
    anchors = _anchors(filled, place)
    for anchor in [group.middle] if anchors is None else anchors:
        values = points[np.delete(filled == anchor, place, axis=1).all(1), place]
        differing = [p for p in group.roles.played if anchors is not None and np.ptp(anchors[:, p])]
        names = [f"{group.roles.played[p].name} {anchor[p]:g}" for p in differing]
        label = ", ".join(filter(None, [group.name, *names]))
        marked = np.unique(values[values > 0])
        yield _Slice(group, group.roles.positive(anchor), marked, label, not names)


def _plot(found: Prediction, slices: Sequence[_Slice], place: int) -> Plot:
    roles, target = found.groups[0].roles, found.question.target
    layers: list[Layer] = [] if target is None else [Rules(y=[target], label="target")]
    for style, (group, point, marked, label, is_alone) in enumerate(slices):
        calibration, ends = group.calibration, [*group.span(place), *marked]
        span = (min(ends), max(ends)) if np.ptp(ends) else group.span(place, 4)
        layers.append(curve(calibration, point, place, span, label or "calibrated FiLex", style))
        layers.append(_runs(group, point, place, is_alone, style))
        if 0 < len(marked) <= _MOST_MARKED:
            mean, low, high = calibration.estimate(along(point, place, marked))
            name = "predicted" if target is None else "solution"
            shade = style if len(slices) > 1 else 1
            layers.append(Intervals(marked, mean, name, shade, low=low, high=high))
    others = [p for p in roles.played if p != place and len({s.point[p] for s in slices}) == 1]
    fixed = ", ".join(f"{roles.played[p].name} {show_cell(slices[0].point[p])}" for p in others)
    x = Axis(roles.played[place].label, log=True)
    return Plot(
        f"at {fixed}" if fixed else "", x, Axis(f"{found.groups[0].measure} (bits)"), layers
    )


def _runs(group: Group, point: Floats, place: int, is_alone: bool, style: int) -> Points:
    """The runs on a curve. A group's only curve takes all, each as far off it as off its own."""
    calibration = group.calibration
    settings, entropies = calibration.settings, calibration.entropies
    moved = along(point, place, settings[:, place])
    on_curve = (moved == settings).all(1)
    if on_curve.all() or not is_alone:
        return Points(settings[on_curve, place], entropies[on_curve], "runs", style)
    shifts = calibration.estimate(moved).entropy - calibration.fitted
    return Points(settings[:, place], entropies + shifts, "runs, moved to these settings", style)


def _left_out_plot(groups: Sequence[Group]) -> Plot:
    entropies = np.concatenate([group.calibration.entropies for group in groups])
    ends = [entropies.min(), entropies.max()]
    layers: list[Layer] = [Line(ends, ends, style=GUIDE)]
    for style, group in enumerate(groups):
        calibration = group.calibration
        layers.append(Points(calibration.left_out(), calibration.entropies, group.name, style))
    x, y = Axis("predicted from the other runs (bits)"), Axis(f"{groups[0].measure} (bits)")
    return Plot("Each run, left out", x, y, layers)
