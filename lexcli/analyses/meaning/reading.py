"""Read a language from a file, a table or Python's arrays."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.meaning.attributes import MISSING_MARKS, UNNAMED, Columns, read_attributes
from lexcli.analyses.meaning.cells import Blame, column_of, holds_several, split_messages, spread
from lexcli.analyses.meaning.language import Language
from lexcli.analyses.meaning.settings import EVERY_COLUMN, NO_COUNTS, LanguageSettings
from lexcli.core.arrays import Integers
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.names import COUNT_COLUMNS, listed
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.corpus.objects import as_list
from lexcli.corpus.reading import read_messages
from lexcli.corpus.series import Unpadded
from lexcli.corpus.settings import KEEP_ALL
from lexcli.measures.distinct import number_rows

if TYPE_CHECKING:
    from lexcli.tables.sheet import Sheet

LONGEST_MESSAGE = 1000
MOST_ROWS = 10**8

_WHOLE = re.compile(r"\d+([.,]0*)?")
_DECIMAL_COMMA = re.compile(r"-?\d+(,\d+)?")
_NOT_WHOLE = re.compile(r"\d[.,]\d|^#?N/?A$")
_OCCASIONS = re.compile(r"epoch|step|seed|run|generation|chain|participant|subject|speaker")
_UNMERGED_ROWS = 1000  # The checks for padding and for one-hot meanings draw on repeats too.


def from_arrays(name: str, messages: Any, meanings: Any, settings: LanguageSettings) -> Language:
    refuse_unused(
        "is for tables, not for messages and meanings that are given apart",
        message_column=settings.message_column,
        count_column=settings.count_column,
        decimal=settings.decimal,
    )

    def blame(row: int, problem: str) -> InputError:
        return InputError(f"{name}, row {row + 1}: {problem}")

    said = messages if isinstance(messages, Unpadded) else as_list(messages)
    columns: Columns
    meanings = {"meaning": meanings} if _named(settings) == ["meaning"] else meanings
    if isinstance(meanings, Mapping) or hasattr(meanings, "columns"):
        from lexcli.tables.reading import read_sheet

        sheet = read_sheet(meanings, name="meanings")
        columns = {key: column_of(key, sheet.values(key), blame) for key in sheet.columns}
    else:
        columns = spread(as_list(meanings), blame)
    if not said or {len(column) for column in columns.values()} != {len(said)}:
        raise InputError(
            f"there are {len(said):,} messages and {len(next(iter(columns.values()), ())):,} "
            "meanings: give one or more messages, and a meaning for each"
        )
    columns = _chosen(name, columns, settings)
    return _language(name, said, columns, np.ones(len(said), np.int64), settings, blame)


def from_sheet(name: str, sheet: "Sheet", settings: LanguageSettings) -> Language:
    spoken = [sheet.find(n, "message_column") for n in listed(settings.message_column or "message")]
    counted, counts = _counts(sheet, settings)
    others = [key for key in sheet.columns if key not in (*spoken, counted)]
    if "padded" in others and sheet.levels("padded")[1] in (["false"], ["False"], ["FALSE"]):
        others.remove("padded")
        settings = replace(settings, padding=settings.padding or KEEP_ALL)
    if not others:
        raise InputError(f"{sheet.name} has messages but no meanings: add a column of them")
    keys = _meaning_columns(sheet, others, settings)
    for key in others:
        if _OCCASIONS.fullmatch(key) and key not in keys and not sheet.is_constant(key):
            notes.warning(
                f"{name} has more than one {key}, and all are measured as one language. To "
                "compare them, give each as a table of its own."
            )
    sheet, counts = _merged(sheet, [*spoken, *keys], counts)
    parts = [_attributes(sheet, key, f"{key}_" if keys[1:] else UNNAMED, settings) for key in keys]
    columns: Columns = {key: column for part in parts for key, column in part.items()}
    if list(columns) == ["meaning"] and others[1:] and not settings.attributes:
        raise _which_columns(sheet, others)  # red_square may name what the others spell out.
    if _named(settings) != keys:
        columns = _chosen(name, columns, settings)
    said = _messages(sheet, spoken, settings)
    return _language(name, said, columns, counts, settings, sheet.error)


def _meaning_columns(sheet: "Sheet", others: list[str], settings: LanguageSettings) -> list[str]:
    names = _named(settings)
    if names and set(names) <= set(others):
        return names
    takes_all = names == [EVERY_COLUMN]
    if "meaning" in others and (not takes_all or holds_several(sheet.values("meaning")[0])):
        return ["meaning"]
    if takes_all or (not names and len(others) == 1):
        return others
    if not names:
        raise _which_columns(sheet, others)
    return [sheet.find(key, "attributes") for key in names]


def _which_columns(sheet: "Sheet", others: list[str]) -> InputError:
    """A row's number, its score or its speaker would pass for an attribute."""
    return InputError(
        f"{sheet.name}: say which of its columns are attributes of the meanings, as any other "
        f"would change every measure. It has {shorten(', '.join(others), 200, placeholder=' …')}. "
        f"Name them with {mention('attributes')}, or take each with "
        f"{mention('attributes', EVERY_COLUMN)}"
    )


def _merged(sheet: "Sheet", keys: list[str], counts: Integers) -> tuple["Sheet", Integers]:
    """Add up the rows that are alike in these columns, so that reading costs little for repeats."""
    from lexcli.tables.objects import object_sheet

    # Equal lines of JSON share their values, which are slow to compare in any other way.
    shared = {k: np.fromiter(map(id, sheet.objects[k]), int) for k in keys if k in sheet.objects}
    codes = [shared[key] if key in shared else sheet.levels(key)[0] for key in keys]
    early = np.arange(len(sheet)).clip(max=_UNMERGED_ROWS)
    numbers, rows = number_rows(np.column_stack([*codes, early]))
    counts, rows = np.bincount(numbers, counts).astype(np.int64)[rows.argsort()], np.sort(rows)
    if not sheet.objects:
        return sheet.take(np.isin(np.arange(len(sheet)), rows)), counts
    kept = {key: list(map(sheet.values(key).__getitem__, rows.tolist())) for key in keys}
    cells = object_sheet(sheet.name, kept).cells
    return replace(sheet, cells=cells, objects=kept, lines=sheet.lines[rows]), counts


def _messages(sheet: "Sheet", keys: list[str], settings: LanguageSettings) -> list[Any]:
    """From one column, or from a column for each position."""
    if len(keys) > 1:
        said = []
        for row, cells in enumerate(zip(*map(sheet.values, keys), strict=True)):
            said.append([_symbol(cell) for cell in cells if cell is not None and cell == cell])
            if not all(cell is not None and cell == cell for cell in cells[: len(said[-1])]):
                raise sheet.error(row, "the message has a gap; fill it in, or remove the row")
        return said
    if sheet.delimiter is None:  # pandas reads the message 565 as a number.
        said = sheet.values(keys[0])
        return list(map(str, said)) if set(map(type, said)) == {int} else said
    if "" in (texts := sheet.texts(keys[0])):
        place = sheet.place(texts.index(""))
        if settings.symbols is None:
            raise InputError(
                f"{place}: the message is empty, or missing. Remove any row where nothing was "
                f"recorded, or count empty messages with {mention('symbols', 'tokens')}"
            )
        notes.warning(f"{place}: an empty cell counts as an empty message.")
    return texts


def _symbol(cell: Any) -> Any:
    """pandas writes 5 as 5.0 in a column that has gaps."""
    return re.split("[.,]", cell)[0] if isinstance(cell, str) and _WHOLE.fullmatch(cell) else cell


def _attributes(sheet: "Sheet", key: str, prefix: str, settings: LanguageSettings) -> Columns:
    """The attributes that one column holds: itself, or the items of its lists or objects."""
    values = sheet.values(key)
    texts = [text for text in set(values) if text] if sheet.delimiter else []
    has_commas = sheet.delimiter == ";" or settings.decimal == "comma"
    is_decimal = has_commas and all(map(_DECIMAL_COMMA.fullmatch, texts))
    has_words = key == "meaning" and key not in _named(settings) and not is_decimal
    if has_words or holds_several(values[0]):
        return spread(values, sheet.error, prefix)
    may_be_real = settings.meaning_type != "categorical" and any(map(_NOT_WHOLE.search, texts))
    if may_be_real and sheet.is_numeric(key):
        values = sheet.numbers(key).tolist()
    return {key: column_of(key, values, sheet.error)}


def _language(
    name: str,
    said: list[Any],
    columns: Columns,
    counts: Integers,
    settings: LanguageSettings,
    blame: Blame,
) -> Language:
    alphabet, messages = _coded(name, said, settings, blame)
    if not (used := counts > 0).all():
        messages, counts = messages[used], counts[used]
        columns = {key: column[used] for key, column in columns.items()}
    attributes = read_attributes(name, columns, counts, settings)
    return Language.of(name, alphabet, messages, attributes, counts)


def _coded(
    name: str, said: list[Any], settings: LanguageSettings, blame: Blame
) -> tuple[Sequence[str], NDArray[Any]]:
    """The alphabet, and each row's symbols with −1 after the end."""
    rows = split_messages(name, said, settings.symbols, blame)
    if rows and all(
        isinstance(row, list) and not row for row in rows
    ):  # Agents that pay for length can fall silent.
        return [], np.full((len(rows), 1), -1, np.int8)
    corpus = read_messages(rows, settings, name)
    if settings.padding is None and (marks := MISSING_MARKS.intersection(corpus.alphabet)):
        raise InputError(
            f"{name}: the symbol {min(marks)} may mark a missing one. Remove any row where nothing "
            f"was recorded; drop it from messages' ends with {mention('padding', min(marks))};"
            f" or keep it with {mention('padding', KEEP_ALL)}"
        )
    lengths = corpus.lengths()
    if (width := int(lengths.max())) > LONGEST_MESSAGE:
        problem = f"a message of {width:,} symbols is past the limit of {LONGEST_MESSAGE:,}"
        raise blame(int(lengths.argmax()), problem)
    messages = np.full((len(lengths), width), -1, np.min_scalar_type(-len(corpus.alphabet) - 1))
    messages[np.arange(width) < lengths[:, None]] = corpus.series[corpus.series != corpus.end]
    if width > 2 and set(corpus.alphabet) - {corpus.alphabet[corpus.end]} == {"0", "1"}:
        ones = (messages == corpus.alphabet.index("1")).sum(axis=1)
        if (ones == 1).all() and (lengths == width).all():
            notes.warning(f"{name}: if each message is one symbol, one-hot, give its argmax(-1).")
    return corpus.alphabet, messages


def _named(settings: LanguageSettings) -> list[str]:
    if settings.attributes is None:
        return []
    from lexcli.tables.sheet import column_key

    return [column_key(name) for name in listed(settings.attributes)]


def _chosen(name: str, columns: Columns, settings: LanguageSettings) -> Columns:
    if (names := _named(settings)) in ([], [EVERY_COLUMN]):
        return columns
    from lexcli.tables.sheet import column_key

    keys = {column_key(key): key for key in columns}
    if unknown := [each for each in names if each not in keys]:
        raise SettingError(
            "attributes", f"{name} has no attribute {unknown[0]!r}; it has {', '.join(columns)}"
        )
    return {keys[each]: columns[keys[each]] for each in names}


def _counts(sheet: "Sheet", settings: LanguageSettings) -> tuple[str | None, Integers]:
    """The column that holds counts, if any, and each row's count."""
    if settings.count_column is None or settings.count_column == NO_COUNTS:
        likely = [
            key
            for key in COUNT_COLUMNS
            if key in sheet.columns
            and key not in _named(settings)
            and all(_WHOLE.fullmatch(text or "") for text in sheet.levels(key)[1])
        ]
        if likely and settings.count_column is None:
            raise InputError(
                f"{sheet.name} has a column {likely[0]}. Repeat each row so often with "
                f"{mention('count_column', likely[0])}, leave it out with "
                f"{mention('count_column', NO_COUNTS)}, or list it in {mention('attributes')}"
            )
        return next(iter(likely), None), np.ones(len(sheet), np.int64)
    key = sheet.find(settings.count_column, "count_column")
    counts = sheet.numbers(key)
    if not (whole := (counts >= 0) & (counts == np.floor(counts))).all():
        raise sheet.error(int(whole.argmin()), f"{key} must be a whole number, 0 or more")
    if not 0 < counts.sum() <= MOST_ROWS:
        raise InputError(f"{sheet.name}: the counts must add up to between 1 and {MOST_ROWS:,}")
    return key, counts.astype(np.int64)
