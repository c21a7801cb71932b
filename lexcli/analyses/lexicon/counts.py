"""Read a table of word counts."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice

from lexcli.core.errors import InputError
from lexcli.core.files import describe
from lexcli.core.text import unescape_cell
from lexcli.corpus.blocks import read_blocks
from lexcli.corpus.coding import WORD_LIMIT

TOKEN_LIMIT = 10**15

Cells = tuple[int, list[str]]

_COUNT_NAMES = ("count", "counts", "frequency", "freq", "occurrences", "n")
_WORD_NAMES = ("word", "words", "token", "type", "symbol", "form", "term", "lemma")
_ROWS_TO_JUDGE = 30
_WHOLE = re.compile(r"(\d{1,16})([.,]0{1,2}|[.,]0{4,})?")
_SCIENTIFIC = re.compile(r"\d\.?(\d{0,30})([eE])\+(\d\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(([\s'])\d{3}(\2\d{3})*|([.,])\d{3}(\4\d{3})+)")
_NUMERIC = re.compile(r"[-+]?\d[\d\s.,'%]*([eE][-+]?\d+)?")


def read_counts(path: str, encoding: str | None, advance: Callable[[int], None]) -> Counter[str]:
    """Each word's count, from a column of words and a column of counts. Repeats are added up."""
    name = describe(path)
    with closing(read_blocks(path, encoding, advance)) as blocks:
        lines = (line for block in blocks for line in block.text.split("\n")[:-1])
        delimiter, rows = _rows(lines, name)
        head = list(islice(rows, _ROWS_TO_JUDGE))
        first, word_column, count_column = _find_columns(head, name)
        counts: Counter[str] = Counter()
        width = max(word_column + 1, count_column + 1, len(head[max(first - 1, 0)][1]))
        word, count, unnamed = "", 0, 0
        for line, cells in chain(head[first:], rows):
            try:
                if len(cells) <= max(word_column, count_column) or any(cells[width:]):
                    raise ValueError(
                        f"the table has {width} columns, but this row has {len(cells)}"
                    )
                if len(counts) > WORD_LIMIT:
                    raise ValueError(f"over the limit of {WORD_LIMIT:,} distinct words")
                word = unicodedata.normalize("NFC", unescape_cell(cells[word_column]))
                count = _count(cells[count_column], delimiter)
            except ValueError as problem:
                raise InputError(f"{name}, line {line}: {problem}. Mend or remove it") from None
            counts[word] += count
            unnamed = unnamed or (0 if word else line)
    if (
        word.lower().rstrip(":") in ("", "total", "sum", "grand total")
        and counts.total() == 2 * count
    ):
        counts[word] -= count  # The last row is a spreadsheet's total.
    if counts[""]:
        raise InputError(f"{name}, line {unnamed}: a count has no word. Mend or remove it")
    if counts.total() > TOKEN_LIMIT:
        raise InputError(f"{name} is over the limit of {TOKEN_LIMIT:.0e} tokens. Check its counts")
    return +counts


def _rows(lines: Iterator[str], name: str) -> tuple[str, Iterator[Cells]]:
    """The delimiter, and the rows that are not blank with their line numbers."""
    head = list(islice(lines, 10 * _ROWS_TO_JUDGE))
    delimiter = next(
        (mark for mark in "\t;,|" if 2 * sum(mark in line for line in head) > sum(map(bool, head))),
        " ",
    )

    def split() -> Iterator[Cells]:
        for number, line in enumerate(chain(head, lines), 1):
            cells = line.split(None if delimiter == " " else delimiter)
            if '"' in line and delimiter != " ":
                with suppress(csv.Error):  # Then the quotation mark is itself a word.
                    cells = next(
                        csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True)
                    )
            if any(cells := [cell.strip() for cell in cells]):
                yield number, cells

    return delimiter, split()


def _find_columns(head: list[Cells], name: str) -> tuple[int, int, int]:
    """The first row of data, the column of words and the column of counts."""
    rows = [cells for _, cells in head]
    for place, cells in enumerate(rows[:-1]):
        titles = [cell.lower() for cell in cells]
        words, counts = (
            [titles.index(n) for n in names if n in titles] for names in (_WORD_NAMES, _COUNT_NAMES)
        )
        if words and counts:
            return place + 1, words[0], counts[0]

    # With no header that we know, there must be just two columns. Any rows above them are titles.
    filled = [[column for column, cell in enumerate(cells) if cell] for cells in rows]
    for place, (cells, columns) in enumerate(zip(rows, filled, strict=True)):
        if len(columns) == 2 and any(_NUMERIC.fullmatch(cell) for cell in cells):
            left, right = (
                sum(
                    _NUMERIC.fullmatch(row[column]) is not None
                    for row in rows[place:]
                    if row[column:]
                )
                for column in columns
            )
            if left != right:
                return (
                    (place, columns[0], columns[1])
                    if right > left
                    else (place, columns[1], columns[0])
                )
            above = [cell.lower() for cell in rows[place - 1]] if place else []
            for word, count in (columns, columns[::-1]):
                if above[count:] and above[count] in _COUNT_NAMES:
                    return place, word, count
            raise InputError(
                f"{name}: both columns hold numbers, so either could be the counts. "
                "Head them word and count"
            )
        if len(columns) > 2:
            break
    raise InputError(
        f"{name} is not a table of word counts: it needs columns headed word and count, or just "
        "those two. For a corpus, name its format with --input-format"
    )


def _count(cell: str, delimiter: str) -> int:
    if whole := _WHOLE.fullmatch(cell):
        return int(whole[1])
    power = _SCIENTIFIC.fullmatch(cell)
    # R writes exactly 100000 as 1e+05. A spreadsheet writes a capital E, and may have rounded.
    if power and (power[2] == "e" or len(power[1]) >= int(power[3])) and float(cell).is_integer():
        return int(float(cell))
    # Where commas also separate the columns, 1,234 is not a decimal.
    if _GROUPED.fullmatch(cell) or (delimiter == "," and re.fullmatch(r"[1-9]\d?\d?,\d{3}", cell)):
        return int(re.sub(r"\D", "", cell))
    raise ValueError(f"the count {cell[:40]!r} must be a plain whole number, such as 0 or 1234")
