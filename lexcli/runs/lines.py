"""The lines of a result file, which another program may have sorted, widened or saved again."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from lexcli.core.errors import InputError
from lexcli.core.settings import Value, literal
from lexcli.core.text import unescape_cell
from lexcli.tables.table import Table
from lexcli.tables.writing import csv_lines

BLOCK_BYTES = 1 << 20

Kind = type | Callable[[str], Any]
"""A column's type, or a function that reads its cells."""


@dataclass(frozen=True)
class Header:
    line: bytes
    names: list[str]

    @classmethod
    def of(cls, line: bytes) -> "Header":
        try:
            return cls(line, next(csv.reader([line.decode("utf-8-sig")]), []))
        except (UnicodeError, csv.Error):
            return cls(line, [])

    @classmethod
    def read(cls, path: Path) -> "Header":
        with path.open("rb") as file:
            return cls.of(file.readline(BLOCK_BYTES))

    @property
    def ending(self) -> str:
        return "\r\n" if self.line.endswith(b"\r\n") else "\n"

    def text(self, rows: Table) -> bytes:
        """Rows under this header, with empty cells for the columns that they lack."""
        empty = [None] * len(rows)
        ordered = {str(place): rows.columns.get(n, empty) for place, n in enumerate(self.names)}
        return (self.ending.join(csv_lines(Table(ordered))) + self.ending).encode()

    def parse(
        self, lines: list[bytes], types: Mapping[str, Kind], defaults: Mapping[str, Value]
    ) -> Table:
        """These columns of some lines. One that the file lacks has its default, or is empty."""
        rows = list(csv.reader(map(bytes.decode, lines)))
        if len(rows) != len(lines) or set(map(len, rows)) != {len(self.names)}:
            raise ValueError
        cells = dict(zip(self.names, zip(*rows, strict=True), strict=True))
        return Table(
            {
                name: _convert(cells[name], kind)
                if name in cells
                else [defaults.get(name)] * len(rows)
                for name, kind in types.items()
            }
        )


def read_blocks(
    file: BinaryIO,
    header: Header,
    types: Mapping[str, type],
    defaults: Mapping[str, Value],
    end: int | None = None,
) -> Iterator[tuple[list[bytes], Table]]:
    """The ended lines from the header to `end`, with the rows of those that are not blank."""
    number = 2
    file.seek(len(header.line))
    while end is None or file.tell() < end:
        size = BLOCK_BYTES if end is None else min(BLOCK_BYTES, end - file.tell() - 1)
        lines = file.readlines(size)
        if lines and not lines[-1].endswith(b"\n"):
            lines.pop()
        if not lines:
            return
        filled = [line for line in lines if len(line) > 2]
        try:
            rows = header.parse(filled, types, defaults) if filled else Table({})
        except (ValueError, csv.Error):
            raise _damage(file.name, enumerate(lines, number), header, types) from None
        yield lines, rows
        number += len(lines)


def _damage(
    name: str, lines: Iterator[tuple[int, bytes]], header: Header, types: Mapping[str, type]
) -> InputError:
    for number, line in lines:
        try:
            if len(line) > 2:
                header.parse([line], types, {})
        except (ValueError, csv.Error):
            if re.search(rb"(^|,)\d(\.\d+)?E\+1\d\b", line):
                return InputError(
                    f"{name}, line {number}: a spreadsheet has rounded the seed, so its run cannot"
                    " be told. Restore the file from a copy, or choose another name"
                )
            return InputError(
                f"{name}, line {number}: this is not a row as lexcli wrote it;"
                " delete the line to have its run made again"
            )
    return InputError(f"{name} is not as lexcli wrote it; choose another name")


def _whole(cell: str) -> int:
    return int(cell.removesuffix(".0"))  # pandas writes it so in a column with empty cells.


def _keyword(cell: str) -> Value:
    return literal(unescape_cell(cell))


_READERS: dict[Kind, Kind] = {str: unescape_cell, object: _keyword, bool: literal}


def _convert(cells: tuple[str, ...], kind: Kind) -> list[Any]:
    if kind in (int, float, str) and "NA" in cells:  # R's empty cell.
        cells = tuple("" if cell == "NA" else cell for cell in cells)
    try:
        return _read_all(cells, _READERS.get(kind, kind))
    except ValueError:
        return _read_all(cells, _whole)


def _read_all(cells: tuple[str, ...], read: Kind) -> list[Any]:
    if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return [read(cells[0]) if cells[0] else None] * len(cells)
    if "" in cells:
        return [read(cell) if cell else None for cell in cells]
    return list(map(read, cells))
