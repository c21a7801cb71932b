"""The calibrated curves over the runs, and each run against what the others predict of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexcli.charts.model import GUIDE, Axis, Chart, Layer, Line, Panels, Plot, Points, Rules
from lexcli.core.arrays import Floats
from lexcli.runs.labels import label, name_group
from lexcli.studies.predict.calibration import along
from lexcli.studies.predict.curves import curve
from lexcli.studies.predict.group import Group
from lexcli.studies.predict.predict import Prediction
from lexcli.studies.predict.settings import ROLES

_MOST_CURVES = 8  # Of one group. Scattered points would each need a curve of their own.
_MOST_MARKED = 12


class _Slice(NamedTuple):
    """One curve: a group's entropy along a role, with the other roles fixed."""

    group: Group
    point: Floats
    marked: Floats
    """The role's values that were asked about or found."""
    name: str
    is_alone: bool
    """Whether the group has no other curve."""


def prediction_charts(found: Prediction) -> list[Chart]:
    points = {group: _points(found, number) for number, group in enumerate(found.groups)}
    plots = [
        _plot(found, [s for group in points for s in _slices(group, points[group], place)], place)
        for place in (_places(points) if found.solved_for is None else [found.solved_for])
    ]
    title = "Calibrated FiLex, and where 95% of runs fall"
    if not found.asked and len(plots) > 1:  # Each title would repeat most of the others.
        title += ", with other roles at their medians"
        plots = [replace(plot, title="") for plot in plots]
    return [Panels(title, plots, share_x=False), _left_out_plot(found.groups)]


def _points(found: Prediction, number: int) -> Floats:
    """One group's points, with NaN for a role that has no value asked for or found."""
    if not found.asked:
        return np.full((1, len(ROLES)), np.nan)
    if found.solved_for is not None and (searches := found.searches[number]):
        return np.vstack([along(s.point, found.solved_for, s.rows[:, 0]) for s in searches])
    return found.groups[number].filled(found.asked[number].points)


def _places(points: dict[Group, Floats]) -> list[int]:
    """The roles to plot along: the one that is swept most, or else each that varies."""
    played = list(next(iter(points)).roles.played)
    counts = {p: max(len(np.unique(part[:, p])) for part in points.values()) for p in played}
    swept = max(played, key=counts.__getitem__)
    if counts[swept] > 1 and all(len(_anchors(p, swept)) <= _MOST_CURVES for p in points.values()):
        return [swept]
    varies = np.zeros(len(ROLES), bool)
    for group, part in points.items():
        varies |= group.calibration.varies | (group.filled(part) != group.middle).any(0)
    return [place for place in played if varies[place]] or played[:1]


def _anchors(points: Floats, place: int) -> Floats:
    """The combinations of the other roles."""
    return np.unique(np.where(np.arange(len(ROLES)) == place, 1, points), axis=0)


def _slices(group: Group, points: Floats, place: int) -> Iterator[_Slice]:
    filled = group.filled(points)
    if len(anchors := _anchors(filled, place)) > _MOST_CURVES:
        anchors = group.middle[None]
    for anchor in anchors:
        values = points[np.delete(filled == anchor, place, axis=1).all(1), place]
        own = {c.name: anchor[p] for p, c in group.roles.played.items() if np.ptp(anchors[:, p])}
        name, marked = name_group(group.apart | own), np.unique(values[values > 0])
        yield _Slice(group, group.roles.positive(anchor), marked, name, not own)


def _plot(found: Prediction, slices: Sequence[_Slice], place: int) -> Plot:
    first, target = found.groups[0], found.question.target
    layers: list[Layer] = [] if target is None else [Rules(y=[target], label="target")]
    marks: list[Layer] = []
    for style, (group, point, marked, name, is_alone) in enumerate(slices):
        calibration, ends = group.calibration, [*group.span(place), *marked]
        span = (min(ends), max(ends)) if np.ptp(ends) else group.span(place, 4)
        layers.append(curve(calibration, point, place, span, name or "calibrated FiLex", style))
        marks += _runs(group, point, place, is_alone, style, name or "runs")
        if 0 < len(marked) <= _MOST_MARKED:
            means = calibration.estimate(along(point, place, marked)).entropy
            kind = "predicted" if target is None else "solution"
            marks.append(Points(marked, means, kind, len(slices), prominent=True))
    fixed = {
        column.name: slices[0].point[other]
        for other, column in first.roles.played.items()
        if other != place and len({each.point[other] for each in slices}) == 1
    }
    x = Axis(label(first.roles.played[place].name), log=True)
    return Plot(name_group(fixed), x, Axis(label(first.measure)), layers + marks)


def _runs(
    group: Group, point: Floats, place: int, is_alone: bool, style: int, name: str
) -> Iterator[Points]:
    """The runs on a curve. A group's only curve takes all, each as far off it as off its own."""
    calibration = group.calibration
    values, entropies = calibration.settings[:, place], calibration.entropies
    moved = along(point, place, values)
    on_curve = (moved == calibration.settings).all(1)
    if is_alone and not on_curve.all():
        shifts = calibration.estimate(moved).entropy - calibration.fitted
        yield Points(values, entropies + shifts, "runs, moved to these settings", style)
    elif on_curve.any():
        yield Points(values[on_curve], entropies[on_curve], name, style)


def _left_out_plot(groups: Sequence[Group]) -> Plot:
    entropies = np.concatenate([group.calibration.entropies for group in groups])
    ends = [entropies.min(), entropies.max()]
    layers: list[Layer] = [Line(ends, ends, style=GUIDE)]
    for style, group in enumerate(groups):
        calibration = group.calibration
        layers.append(Points(calibration.left_out, calibration.entropies, group.name, style))
    x, y = Axis("predicted from the other runs (bits)"), Axis(label(groups[0].measure))
    return Plot("Each run, left out", x, y, layers)
