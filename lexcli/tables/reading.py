"""The one reader of users' tables: delimited text, JSON objects, and tables in Python."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexcli.core.errors import InputError, refuse_unused
from lexcli.core.files import STANDARD_INPUT, NotText, PathLike, check_length, describe, open_text
from lexcli.core.wording import mention
from lexcli.tables.delimited import LINES_JUDGED, split_text
from lexcli.tables.numbers import NUMBER_LIKE
from lexcli.tables.objects import json_sheet, object_sheet
from lexcli.tables.settings import DECIMAL_MARKS, DELIMITERS, TableSettings
from lexcli.tables.sheet import Sheet
from lexcli.tables.table import Table
from lexcli.tables.typed import typed_sheet

MOST_BYTES = 2 * 10**9

TableSource = PathLike | Table | Mapping[str, Any] | Iterable[Any]
"""A file or `-`; or a Table, a DataFrame, a dict of columns, a list of dicts or a result."""

_STARTS_AS_JSON = re.compile(rb'(?:\s*(?:#|//|```).*\n)*\s*\[?\s*\{\s*"[^\n]*"\s*:')
_LOGS_JSON = re.compile(rb'^\{"[^"\n]*":.*\}\n\{"[^"\n]*":.*\}$', re.MULTILINE)


def is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def read_sheet(
    source: TableSource,
    settings: TableSettings | None = None,
    *,
    header: bool = True,
    flat: bool = False,
    name: str = "the table",
) -> Sheet:
    """Read a table, less its comments, empty rows, titles and repeated headers.

    With `header=False`, delimited text is a list with a row on each line and perhaps no header:
    every row is kept, in columns named 1, 2, 3 … With `flat`, JSON's arrays and objects are wanted
    only as text, and plain numbers only as numbers, which is quicker.
    `name` stands for an object in messages.
    """
    settings = settings or TableSettings()
    if isinstance(source, str | os.PathLike):
        sheet = _read_file(source, settings, header, flat)
    else:
        sheet = object_sheet(name, source)
    if not len(sheet):
        raise InputError(f"{sheet.name} has no rows")
    return replace(sheet, decimal=DECIMAL_MARKS.get(settings.decimal or ""))


def _read_file(path: PathLike, settings: TableSettings, header: bool, flat: bool) -> Sheet:
    name, size = describe(path), _size(path)
    check_length(path, size, MOST_BYTES)
    may_be_typed = flat and settings.delimiter in (None, "comma") and settings.decimal != "comma"
    is_raw = size > 0 and settings.encoding is None
    if may_be_typed and is_raw:
        with Path(path).open("rb") as file:
            if sheet := typed_sheet(name, file):
                return sheet
    data = Path(path).read_bytes() if is_raw else b""
    if not (data and data.isascii() and b"\r" not in data and b"\0" not in data):
        del data
        data = _as_utf8(path, settings.encoding)
    if may_be_typed and not is_raw and (sheet := typed_sheet(name, io.BytesIO(data))):
        return sheet
    # A program may print its settings above its log. That is still JSON, with a line at fault.
    is_log = settings.delimiter is None and _LOGS_JSON.search(data, endpos=1 << 16)
    if is_log or _STARTS_AS_JSON.match(data, endpos=1 << 16):
        refuse_unused(f"is for delimited text, and {name} is JSON", delimiter=settings.delimiter)
        return json_sheet(name, data, flat)
    delimiter = DELIMITERS.get(settings.delimiter or "")
    if not data or data.isspace() or not (sheet := split_text(name, data, delimiter, header)):
        raise InputError(f"{name} is empty")
    return sheet.under_header(_header_row(sheet)) if header else sheet


def _size(path: PathLike) -> int:
    """0 where the bytes cannot be taken as they are. `open_text` names any fault."""
    is_raw = os.fspath(path) != STANDARD_INPUT and Path(path).suffix.lower() != ".gz"
    is_readable = is_raw and os.access(path, os.R_OK) and Path(path).is_file()
    return Path(path).stat().st_size if is_readable else 0


def _as_utf8(path: PathLike, encoding: str | None) -> bytes:
    name, data = describe(path), io.BytesIO()
    with open_text(path, encoding, MOST_BYTES) as stream:
        while piece := stream.read(1 << 16):
            if "\0" in piece:
                raise NotText(
                    f"{name} is binary data, not a table; save it as CSV, or name its encoding"
                    f" with {mention('encoding')}"
                )
            data.write(piece.replace("\ufeff", "").encode())  # Joined files keep their marks.
            check_length(path, data.tell(), MOST_BYTES)
    return data.getvalue()


def _header_row(sheet: Sheet) -> int:
    """The first of the fullest rows of names, above the first full row that holds a number."""
    head = sheet.take(slice(LINES_JUDGED))
    saved = zip(*map(head.texts, head.cells), strict=True)
    # pandas and R leave the first column unnamed.
    rows = [[row[0], *filter(None, row[1:])] for row in saved]
    widths = Counter(map(len, rows))
    usual = max(widths, key=lambda width: (widths[width], width))
    names = []
    for place, row in enumerate(rows):
        if not any(re.match(NUMBER_LIKE, cell) for cell in row):
            names.append(place)
        elif len(row) >= usual:
            break
    best = max(names, key=lambda place: min(len(rows[place]), usual), default=None)
    if best is None or len(rows[best]) < min(usual, 2):
        raise InputError(f"{sheet.name} has no header: it needs a row that names its columns")
    return best
