"""The value of one setting at which the mean entropy meets a target."""

from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.studies.predict.calibration import along
from lexcli.studies.predict.group import Group, as_written
from lexcli.tables.table import Table

SEARCHED = 30
"""The search goes this many times beyond the values of the runs, each way."""

_PLACES = 200


class Search(NamedTuple):
    """Along one role, with the others fixed."""

    point: Floats
    solutions: Floats
    """A row for each: the value, then the ends of its range, which are NaN where it is open."""
    least: float
    most: float
    """Of the mean entropies that were met."""

    @property
    def rows(self) -> Floats:
        """The solutions, or one of NaN to stand for none."""
        return self.solutions if len(self.solutions) else np.full((1, 3), np.nan)


def search(group: Group, point: Floats, place: int, target: float) -> Search:
    """Each crossing among the values of the runs or, if there is none, the nearest beyond them.

    Its range is the stretch around it where the target lies within the mean's 95% interval.
    """
    values = np.geomspace(*group.span(place, SEARCHED), _PLACES)
    settings = along(group.roles.positive(point), place, values)
    mean, low, high = group.calibration.estimate(settings, of_mean=True)
    crossings = _crossings(values, mean, target)
    ends = np.append(_crossings(values, low, target), _crossings(values, high, target))
    beyond = np.abs(np.log(crossings / crossings.clip(*group.span(place))))
    found = [
        (value, max(ends[ends <= value], default=np.nan), min(ends[ends >= value], default=np.nan))
        for value in crossings[beyond == beyond.min(initial=np.inf)]
    ]
    solutions = group.rounded(place, np.ravel(found)).reshape(-1, 3)
    return Search(point, solutions, mean.min(), mean.max())


def solution_rows(group: Group, found: Search, place: int) -> Table:
    """A row for each solution, or one that says that there is none."""
    values, low, high = found.rows.T
    name = group.roles.played[place].name
    more = {f"{name}_low": as_written(low), f"{name}_high": as_written(high)}
    rows = group.predictions(along(found.point, place, values))
    return Table(rows.columns | more | {"solved": (~np.isnan(values)).tolist()})


def _crossings(values: Floats, entropies: Floats, target: float) -> Floats:
    """By interpolation in the logarithm. A curve that comes to rest on a bound meets it there."""
    gaps = entropies - target
    before = np.flatnonzero(np.diff(gaps >= 0 if target else gaps > 0))
    share = gaps[before] / (gaps[before] - gaps[before + 1])
    crossings: Floats = values[before] * (values[before + 1] / values[before]) ** share
    return crossings
