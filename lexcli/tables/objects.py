"""Tables whose cells come as values: JSON, DataFrames and their like."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from lexcli.core.errors import InputError
from lexcli.tables.delimited import check_size
from lexcli.tables.sheet import Sheet, column_key
from lexcli.tables.table import Table
from lexcli.tables.typed import sampled_lines

_PLAIN = (pl.Int64(), pl.Float64(), pl.String())
_VAST = "1.7976931348623157e308"
_SPELL = json.JSONEncoder(ensure_ascii=False, default=str).encode


class _Cells(Mapping[str, pl.Series]):
    """Columns that become cells when first asked for, since spelling out arrays is slow."""

    def __init__(self, columns: Mapping[str, Any]) -> None:
        self._columns, self._cells = columns, cache(lambda key: as_cells(columns[key]))

    def __getitem__(self, key: str) -> pl.Series:
        return self._cells(key)

    def __contains__(self, key: object) -> bool:
        return key in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def object_sheet(name: str, source: object) -> Sheet:
    columns = {}
    for title, values in _columns_of(name, source):
        if (key := column_key(str(title))) in columns:
            raise InputError(f"{name}: two columns are named {key}")
        columns[key] = values
    if len(lengths := set(map(len, columns.values()))) > 1:
        raise InputError(f"the columns of {name} differ in length")
    objects = {key: values for key, values in columns.items() if not isinstance(values, pl.Series)}
    rows = np.arange(1, max(lengths, default=0) + 1)
    return Sheet(name, _Cells(columns), rows, objects=objects, unit="row")


def _columns_of(name: str, source: Any) -> Iterable[tuple[object, Any]]:
    source = source.rows if isinstance(getattr(source, "rows", None), Table) else source
    if isinstance(source, Table):
        return source.columns.items()
    if isinstance(source, pl.DataFrame):
        return [(c.name, c if c.dtype in _PLAIN else c.to_list()) for c in source]
    if hasattr(source, "notna"):  # pandas, where an index with names holds columns too.
        frame = source.reset_index(drop=not any(source.index.names))
        return [(title, _from_pandas(cells)) for title, cells in frame.items()]
    if isinstance(source, Mapping):
        if all(isinstance(v, Iterable) and not isinstance(v, str) for v in source.values()):
            return [(k, v.tolist() if hasattr(v, "tolist") else list(v)) for k, v in source.items()]
        source = [source]
    rows = list(source) if isinstance(source, Iterable) else [source]
    if not all(issubclass(kind, Mapping) for kind in set(map(type, rows))):
        raise InputError(f"{name} must be a file, a Table, a DataFrame or a list of dicts")
    keys = dict.fromkeys(chain.from_iterable(rows))
    check_size(name, len(rows), len(keys))
    return [(key, [row.get(key) for row in rows]) for key in keys]


def _from_pandas(cells: Any) -> Any:
    if cells.dtype in ("int64", "float64"):
        return pl.Series(cells.to_numpy())
    return cells.astype(object).where(cells.notna(), None).tolist()


def as_cells(values: Sequence[Any] | pl.Series) -> pl.Series:
    """A column of numbers if all the values are numbers, and otherwise of text."""
    cells = values if isinstance(values, pl.Series) else _series(values)
    if cells.dtype == pl.String:
        return cells.set(cells.is_in(["", "NaN"]), None)
    return cells.fill_nan(None) if cells.dtype == pl.Float64 else cells


def _series(values: Sequence[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if any(issubclass(kind, np.generic | np.ndarray) for kind in kinds):
        return _series([v.tolist() if hasattr(v, "tolist") else v for v in values])
    if kinds and kinds <= {int, float}:
        with suppress(TypeError, OverflowError):  # A vast whole number stays as its digits.
            return pl.Series(values, dtype=pl.Int64 if kinds == {int} else pl.Float64)
    if kinds - {str}:
        values = [v if v is None or isinstance(v, str) else _SPELL(v) for v in values]
    try:
        return pl.Series(values, dtype=pl.String)
    except UnicodeError:  # JSON can spell half a character.
        return _series([v and v.encode(errors="backslashreplace").decode() for v in values])


def json_sheet(name: str, data: bytes, flat: bool) -> Sheet:
    """An object on each line; or one array of objects, alone or as the `rows` of an object."""
    count = data.count(b"\n", 0, -1) + 1
    check_size(name, count, 1)
    if b"#" in data:
        data = re.sub(rb"\n[ \t]*#.*", b"\n", b"\n" + data)[1:]
    with suppress(pl.exceptions.PolarsError):  # The json module takes more, and names the line.
        if (frame := _quick_lines(name, data, count, flat)) is not None:
            sheet = replace(object_sheet(name, frame), unit="line")
            if len(frame) == count:
                return sheet
            filled = [n for n, line in enumerate(io.BytesIO(data), 1) if not line.isspace()]
            return replace(sheet, lines=np.array(filled))
    text = data.decode()
    lines = {n: line for n, line in enumerate(text.split("\n"), 1) if line.strip()}
    distinct = dict.fromkeys(lines.values())  # A language repeats its messages.
    try:
        parsed = dict(zip(distinct, json.loads("[" + ",".join(distinct) + "]"), strict=True))
        rows = list(map(parsed.__getitem__, lines.values()))
    except (ValueError, RecursionError):
        try:
            rows = [json.loads(text)]
        except (ValueError, RecursionError):
            raise _first_fault(name, lines) from None
    whole = rows[0].get("rows", rows[0]) if isinstance(rows[0], dict) else rows[0]
    if len(rows) == 1 and isinstance(whole, list):
        return object_sheet(name, whole)
    if set(map(type, rows)) != {dict}:
        raise _first_fault(name, lines)
    return replace(object_sheet(name, rows), lines=np.array(list(lines))[: len(rows)], unit="line")


def _quick_lines(name: str, data: bytes, count: int, flat: bool) -> pl.DataFrame | None:
    """polars is five times as fast on a log, but gives its arrays and objects only as text."""
    if count == 1 or (b"[" in data and not flat):
        return None
    if b"NaN" in data:  # As Python writes a run that diverged.
        data = re.sub(rb'NaN(?<=[^\\]": NaN)', b"null", data)
    if infinite := b"Infinity" in data and _VAST.encode() not in data:  # polars knows no infinity.
        data = re.sub(
            rb'Infinity(?:(?<=[^\\]": Infinity)|(?<=[^\\]": -Infinity))', _VAST.encode(), data
        )

    def read(sample: bytes) -> pl.DataFrame:
        kinds = pl.scan_ndjson(sample, infer_schema_length=None).collect_schema()
        check_size(name, count, len(kinds))
        keys = sorted(kinds, key=lambda key: _first_use(key, data))  # polars loses their order.
        plain = {key: kinds[key] if kinds[key] in _PLAIN else pl.String() for key in keys}
        if not flat and plain != dict(kinds):
            return pl.DataFrame()
        frame = pl.read_ndjson(data, schema=plain)
        if infinite:
            vast = {sign * float(_VAST): sign * np.inf for sign in (1, -1)}
            frame = frame.with_columns(pl.col(pl.Float64).replace(vast))
        return frame

    with suppress(pl.exceptions.ComputeError):  # Whole numbers may give way to fractions.
        if _has_every_member(frame := read(sampled_lines(io.BytesIO(data))), data):
            return frame
    return read(data) if flat else None


def _has_every_member(frame: pl.DataFrame, data: bytes) -> bool:
    """Each colon, unless null follows it, must belong to a cell that was read."""
    colons = data.count(b":")
    if b"null" in data:
        colons -= data.count(b":null") + data.count(b": null")
    colons -= sum(cells.count() for cells in frame)
    for cells in frame:
        if colons and cells.dtype == pl.String:
            colons -= int(cells.str.count_matches(":", literal=True).sum())
            colons += int(cells.str.count_matches(": ?null").sum())
    return colons == 0 and frame.width > 0


def _first_use(key: str, data: bytes) -> int:
    spellings = (re.escape(spell(key).encode()) + rb"\s*:" for spell in (_SPELL, json.dumps))
    found = re.search(b"|".join(set(spellings)), data)
    return found.start() if found else len(data)


def _first_fault(name: str, lines: Mapping[int, str]) -> InputError:
    for number, line in lines.items():
        try:
            problem = "" if isinstance(json.loads(line), dict) else "another kind of value"
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "too large").lower()
        if problem:
            return InputError(
                f"{name}, line {number}: this is no JSON object ({problem}); mend or remove it"
            )
    return InputError(f"{name} is not JSON Lines")
