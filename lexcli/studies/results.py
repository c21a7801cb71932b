"""Anyone's tables of results: their columns, what each is for, and which rows are one run."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.files import refuse_piped_twice
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.settings import parameters
from lexcli.models.sweep import MODELS, find_model
from lexcli.runs.groups import Factor, first_rows, group_numbers
from lexcli.runs.system import UNFINISHED, System
from lexcli.tables.objects import as_cells
from lexcli.tables.reading import TableSource, is_file, read_sheet
from lexcli.tables.settings import TableSettings
from lexcli.tables.sheet import Sheet
from lexcli.tables.table import Table

POOL = "none"

_IDENTIFIER = re.compile(r"(?!env_|(task|model)_id)(.*[_./])?(seed|id|run|trial|repeat|replicate)")
_BOOKKEEPING = re.compile(
    r"_.*|(?!env_).*_file|state|status|runtime|created|updated|notes|user|tags|sweep|hostname|unnamed:.*"
)
_TOTAL = re.compile(r"(grand )?(totals?|sum|average|mean):?", re.IGNORECASE)
_PER_WORD = re.compile(r"word|probability.*")


@cache
def systems() -> list[System]:
    """One of each model."""
    return [find_model(name)() for name in MODELS]


@cache
def known_settings() -> set[str]:
    return {name for system in systems() for name in parameters(system.settings)}


@cache
def known_measures() -> set[str]:
    declared = {name for system in systems() for name in system.measures}
    return declared | {"diversity", "expected_diversity", "probability", "probability_argmax"}


def is_bookkeeping(column: str) -> bool:
    """Whether a column's name says that it is neither a setting nor a measure."""
    return bool(_IDENTIFIER.fullmatch(column) or _BOOKKEEPING.fullmatch(column))


def maker(sheet: Sheet) -> System | None:
    """The model whose rows these are. Older rows lack the settings that it has gained since."""
    for system in systems():
        declared = parameters(system.settings).values()
        if all(p.name in sheet.cells or p.added for p in declared):
            return system
    return None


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
            self._numbers[column] = np.concatenate(parts) if len(parts) > 1 else parts[0]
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
        return Factor(column, np.concatenate(parts), list(places))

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
    def _run_columns(self) -> list[str]:
        """The columns that tell lexcli's runs apart, with any that the user has added."""
        assert self.system is not None
        outcomes = {*known_measures(), self.system.trace_column, "word"}
        named = [name for name in self.columns if name not in outcomes]
        return [n for n in named if not _BOOKKEEPING.fullmatch(n) and self.varies(n)]

    @cached_property
    def time(self) -> str | None:
        """The column that counts time, if these are lexcli's traces."""
        if self.system is None or self.system.trace_column not in self.columns:
            return None
        if "status" in self.columns and UNFINISHED not in self.factor("status").levels:
            return None
        return self.system.trace_column

    def once_each(self, used: Sequence[str]) -> "Results":
        """One row for each of lexcli's runs, or for each moment or word if `used` asks for those.

        In other tables nothing shows two rows to be one run, so every row counts.
        """
        if self.system is None:
            return self
        runs = self if self.time is None or self.time in used else self._last_rows()
        if "seed" not in runs.columns:
            return runs
        seeds = np.sort(runs.numbers("seed"))
        if (seeds[1:] != seeds[:-1]).all():
            return runs
        by_word = "word" in runs.columns and any(map(_PER_WORD.fullmatch, used))
        key = runs.groups([*runs._run_columns, *used, *(["word"] if by_word else [])])
        kept = np.isnan(runs.numbers("seed"))
        kept[first_rows(key)] = True
        if not kept.all():
            runs._refuse_rounded_seeds()
            if by_word or "word" not in runs.columns:
                again = f"{len(kept) - kept.sum():,} rows repeat an earlier run's seed and settings"
                notes.warning(f"{self.name}: {again}, and count once.")
        return runs.take(kept)

    def _last_rows(self) -> "Results":
        kept = np.zeros(len(self), bool)
        assert self.system is not None
        names = [*self.settings, self.system.trace_column, *{"status"} & set(self.columns)]
        columns: dict[str, Any] = {"row": range(len(self))}
        for factor in map(self.factor, names):
            columns[factor.name] = np.array(factor.levels, object)[factor.codes]
        kept[replace(self.system, detail="trace").last_rows(Table(columns)).columns["row"]] = True
        return self.take(kept)

    def _refuse_rounded_seeds(self) -> None:
        """A spreadsheet shows a long seed as 1.23457E+14, and saves what it shows."""
        for sheet in self._with("seed"):
            if sheet.delimiter and "e+" in "".join(filter(None, sheet.levels("seed")[1])).lower():
                raise InputError(
                    f"{sheet.name}: a spreadsheet has rounded the seeds, as in 1.23E+14, so equal"
                    " rows may or may not be one run; save the seed column in full, or delete it to"
                    " count every row"
                )


def read_results(
    sources: Sequence[TableSource],
    labels: Sequence[str] = (),
    settings: Mapping[str, object] | None = None,
    progress: Progress = unwatched,
) -> Results:
    """Read files or tables. Without `labels`, each file is called by its name."""
    reading = TableSettings.of(settings or {})
    refuse_piped_twice(sources)
    if not any(map(is_file, sources)):
        refuse_unused("is for files", encoding=reading.encoding, delimiter=reading.delimiter)
    if labels and len(labels) != len(sources):
        raise SettingError(
            "label", f"must be given once for each file: {len(labels)} for {len(sources)} files"
        )
    sheets = []
    for place, source in enumerate(sources):
        progress(place, len(sources) if len(sources) > 1 else 0)
        name = "the table" if len(sources) == 1 else f"table {place + 1}"
        sheet = read_sheet(source, reading, flat=True, name=name)
        _refuse_footer(sheet)
        sheets.append(_up_to_date(sheet))
    stems = [Path(sheet.name.removesuffix(".gz")).stem for sheet in sheets]
    names = [sheet.name for sheet in sheets]
    return Results(sheets, labels or (stems if len(set(stems)) == len(set(names)) else names))


def _up_to_date(sheet: Sheet) -> Sheet:
    """Give an older release's rows the settings that their model has gained since."""
    system = maker(sheet)
    declared = parameters(system.settings) if system else {}
    gained = {n: as_cells([p.default]) for n, p in declared.items() if n not in sheet.cells}
    filled = {name: cell.new_from_index(0, len(sheet)) for name, cell in gained.items()}
    return replace(sheet, cells={**sheet.cells, **filled})


def _refuse_footer(sheet: Sheet) -> None:
    """Whether the last row is a run, or a note or totals, is for the user to say."""
    if sheet.delimiter is None or len(sheet.columns) < 2 or len(sheet) < 2:
        return
    last = sheet.row(-1)
    if not any(last[1:]) and re.search(r"[^\W\d_]{2}.* ", last[0]):
        raise sheet.error(
            -1,
            f"{last[0][:40]!r} may be a note below the table. Remove any such lines or, if this is"
            " a run, write NA in one of its empty cells",
        )
    column, cell = next((p for p in zip(sheet.columns, last, strict=True) if p[1]), ("", ""))
    if _TOTAL.fullmatch(cell) and sheet.texts(column).count(cell) == 1:
        raise sheet.error(
            -1, f"{cell!r} may head a row of totals. Remove the row or, if it is a run, move it up"
        )
