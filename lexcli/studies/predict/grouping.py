"""From tables of results to the groups of runs that can each be calibrated."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexcli.core.arrays import Booleans, Floats
from lexcli.core.errors import InputError, SettingError
from lexcli.core.progress import Progress, notes
from lexcli.core.wording import mention
from lexcli.runs.groups import members
from lexcli.runs.labels import name_group
from lexcli.studies.predict.calibration import FEWEST_RUNS
from lexcli.studies.predict.group import Group
from lexcli.studies.predict.roles import NONE, Roles
from lexcli.studies.predict.settings import ROLES, SIZE
from lexcli.studies.results.columns import POOL, is_identifier, known_measures, maker
from lexcli.studies.results.counting import once_each
from lexcli.studies.results.results import Results
from lexcli.tables.sheet import column_key
from lexcli.tables.table import Row

MOST_RUNS = 10**5
MOST_GROUPS = 100
MOST_BITS = 24
_FILE = "file"
_ROUNDING = 0.05  # Bits by which an entropy that was saved with one decimal can pass its bound.


def calibrate_groups(
    results: Results, role: Sequence[str], y: str | None, by: Sequence[str], progress: Progress
) -> list[Group]:
    """One group for each combination of the settings that have no role."""
    if len({id(maker(sheet)) for sheet in results.sheets}) > 1:
        raise InputError(f"{results.name} are of different models; give one model's runs at a time")
    if results.system is None and len(results.sheets) > 1 and _FILE not in results.columns:
        results = replace(results, label_column=_FILE)
    measure = results.find(y or "entropy", "y")
    if {f"{measure}_low", "outside"} <= set(results.columns):
        raise InputError(f"{results.name} holds predictions; give the results of real runs")
    if results.system is not None and not _is_entropy(results, measure):
        raise SettingError("y", f"{measure} is no entropy, and FiLex predicts nothing else")
    roles = _cast(results, role, measure)
    results = once_each(results, [measure, *roles.columns])
    if len(results) > MOST_RUNS:
        raise InputError(f"{results.name}: the limit is {MOST_RUNS:,} runs; give a sample of them")
    entropies = results.numbers(measure)
    values = {name: results.numbers(name) for name in roles.columns}
    measured = ~np.isnan(entropies)
    _check_values(results, roles, measure, measured)
    if not measured.all():
        notes.warning(
            f"Runs with no {measure} are left out: {(~measured).sum():,} of {len(results):,}."
        )

    settings = results.settings or [
        n
        for n in results.columns
        if not (n in known_measures() or is_identifier(n) or n in results.remarks)
    ]
    others = [name for name in settings if name not in (measure, *roles.columns)]
    apart = _apart(results, roles, others, [column_key(name) for name in by])
    factors = [results.factor(name) for name in dict.fromkeys([*others, *apart])]
    parts = list(members([results.factor(name) for name in apart], len(results)))
    _check_counts(results, roles, measure, [(of, measured[rows].sum()) for of, rows in parts])
    pooled = [f for f in factors if results.count(*apart, f.name) > len(parts)]
    groups: list[Group] = []
    for levels, rows in parts:
        progress(len(groups), len(parts))
        kept = rows[measured[rows]]
        calibration = roles.calibrate({n: v[kept] for n, v in values.items()}, entropies[kept])
        shared = {f.name: f.levels[f.codes[kept[0]]] for f in factors if f not in pooled}
        mixed = {f.name: f.take(kept).cells for f in pooled if f.name in results.settings}
        groups.append(
            Group(roles, measure, calibration, len(rows) - len(kept), levels, shared, mixed)
        )
    return groups


def _is_entropy(results: Results, name: str) -> bool:
    """A column that the user has added to lexcli's results is taken on trust."""
    return name not in results.settings and ("entropy" in name or name not in known_measures())


def _cast(results: Results, pairs: Sequence[str], measure: str) -> Roles:
    chosen: dict[str, str] = {}
    for pair in pairs:
        role, _, column = map(column_key, pair.partition("="))
        if role not in ROLES or not column:
            raise SettingError(
                "role", f"must be ROLE=COLUMN, not {pair!r}. The roles are {', '.join(ROLES)}"
            )
        if role in chosen:
            raise SettingError("role", f"gives {role} twice")
        if column != NONE and column in (measure, *chosen.values()):
            raise SettingError("role", f"{column} already has a part to play")
        chosen[role] = NONE if column == NONE else results.find(column, "role")
    roles = Roles.of(set(results.columns) - {measure}, results.system, chosen)
    if not roles.played:
        raise results.ask(
            "role",
            f"no column has a role. The roles are {', '.join(ROLES)};"
            f" give one as in {mention('role', 'learning_rate=COLUMN')}",
        )
    return roles


def _check_values(results: Results, roles: Roles, measure: str, measured: Booleans) -> None:
    def require(is_valid: Booleans, cells: Floats, name: str, problem: str) -> None:
        if len(faults := np.flatnonzero(measured & ~is_valid)):
            row, cell = int(faults[0]), cells[faults[0]]
            shown = "empty" if np.isnan(cell) else f"{cell:g}"
            for sheet in results.sheets:
                if row < len(sheet):
                    raise sheet.error(row, f"{name} is {shown}, but {problem}")
                row -= len(sheet)

    entropies = results.numbers(measure)
    is_valid = (entropies > -_ROUNDING) & (entropies <= MOST_BITS)
    require(is_valid, entropies, measure, f"it must be from 0 to {MOST_BITS} bits")
    for place, column in roles.played.items():
        cells, without = results.numbers(column.name), mention("role", f"{ROLES[place]}={NONE}")
        is_valid = ((cells >= 1e-30) & (cells <= 1e30)) | ((cells == 0) & column.whole)
        remedy = f"correct or remove the row, or do without that role by {without}"
        if place == SIZE:
            is_valid &= cells >= 1
        require(is_valid, cells, column.name, f"its role needs a number above 0; {remedy}")
        if place == SIZE:
            problem = f"a lexicon has at most log₂ of its {column.name} in bits; {remedy}"
            require(entropies <= np.log2(cells.clip(1)) + _ROUNDING, entropies, measure, problem)


def _apart(results: Results, roles: Roles, others: list[str], by: list[str]) -> list[str]:
    """The columns that split the runs."""
    apart = list(dict.fromkeys(results.find(name, "by") for name in by if name != POOL))
    for name in set(apart) & set(roles.columns):
        role = ROLES[roles.places[name]]
        raise SettingError("by", f"{name} has a role; add {mention('role', f'{role}={NONE}')}")
    groups = results.count(*apart)
    varying = [name for name in others if results.count(*apart, name) > groups]
    if POOL in by or not varying:
        return apart
    if results.system is None:  # Nothing tells a setting from a measure.
        raise InputError(
            f"{results.name}: these columns vary and have no role: {', '.join(varying)}. Give one a"
            f" role with {mention('role', 'ROLE=COLUMN')} or split the runs by it with"
            f" {mention('by', 'COLUMN')}, and pass over the rest with {mention('by', POOL)}"
        )
    return apart + varying


def _check_counts(
    results: Results, roles: Roles, measure: str, counts: list[tuple[Row, int]]
) -> None:
    """`counts` has each group's levels, and its number of runs."""
    levels, fewest = min(counts, key=lambda pair: pair[1])
    if fewest >= FEWEST_RUNS and len(counts) <= MOST_GROUPS:
        return
    problem = f"a calibration needs {FEWEST_RUNS} runs with a value of {measure}"
    if len(counts) == 1:
        raise InputError(f"{problem}, not {fewest}")
    problem += f", and {name_group(levels)} has {fewest}"
    remedies = [f"pool the runs with {mention('by', POOL)}"]
    taken = [place for place, column in roles.played.items() if results.varies(column.name)]
    # The follow-up study has β stand for temperature, so that role is the first to offer.
    free = [role for role in ("buffer_size", "learning_rate") if ROLES.index(role) not in taken]
    last = results.factor(list(levels)[-1])
    if free and last.is_numeric and (last.numbers > 0).all():
        remedies.append(f"give a column a role, as in {mention('role', f'{free[0]}={last.name}')}")
    raise InputError(
        f"splitting the runs by {', '.join(levels)} makes {len(counts):,} groups, but"
        f" {problem if fewest < FEWEST_RUNS else f'the limit is {MOST_GROUPS}'};"
        f" {', or '.join(remedies)}"
    )
