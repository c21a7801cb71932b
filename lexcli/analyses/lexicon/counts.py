"""Read a frequency list: which column holds the words, and which their counts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from lexcli.analyses.lexicon.settings import CorpusOrTableSettings
from lexcli.core.errors import InputError, SettingError
from lexcli.core.names import COUNT_COLUMNS
from lexcli.core.wording import mention
from lexcli.corpus.coding import WORD_LIMIT

if TYPE_CHECKING:
    from lexcli.tables.sheet import Sheet

TOKEN_LIMIT = 10**15

_WORD_NAMES = ("word", "words", "token", "type", "symbol", "form", "term", "lemma")
_TOTALS = ("", "total", "sum", "grand total")
_ROWS_TO_JUDGE = 30
_LEAST_RANKS = 5
_WORDS_IN_A_TEXT = 4
_WHOLE = re.compile(r"(\d{1,16})([.,]0{1,2}|[.,]0{4,})?")
_SCIENTIFIC = re.compile(r"\d\.?(\d{0,30})([eE])\+(\d\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(([\s'’])\d{3}(\2\d{3})*|([.,])\d{3}(\4\d{3})+)")
_EITHER_WAY = re.compile(r"([1-9]\d{0,2})([.,])(\d{3})")


class WordCounts(Counter[str]):
    spelled = True
    """False where the list has counts alone, and each word is the number of its row."""


def read_counts(
    path: str, settings: CorpusOrTableSettings, advance: Callable[[int], None]
) -> WordCounts:
    """Each word's count. Repeats are added up."""
    from lexcli.tables.reading import read_sheet  # Corpora need no polars.

    sheet = read_sheet(path, settings, header=False)
    advance(0)
    word, count, sheet = _find_columns(sheet, settings.word_column, settings.count_column)
    counts = _counts(sheet, count)
    words = sheet.texts(word) if word else list(map(str, range(1, len(counts) + 1)))
    if words[-1].lower().rstrip(":") in _TOTALS and 2 * counts[-1] == sum(counts):
        raise sheet.error(
            len(sheet) - 1,
            "this count is the sum of the others. Remove the row if it is a total, or move it up if"
            " it is a word",
        )
    totals = WordCounts()
    totals.spelled = word is not None
    for row, (spelling, number) in enumerate(zip(words, counts, strict=True)):
        if number and not spelling:
            raise sheet.error(row, "a count has no word. Mend or remove it")
        if number:
            spelling = unicodedata.normalize("NFC", spelling)
            totals[spelling] = totals.get(spelling, 0) + number
    if len(totals) > WORD_LIMIT or totals.total() > TOKEN_LIMIT:
        raise InputError(
            f"{sheet.name} is over the limit of {WORD_LIMIT:,} distinct words or"
            f" {TOKEN_LIMIT:.0e} tokens. Check its counts"
        )
    return totals


def _find_columns(
    sheet: "Sheet", word_column: str | None, count_column: str | None
) -> tuple[str | None, str, "Sheet"]:
    """The column of words, if any, the column of counts, and the rows of data."""
    header = None if sheet.delimiter is None else _header_row(sheet, word_column, count_column)
    titles = sheet.columns if header is None else sheet.row(header)
    if sheet.delimiter is not None:
        sheet = _data(sheet, header)

    def chosen(setting: str, given: str | None) -> str | None:
        if given is None:
            return None
        by_place = given.isdecimal() and 0 < int(given) <= len(titles)
        return sheet.find(titles[int(given) - 1] or given if by_place else given, setting)

    word, count = chosen("word_column", word_column), chosen("count_column", count_column)
    if word is not None and word == count:
        raise SettingError("count_column", "is the column of words too; name another")
    left = [c for c in sheet.columns if c not in (word, count) and any(sheet.texts(c))]
    if len(left) > (word is None) + (count is None) or "rank" in left:
        left = [c for c in left if c != "rank" and not (c == left[0] and _counts_up(sheet, c))]
    word = word or next((name for name in _WORD_NAMES if name in left), None)
    left = [column for column in left if column != word]
    guessed = False
    if count is None:
        numeric = [column for column in left if sheet.is_numeric(column)]
        known = ["count"] if "count" in left else [c for c in left if c in COUNT_COLUMNS]
        count, guessed = _only(sheet, "count_column", "counts", known or numeric), not known
        left.remove(count)
    if word is None and left:
        spelled = [column for column in left if not sheet.is_numeric(column)]
        word = _only(sheet, "word_column", "words", spelled or left)
    if guessed and word:
        _refuse_doubtful(sheet, word, count)
    return word, count, sheet


def _refuse_doubtful(sheet: "Sheet", word: str, count: str) -> None:
    """The only column of numbers may well be of ranks, or the IDs or labels of some texts."""
    remedy = f"If column {count} has counts, say so with {mention('count_column', count)}"
    first = sheet.texts(word)[:_ROWS_TO_JUDGE]
    if 2 * sum(len(cell.split()) >= _WORDS_IN_A_TEXT for cell in first) > len(first):
        raise InputError(
            f"{sheet.name} seems to hold texts, not words. To count their words, save column "
            f"{word} as a .txt file. {remedy}"
        )
    if len(sheet) >= _LEAST_RANKS and _counts_up(sheet, count):
        raise SettingError("count_column", f"{sheet.name} goes 1, 2, 3 …, as ranks do. {remedy}")


def _header_row(sheet: "Sheet", *given: str | None) -> int | None:
    """The row with names that we know or were told, or else the last above the first number."""
    from lexcli.tables.sheet import column_key

    rows = [list(map(column_key, sheet.row(n))) for n in range(min(len(sheet), _ROWS_TO_JUDGE))]
    told = {column_key(name) for name in given if name and not name.isdecimal()}
    for place, row in enumerate(rows[:-1]):
        if told & set(row) or (set(row) & set(_WORD_NAMES) and set(row) & set(COUNT_COLUMNS)):
            return place
    numbered = list(map(str, range(len(sheet.columns))))  # As pandas titles unnamed columns.
    if len(numbered) > 1 and [*sheet.row(0)] == ["", *numbered[:-1]]:
        return 0
    if len(numbered) > 1 and [*sheet.row(0)] == numbered:
        raise sheet.error(
            0,
            "these could be data, or the titles that pandas gives. Put titles such as word and"
            " count in their place or, if they are data, above them",
        )
    for place, row in enumerate(rows):
        if any(re.fullmatch(r"_?\d[\d_.,'’%]*(e[_+]?\d+)?", cell) for cell in row):
            return place - 1 if place else None
    raise InputError(
        f"{sheet.name} is not a table of word counts, as it has no numbers. For a corpus, name"
        f" its format with {mention('input_format')}"
    )


def _data(sheet: "Sheet", header: int | None) -> "Sheet":
    first = 0 if header is None else header + 1
    if header is not None and (len(sheet.columns) == 1 or any(sheet.row(header)[1:])):
        return sheet.under_header(header)
    sheet = sheet.take(slice(first, None))  # One cell above a wider table is a title.
    return sheet.narrowed(max(place for place, cell in enumerate(sheet.row(0), 1) if cell))


def _counts_up(sheet: "Sheet", column: str) -> bool:
    """Whether the column is of ranks or row numbers, which tied words may share."""
    cells = [cell.removesuffix(".") for cell in sheet.texts(column)]
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells) or int(cells[0]) > 1:
        return False
    ranks = np.array(cells, int) - int(cells[0])
    steps = np.diff(ranks)
    in_step = (steps == 0) | (steps == 1) | (ranks[1:] == np.arange(1, len(ranks)))
    return bool(ranks[-1] > 0 and in_step.all())


def _only(sheet: "Sheet", setting: str, what: str, candidates: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise sheet.ask(setting, f"no column looks like {what}; name it, or give its number")
    raise SettingError(
        setting,
        f"the {what} of {sheet.name} could be in column {' or '.join(candidates[:8])};"
        f" name one, as in {mention(setting, candidates[0])}",
    )


def _counts(sheet: "Sheet", column: str) -> list[int]:
    cells, counts = sheet.texts(column), {}
    for cell in dict.fromkeys(cells):
        try:
            counts[cell] = _count(cell, sheet)
        except ValueError as problem:
            raise sheet.error(cells.index(cell), f"the count {cell[:40]!r} {problem}") from None
    return list(map(counts.__getitem__, cells))


def _count(cell: str, sheet: "Sheet") -> int:
    """Stricter than other numbers, since a count must be exact."""
    if whole := _WHOLE.fullmatch(cell):
        return int(whole[1])
    power = _SCIENTIFIC.fullmatch(cell)
    # R writes exactly 100000 as 1e+05. A spreadsheet writes a capital E, and may have rounded.
    if power and (power[2] == "e" or len(power[1]) >= int(power[3])) and float(cell).is_integer():
        return int(float(cell))
    if _GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", cell))
    if either := _EITHER_WAY.fullmatch(cell):
        units, mark, rest = either.groups()
        # Where commas also separate the columns, 1,234 is not a decimal.
        decimal = sheet.decimal or ("." if mark == sheet.delimiter == "," else None)
        if decimal is None:
            other = mention("decimal", "comma" if mark == "." else "point")
            raise ValueError(f"could be a decimal; if it is {units + rest}, say so with {other}")
        if decimal != mark or rest == "000":
            return int(units if decimal == mark else units + rest)
    raise ValueError("must be a plain whole number, such as 0 or 1234. Mend or remove it")
