"""A user's table once it is read: cells as they were saved, converted only on request."""

import re
import signal
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.errors import InputError, SettingError
from lexcli.core.text import unescape_cell
from lexcli.core.wording import mention
from lexcli.tables import numbers

if hasattr(signal, "siginterrupt"):
    # Loading polars makes Ctrl-C wait for any blocking call, such as a read from a pipe.
    signal.siginterrupt(signal.SIGINT, True)

_SAMPLED = 1000


def column_key(name: str) -> str:
    """A column's name, whatever its letter case and spacing."""
    return re.sub(r"[\s_-]+", "_", unescape_cell(name.strip()).casefold())


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    cells: Mapping[str, pl.Series]
    """By `column_key`. Text is stripped, and an empty cell is null."""
    lines: Integers
    """The line of the file, or the row of the object, that each row came from."""
    delimiter: str | None = None
    """None where the cells came as values, from JSON or Python."""
    decimal: str | None = None
    objects: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The values that the cells came as, where those were Python's."""
    unit: str = "line"
    _floats: dict[str, pl.Series | None] = field(default_factory=dict, init=False)

    @property
    def columns(self) -> list[str]:
        return list(self.cells)

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.lines[row]}"

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.place(row)}: {problem}")

    def find(self, name: str, setting: str) -> str:
        """The column that the user named in `setting`, or an error that lists the columns."""
        if column_key(name) not in self.cells:
            raise self.ask(setting, f"there is no column {name!r}")
        return column_key(name)

    def ask(self, setting: str, problem: str) -> SettingError:
        return SettingError(
            setting, f"{problem}. The columns of {self.name} are {', '.join(self.cells)}"
        )

    def texts(self, column: str) -> list[str]:
        """The cells unconverted, so that 007 and NA stay as they are. An empty cell is ""."""
        texts = self.cells[column].cast(pl.String).fill_null("").to_list()
        return [unescape_cell(text) if text[:1] == "'" else text for text in texts]

    def values(self, column: str) -> list[Any]:
        """What JSON or Python held, arrays and objects too, or else text. An empty cell is None."""
        if column in self.objects:
            return list(self.objects[column])
        if self.cells[column].dtype != pl.String:
            return self.cells[column].to_list()
        return [text or None for text in self.texts(column)]

    def row(self, row: int) -> list[str]:
        """A row as text."""
        found = (cells[row] for cells in self.cells.values())
        return ["" if cell is None else unescape_cell(str(cell)) for cell in found]

    def is_numeric(self, column: str) -> bool:
        """Whether most of the filled cells look like numbers."""
        cells = _sample(self.cells[column].drop_nulls())
        if cells.dtype != pl.String:
            return True
        looks = cells.filter(~numbers.is_missing(cells)).str.contains(numbers.NUMBER_LIKE)
        return 2 * looks.sum() >= len(looks)

    def holds_names(self, column: str) -> bool:
        """Whether cells stand for conditions, as "baseline" does among numbers, or 007 or 64,64."""
        if self.cells[column].dtype != pl.String:
            return False
        if self._as_floats(column) is not None:
            return bool(self.cells[column].str.contains("^0[0-9]").any())
        cells = self.cells[column].drop_nulls()
        cells = (cells if self.is_numeric(column) else _sample(cells)).unique()
        cells = cells.filter(~numbers.is_missing(cells) | (cells.str.to_lowercase() == "none"))
        if not cells.str.contains(numbers.NUMBER_LIKE).all() or cells.str.contains("^0[0-9]").any():
            return True
        cells = numbers.bare(cells)
        if self.decimal is not None or self._uses_points:
            return numbers.parse(cells, self.decimal or ".").has_nulls()
        return bool(
            (numbers.parse(cells, ".").is_null() & numbers.parse(cells, ",").is_null()).any()
        )

    @cached_property
    def _marks_anywhere(self) -> set[str]:
        return _marks_shown(map(_sample, self.cells.values()))

    @property
    def _uses_points(self) -> bool:
        if self.delimiter != ",":
            return self.delimiter is None
        return any(c.dtype.is_float() for c in self.cells.values()) or "." in self._marks_anywhere

    def levels(self, column: str) -> tuple[Integers, list[str | None]]:
        """The number of each row's text, and the distinct texts as they first appear."""
        cells = self.cells[column].cast(pl.String)
        cells = cells.fill_null("") if cells.has_nulls() else cells
        distinct = (cells[:1] if self.is_constant(column) else cells).unique(maintain_order=True)
        codes = cells.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int64)
        return codes, [
            unicodedata.normalize("NFC", unescape_cell(text)) or None for text in distinct
        ]

    def is_constant(self, column: str) -> bool:
        cells = self.cells[column]
        return all(part.eq_missing(cells[0]).all() for part in (cells[-1:], cells))

    def numbers(self, column: str) -> Floats:
        """The column's values, with NaN for an empty cell."""
        if self.cells[column].dtype != pl.String:
            return self.cells[column].to_numpy().astype(float, copy=False)
        values = self._as_floats(column)
        return (self._spelled_numbers(column) if values is None else values).to_numpy()

    def _as_floats(self, column: str) -> pl.Series | None:
        """The column, if it is all plain numbers and nothing can be in doubt."""
        if column not in self._floats:
            cells, self._floats[column] = self.cells[column], None
            is_plain = self.decimal == "." or (not self.decimal and self.delimiter in (None, ","))
            if is_plain and _cast(cells[:_SAMPLED]) is not None:
                self._floats[column] = _cast(cells)
        return self._floats[column]

    def _spelled_numbers(self, column: str) -> pl.Series:
        saved = self.cells[column]
        cells = numbers.bare(saved.replace(numbers.FLAGS))
        mark = self.decimal or self._decimal_mark(column, cells)
        values = numbers.parse(cells, mark)
        if self.decimal is None and values.null_count() > cells.null_count():
            values = values.zip_with(
                values.is_not_null(), numbers.parse(cells, numbers.OTHER_MARK[mark])
            )
        unread = values.is_null().arg_true()
        if len(faults := unread.filter(~numbers.is_missing(saved.gather(unread)))):
            raise self.error(
                faults[0],
                f"{saved[faults[0]][:40]!r} in column {column} is not a number;"
                " correct it, leave the cell empty or remove the row",
            )
        return values.zip_with(~saved.str.ends_with("%").fill_null(False), values / 100)

    def _decimal_mark(self, column: str, cells: pl.Series) -> str:
        """The column's own mark or, if nothing casts doubt on it, the delimiter's usual one."""
        usual = "," if self.delimiter == ";" else "."
        doubtful = numbers.are_doubtful(cells)
        if not doubtful.any():
            return "," if cells.str.contains(",", literal=True).any() and usual == "," else "."
        if len(shown := _marks_shown([cells])) == 1:
            return shown.pop()
        # Other columns never settle the mark. They can only cast doubt on it.
        doubts = shown if self.delimiter in (None, ",") else self._marks_anywhere - {usual}
        other = numbers.OTHER_MARK[usual]
        if not doubts and not cells.filter(doubtful).str.contains(other, literal=True).any():
            return usual
        row = doubtful.arg_true()[0]
        raise self.error(
            row,
            f"{cells[row]!r} in column {column} could have a decimal mark or a separator of"
            f" thousands; say which mark is decimal, with {mention('decimal', 'point')}"
            f" or {mention('decimal', 'comma')}",
        )

    def take(self, rows: Booleans | slice) -> "Sheet":
        if isinstance(rows, slice):
            cells = {name: column[rows] for name, column in self.cells.items()}
        elif rows.all():
            return self
        else:
            cells = pl.DataFrame(dict(self.cells)).filter(pl.Series(rows)).to_dict()
        kept = np.arange(len(self))[rows].tolist() if self.objects else []
        objects = {name: [values[i] for i in kept] for name, values in self.objects.items()}
        return replace(self, cells=cells, lines=self.lines[rows], objects=objects)

    def under_header(self, row: int) -> "Sheet":
        """The rows below this one, which names their columns. Copies of it are passed over."""
        keys = list(map(column_key, self.row(row)))
        width = max(place for place, key in enumerate(keys, 1) if key)
        below = self.take(slice(row + 1, None)).narrowed(width)
        if twice := [key for key in keys if key and keys.count(key) > 1]:
            raise self.error(row, f"two columns are named {twice[0]}")
        cells = {key: cells for key, cells in zip(keys, below.cells.values(), strict=False) if key}
        below, (first, column) = replace(below, cells=cells), next(iter(cells.items()))
        title = self.columns[keys.index(first)]
        spelled = r"[\s_-]+".join(map(pl.escape_regex, first.split("_")))
        suspects = column.str.contains(f"(?i)^'?{spelled}$") | (column == self.cells[title][row])
        kept = np.ones(len(below), bool)
        for suspect in suspects.arg_true():
            kept[suspect] = list(map(column_key, below.row(suspect))) != list(cells)
        return below.take(kept)

    def narrowed(self, width: int) -> "Sheet":
        """The first columns alone. A cell beyond them is an error, as its row may have slipped."""
        columns = list(self.cells.items())
        beyond = [cells.is_not_null().arg_true() for _, cells in columns[width:]]
        if rows := [found[0] for found in beyond if len(found)]:
            count = max(place for place, cell in enumerate(self.row(min(rows)), 1) if cell)
            raise self.error(
                min(rows),
                f"{count} cells, where the table has {width} columns; put quotes around a cell that"
                f" holds the delimiter, or name another with {mention('delimiter')}."
                " Name any column of row names in the header, and give tables with different"
                " columns as separate files",
            )
        return replace(self, cells=dict(columns[:width]))


def _cast(cells: pl.Series) -> pl.Series | None:
    values = cells.cast(pl.Float64, strict=False)
    return values if values.null_count() == cells.null_count() else None


def _sample(cells: pl.Series) -> pl.Series:
    return cells.gather_every(len(cells) // _SAMPLED + 1)


def _marks_shown(columns: Iterable[pl.Series]) -> set[str]:
    texts = [numbers.bare(cells) for cells in columns if cells.dtype == pl.String]
    return {mark for mark in ".," for cells in texts if numbers.show_decimal(cells, mark).any()}
