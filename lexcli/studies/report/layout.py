"""Which columns of a table are conditions, and which are measures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Integers
from lexcli.core.errors import SettingError
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.studies.results import POOL, Results, is_bookkeeping, known_measures, known_settings
from lexcli.tables.numbers import FLAGS
from lexcli.tables.sheet import column_key

_MEASURE = re.compile(
    r"(^|[_./])(loss|reward|return|score|error|entropy|acc|accuracy|success|correct|topsim)s?"
    r"($|[_./](?!coef|weight|scale|type))|_(p_value|chance|low|high)$"
)
_SETTING = re.compile(
    r"(^|[_./])(lr|dropout|momentum|weight_decay|max_len|coeff?|hidden|layers|(batch|vocab)_size)$"
)
_TIME = re.compile(r"(.*[_./])?(epoch|(time)?step|total_timesteps|iteration|episode|generation)")


@dataclass(frozen=True)
class Layout:
    x: str | None
    by: Sequence[str]
    y: Sequence[str]

    @property
    def grouping(self) -> list[str]:
        return [*self.by, *filter(None, [self.x])]


def choose_layout(results: Results, x: str | None, y: Sequence[str], by: Sequence[str]) -> Layout:
    """Fill in what the user left out. The order of the columns decides, never their lengths, so
    that one more value cannot swap the axes."""
    named = {
        option: list(dict.fromkeys(map(column_key, names)))
        for option, names in (("x", [x] if x else []), ("y", y), ("by", by))
    }
    given = {option: bool(names) for option, names in named.items()}
    taken: list[str] = []
    for option, names in named.items():
        if option != "y" and POOL in names and POOL not in results.columns:
            names.remove(POOL)
        for name in names:
            if name not in results.columns:
                raise results.ask(option, f"there is no column {name!r}")
            if name in taken:
                raise SettingError(option, f"{name} is named twice; give each column one role")
            taken.append(name)

    for name in named["y"]:
        if not _can_be_averaged(results, name):
            raise results.ask("y", f"{name} holds names, which have no mean")

    free = _conditions(results, [*named["by"], *named["x"]], named["y"])
    along = next(iter(named["x"]), None)
    if not given["x"] and free:
        numeric = [name for name in free if results.factor(name).is_numeric]
        timed = [name for name in numeric if name == results.time or _TIME.fullmatch(name)]
        along = (timed or numeric or free)[-1]
    left = [name for name in free if name != along and name != results.time]
    measures = named["y"] or _measures(results, [*taken, *free])
    layout = Layout(along, named["by"] if given["by"] else left, measures)
    if named["by"] and left:
        notes.warning(f"Each mean pools the values of {', '.join(left)}, which vary too.")
    elif results.system is None and not all(given.values()):
        _explain(layout)
    return layout


def _conditions(results: Results, chosen: Sequence[str], y: Sequence[str]) -> list[str]:
    """The other columns that set runs apart."""
    names = [name for name in results.columns if name not in (*chosen, *y)]
    if results.system is not None:
        own = [*results.settings, results.label_column, results.time]
        found = [name for name in names if name in own and results.varies(name)]
        return [name for name in found if not results.follows(name, [*found, *chosen])]

    names = [n for n in names if not is_bookkeeping(n) or _is_history(results, n)]
    names = [name for name in names if not _is_measure(name) and results.varies(name)]
    found = []
    for name in names:
        is_known = name in (*known_settings(), results.label_column) or _TIME.fullmatch(name)
        if not (is_known or _is_designed(results, name)) or results.follows(name, names):
            continue
        # A column that only renames the cells would make series of one point each.
        if results.count(*chosen, *found, name) > results.count(*chosen, *found):
            found.append(name)
    if "seed" in results.columns:  # What alone tells one seed's runs apart is a setting too.
        for name in names:
            before = (*chosen, *found, "seed")
            if results.count(*before) < len(results) == results.count(*before, name):
                found += [name] if _recurs(results, name) and results.varies("seed") else []
        found.sort(key=names.index)
    has_measure = y or any(map(_is_measure, results.columns))
    return names if len(names) == 1 and has_measure and not (found or chosen) else found


def _is_history(results: Results, name: str) -> bool:
    """wandb's `_step` is time in a run's history, but in a list of runs it is where each ended."""
    if name != "_step" or "state" in results.columns:
        return False
    return bool(np.mean(np.diff(results.numbers(name), prepend=-1) > 0) > 0.8)


def _is_measure(name: str) -> bool:
    return name in known_measures() or (
        name not in known_settings() and bool(_MEASURE.search(name))
    )


def _sizes(results: Results, name: str) -> Integers:
    """The rows that have each value."""
    factor = results.factor(name)
    empty = [factor.levels.index(None)] if None in factor.levels else []
    return np.delete(np.bincount(factor.codes), empty)


def _recurs(results: Results, name: str) -> bool:
    return bool(np.median(_sizes(results, name)) >= 2)


def _is_designed(results: Results, name: str) -> bool:
    """Whether the values recur as a design's do. A measure's come once, or unevenly."""
    sizes = _sizes(results, name)
    if not results.is_numeric(name):
        return bool(sizes.max() > 1)
    is_even = 3 * np.quantile(sizes, 0.1) >= sizes.max()
    return _recurs(results, name) and bool(is_even or _SETTING.search(name))


def _can_be_averaged(results: Results, name: str) -> bool:
    return results.is_numeric(name) or {*results.factor(name).levels} <= {*FLAGS, None}


def _measures(results: Results, others: Sequence[str]) -> list[str]:
    names = [n for n in results.columns if n not in others and not is_bookkeeping(n)]
    if results.system is not None:
        aside = {name for name, kind in results.system.measures.items() if kind is not float}
        aside |= {*results.settings, results.system.trace_column, "word"}
        names = [n for n in names if n not in aside and not n.startswith("probability")]
    else:
        names = [n for n in names if _is_measure(n) or results.varies(n)]
        names.sort(key=lambda name: (name != "entropy", not _is_measure(name)))
    names = [name for name in names if _can_be_averaged(results, name)]
    if not (names := [name for name in names if not np.isnan(results.numbers(name)).all()]):
        raise results.ask("y", "no column looks like a measure; name one")
    return names


def _explain(layout: Layout) -> None:
    """In another program's table, the roles are our reading of it."""
    cells = f"by {', '.join(layout.grouping)}" if layout.grouping else "over all rows"
    options = f"{mention('y')}, {mention('x')} and {mention('by')}"
    notes.warning(f"Means of {', '.join(layout.y)} {cells}; {options} choose other columns.")
