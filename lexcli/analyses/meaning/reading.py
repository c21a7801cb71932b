"""Read a language from a file, a table or Python's arrays."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lexcli.analyses.meaning.attributes import UNNAMED, Columns, is_fractional, read_attributes
from lexcli.analyses.meaning.cells import Blame, column_of, holds_several, split_messages, spread
from lexcli.analyses.meaning.language import Language
from lexcli.analyses.meaning.settings import NO_COUNTS, LanguageSettings
from lexcli.core.arrays import Integers
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.corpus.objects import as_list
from lexcli.corpus.reading import read_messages
from lexcli.corpus.series import Unpadded
from lexcli.corpus.settings import KEEP_ALL
from lexcli.measures.distinct import number_rows, number_values

if TYPE_CHECKING:
    from lexcli.tables.sheet import Sheet

LONGEST_MESSAGE = 1000
MOST_ROWS = 10**8

_WHOLE = re.compile(r"\d+([.,]0*)?")
_DECIMAL_COMMA = re.compile(r"-?\d+(,\d+)?")
_NOT_WHOLE = re.compile(r"\d[.,]\d|^#?N/?A$")
_COUNTS = ("count", "counts", "freq", "frequency", "weight")
_OCCASIONS = re.compile(r"epoch|step|seed|run|generation|chain|participant|subject|speaker")
_BOOKKEEPING = re.compile(
    rf"{_OCCASIONS.pattern}|(.*_)?(id|idx|index)|unnamed.*|row|trial|round|batch|split|held_out"
    r"|labels?|correct|success|acc|accuracy|loss|reward|probability|rt|(message|receiver)_.*"
)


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
    spoken, said = _messages(sheet, settings)
    counted, counts = _counts(sheet, settings)
    if "padded" in sheet.columns and {text.lower() for text in sheet.texts("padded")} == {"false"}:
        spoken, settings = (
            [*spoken, "padded"],
            replace(settings, padding=settings.padding or KEEP_ALL),
        )
    others = [key for key in sheet.columns if key not in (*spoken, counted)]
    if not others:
        raise InputError(f"{sheet.name} has messages but no meanings: add a column of them")
    columns = _meanings(name, sheet, others, settings)
    for key in others:
        if _OCCASIONS.fullmatch(key) and key not in columns and not sheet.is_constant(key):
            notes.warning(
                f"{name} has more than one {key}, and all are measured as one language. To "
                "compare them, give each as a table of its own."
            )
    return _language(name, said, columns, counts, settings, sheet.error)


def _messages(sheet: "Sheet", settings: LanguageSettings) -> tuple[list[str], list[Any]]:
    """The columns that hold the messages, whole or a symbol in each, and the messages."""
    names = (settings.message_column or "message").split(",")
    keys = [sheet.find(name, "message_column") for name in names]
    if len(keys) > 1:
        rows = zip(*map(sheet.values, keys), strict=True)
        said = [
            [_symbol(cell) for cell in row if cell is not None and cell == cell] for row in rows
        ]
        return keys, said
    if sheet.delimiter is None:
        return keys, sheet.values(keys[0])
    if "" in (texts := sheet.texts(keys[0])):
        notes.warning(
            f"{sheet.place(texts.index(''))}: an empty cell counts as an empty message "
            f"({texts.count(''):,} in all). Remove any row where nothing was recorded."
        )
    return keys, texts


def _symbol(cell: Any) -> Any:
    """pandas writes 5 as 5.0 in a column that has gaps."""
    return re.split("[.,]", cell)[0] if isinstance(cell, str) and _WHOLE.fullmatch(cell) else cell


def _meanings(name: str, sheet: "Sheet", others: list[str], settings: LanguageSettings) -> Columns:
    names = _named(settings)
    if "meaning" in others and not (names and set(names) <= set(others)):
        whole = _attributes(sheet, "meaning", UNNAMED, settings)
        # A single value, such as red_square, may only name what the other columns spell out.
        if list(whole) != ["meaning"]:
            return _chosen(name, whole, settings)
    keys = [sheet.find(key, "attributes") for key in names] or others
    if names or len(keys) == 1:
        prefixes = {key: f"{key}_" if keys[1:] else UNNAMED for key in keys}
        parts = [_attributes(sheet, key, prefix, settings) for key, prefix in prefixes.items()]
        return {key: column for part in parts for key, column in part.items()}
    # A row's number or its run would pass for an attribute, and change every measure.
    kept = [key for key in keys if key not in _COUNTS and not _BOOKKEEPING.fullmatch(key)]
    columns: dict[str, Any] = {}
    if arrays := [key for key in kept if holds_several(sheet.values(key)[0])]:
        kept = arrays[:1]
    elif kept:
        for key in kept:
            columns |= _attributes(sheet, key, UNNAMED, settings)
        identifiers = _identifiers(columns) if len(kept) > 1 else []
        kept = [key for key in kept if key not in identifiers]
    if suspects := [key for key in keys if key not in kept]:
        raise InputError(
            f"{sheet.name}: the column {suspects[0]} may be no attribute of the meanings. "
            f"Name those that are, as in {mention('attributes', ','.join(kept or keys))}"
        )
    return columns


def _attributes(sheet: "Sheet", key: str, prefix: str, settings: LanguageSettings) -> Columns:
    """The attributes that one column holds: itself, or the items of its lists or objects."""
    values = sheet.values(key)
    texts = [text for text in set(values) if text] if sheet.delimiter else []
    has_commas = sheet.delimiter == ";" or settings.decimal == "comma"
    is_decimal = has_commas and all(map(_DECIMAL_COMMA.fullmatch, texts))
    if holds_several(values[0]) or (key == "meaning" and not is_decimal):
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
    corpus = read_messages(split_messages(name, said, settings.symbols, blame), settings, name)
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
    if not (used := counts > 0).all():
        messages, counts = messages[used], counts[used]
        columns = {key: column[used] for key, column in columns.items()}
    attributes = read_attributes(name, columns, counts, settings)
    return Language.of(name, corpus.alphabet, messages, attributes, counts)


def _named(settings: LanguageSettings) -> list[str]:
    if settings.attributes is None:
        return []
    from lexcli.tables.sheet import column_key

    return [column_key(name) for name in settings.attributes.split(",")]


def _chosen(name: str, columns: Columns, settings: LanguageSettings) -> Columns:
    if not (names := _named(settings)):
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
            for key in _COUNTS
            if key in sheet.columns
            and key not in _named(settings)
            and all(_WHOLE.fullmatch(text) for text in set(sheet.texts(key)))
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


def _identifiers(columns: Columns) -> list[str]:
    """The columns that tell every row apart, or that alone settle two or more others."""
    codes = np.column_stack([number_values(column[:, None]) for column in columns.values()])
    sizes, meanings = codes.max(axis=0) + 1, len(number_rows(codes)[1])
    return [
        key
        for key, size in zip(columns, sizes, strict=True)
        if size == meanings > 2
        and (size == len(codes) or np.count_nonzero(sizes > 1) > 2)
        and not is_fractional(columns[key])
    ]
