"""Results as rows with named columns."""

import html
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, overload

from lexcli.core.errors import SettingError
from lexcli.core.names import listed
from lexcli.core.text import printable

Row = dict[str, Any]

_ROWS_SHOWN = 20


class Table(Sequence[Row]):
    """A sequence of rows, each a dict, kept by column. `pandas.DataFrame(table)` takes it as is.

    Cells are plain Python values, and None is an empty cell.
    """

    def __init__(self, columns: Mapping[str, list[Any]]) -> None:
        self.columns = dict(columns)

    @staticmethod
    def from_rows(rows: Iterable[Mapping[str, Any]]) -> "Table":
        """Gather rows that all have the first one's columns."""
        rows = list(rows)
        return Table({name: [row[name] for row in rows] for name in (rows[0] if rows else ())})

    @staticmethod
    def from_arrays(columns: Mapping[str, Any]) -> "Table":
        """Turn a numpy array for each column into plain values."""
        return Table({name: cells.tolist() for name, cells in columns.items()})

    @staticmethod
    def join(tables: Iterable["Table"]) -> "Table":
        """Put tables with the same columns one after another."""
        columns: dict[str, list[Any]] = {}
        for table in tables:
            for name, cells in table.columns.items():
                columns.setdefault(name, []).extend(cells)
        return Table(columns)

    def take(self, positions: Sequence[int]) -> "Table":
        """The rows at these positions."""
        return Table({name: [cells[i] for i in positions] for name, cells in self.columns.items()})

    def select(self, names: str | Iterable[str]) -> "Table":
        """These columns, in this order. One string can name several, with commas between."""
        try:
            wanted = listed(names) if isinstance(names, str) else names
            return Table({name: self.columns[name] for name in wanted})
        except KeyError as name:
            problem = f"no column {name}; there are {', '.join(self.columns)}"
            raise SettingError("columns", problem) from None

    def without(self, *names: str) -> "Table":
        """All other columns."""
        return self.select(name for name in self.columns if name not in names)

    def text(self, format: str = "csv", *, header: bool = True) -> str:
        """The rows as "csv", "json", "markdown" or "latex". CSV can go without its header."""
        from lexcli.tables.writing import formatted

        if not header and format != "csv":
            raise SettingError("header", f"can be left out only of CSV, not {format}")
        return "".join(formatted([self], format, header))

    def write(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Save the rows in a .csv, .json, .md or .tex file."""
        from lexcli.core.outputs import Outputs, write_text
        from lexcli.tables.writing import FORMATS, formatted

        file = Outputs(overwrite=overwrite).claim("path", path, suffixes=FORMATS)
        write_text(file, formatted([self], FORMATS[file.suffix.lower()]))

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __iter__(self) -> Iterator[Row]:
        names = list(self.columns)
        for cells in zip(*self.columns.values(), strict=True):
            yield dict(zip(names, cells, strict=True))

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> "Table": ...
    def __getitem__(self, index: int | slice) -> "Row | Table":
        picked: Any = {name: cells[index] for name, cells in self.columns.items()}
        return Table(picked) if isinstance(index, slice) else picked

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.columns == other.columns

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows: {', '.join(self.columns)}>"

    def html(self, title: str, show: Callable[[Any], str]) -> str:
        """The first rows, for a notebook. `show` spells a cell."""

        def tagged(tag: str, texts: Iterable[str]) -> str:
            return "".join(f"<{tag}>{html.escape(printable(text))}</{tag}>" for text in texts)

        rows = [tagged("td", map(show, row.values())) for row in self[:_ROWS_SHOWN]]
        body = "".join(f"<tr>{row}</tr>" for row in [tagged("th", self.columns), *rows])
        more = f"<p>… and {len(self) - len(rows):,} more rows.</p>" if len(self) > len(rows) else ""
        table = f"<table>{tagged('caption', filter(None, [title]))}{body}</table>{more}"
        # These classes stop a notebook from reading text between dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'

    def _repr_html_(self) -> str:
        return self.html("", lambda cell: f"{cell:.6g}" if type(cell) is float else str(cell))
