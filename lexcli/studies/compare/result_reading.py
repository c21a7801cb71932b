"""Find the trends in anyone's tables of results: which column is x, and what to keep apart."""

from collections.abc import Iterator, Sequence

import numpy as np

from lexcli.core.errors import InputError, SettingError
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.models.filex.system import Filex
from lexcli.runs.groups import first_rows, members
from lexcli.runs.trend import Trend
from lexcli.studies.compare.comparison import Entry
from lexcli.studies.results.columns import POOL, is_bookkeeping, known_measures, known_settings
from lexcli.studies.results.counting import once_each
from lexcli.studies.results.results import Results
from lexcli.tables.sheet import column_key

MOST_GROUPS = 200

_MOST_LEVELS = 20
_GAMES = ("env", "game")


def find_trends(
    results: Results,
    *,
    x: Sequence[str] = (),
    y: str | None = None,
    by: Sequence[str] = (),
    keep_failed: bool = False,
    labelled: bool = False,
) -> list[Entry]:
    """`x` names columns, and each table takes the first that it has."""
    x = [results.find(name, "x") for name in x]
    by = [POOL if column_key(name) == POOL else results.find(name, "by") for name in by]

    def candidates(source: Results, measure: str) -> list[str]:
        return [name for name in x if name in source.columns][:1] or _candidates(
            source, measure, by
        )

    kinds: dict[object, list[Results]] = {}
    for sheet, label in zip(results.sheets, results.labels, strict=True):
        source = Results([sheet], [label])
        measure = _measure(source, y, alone=len(results.sheets) == 1)
        # Our own files say all that shaped their runs, so alike ones are parts of one table.
        origin = source.system and source.system.name, source.time, "word" in source.columns
        named = label if labelled or source.system is None else None
        kinds.setdefault((origin, named, *candidates(source, measure)), []).append(source)

    entries = []
    for parts in kinds.values():
        source = Results([part.sheets[0] for part in parts], [part.labels[0] for part in parts])
        source = parts[0] if len(parts) == 1 else source
        measure = _measure(source, y, alone=len(results.sheets) == 1)
        setting = _only(source, measure, candidates(source, measure))
        source = once_each(source, [setting, measure])
        label = source.labels[0] if labelled else ""
        found = list(_entries(source, label, setting, measure, by, keep_failed))
        if not any(entry.trend.has_tau for entry in found):
            raise InputError(f"{source.name}: {found[0].trend.why_undefined()}")
        entries += found
    return entries


def _is_incidental(column: str) -> bool:
    return column in known_measures() or column in ("word", "iteration") or is_bookkeeping(column)


def _measure(source: Results, y: str | None, alone: bool) -> str:
    measure = column_key(y or "entropy")
    if measure not in source.columns and not alone and isinstance(source.system, Filex):
        measure = "entropy"  # It is all that FiLex predicts.
    if measure not in source.columns:
        problem = f"there is no column {measure!r}; name the measure, and the setting with"
        raise source.ask("y", f"{problem} {mention('x')}")
    return measure


def _candidates(source: Results, measure: str, by: Sequence[str]) -> list[str]:
    """The columns that could be x."""

    def numeric(names: Sequence[str]) -> list[str]:
        names = [n for n in names if n not in (measure, *by) and source.is_numeric(n)]
        return [name for name in names if source.varies(name)]

    found = numeric(source.settings or [n for n in source.columns if n in known_settings()])
    if not found and not source.settings:
        found = numeric([name for name in source.columns if not _is_incidental(name)])
    if len(found) > 1 and not source.settings:
        for name in found:
            source.numbers(name)  # A cell at fault may be in the very column.
    found = [name for name in found if source.factor(name).is_numeric] or found
    return [name for name in found if not source.follows(name, found)]


def _only(source: Results, measure: str, candidates: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    problem = "no setting varies; name the column to set against " + measure
    if candidates:
        problem = f"several columns vary ({', '.join(candidates[:8])}); name the one to use"
    raise source.ask("x", f"{problem}, and the measure with {mention('y')}")


def _second_settings(source: Results, setting: str, measure: str, by: list[str]) -> list[str]:
    """The columns that vary apart from x, and so must split the rows."""
    usable = ~np.isnan(source.numbers(setting))
    source, found = source.take(usable) if usable.any() else source, list[str]()
    for name in source.settings or [n for n in source.columns if not _is_incidental(n)]:
        if name in (setting, measure, *by) or not source.varies(name):
            continue
        groups, levels = source.count(*by, *found), source.count(*by, *found, name)
        points = source.count(*by, *found, setting)
        cells = source.count(*by, *found, setting, name)
        if levels == groups or (cells == points and _in_step(source, setting, name)):
            continue
        is_crossed = cells >= 0.8 * points * levels / groups and levels <= _MOST_LEVELS * groups
        if source.settings or (is_crossed and cells > points):
            found.append(name)
        elif levels <= min(_MOST_LEVELS * groups, len(source) / 2):
            notes.warning(
                f"{source.name}: {name} varies too, and its values are pooled;"
                f" {mention('by', name)} splits them."
            )
    return found


def _in_step(source: Results, setting: str, other: str) -> bool:
    """Whether the other is a number that moves one way with x, at each of x's steps."""
    if not source.factor(other).is_numeric:
        return False
    steps = np.diff(source.numbers(other)[first_rows(source.groups([setting]))])
    return bool((steps > 0).all() or (steps < 0).all())


def _entries(
    source: Results, label: str, setting: str, measure: str, by: list[str], keep_failed: bool
) -> Iterator[Entry]:
    runs = {name: source.numbers(name) for name in (setting, measure)}
    apart = [name for name in by if name in source.columns]
    if POOL not in by and (more := _second_settings(source, setting, measure, apart)):
        notes.info(
            f"{source.name}: split by {', '.join(more)}, which varies too;"
            f" {mention('by', POOL)} pools it."
        )
        apart += more
    if (groups := source.count(*apart)) > MOST_GROUPS:
        raise SettingError(
            "by",
            f"{', '.join(apart)} would make {groups:,} groups, past the limit of {MOST_GROUPS};"
            f" choose another column, or pool the rows with {mention('by', POOL)}",
        )
    games = [source.factor(name) for name in _GAMES if name in source.columns]
    if {"game", "success_rate"} <= set(source.columns) and "nav" in games[-1].levels:
        runs["game"] = np.array(games[-1].levels, object)[games[-1].codes]
        runs["success_rate"] = source.numbers("success_rate")
    for group, rows in members([source.factor(name) for name in apart], len(source)):
        played = [game.levels[code] for game in games for code in np.unique(game.codes[rows])]
        system = "+".join(str(game) for game in played if game is not None)
        system = system or (source.system.name if source.system else source.labels[0])
        shown = {name: value for name, value in group.items() if label or name not in _GAMES}
        part = {name: cells[rows] for name, cells in runs.items()}
        trend = Trend.of(part, setting, measure, keep_failed=keep_failed, group=shown)
        yield Entry(setting, system, trend, label=label)
