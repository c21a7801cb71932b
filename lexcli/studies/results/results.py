"""One or several tables of results, as columns of numbers or of levels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.errors import InputError, SettingError
from lexcli.core.settings import parameters
from lexcli.runs.groups import Factor, group_numbers
from lexcli.runs.system import UNFINISHED, System
from lexcli.studies.results.columns import is_bookkeeping, is_remark, known_measures, maker, systems
from lexcli.tables.sheet import Sheet, column_key


@dataclass(frozen=True, eq=False)
class Results:
    """The rows of one table, or of several one after another. A column is converted when needed."""

    sheets: Sequence[Sheet]
    labels: Sequence[str]
    """What each table is called."""
    label_column: str | None = None
    """The name under which the labels are a column, if they are."""
    _numbers: dict[str, Floats] = field(default_factory=dict, init=False)
    _counts: dict[frozenset[str], int] = field(default_factory=dict, init=False)
    _factors: dict[str, Factor] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return sum(map(len, self.sheets))

    @property
    def name(self) -> str:
        return ", ".join(dict.fromkeys(sheet.name for sheet in self.sheets))

    @cached_property
    def columns(self) -> list[str]:
        own = dict.fromkeys(name for sheet in self.sheets for name in sheet.cells)
        return [*filter(None, [self.label_column]), *own]

    @cached_property
    def system(self) -> System | None:
        """The model that made all the rows, if lexcli did."""
        makers = list(map(maker, self.sheets))
        return makers[0] if all(each is makers[0] for each in makers) else None

    @cached_property
    def settings(self) -> list[str]:
        """In lexcli's own rows: all that stands before the seed, and names that the user added."""
        if self.system is None:
            return []
        named = set(parameters(self.system.settings))
        for sheet in self.sheets:
            before = sheet.columns[: sheet.columns.index("seed")] if "seed" in sheet.cells else []
            others = [n for n in sheet.cells if n not in known_measures() and not is_bookkeeping(n)]
            named |= {name for name in others if name in before or not sheet.is_numeric(name)}
        return [name for name in self.columns if name in named]

    @cached_property
    def remarks(self) -> set[str]:
        """The columns that are said of a run, and are neither its settings nor its measures."""
        found, columns = set(filter(is_remark, self.columns)), set(self.columns)
        if {"name", "created", "runtime"} <= columns:  # wandb's list, which makes up a run's name.
            found |= {"runtime", "name"} if self.count("name") == len(self) else {"runtime"}
        if {"corpus", "verdict"} <= columns:  # The rows of lexcli's analyses.
            found |= {"verdict", "undefined", "above_chance"}
        return found

    def find(self, name: str, setting: str) -> str:
        """The column that the user named in `setting`, or an error that lists the columns."""
        if column_key(name) not in self.columns:
            raise self.ask(setting, f"there is no column {name!r}")
        return column_key(name)

    def ask(self, setting: str, problem: str) -> SettingError:
        name = self.name if len(self.sheets) < 4 else "the files"
        return SettingError(
            setting, f"{problem}. The columns of {name} are {', '.join(self.columns)}"
        )

    def _with(self, column: str) -> list[Sheet]:
        return [sheet for sheet in self.sheets if column in sheet.cells]

    def is_numeric(self, column: str) -> bool:
        """Whether the column is meant as numbers, though a cell may be at fault."""
        return column != self.label_column and all(s.is_numeric(column) for s in self._with(column))

    def numbers(self, column: str) -> Floats:
        if column not in self._numbers:
            parts = [
                sheet.numbers(column) if column in sheet.cells else np.full(len(sheet), np.nan)
                for sheet in self.sheets
            ]
            self._numbers[column] = _joined(parts)
        return self._numbers[column]

    def factor(self, column: str) -> Factor:
        """Numbers rise, and names come as they first appear."""
        if column not in self._factors:
            self._factors[column] = self._factor(column)
        return self._factors[column]

    def _factor(self, column: str) -> Factor:
        if column != self.label_column and not any(
            s.holds_names(column) for s in self._with(column)
        ):
            found = Factor.of(column, self.numbers(column), rising=True)
            if all(n is None or (n.is_integer() and abs(n) < 2**53) for n in found.levels):
                return replace(found, levels=[n if n is None else int(n) for n in found.levels])
            return found
        places: dict[str | None, int] = {}
        parts = []
        for sheet, label in zip(self.sheets, self.labels, strict=True):
            lone = [label if column == self.label_column else None]
            codes, texts = (
                sheet.levels(column) if column in sheet.cells else ([0] * len(sheet), lone)
            )
            parts.append(np.array([places.setdefault(t, len(places)) for t in texts])[codes])
        return Factor(column, _joined(parts), list(places))

    def varies(self, column: str) -> bool:
        """Whether the column has two values. An empty cell is one only in lexcli's own settings."""
        first, *others = self.sheets
        if not others and column in first.cells and first.is_constant(column):
            return False
        levels = self.factor(column).levels
        return len(levels) - (None in levels and column not in self.settings) > 1

    def groups(self, columns: Iterable[str]) -> Integers:
        return group_numbers([self.factor(name) for name in columns], len(self))

    def count(self, *columns: str) -> int:
        """The combinations of these columns' values."""
        if (key := frozenset(columns)) not in self._counts:
            self._counts[key] = int(self.groups(columns).max()) + 1
        return self._counts[key]

    def follows(self, column: str, among: Sequence[str]) -> bool:
        """Whether a published sweep ties this setting to one of those, as the rows do too."""
        presets = [preset for system in systems() for preset in system.presets.values()]
        leaders = {"steps": "buffer_size"} | {n: p.swept for p in presets for n in p.linked}
        leader = leaders.get(column, "")
        return leader in among and self.count(leader, column) == self.count(leader)

    def take(self, rows: Booleans) -> "Results":
        if rows.all():
            return self
        parts = np.split(rows, np.cumsum([len(sheet) for sheet in self.sheets])[:-1])
        left = [place for place, part in enumerate(parts) if part.any()]
        if not left:
            raise InputError(f"{self.name} has no run that is finished")
        sheets = [self.sheets[place].take(parts[place]) for place in left]
        return replace(self, sheets=sheets, labels=[self.labels[place] for place in left])

    @cached_property
    def time(self) -> str | None:
        """The column that counts time, if these are lexcli's traces."""
        if self.system is None or self.system.trace_column not in self.columns:
            return None
        if "status" in self.columns and UNFINISHED not in self.factor("status").levels:
            return None
        return self.system.trace_column


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate(parts) if len(parts) > 1 else parts[0]
