"""Find the trends in anyone's tables of results: which column is x, and what to keep apart."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.core.errors import InputError, SettingError
from lexcli.core.files import PathLike
from lexcli.core.progress import notes
from lexcli.core.settings import parameters
from lexcli.models.filex.settings import FilexSettings
from lexcli.models.train.settings import MEASURES, TrainSettings
from lexcli.runs.system import Columns
from lexcli.runs.trend import Trend, split
from lexcli.studies.compare.old_reading import Sheet, column_key, read_sheet, without_footnotes

POOL = "none"
MOST_GROUPS = 200

_FILEX = tuple(parameters(FilexSettings))
_TRAIN = tuple(parameters(TrainSettings))
_OUTCOMES = {*MEASURES, "diversity", "expected_diversity", "word", "probability", "iteration"}
_IDENTIFIER = re.compile(r"(.*[_./])?(seed|id|name|run|trial)")
_BOOKKEEPING = re.compile(r"_.*|state|runtime|created|updated|notes|user|tags|sweep|hostname")
_FOLLOWS = {"alpha": "size", "steps": "buffer_size"}  # As in the published sweeps.
_MOST_LEVELS = 20


@dataclass(frozen=True, eq=False)
class _Source:
    """The runs of one file, or of several with the same columns."""

    name: str
    runs: Columns
    y: str
    seeds_are_whole: bool
    faults: Mapping[str, InputError]
    """For each column of numbers that is kept as text, what is wrong in it."""

    @property
    def settings(self) -> tuple[str, ...]:
        """The columns that are known to be settings, in a file of lexcli's own."""
        if set(_FILEX) <= set(self.runs):
            return _FILEX
        return tuple(n for n in _TRAIN if n in self.runs) if "engine" in self.runs else ()

    def varies(self, column: str) -> bool:
        cells = self.runs[column]
        present = cells[np.isfinite(cells)] if cells.dtype.kind == "f" else cells[cells != ""]
        return bool((present != present[:1]).any())

    def candidates(self, by: Sequence[str]) -> list[str]:
        """The columns that could be x."""
        numeric = [
            name
            for name, cells in self.runs.items()
            if cells.dtype.kind == "f" and name not in (self.y, *by) and self.varies(name)
        ]
        found = [name for name in numeric if name in (self.settings or _FILEX + _TRAIN)]
        if not found and not self.settings:
            for name, fault in self.faults.items():
                if name not in by and not _is_incidental(name):
                    raise fault  # It may be the very column.
            found = [name for name in numeric if not _is_incidental(name)]
        leaders = {name: leader for name, leader in _FOLLOWS.items() if leader in found}
        return [n for n in found if n not in leaders or not _decides(self.runs, leaders[n], n)]


def read_trends(
    paths: Sequence[PathLike],
    *,
    x: Sequence[str] = (),
    y: str | None = None,
    by: Sequence[str] = (),
    keep_failed: bool = False,
    encoding: str | None = None,
) -> list[tuple[str, Trend]]:
    """Each system's name and trend. `x` names columns; each file takes the first that it has."""
    x, by = list(map(column_key, x)), list(map(column_key, by))
    sheets = [without_footnotes(read_sheet(path, encoding)) for path in paths]
    for option, names in (("x", x), ("by", [name for name in by if name != POOL])):
        for name in names:
            if not any(name in sheet.cells for sheet in sheets):
                raise _ask(option, f"there is no column {name!r}", sheets[0].name, sheets[0].cells)

    def choose_x(source: _Source) -> list[str]:
        return [name for name in x if name in source.runs][:1] or source.candidates(by)

    kinds: dict[object, list[_Source]] = {}
    for sheet in sheets:
        source = _load(sheet, y, x, alone=len(sheets) == 1)
        # Our own files say all that shaped their runs, so alike ones are parts of one table.
        origin = frozenset(source.runs) if source.settings else sheet.name
        kinds.setdefault((origin, *choose_x(source)), []).append(source)

    trends: list[tuple[str, Trend]] = []
    for parts in kinds.values():
        source = _merge(parts)
        setting = _only(source, choose_x(source))
        source = _once_each(source, setting)
        trends += _trends(source, setting, by, keep_failed)
    return trends


def _is_incidental(column: str) -> bool:
    known = column in _OUTCOMES or column.endswith("_file")
    return known or bool(_IDENTIFIER.fullmatch(column) or _BOOKKEEPING.fullmatch(column))


def _ask(option: str, problem: str, name: str, columns: Any) -> InputError:
    return SettingError(option, f"{problem}. The columns of {name} are {', '.join(columns)}")


def _load(sheet: Sheet, y: str | None, x: Sequence[str], alone: bool) -> _Source:
    measure = column_key(y or "entropy")
    if measure not in sheet.cells and set(_FILEX) <= set(sheet.cells) and not alone:
        measure = "entropy"  # It is all that FiLex predicts.
    if measure not in sheet.cells:
        problem = f"there is no column {measure!r}; name the measure, and the setting with --x"
        raise _ask("y", problem, sheet.name, sheet.cells)

    runs: Columns = {}
    faults = {}
    for name in sheet.cells:
        if name in (measure, *x) or (name not in ("game", "env") and sheet.is_numeric(name)):
            try:
                runs[name] = sheet.numbers(name)
                continue
            except InputError as fault:
                if name in (measure, *x, *_FILEX, *_TRAIN, "success_rate"):
                    raise
                faults[name] = fault
        runs[name] = np.array(sheet.texts(name), object)
    # A spreadsheet shows a long seed as 1.23457E+14, and saves what it shows.
    seeds_are_whole = "e+" not in "".join(sheet.cells.get("seed", ())).lower()
    return _Source(sheet.name, runs, measure, seeds_are_whole, faults)


def _merge(parts: list[_Source]) -> _Source:
    return replace(
        parts[0],
        name=", ".join(dict.fromkeys(part.name for part in parts)),
        runs={name: np.concatenate([part.runs[name] for part in parts]) for name in parts[0].runs},
        seeds_are_whole=all(part.seeds_are_whole for part in parts),
    )


def _only(source: _Source, candidates: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    problem = "no setting varies; name the column to set against " + source.y
    if candidates:
        problem = f"several columns vary ({', '.join(candidates[:8])}); name the one to use"
    raise _ask("x", f"{problem}, and the measure with --y", source.name, source.runs)


def _codes(runs: Columns, names: Sequence[str]) -> NDArray[np.intp]:
    """A number for each row, the same where these columns are."""
    codes = np.zeros(len(next(iter(runs.values()))), np.intp)
    for name in names:
        cells = runs[name].astype(str) if runs[name].dtype == object else runs[name]
        if (cells != cells[:1]).any():
            levels, own = np.unique(cells, return_inverse=True)
            codes = np.unique(codes * len(levels) + own, return_inverse=True)[1]
    return codes


def _count(runs: Columns, *names: str) -> int:
    return int(_codes(runs, names).max(initial=-1)) + 1


def _decides(runs: Columns, leader: str, follower: str) -> bool:
    """Whether the follower has one value at each of the leader's, and is no mere second sweep."""
    return _count(runs, leader, follower) == _count(runs, leader)


def _once_each(source: _Source, setting: str) -> _Source:
    """Keep a trace's last row, and one row of a run that is listed again or has a row per word."""
    runs = source.runs
    kept = np.ones(len(runs[setting]), bool)
    if source.settings and setting not in ("iteration", "steps_taken"):
        if "iteration" in runs:
            kept &= runs["iteration"] == runs["iterations"]
        if "status" in runs:
            kept &= runs["status"] != "training"
    identifiers = [name for name in runs if _IDENTIFIER.fullmatch(name)]
    if identifiers and source.seeds_are_whole:
        key = (
            [*source.settings, "seed", setting, source.y]
            if source.settings and "seed" in runs
            else list(runs)
        )
        first = np.zeros_like(kept)
        first[np.flatnonzero(kept)[np.unique(_codes(runs, key)[kept], return_index=True)[1]]] = True
        if "word" not in runs and (again := int(kept.sum() - first.sum())):
            notes.info(
                "%s: %s rows repeat an earlier run, and count once.", source.name, f"{again:,}"
            )
        kept = first
    elif identifiers and (_count(runs, *runs) < len(kept)):
        raise InputError(
            f"{source.name}: a spreadsheet has rounded the seeds, as in 1.23E+14, so equal rows may"
            " or may not be one run; save the seed column in full, or delete it to count every row"
        )
    return replace(source, runs={name: cells[kept] for name, cells in runs.items()})


def _second_settings(source: _Source, setting: str, by: list[str]) -> list[str]:
    """The columns that vary apart from x, and so must split the rows."""
    runs, found = source.runs, list[str]()
    usable = np.isfinite(runs[setting])
    runs = {name: cells[usable] for name, cells in runs.items()}
    for name in source.settings or [n for n in runs if not _is_incidental(n)]:
        if name in (setting, source.y, *by) or not source.varies(name):
            continue
        groups, levels = _count(runs, *by, *found), _count(runs, *by, *found, name)
        points = _count(runs, *by, *found, setting)
        cells = _count(runs, *by, *found, setting, name)
        if levels == groups or (cells == points and _in_step(runs, setting, name)):
            continue
        is_crossed = cells >= 0.8 * points * levels / groups and levels <= _MOST_LEVELS * groups
        if source.settings or (is_crossed and cells > points):
            found.append(name)
        elif levels <= min(_MOST_LEVELS * groups, len(runs[name]) / 2):
            notes.warning(
                "%s: %s varies too, and its values are pooled; --by %s splits them.",
                source.name,
                name,
                name,
            )
    return found


def _in_step(runs: Columns, setting: str, other: str) -> bool:
    """Whether the other is a number that moves one way with x, at each of x's steps."""
    if runs[other].dtype == object:
        return False
    steps = np.diff(runs[other][np.unique(runs[setting], return_index=True)[1]])
    return bool((steps > 0).all() or (steps < 0).all())


def _trends(
    source: _Source, setting: str, by: list[str], keep_failed: bool
) -> Iterator[tuple[str, Trend]]:
    apart = [name for name in by if name in source.runs]
    if POOL not in by and (more := _second_settings(source, setting, apart)):
        notes.info(
            "%s: split by %s, which varies too; --by %s pools it.",
            source.name,
            ", ".join(more),
            POOL,
        )
        apart += more
    if (groups := _count(source.runs, *apart)) > MOST_GROUPS:
        raise SettingError(
            "by",
            f"{', '.join(apart)} would make {groups:,} groups, past the limit of {MOST_GROUPS};"
            f" choose another column, or pool the rows with --by {POOL}",
        )
    found = []
    for group, runs in split(source.runs, apart):
        shown = {
            n: int(v) if isinstance(v, float) and v.is_integer() else v for n, v in group.items()
        }
        shown = {name: value for name, value in shown.items() if name not in ("game", "env")}
        trend = Trend.of(runs, setting, source.y, keep_failed=keep_failed, group=shown)
        found.append((_system(source, runs), trend))
    if all(trend.correlation.tau is None for _, trend in found):
        raise InputError(f"{source.name}: {found[0][1].why_undefined()}")
    yield from found


def _system(source: _Source, runs: Columns) -> str:
    if source.settings == _FILEX:
        return "filex"
    played = [
        cell for name in ("env", "game") for cell in dict.fromkeys(runs.get(name, ())) if cell
    ]
    return "+".join(played) or Path(source.name).name.removesuffix(".gz").rsplit(".", 1)[0]
