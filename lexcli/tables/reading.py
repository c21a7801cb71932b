"""The one reader of users' tables: delimited text, JSON objects, and tables in Python."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from lexcli.core.errors import InputError, refuse_unused
from lexcli.core.files import NotText, PathLike, describe, open_text
from lexcli.core.wording import mention
from lexcli.tables.delimited import LINES_JUDGED, check_size, split_text
from lexcli.tables.numbers import NUMBER_LIKE
from lexcli.tables.settings import DECIMAL_MARKS, DELIMITERS, TableSettings
from lexcli.tables.sheet import Sheet, as_cells, column_key
from lexcli.tables.table import Table

MOST_CHARACTERS = 10**9

TableSource = PathLike | Table | Mapping[str, Any] | Iterable[Any]
"""A file or `-`; or a Table, a DataFrame, a dict of columns, a list of dicts or a result."""

_STARTS_AS_JSON = re.compile(r'(?:\s*#.*\n)*\s*\[?\s*\{\s*"[^\n]*"\s*:')


def is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def read_sheet(
    source: TableSource,
    settings: TableSettings | None = None,
    *,
    header: bool = True,
    name: str = "the table",
) -> Sheet:
    """Read a table, less its comments, empty rows, titles and repeated headers.

    With `header=False`, delimited text is a list with a row on each line and perhaps no header:
    every row is kept, in columns named 1, 2, 3 … `name` stands for an object in messages.
    """
    settings = settings or TableSettings()
    if isinstance(source, str | os.PathLike):
        sheet = _read_file(source, settings, header)
    else:
        sheet = replace(_from_columns(name, _columns_of(source, name)), unit="row")
    if not len(sheet):
        raise InputError(
            f"{sheet.name} has a header and no rows" if sheet.cells else f"{name} is empty"
        )
    return replace(sheet, decimal=DECIMAL_MARKS.get(settings.decimal or ""))


def refuse_without_files(sources: Iterable[object], settings: TableSettings) -> None:
    if not any(map(is_file, sources)):
        unused = {"encoding": settings.encoding, "delimiter": settings.delimiter}
        refuse_unused("is for reading files", **unused)


def _read_file(path: PathLike, settings: TableSettings, header: bool) -> Sheet:
    name, pieces, size = describe(path), [], 0
    with open_text(path, settings.encoding) as stream:
        while piece := stream.read(1 << 24):
            if "\0" in piece:
                raise NotText(
                    f"{name} is binary data, not a table; save it as CSV, or name its encoding"
                    f" with {mention('encoding')}"
                )
            if (size := size + len(piece)) > MOST_CHARACTERS:
                raise InputError(f"{name} is past the limit of {MOST_CHARACTERS:,} characters")
            pieces.append(piece.replace("\ufeff", ""))  # Joined files keep their byte-order marks.
    text = "".join(pieces)
    del pieces
    if not text or text.isspace():
        raise InputError(f"{name} is empty")
    if _STARTS_AS_JSON.match(text[: 1 << 16]):
        refuse_unused(f"is for delimited text, and {name} is JSON", delimiter=settings.delimiter)
        return _from_json(name, text)
    sheet = split_text(name, text, DELIMITERS.get(settings.delimiter or ""), wrapped=header)
    if not len(sheet):
        raise InputError(f"{name} is empty")
    return sheet.under_header(_header_row(sheet)) if header else sheet


def _header_row(sheet: Sheet) -> int:
    """The first of the fullest rows of names, above the first full row that holds a number."""
    head = sheet.take(slice(LINES_JUDGED))
    rows = [list(filter(None, row)) for row in zip(*map(head.texts, head.cells), strict=True)]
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


def _from_json(name: str, text: str) -> Sheet:
    """An object on each line; or one array of objects, alone or as the `rows` of an object."""
    lines = text.split("\n")
    numbers = [n for n, line in enumerate(lines, 1) if line.strip() and line[0] != "#"]
    check_size(name, len(numbers), 1)
    try:
        rows = json.loads("[" + ",".join([lines[n - 1] for n in numbers]) + "]")
    except (ValueError, RecursionError):
        rows = _one_document(name, text, {n: lines[n - 1] for n in numbers})
    if len(rows) == 1 and isinstance(rows[0], dict) and isinstance(rows[0].get("rows"), list):
        rows = [rows[0]["rows"]]
    if len(rows) == 1 and isinstance(rows[0], list):
        return replace(_from_columns(name, _columns_of(rows[0], name)), unit="row")
    if len(rows) != len(numbers) or set(map(type, rows)) != {dict}:
        _one_document(name, text, {n: lines[n - 1] for n in numbers})
    return replace(
        _from_columns(name, _columns_of(rows, name)), lines=np.array(numbers[: len(rows)])
    )


def _one_document(name: str, text: str, lines: Mapping[int, str]) -> list[Any]:
    """JSON that runs over several lines, or else an error at the first line that is no object."""
    try:
        return [json.loads(text)]
    except (ValueError, RecursionError):
        pass
    for number, line in lines.items():
        try:
            problem = "" if isinstance(json.loads(line), dict) else "it is another kind of value"
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "it is too large").lower()
        if problem:
            raise InputError(
                f"{name}, line {number}: expected a JSON object, but {problem}; mend or remove it"
            )
    raise InputError(f"{name} is not JSON Lines")


def _columns_of(source: Any, name: str) -> Mapping[Any, Sequence[Any]]:
    source = source.rows if isinstance(getattr(source, "rows", None), Table) else source
    if isinstance(source, Table):
        return source.columns
    if hasattr(source, "notna"):  # pandas, where an index with names holds columns too.
        frame = source.reset_index(drop=not any(source.index.names))
        return {
            key: cells.astype(object).where(cells.notna(), None).tolist()
            for key, cells in frame.items()
        }
    if hasattr(source, "get_columns"):  # polars
        return {cells.name: cells.to_list() for cells in source.get_columns()}
    if isinstance(source, Mapping):
        return {k: v.tolist() if hasattr(v, "tolist") else list(v) for k, v in source.items()}
    rows = list(source) if isinstance(source, Iterable) else [source]
    if not all(issubclass(kind, Mapping) for kind in set(map(type, rows))):
        raise InputError(f"{name} must be a file, a Table, a DataFrame or a list of dicts")
    keys = dict.fromkeys(chain.from_iterable(rows))
    check_size(name, len(rows), len(keys))
    return {key: [row.get(key) for row in rows] for key in keys}


def _from_columns(name: str, columns: Mapping[Any, Sequence[Any]]) -> Sheet:
    objects: dict[str, Sequence[Any]] = {}
    for title, values in columns.items():
        if (key := column_key(str(title))) in objects:
            raise InputError(f"{name}: two columns are named {key}")
        objects[key] = values
    if len(lengths := set(map(len, objects.values()))) > 1:
        raise InputError(f"the columns of {name} differ in length")
    cells = {key: as_cells(values) for key, values in objects.items()}
    return Sheet(name, cells, np.arange(1, max(lengths, default=0) + 1), objects=objects)
