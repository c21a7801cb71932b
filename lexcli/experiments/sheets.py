"""Read a table as people save it: any usual separator, a title above, decimal commas."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, TextIO

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import InputError
from lexcli.core.files import PathLike, describe, open_text
from lexcli.core.progress import notes
from lexcli.core.text import unescape_cell

MOST_ROWS = 5 * 10**6
MOST_CELLS = 5 * 10**7
MOST_LINE_LENGTH = 1 << 20

_SAMPLE_LINES = 200
_BLOCK_ROWS = 20_000
_MISSING = {"", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"}
_TOTALS = re.compile(r"(grand )?(totals?|sum|average|mean):?", re.IGNORECASE)
_NUMBER_LIKE = re.compile(r"\s*[+\-−]?[.,]?\d[\d.,\s'’]*([eE][+\-]?\d+)?\s*%?\s*")
# A mark is decimal, not a separator of thousands, unless it has 1 to 3 digits before and 3 after.
_DECIMAL = r"[+\-−]?(0?M\d+|\d{4,}M\d+|[\dO\s]+M(\d{1,2}|\d{4,})|\d+O\d{3}M\d+|\dM\d+[eE].*)"
_SHOWS_DECIMAL = {
    mark: re.compile(_DECIMAL.replace("M", re.escape(mark)).replace("O", re.escape(other)))
    for mark, other in (".,", ",.")
}


def column_key(name: str) -> str:
    """A column's name, whatever its letter case and spacing."""
    return re.sub(r"[\s_-]+", "_", unescape_cell(name.strip()).casefold())


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: dict[str, list[str]]
    """Each column's text as it was saved, by `column_key`."""
    lines: Sequence[int]
    separator: str = ","

    def texts(self, column: str) -> list[str]:
        return [unescape_cell(cell.strip()) for cell in self.cells[column]]

    def is_numeric(self, column: str) -> bool:
        """Whether most of the first cells that are filled look like numbers."""
        filled = (cell for cell in self.cells[column] if cell.strip().lower() not in _MISSING)
        looks = [bool(_NUMBER_LIKE.fullmatch(cell)) for cell in islice(filled, _SAMPLE_LINES)]
        return 2 * sum(looks) >= len(looks)

    def numbers(self, column: str) -> Floats:
        """The column's values, with NaN for an empty cell."""
        cells = self.cells[column]
        if self._decimal_mark == ".":
            try:
                return np.fromiter(map(float, cells), float, len(cells))
            except ValueError:
                pass
        values = {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = self._read_number(cell)
            except ValueError as problem:
                line = self.lines[cells.index(cell)]
                raise InputError(
                    f"{self.name}, line {line}: {cell[:40]!r} in column {column} {problem}"
                ) from None
        return np.fromiter(map(values.__getitem__, cells), float, len(cells))

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The one mark that the file's numbers show to be decimal, if there is one."""
        sample = {
            cell.strip()
            for cells in self.cells.values()
            for cell in cells[:: len(cells) // 1000 + 1]
        }
        shown = [mark for mark, rule in _SHOWS_DECIMAL.items() if any(map(rule.fullmatch, sample))]
        return shown[0] if len(shown) == 1 else None

    def _read_number(self, cell: str) -> float:
        text = cell.strip()
        if text.lower() in _MISSING:
            return float("nan")
        scale = 100 if text.endswith("%") else 1
        text = re.sub(r"(?<=\d)[\s'’](?=\d{3})", "", text.removesuffix("%").strip()).replace(
            "−", "-"
        )
        mark = next((m for m, rule in _SHOWS_DECIMAL.items() if rule.fullmatch(text)), None)
        grouped = re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*", text)
        if grouped:
            # Files with commas between cells come from places where a point is decimal.
            usual = "." if grouped[1] == "." and self.separator != ";" else None
            mark = {".": ",", ",": "."}[grouped[1]] if grouped[2] else self._decimal_mark or usual
            if mark is None:
                raise ValueError(
                    "could have a decimal mark or a separator of thousands;"
                    " save the numbers without separators of thousands, or with more decimals"
                )
        if mark is not None:
            text = text.replace("," if mark == "." else ".", "").replace(mark, ".")
        try:
            return float(text) / scale
        except ValueError:
            raise ValueError("is not a number; correct it or leave the cell empty") from None


def read_sheet(path: PathLike, encoding: str | None = None) -> Sheet:
    """Titles, empty rows and repeated headers are passed over."""
    name = describe(path)
    with open_text(path, encoding) as stream:
        lines = _lines(stream, name)
        sample = list(islice(lines, _SAMPLE_LINES))
        separator = _separator(sample)
        reader = csv.reader(
            chain(sample, lines), delimiter=separator, skipinitialspace=True, strict=True
        )
        try:
            return _gather(name, reader, separator)
        except csv.Error as error:
            raise InputError(
                f"{name}, line {reader.line_num}: {error}; look for a stray quote"
            ) from None


def _lines(stream: TextIO, name: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(MOST_LINE_LENGTH), ""), 1):
        if len(line) == MOST_LINE_LENGTH or "\0" in line:
            raise InputError(f"{name}, line {number}: this is not a row of a table; save it as CSV")
        yield line


def _separator(sample: list[str]) -> str:
    """The one that splits most lines alike. Decimal commas can do that too, so they come last."""

    def agreement(separator: str) -> int:
        unquoted = (re.sub(r'"[^"]*"', "", line) for line in sample)
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return max(counts.values(), default=0)

    return max("\t;|,", key=agreement) if sample else ","


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _header_place(rows: list[list[str]]) -> int | None:
    """The fullest row of names above the first full row that holds a number."""
    usual = max(Counter(map(_filled, filter(_filled, rows))).items(), key=lambda n: (n[1], n[0]))[0]
    best = None
    for place, row in enumerate(rows):
        if any(map(_NUMBER_LIKE.fullmatch, row)):
            if _filled(row) >= usual:
                break
        elif _filled(row) >= max(2, 0 if best is None else _filled(rows[best])):
            best = place
    return best


def _gather(name: str, reader: Any, separator: str) -> Sheet:
    numbered = ((row, reader.line_num) for row in reader)
    start = list(islice(numbered, _SAMPLE_LINES))
    if not any(_filled(row) for row, _ in start):
        raise InputError(f"{name} is empty")
    place = _header_place([row for row, _ in start])
    if place is None:
        raise InputError(f"{name} has no header: it needs a row that names two columns or more")
    header = list(map(column_key, start[place][0]))
    repeated = [key for key, count in Counter(filter(None, header)).items() if count > 1]
    if repeated:
        raise InputError(f"{name}, line {start[place][1]}: two columns are named {repeated[0]}")

    columns: list[list[str]] = [[] for _ in header]
    lines: list[int] = []
    body = _body(name, chain(start[place + 1 :], numbered), header)
    while block := list(islice(body, _BLOCK_ROWS)):
        rows, numbers = zip(*block, strict=True)
        lines += numbers
        for column, cells in zip(columns, zip(*rows, strict=True), strict=True):
            # Settings repeat, and one string can stand for all its copies.
            column += [cells[0]] * len(cells) if cells.count(cells[0]) == len(cells) else cells
        if len(lines) > MOST_ROWS or len(lines) * len(header) > MOST_CELLS:
            raise InputError(
                f"{name} is past the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells"
            )

    sheet = Sheet(name, {k: c for k, c in zip(header, columns, strict=True) if k}, lines, separator)
    if not lines:
        raise InputError(f"{name} has a header and no rows")
    return sheet


def _body(
    name: str, rows: Iterator[tuple[list[str], int]], header: list[str]
) -> Iterator[tuple[list[str], int]]:
    width, named = len(header), next(place for place, key in enumerate(header) if key)
    for row, line in rows:
        if len(row) == width and row[named][:1].isdigit():
            yield row, line
            continue
        if any(map(str.strip, row[width:])):
            raise InputError(
                f"{name}, line {line}: {len(row)} cells under {width} column names; give tables"
                " with different columns as separate files, and put quotes around decimal commas"
            )
        row = (row + [""] * width)[:width]
        is_header = column_key(row[named].lstrip("\ufeff")) == header[named] and (
            list(map(column_key, row[named + 1 :])) == header[named + 1 :]
        )
        if any(map(str.strip, row)) and not is_header:
            yield row, line


def without_footnotes(sheet: Sheet) -> Sheet:
    """For tables of runs: leave out rows of totals, and notes that fill only one cell."""
    first = next(iter(sheet.cells.values()))
    suspects = [place for place, cell in enumerate(first) if not cell[:1].isdigit()]
    aside = set()
    for place in suspects:
        filled = [cells[place].strip() for cells in sheet.cells.values() if cells[place].strip()]
        is_note = len(filled) == 1 and not _NUMBER_LIKE.fullmatch(filled[0]) and " " in filled[0]
        if is_note or (filled and _TOTALS.fullmatch(filled[0])):
            aside.add(place)
    if not aside:
        return sheet
    lines = ", ".join(str(sheet.lines[place]) for place in sorted(aside)[:5])
    notes.warning("%s: passed over notes or totals, on line %s.", sheet.name, lines)
    kept = [place for place in range(len(first)) if place not in aside]
    cells = {key: [column[place] for place in kept] for key, column in sheet.cells.items()}
    return Sheet(sheet.name, cells, [sheet.lines[place] for place in kept], sheet.separator)
