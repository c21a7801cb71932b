"""Which columns of a table are conditions, and which are measures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import SettingError
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.studies.results.columns import (
    POOL,
    is_identifier,
    known_measures,
    known_settings,
)
from lexcli.studies.results.results import Results
from lexcli.tables.numbers import FLAGS
from lexcli.tables.sheet import column_key

_OUTCOME = re.compile(r"(.*[_./])?(acc|accuracy|success|success_rate|correct)")
_MEASURE = re.compile(
    r"(^|[_./])(loss|reward|return|score|error|entropy|acc|accuracy|success|correct|topsim|f1"
    r"|[pb]os_dis|precision|recall|perplexity)s?([_./](mean|std|sd|rate|train|val|eval|test))?$"
    r"|_(p_value|chance|low|high)$"
)
_SETTING = re.compile(
    r"(^|[_./])(lr|dropout|momentum|weight_decay|max_len|coeff?|hidden|layers|(batch|vocab)_size)$"
)
_TIME = re.compile(r"(.*[_./])?(epoch|(time)?step|(total_)?timesteps|iteration|episode|generation)")
_ROWS_JUDGED = 10_000


@dataclass(frozen=True)
class Layout:
    x: str | None
    by: Sequence[str]
    y: Sequence[str]

    @property
    def grouping(self) -> list[str]:
        return [*self.by, *filter(None, [self.x])]


def choose_layout(results: Results, x: str | None, y: Sequence[str], by: Sequence[str]) -> Layout:
    """Fill in what the user left out. Unless they give `by`, no column that may be a condition is
    pooled. The order of the columns decides x, so that one more value cannot swap the axes."""
    named_x, named_y, named_by = _named(results, x=[x] if x else [], y=y, by=by)
    chosen = [*named_by, *named_x]
    others = [name for name in results.columns if name not in (*chosen, *named_y, *results.remarks)]
    free = _conditions(results, others, chosen)
    others = [name for name in others if name not in free]
    measures = named_y or _measures(results, others)

    numeric = [name for name in free if results.factor(name).is_numeric]
    timed = [name for name in numeric if name == results.time or _TIME.fullmatch(name)]
    # Files that `by` leaves out are to be pooled, as a file for each seed is.
    axes = [name for name in free if not (by and name == results.label_column)]
    along = next(reversed(named_x if x else timed or numeric or axes), None)
    left = [name for name in free if name not in (along, results.time)]
    layout = Layout(along, named_by if by else left, measures)
    if not by:
        # A table's only measure needs no name to show what it is.
        _refuse_doubtful(results, layout, [name for name in others if [name] != measures], x)
    if named_by and left:
        notes.warning(f"Each mean pools the values of {', '.join(left)}, which vary too.")
    elif results.system is None and not (y and by):
        cells = f"by {', '.join(layout.grouping)}" if layout.grouping else "over all rows"
        options = f"{mention('y')}, {mention('x')} and {mention('by')}"
        notes.warning(f"Means of {', '.join(measures)} {cells}; {options} choose other columns.")
    return layout


def _named(results: Results, **options: Sequence[str]) -> list[list[str]]:
    """The columns that each option names."""
    found: list[list[str]] = []
    for option, given in options.items():
        pools = option != "y" and POOL not in results.columns
        names = [results.find(n, option) for n in given if not (pools and column_key(n) == POOL)]
        for name in names:
            if any(name in earlier for earlier in found):
                raise SettingError(option, f"{name} is named twice; give each column one role")
            if option == "y" and not _can_be_averaged(results, name):
                raise results.ask("y", f"{name} holds names, which have no mean")
        found.append(list(dict.fromkeys(names)))
    return found


def _conditions(results: Results, names: Sequence[str], chosen: Sequence[str]) -> list[str]:
    """Those of `names` that plainly set runs apart."""
    if results.system is not None:
        own = [*results.settings, results.label_column, results.time]
        varying = [name for name in names if name in own and results.varies(name)]
        return [name for name in varying if not results.follows(name, [*varying, *chosen])]
    found: list[str] = []
    for name in (name for name in names if _is_condition(results, name)):
        # A column that only renames the cells would make series of one point each.
        if results.count(*chosen, *found, name) > results.count(*chosen, *found):
            found.append(name)
    return found


def _is_condition(results: Results, name: str) -> bool:
    if name == results.label_column:
        return True
    if is_identifier(name) or name in ("state", "status"):
        return False
    is_averaged = _can_be_averaged(results, name)
    if is_averaged and _is_named_as_measure(name):
        return False
    sizes = np.bincount(results.factor(name).codes)
    if not is_averaged:
        return bool(sizes.max() > 1)
    if _TIME.fullmatch(name) and _keeps_rising(results.numbers(name)):
        return True
    is_setting = name in known_settings() or _SETTING.search(name)
    return bool(np.median(sizes) >= 2 and (is_setting or sizes.min() == sizes.max()))


def _keeps_rising(times: Floats) -> bool:
    """In a list of runs, time is where each ended: it goes up and down, or is mostly the same."""
    return bool(
        np.mean(np.diff(times) < 0) < 0.2 and np.mean(times == np.fmax.reduce(times)) <= 0.5
    )


def _refuse_doubtful(results: Results, layout: Layout, names: Sequence[str], x: str | None) -> None:
    """Stop if any of these columns may be a condition, and has several values in one cell."""
    cells = layout.grouping
    doubtful = [
        name
        for name in names
        if _may_be_condition(results, name, cells)
        and results.count(*cells, name) > results.count(*cells)
    ]
    if doubtful:
        plain = ",".join(layout.by if x else cells) or POOL
        raise SettingError(
            "by",
            f"rows that would be averaged differ in {', '.join(doubtful)}. Name every condition"
            f" with {mention('by')}; {mention('by', plain)} pools those rows",
        )


def _may_be_condition(results: Results, name: str, cells: Sequence[str]) -> bool:
    system = results.system
    if system and name in (*results.settings, *known_measures(), system.trace_column, "word"):
        return False
    if is_identifier(name):  # The rows of one run are not independent runs.
        is_settled = system or len(set(results.labels)) < len(results.labels)
        return not is_settled and results.count(*cells, name) < len(results)
    if name == "length" and results.is_numeric(name) and (results.numbers(name) % 1 > 0).any():
        return False  # EGG's mean length. As a setting it would be whole.
    if not (_can_be_averaged(results, name) and (system or _is_named_as_measure(name))):
        return True
    # A setting can have a measure's name, as error_rate has, but then it has few values.
    values = results.numbers(name)[:_ROWS_JUDGED]
    return not _OUTCOME.fullmatch(name) and 2 * len(np.unique(values)) <= min(len(values), 100)


def _is_named_as_measure(name: str) -> bool:
    return name in known_measures() or bool(_MEASURE.search(name))


def _can_be_averaged(results: Results, name: str) -> bool:
    return results.is_numeric(name) or {*results.factor(name).levels} <= {*FLAGS, None}


def _measures(results: Results, others: Sequence[str]) -> list[str]:
    names = [name for name in others if not is_identifier(name)]
    if results.system is not None:
        aside = {name for name, kind in results.system.measures.items() if kind is not float}
        aside |= {*results.settings, results.system.trace_column, "word"}
        names = [n for n in names if n not in aside and not n.startswith("probability")]
    else:
        plain = list(filter(_is_named_as_measure, names))
        rest = [n for n in names if n not in plain and n[0] != "_" and results.varies(n)]
        names = sorted(plain, key=lambda name: name != "entropy") + rest
    names = [name for name in names if _can_be_averaged(results, name)]
    if not (names := [name for name in names if not np.isnan(results.numbers(name)).all()]):
        raise results.ask("y", "no column looks like a measure; name one")
    return names
