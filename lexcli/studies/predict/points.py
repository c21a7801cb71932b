"""The settings that are asked about: options in the sweep syntax, and the rows of a table.

A point has a value for each of the four roles, and NaN where none was given.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.errors import InputError, SettingError
from lexcli.core.settings import Number, Parameter, Value, spell
from lexcli.core.wording import mention
from lexcli.runs.grids import parse_values
from lexcli.runs.request import points_in
from lexcli.studies.predict.group import Group
from lexcli.studies.predict.settings import ROLES
from lexcli.studies.results.columns import known_measures
from lexcli.tables.objects import as_cells
from lexcli.tables.sheet import Sheet
from lexcli.tables.table import Row, Table


class Asked(NamedTuple):
    """Of one group."""

    points: Floats
    rows: Integers
    """The row of the table that each point came from."""


class _Name(Parameter):
    """Text, which a table in Python or JSON may hold as another type, such as True."""

    def _convert(self, given: Any) -> Value:
        return given if isinstance(given, str) else str(as_cells([given])[0])


def ask(
    groups: Sequence[Group], settings: Mapping[str, object], table: Table | None, most: int
) -> list[Asked]:
    """Cross the table's rows with the options. A row is for each group whose settings it fits."""
    roles, columns = groups[0].roles, table.columns if table else {}
    points = np.full((len(table or [{}]), len(ROLES)), np.nan)
    givers: dict[int, str] = {}
    swept = {}
    for place, column in roles.played.items():
        if column.name in columns:
            givers[place] = f"a column of {mention('at')}"
            points[:, place] = np.array(columns[column.name], float)
    for name, values in settings.items():
        place = roles.place(name, name)
        if place in givers:
            raise SettingError(name, f"is also given as {givers[place]}; give it in one place")
        givers[place] = mention(name)
        swept[place] = parse_values(replace(roles.played[place], name=name), values)

    fits = [_fits(group, columns, len(points)) for group in groups]
    if len(strays := np.flatnonzero(~np.any(fits, axis=0))):
        raise _stray(groups, table[strays[0]] if table else {}, strays[0])
    if (count := int(np.sum(fits)) * math.prod(map(len, swept.values()))) > most:
        raise InputError(f"{count:,} settings are past the limit of {most:,}; ask in several parts")
    asked = Asked(points, np.arange(len(points)))
    for place in sorted(swept):
        asked = crossed(asked, place, np.array(swept[place], float))
    return [Asked(asked.points[kept], asked.rows[kept]) for kept in np.array(fits)[:, asked.rows]]


def crossed(asked: Asked, place: int, values: Floats) -> Asked:
    """Each point with each of these values of a role, or once if it has a value of its own."""
    is_open = np.isnan(asked.points[:, place])
    counts = np.where(is_open, len(values), 1)
    points = asked.points.repeat(counts, axis=0)
    points[is_open.repeat(counts), place] = np.tile(values, is_open.sum())
    return Asked(points, asked.rows.repeat(counts))


def settings_in(sheet: Sheet, groups: Sequence[Group], columns: Sequence[str]) -> Table:
    """The settings in the table of `at`. The runs' other `columns` are passed over."""
    roles = groups[0].roles
    declared: dict[str, Parameter] = {}
    for name in groups[0].shared:
        values = [group.shared[name] for group in groups]
        if any(isinstance(value, str) for value in values):
            declared[name] = _Name(name=name, default=None, help="")
        else:
            declared[name] = Number(name=name, default=None, help="", least=-1e300, most=1e300)
    declared |= {column.name: column for column in roles.played.values()}
    others = {*columns, *known_measures(), "seed"} - declared.keys()
    return points_in(sheet, declared, others)


def _fits(group: Group, columns: Mapping[str, list[object]], count: int) -> Booleans:
    fits = np.ones(count, bool)
    for name in columns.keys() & group.shared.keys():
        fits &= [cell in (None, group.shared[name]) for cell in columns[name]]
    return fits


def _stray(groups: Sequence[Group], row: Row, place: int) -> SettingError:
    given = [name for name in row if name in groups[0].shared and row[name] is not None]
    unseen = [name for name in given if all(row[name] != g.shared[name] for g in groups)]
    names = unseen or [name for name in given if name in groups[0].apart]
    return SettingError(
        "at",
        f"row {place + 1} has {', '.join(f'{name} {spell(row[name])}' for name in names)}, and no"
        " run does. Only a setting with a role can differ from those of the runs; add such runs, or"
        " remove the row",
    )
