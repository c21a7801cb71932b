"""Split delimited text into cells. polars reads the plain lines, and `csv` mends the rest."""

import csv
import io
import re
from collections import Counter

import numpy as np
import polars as pl

from lexcli.core.errors import InputError
from lexcli.core.wording import mention
from lexcli.tables.sheet import Sheet

MOST_ROWS = 5 * 10**6
MOST_CELLS = 10**8
LINES_JUDGED = 200

_QUOTED = r'"(?:[^"]|"")*"'


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MOST_ROWS or rows * columns > MOST_CELLS:
        raise InputError(f"{name} is past the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells")


def split_text(name: str, data: bytes, delimiter: str | None, wrapped: bool) -> Sheet:
    """Every row that is not empty or a comment, in columns named 1, 2, 3 …

    With `wrapped`, a quoted cell may run over lines. Without, a lone quotation mark is a word.
    """
    head = data[: 1 << 22].decode(errors="ignore").split("\n", LINES_JUDGED)[:LINES_JUDGED]
    if said := re.fullmatch(r'"?sep=(.)"?', head[0]):  # Excel's way to name the delimiter.
        delimiter, data = delimiter or said[1], data[len(head[0].encode()) :]
    head = [line for line in head if line.strip()]
    head = [line for line in head if line[0] != "#"] or head
    delimiter = delimiter or _likeliest_delimiter(head)
    widths = Counter(_width(line, delimiter) for line in head)
    if delimiter == " " or b'"' in data or b"#" in data:
        usual = max(widths, key=lambda width: (widths[width], width), default=1)
        data = _mended(name, data, delimiter, usual, wrapped)
    try:
        frame = _parse(name, data, delimiter, max(widths, default=1))
    except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):  # A later line is wider.
        widest = max(line.count(delimiter.encode()) for line in io.BytesIO(data)) + 1
        frame = _parse(name, data, delimiter, widest)
    if any(space in data for space in (b" ", b"\t", b"\xa0") if space != delimiter.encode()):
        frame = pl.DataFrame([_stripped(cells) for cells in frame])
    filled = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series().to_numpy()
    return Sheet(name, frame.to_dict(), np.arange(1, len(frame) + 1), delimiter).take(filled)


def _stripped(cells: pl.Series) -> pl.Series:
    stripped = cells.str.strip_chars()
    return stripped.set(stripped == "", None)


def _parse(name: str, data: bytes, delimiter: str, width: int) -> pl.DataFrame:
    """A row for each line, empty lines too."""
    check_size(name, data.count(b"\n") - LINES_JUDGED, width)
    if _width(io.BytesIO(data).readline().decode(), delimiter) < width or data[:1] == b"\n":
        # polars counts the columns in the first line, so it gets one that is wide enough.
        padding = delimiter.join("_" * width).encode() + b"\n"
        return _parse(name, padding + data, delimiter, width)[1:]
    quoted = b'"' in data
    return pl.read_csv(
        data,
        has_header=False,
        separator=delimiter,
        schema={str(place + 1): pl.String for place in range(width)},
        quote_char='"' if quoted else None,
        null_values=[""] if quoted else None,
    )


def _width(line: str, delimiter: str) -> int:
    bare = re.sub(_QUOTED, "_", line)
    return len(bare.split(None if delimiter == " " else delimiter))


def _likeliest_delimiter(head: list[str]) -> str:
    """The one that splits most lines alike. Decimal commas can do that too, so they come last."""

    def agreement(delimiter: str) -> int:
        widths = Counter(_width(line, delimiter) for line in head)
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max("\t;|,", key=agreement)
    if 2 * sum(best in line for line in head) <= len(head) and agreement(" ") > agreement(best):
        return " "
    return best


def _mended(name: str, data: bytes, delimiter: str, width: int, wrapped: bool) -> bytes:
    """The text with comments blanked and odd quotes made plain. Each row keeps its line."""
    whole = pl.scan_csv(data, has_header=False, separator="\0", quote_char=None, infer_schema=False)
    lines, text = whole.fill_null(""), pl.first()
    if delimiter == " ":
        lines = lines.select(text.str.strip_chars().str.replace_all(r"[ \t]+", " "))
    cell = f'(?:{_QUOTED}|[^"{delimiter}]*)'
    is_odd = ~text.str.contains(f"^{cell}(?:[{delimiter}]{cell})*$") | text.str.starts_with("#")
    odd = lines.select(is_odd).collect(engine="streaming").to_series()
    if not odd.any() and delimiter != " ":
        return data
    listed, done = lines.collect().to_series().to_list(), 0
    for place in odd.arg_true():
        if place < done:
            continue
        line = listed[place]
        if _is_comment(line, delimiter, width):
            listed[place] = ""
            continue
        rest = (listed[each] for each in range(place, len(listed) if wrapped else place + 1))
        if delimiter != " ":  # Spaces around a quoted cell are not part of it.
            rest = (re.sub(f'" +(?=[{delimiter}]|$)', '"', each) + "\n" for each in rest)
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            if wrapped:
                raise InputError(
                    f"{name}, line {place + 1}: {error}; look for a stray quote, or name the"
                    f" delimiter with {mention('delimiter')}"
                ) from None
            cells = line.split(delimiter)
        done = place + reader.line_num
        mended = delimiter.join(
            '"' + cell.replace('"', '""').replace("\n", " ") + '"' for cell in cells
        )
        listed[place:done] = [mended] + [""] * (done - place - 1)
    return "\n".join(listed).encode()


def _is_comment(line: str, delimiter: str, width: int) -> bool:
    """A row may start with # too, as with #hashtag or #N/A, but then it is as wide as the rest."""
    if not line.startswith("#"):
        return False
    # Between spaces, "# 12" is a word and its count.
    prose = r"#+ (?!.*\d$)" if delimiter == " " else f"#+ +[^ {delimiter}]"
    is_prose = re.match(prose, line) or line.startswith("#{")
    return bool(is_prose) or _width(line, delimiter) != width or width == 1
