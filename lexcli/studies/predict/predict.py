"""The public `predict`: FiLex, calibrated on runs, answers questions about their entropy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.calls import public
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.files import refuse_piped_twice
from lexcli.core.names import Names, listed
from lexcli.core.progress import Progress, part_of, unwatched
from lexcli.core.settings import parameters
from lexcli.core.wording import mention
from lexcli.simd.threads import single_threaded
from lexcli.studies.predict.calibration import along
from lexcli.studies.predict.group import Group
from lexcli.studies.predict.grouping import calibrate_groups
from lexcli.studies.predict.points import Asked, ask, settings_in
from lexcli.studies.predict.settings import PointSettings, Question
from lexcli.studies.predict.solving import Search, search, solution_rows
from lexcli.studies.predict.suggesting import MOST_CANDIDATES, suggestions
from lexcli.studies.results.reading import read_results
from lexcli.tables.reading import TableSource, read_sheet
from lexcli.tables.settings import TableSettings
from lexcli.tables.sheet import column_key
from lexcli.tables.table import Table

MOST_PREDICTIONS = 10**6
MOST_SEARCHES = 1000
_CURVE_POINTS = 41


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Result):
    rows: Table
    groups: Sequence[Group]
    question: Question
    asked: Sequence[Asked] = ()
    """By group, where settings were given."""
    solved_for: int | None = None
    searches: Sequence[Sequence[Search]] = ()

    @cached_property
    def summary(self) -> Table:
        """A row for each group of runs: the verdict, the errors and the fitted mapping."""
        return Table.from_rows(group.summary() for group in self.groups)

    def headline(self) -> str:
        runs, apart = sum(group.count for group in self.groups), self.groups[0].apart
        split = f", apart for each {' and '.join(apart)}" if apart else ""
        return f"FiLex calibrated on {runs:,} runs{split}"

    def view(self) -> View:
        from lexcli.studies.predict.view import prediction_view

        return prediction_view(self)


@public(PointSettings, TableSettings, sweeps=True)
def predict(
    *runs: TableSource,
    role: Mapping[str, str] | Names = None,
    y: str | None = None,
    by: Names = None,
    at: TableSource | None = None,
    target: float | None = None,
    solve: str | None = None,
    suggest: int | None = None,
    progress: Progress = unwatched,
    **settings: object,
) -> Prediction:
    """Calibrate FiLex on runs and predict their entropy in bits; see `.rows` and `.summary`.

    Each of `runs` is a file, a Table or a DataFrame. The keywords are the options of
    `lexcli predict`, and `role` can be a dict such as {"learning_rate": "lr"}. A setting is a
    value, a collection of values, or text such as "8:256:6".
    """
    if not runs:
        raise InputError("give the runs to calibrate on: a file of results, or a table")
    question = Question.of({"target": target, "suggest": suggest})
    if (target is None) != (solve is None):
        given, missing = ("target", "solve") if solve is None else ("solve", "target")
        raise SettingError(given, f"needs {mention(missing)} too")
    if solve is not None:
        refuse_unused(f"cannot be asked along with {mention('solve')}", suggest=suggest)
    reading = {name: settings.pop(name, None) for name in parameters(TableSettings)}
    settings = {name: value for name, value in settings.items() if value is not None}
    pairs = [f"{r}={c}" for r, c in role.items()] if isinstance(role, Mapping) else listed(role)

    refuse_piped_twice([*runs, at])
    results = read_results(runs, settings=reading)
    with single_threaded():
        groups = calibrate_groups(results, pairs, y, listed(by), part_of(progress, 0, 2))
        table = None
        if at is not None:
            table = settings_in(read_sheet(at, TableSettings.of(reading)), groups, results.columns)
        most = MOST_SEARCHES if solve else MOST_CANDIDATES if suggest else MOST_PREDICTIONS
        blank = Prediction(Table({}), groups, question, ask(groups, settings, table, most))
        progress = part_of(progress, 1, 2)
        if solve is not None:
            return _solved(blank, groups[0].roles.place(column_key(solve), "solve"), progress)
        if question.suggest is not None:
            rows = suggestions(groups, blank.asked, question.suggest, progress)
            return replace(blank, rows=rows, asked=())
        if table is None and not settings:
            return replace(blank, rows=Table.join(map(_curve_rows, groups)), asked=())
        return _predicted(blank, progress)


def _predicted(blank: Prediction, progress: Progress) -> Prediction:
    tables = [
        group.predictions(group.filled(asked.points), part_of(progress, done, len(blank.groups)))
        for done, (group, asked) in enumerate(zip(blank.groups, blank.asked, strict=True))
    ]
    order = np.argsort(np.concatenate([asked.rows for asked in blank.asked]), kind="stable")
    return replace(blank, rows=Table.join(tables).take(order.tolist()))


def _solved(blank: Prediction, place: int, progress: Progress) -> Prediction:
    target, total = blank.question.target, sum(len(asked.points) for asked in blank.asked)
    assert target is not None
    searches: list[list[Search]] = [[] for _ in blank.groups]
    tables: list[Table] = []
    for group, asked, found in zip(blank.groups, blank.asked, searches, strict=True):
        if not np.isnan(asked.points[:, place]).all():
            name = group.roles.played[place].name
            raise SettingError("solve", f"finds {name}, so leave it out of the settings given")
        for point in group.filled(asked.points):
            progress(len(tables), total)
            found.append(search(group, point, place, target))
            tables.append(solution_rows(group, found[-1], place))
    return replace(blank, rows=Table.join(tables), solved_for=place, searches=searches)


def _curve_rows(group: Group) -> Table:
    """The curve along each role that varies in the runs, with the others at their medians."""
    tables = []
    for place in np.flatnonzero(group.calibration.varies).tolist() or [min(group.roles.played)]:
        rows = group.predictions(along(group.middle, place, group.spread(place, _CURVE_POINTS)))
        tables.append(Table({"along": [group.roles.played[place].name] * len(rows)} | rows.columns))
    return Table.join(tables)
