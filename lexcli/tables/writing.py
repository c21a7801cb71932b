"""Rows as text, in each format that lexcli writes."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from lexcli.core.errors import SettingError
from lexcli.core.text import escape_cell
from lexcli.tables.markup import latex_text, markdown_text
from lexcli.tables.table import Table

FORMATS = {".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex"}
_SAMPLED = 1000  # Cells that show whether a column repeats enough to spell each value only once.
_MANY_FLOATS = 50_000  # Enough to repay loading polars, as the next blocks will have as many.


def formatted(
    tables: Iterable[Table],
    format: str,
    header: bool = True,
    extras: Callable[[], dict[str, Any]] = dict,
) -> Iterator[str]:
    """The text in pieces. `header` is for CSV, and `extras` for JSON."""
    if format == "csv":
        return csv_text(tables, header)
    if format == "json":
        return json_text(tables, extras)
    if format not in FORMATS.values():
        raise SettingError("format", f"must be {' or '.join(FORMATS.values())}, not {format!r}")
    return (latex_text if format == "latex" else markdown_text)(Table.join(tables))


def csv_header(names: Iterable[str]) -> str:
    return ",".join(map(_text_cell, names)) + "\n"


def csv_lines(table: Table) -> list[str]:
    """Each row as a line without its end. A cell never holds a line break.

    Going by columns is three times as fast as the csv module, since settings mostly repeat.
    """
    lines = list(map(",".join, zip(*map(_csv_cells, table.columns.values()), strict=True)))
    # Readers skip a blank line.
    return [line or '""' for line in lines] if len(table.columns) == 1 else lines


def csv_text(tables: Iterable[Table], header: bool = True) -> Iterator[str]:
    for table in tables:
        if header:
            yield csv_header(table.columns)
            header = False
        if len(table):
            yield "\n".join(csv_lines(table)) + "\n"


def _csv_cells(cells: list[Any]) -> Iterable[str]:
    kinds = set(map(type, cells))
    if len(kinds) == 1 and cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return [_cell(cells[0])] * len(cells)
    if kinds == {int} or (kinds == {float} and not math.isnan(sum(cells))):
        if len(set(cells[:_SAMPLED])) > min(len(cells), _SAMPLED) / 2:
            return (
                _spell_floats(cells)
                if len(cells) > _MANY_FLOATS and float in kinds
                else map(repr, cells)
            )
        return map({cell: repr(cell) for cell in set(cells)}.__getitem__, cells)
    return map(_text_cell if kinds == {str} else _cell, cells)


def _spell_floats(cells: list[float]) -> list[str]:
    """As `repr` does, several times as fast. polars differs only where there is an exponent."""
    import polars as pl

    values = pl.Series(cells, dtype=pl.Float64)
    spelt: list[str] = values.cast(pl.String).to_list()
    for place in (~values.abs().is_between(1e-4, 1e15)).arg_true().to_list():
        spelt[place] = repr(cells[place])
    return spelt


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return _text_cell(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple):
        return _text_cell(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
    return "" if value is None or value != value else str(value)


@lru_cache(maxsize=4096)
def _text_cell(text: str) -> str:
    text = escape_cell(text)
    # Spreadsheets in many countries split at semicolons, which could set a formula loose.
    return '"' + text.replace('"', '""') + '"' if set(text) & set(',";') else text


def json_text(tables: Iterable[Table], extras: Callable[[], dict[str, Any]]) -> Iterator[str]:
    """One object: `rows`, then whatever `extras` gives once the rows are through."""
    yield '{"rows": ['
    separator = ""
    for table in filter(len, tables):
        yield separator + _json(table)[1:-1]
        separator = ", "
    yield "]" + "".join(f', "{name}": {_json(value)}' for name, value in extras().items()) + "}\n"


def json_lines(values: Iterable[Any]) -> bytes:
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def _json(value: Any) -> str:
    return json.dumps(value, allow_nan=False, default=_json_rows)


def _json_rows(table: Table) -> list[dict[str, Any]]:
    """JSON has no NaN or infinity, so those cells are null."""
    columns = {
        name: [None if type(cell) is float and not math.isfinite(cell) else cell for cell in cells]
        for name, cells in table.columns.items()
    }
    return list(Table(columns))
