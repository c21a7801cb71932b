"""Runs that differ only in settings with a role, and their calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.progress import Progress, unwatched
from lexcli.runs.labels import name_group
from lexcli.studies.predict.calibration import Calibration
from lexcli.studies.predict.roles import Roles
from lexcli.studies.predict.settings import ROLES
from lexcli.studies.predict.verdict import Errors, judge
from lexcli.tables.table import Row, Table


@dataclass(frozen=True, eq=False)
class Group:
    roles: Roles
    measure: str
    calibration: Calibration
    dropped: int
    """Runs with no value of the measure."""
    apart: Row
    """The settings that tell this group from the others."""
    shared: Row
    """All the columns with no role that have one value in these runs."""
    pooled: Mapping[str, Sequence[Any]]
    """The settings of lexcli's model that differ among these runs, with each run's value."""

    @property
    def count(self) -> int:
        return len(self.calibration.entropies)

    @property
    def name(self) -> str:
        return name_group(self.apart)

    @cached_property
    def errors(self) -> Errors:
        return Errors.of(self.calibration)

    @cached_property
    def middle(self) -> Floats:
        """Each role's median, which stands in wherever no value is asked for."""
        return np.asarray(np.quantile(self.calibration.settings, 0.5, axis=0, method="lower"))

    def filled(self, points: Floats) -> Floats:
        return np.where(np.isnan(points), self.middle, points)

    def span(self, place: int, widened: float = 1) -> tuple[float, float]:
        """The values that a role took in the runs, times and over `widened`, as far as is valid."""
        seen, column = self.calibration.settings[:, place], self.roles.played[place]
        least = max(column.least, 1 if self._is_count(place) else 0)
        return max(seen.min() / widened, least), min(seen.max() * widened, column.most)

    def rounded(self, place: int, values: Floats, digits: int = 3) -> Floats:
        """Values to propose: short to write, and whole where they must be."""
        short = np.array([float(f"{value:.{digits}g}") for value in values])
        return short.round() if self._is_count(place) else short

    def spread(self, place: int, count: int, widened: float = 1) -> Floats:
        """Up to `count` short values from end to end of a role's span."""
        ends = self.span(place, widened)
        values = self.rounded(place, np.geomspace(*ends, count)[1:-1]).clip(*ends)
        return np.unique([*values, *self.rounded(place, np.array(ends), digits=17)])

    def _is_count(self, place: int) -> bool:
        is_whole = (self.calibration.settings[:, place] % 1 == 0).all()
        return self.roles.played[place].whole or (is_whole and ROLES[place] != "learning_rate")

    def table(self, settings: Floats, pooled: Mapping[str, list[Any]] | None = None) -> Table:
        """A row for each of these settings. For lexcli's models it has all the other settings."""
        system = self.roles.system
        columns = {name: [value] * len(settings) for name, value in self.shared.items()}
        columns |= {
            c.name: as_written(settings[:, place]) for place, c in self.roles.played.items()
        }
        columns |= pooled or {}
        names = [*self.apart, *self.roles.columns]
        if system is not None:
            kept = [n for n in system.parameters if n not in self.pooled or pooled]
            names = [*(name for name in names if name not in kept), *kept]
            for name in (name for name in kept if system.parameters[name].type is float):
                columns[name] = [cell if cell is None else float(cell) for cell in columns[name]]
        return Table({name: columns[name] for name in names})

    def predictions(self, settings: Floats, progress: Progress = unwatched) -> Table:
        """The table of these settings, and what is predicted at those that hold no NaN."""
        known = ~np.isnan(settings).any(1)
        points = self.roles.positive(settings[known])
        names = [self.measure, f"{self.measure}_low", f"{self.measure}_high", "outside"]
        cells = np.full((len(names), len(settings)), None)
        cells[:3, known] = self.calibration.estimate(points, progress=progress)
        cells[3, known] = self.calibration.outside(points)
        return Table(self.table(settings).columns | dict(zip(names, cells.tolist(), strict=True)))

    def summary(self) -> Row:
        calibration = self.calibration
        outcome, verdict = judge(calibration, self.errors)
        return {
            **self.apart,
            "y": self.measure,
            "n": self.count,
            "dropped": self.dropped,
            "outcome": outcome,
            **asdict(self.errors),
            "noise": calibration.posterior.noise_variance**0.5,
            "filex_weight": calibration.filex_weight,
            **calibration.belief.coefficients(),
            "verdict": verdict,
        }


def as_written(values: Floats) -> list[float | None]:
    """Whole numbers without a point, and None for NaN."""
    return [None if v != v else int(v) if v.is_integer() else v for v in values.tolist()]
