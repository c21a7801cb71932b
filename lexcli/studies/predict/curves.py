"""Calibrated curves as layers of a chart."""

import numpy as np

from lexcli.charts.model import Means
from lexcli.core.arrays import Floats
from lexcli.runs.system import Columns, System
from lexcli.studies.predict.calibration import FEWEST_RUNS, Calibration, along
from lexcli.studies.predict.roles import Roles

_POINTS = 60


def curve(
    calibration: Calibration,
    point: Floats,
    place: int,
    span: tuple[float, float],
    label: str = "",
    style: int = 0,
) -> Means:
    """The mean entropy along one role, over the band that holds 95% of single runs."""
    values = np.geomspace(*span, _POINTS)
    mean, low, high = calibration.estimate(along(point, place, values))
    return Means(values, mean, label, style, low=low, high=high)


def sweep_curve(
    system: System, runs: Columns, setting: str, span: tuple[float, float], style: int = 0
) -> Means | None:
    """The curve across `span` from a sweep's runs so far, which must differ in `setting` alone.

    There is none for FiLex's own runs, for a setting with no role, or from too few runs.
    """
    roles, entropies = Roles.of(runs, system, {}), runs["entropy"].astype(float)
    measured = np.isfinite(entropies)
    if system.name == "filex" or setting not in roles.columns or measured.sum() < FEWEST_RUNS:
        return None
    values = {name: runs[name].astype(float)[measured] for name in roles.columns}
    calibration = roles.calibrate(values, entropies[measured])
    low, high = (end or 1 for end in span)  # As for the runs, 0 steps count as 1.
    point, place = calibration.settings[0], roles.places[setting]
    return curve(calibration, point, place, (low, high), "calibrated FiLex, 95% of runs", style)
