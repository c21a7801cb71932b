"""A short cut for a large, clean CSV file of results, whose numbers need never be held as text."""

import io
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import polars as pl

from lexcli.core.errors import InputError
from lexcli.tables.delimited import check_size, split_text
from lexcli.tables.sheet import Sheet, column_key

LEAST_BYTES = 10**6

_BLOCK_BYTES = 1 << 23
_WHOLE = r"^(NA|-?(0|[1-9][0-9]*))$"
_REAL = r"^(NA|-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[+-]?[0-9]+)?)$"
_NEEDS_MENDING = r'^[\s#]|\s$|["\r\n\x00\ufeff]'


def sampled_lines(stream: BinaryIO) -> bytes:
    """The first line, and some from all through the stream."""
    size, lines = stream.seek(0, io.SEEK_END), []
    stream.seek(0)
    for start in range(0, size, size // 500 + 1):
        if start >= stream.tell():
            stream.seek(start)
            if start:
                stream.readline()
            lines.append(stream.readline())
    return b"".join(lines)


def typed_sheet(name: str, stream: BinaryIO) -> Sheet | None:
    """None unless the first line is the header and all the rest are plain rows."""
    first = stream.readline(LEAST_BYTES)
    if stream.seek(0, io.SEEK_END) < LEAST_BYTES or b"{" in first or not first.endswith(b"\n"):
        return None
    try:
        sample = split_text(name, sampled_lines(stream).decode("utf-8-sig").encode(), None, True)
    except (InputError, UnicodeError):  # The long way names the fault.
        return None
    if sample.delimiter != "," or len(sample) < 2 or sample.lines[0] != 1:
        return None
    keys = list(map(column_key, sample.row(0)))
    kinds = {place: _kind(cells[1:]) for place, cells in sample.cells.items()}
    is_header = all(key[:1].isalpha() or key[:1] == "_" for key in [keys[0] or "_", *keys[1:]])
    if not is_header or len(set(keys)) < len(keys) or set(kinds.values()) == {pl.String()}:
        return None
    if (frame := _rows(name, stream, kinds)) is None:
        return None
    cells = {key: column for key, column in zip(keys, frame, strict=True) if key}
    return replace(sample, cells=cells, lines=np.arange(2, len(frame) + 2))


def _rows(name: str, stream: BinaryIO, kinds: dict[str, pl.DataType]) -> pl.DataFrame | None:
    """Read in blocks, so that those in which a setting stays the same share its cells."""
    missing = {place: "" if kind == pl.String else "NA" for place, kind in kinds.items()}
    held: dict[str, pl.Series] = {}
    blocks: list[pl.DataFrame] = []
    stream.seek(0)
    stream.readline()
    while text := stream.read(_BLOCK_BYTES) + stream.readline():
        quoted = b'"' in text
        try:
            if _hides_names(text, kinds):
                return None
            block = pl.read_csv(
                text,
                has_header=False,
                schema=kinds,
                quote_char='"' if quoted else None,
                null_values=missing if quoted or b"N" in text else None,
            )
        except pl.exceptions.PolarsError:
            return None
        for cells in block:
            if cells.name not in held or not cells.equals(held[cells.name][: len(cells)]):
                if cells.dtype == pl.String and cells.unique().str.contains(_NEEDS_MENDING).any():
                    return None
                held[cells.name] = cells
        is_empty = pl.all_horizontal(pl.all().is_null())
        if all(cells.has_nulls() for cells in block) and len(block.filter(is_empty)):
            return None
        blocks.append(pl.DataFrame([cells[: len(block)] for cells in held.values()]))
        check_size(name, sum(map(len, blocks)), len(kinds))
    return pl.concat(blocks)


def _hides_names(text: bytes, kinds: dict[str, pl.DataType]) -> bool:
    """Whether a column of numbers holds such as 007, which is not to be pooled with 7."""
    codes = np.frombuffer(b"\n" + text, np.uint8)
    starts_with_zero = codes[:-2] <= ord(",")  # As line ends and quotes are too.
    starts_with_zero &= codes[1:-1] == ord("0")
    if not (starts_with_zero & (codes[2:] >= ord("0"))).any():
        return False
    block = pl.read_csv(text, has_header=False, schema=dict.fromkeys(kinds, pl.String()))
    numeric = (name for name, kind in kinds.items() if kind != pl.String)
    return any(block[name].str.contains("^0[0-9]").any() for name in numeric)


def _kind(cells: pl.Series) -> pl.DataType:
    """Numbers that are spelt in any but the plainest way, as 007 is, stay text."""
    if cells.null_count() == len(cells) or not cells.str.contains(_REAL).all():
        return pl.String()
    return pl.Int64() if cells.str.contains(_WHOLE).all() else pl.Float64()
