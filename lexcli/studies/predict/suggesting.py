"""The runs that would teach a calibration most."""

from collections.abc import Sequence

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.progress import Progress
from lexcli.studies.predict.group import Group
from lexcli.studies.predict.points import Asked, crossed
from lexcli.tables.table import Table

MOST_CANDIDATES = 1000
_WIDENED = 4  # A role that never varies in the runs is tried up to this many times either way.
_MOST_LEVELS = 33


class _Design:
    """Runs chosen in turn, each to take the most from the mean variance over the candidates.

    What a run takes does not depend on its outcome, so each choice allows for the earlier ones.
    """

    def __init__(self, group: Group, asked: Asked) -> None:
        self.group, self.candidates = group, _candidates(group, asked)
        self.covariance = group.calibration.covariance(group.roles.positive(self.candidates))
        self.chosen: list[int] = []
        self._weigh()

    def _weigh(self) -> None:
        self.variances = (
            self.covariance.diagonal() + self.group.calibration.posterior.noise_variance
        )
        squares = np.einsum("ij,ij->i", self.covariance, self.covariance)
        self.gains = squares / self.variances / len(self.candidates)

    def choose(self) -> None:
        self.chosen.append(best := int(self.gains.argmax()))
        shared = self.covariance[best]
        self.covariance -= np.outer(shared, shared / self.variances[best])
        self._weigh()

    def rows(self) -> Table:
        """Settings that were pooled take their values from runs spread over the group."""
        runs = np.linspace(0, self.group.count - 1, len(self.chosen)).astype(int)
        pooled = {name: [cells[run] for run in runs] for name, cells in self.group.pooled.items()}
        return self.group.table(self.candidates[self.chosen], pooled)


def suggestions(
    groups: Sequence[Group], asked: Sequence[Asked], count: int, progress: Progress
) -> Table:
    """`count` runs in all, each from the group that gains most by one."""
    designs = [_Design(*pair) for pair in zip(groups, asked, strict=True) if len(pair[1].points)]
    for turn in range(count):
        progress(turn, count)
        max(designs, key=lambda design: design.gains.max()).choose()
    return Table.join(design.rows() for design in designs)


def _candidates(group: Group, asked: Asked) -> Floats:
    """The points asked for, with each role that they leave open taking a grid of values."""
    places = [place for place in group.roles.played if np.isnan(asked.points[:, place]).any()]
    room = (MOST_CANDIDATES / len(asked.points)) ** (1 / max(len(places), 1))
    for place in places:
        widened = 1 if group.calibration.varies[place] else _WIDENED
        levels = int(np.clip(room, 3, _MOST_LEVELS))
        asked = crossed(asked, place, group.spread(place, levels, widened))
    points = np.unique(group.filled(asked.points), axis=0)
    return np.random.default_rng(0).permutation(points)[:MOST_CANDIDATES]
