"""Read a table as people save it: any usual separator, a title above, decimal commas."""

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, islice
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
_BLOCK_ROWS = 2000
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
        if self._decimal_mark == "." and cells[0] != cells[len(cells) // 2]:  # Or few differ.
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
        lines = chain.from_iterable(_line_blocks(stream, name))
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


def _line_blocks(stream: TextIO, name: str) -> Iterator[list[str]]:
    before = 0
    while text := stream.read(MOST_LINE_LENGTH) + stream.readline(MOST_LINE_LENGTH):
        lines = io.StringIO(text).readlines()
        if "\0" in text or max(map(len, lines)) >= MOST_LINE_LENGTH:
            bad = next(
                n
                for n, line in enumerate(lines, 1)
                if "\0" in line or len(line) >= MOST_LINE_LENGTH
            )
            raise InputError(
                f"{name}, line {before + bad}: this is no row of a table; save it as CSV"
            )
        before += len(lines)
        yield lines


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


def _row_blocks(reader: Any) -> Iterator[tuple[list[list[str]], Sequence[int]]]:
    """Rows, with the line on which each ends."""
    before = 0
    while rows := list(islice(reader, _BLOCK_ROWS)):
        if reader.line_num - before == len(rows):
            yield rows, range(before + 1, reader.line_num + 1)
        else:
            yield (
                rows,
                [*accumulate((1 + "".join(row).count("\n") for row in rows), initial=before)][1:],
            )
        before = reader.line_num


def _gather(name: str, reader: Any, separator: str) -> Sheet:
    blocks = _row_blocks(reader)
    start, start_lines = next(blocks, ([], []))
    if not any(map(_filled, start[:_SAMPLE_LINES])):
        raise InputError(f"{name} is empty")
    place = _header_place(start[:_SAMPLE_LINES])
    if place is None:
        raise InputError(f"{name} has no header: it needs a row that names two columns or more")
    header = list(map(column_key, start[place]))
    repeated = [key for key, count in Counter(filter(None, header)).items() if count > 1]
    if repeated:
        raise InputError(f"{name}, line {start_lines[place]}: two columns are named {repeated[0]}")

    columns: list[list[str]] = [[] for _ in header]
    lines = array("q")
    for rows, numbers in chain([(start[place + 1 :], start_lines[place + 1 :])], blocks):
        # Only a row that is short, long or starts with no digit needs a closer look.
        if set(map(len, rows)) != {len(header)} or not all(row[0][:1].isdigit() for row in rows):
            kept = dict(_tidy_rows(name, zip(numbers, rows, strict=True), header))
            rows, numbers = list(kept.values()), list(kept)
        lines.extend(numbers)
        for column, cells in zip(columns, zip(*rows, strict=True), strict=False):
            # Settings repeat, and one string can stand for all its copies.
            column += [cells[0]] * len(cells) if cells.count(cells[0]) == len(cells) else cells
        if len(lines) > MOST_ROWS or len(lines) * len(header) > MOST_CELLS:
            raise InputError(
                f"{name} is past the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells"
            )
    if not lines:
        raise InputError(f"{name} has a header and no rows")
    return Sheet(name, {k: c for k, c in zip(header, columns, strict=True) if k}, lines, separator)


def _tidy_rows(
    name: str, rows: Iterable[tuple[int, list[str]]], header: list[str]
) -> Iterator[tuple[int, list[str]]]:
    width, named = len(header), next(place for place, key in enumerate(header) if key)
    for line, row in rows:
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
            yield line, row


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
