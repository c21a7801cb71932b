"""Read a language from a file, a table or Python's arrays."""

import ast
import json
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.meaning.attributes import UNNAMED, Columns, read_attributes
from lexcli.analyses.meaning.language import Language
from lexcli.analyses.meaning.settings import NO_COUNTS, LanguageSettings
from lexcli.core.arrays import Integers
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.wording import mention
from lexcli.corpus.objects import as_list
from lexcli.corpus.reading import read_messages

if TYPE_CHECKING:
    from lexcli.tables.sheet import Sheet

LONGEST_MESSAGE = 1000
MOST_ROWS = 10**8

Blame = Callable[[int, str], InputError]
"""Makes the error for a problem in a row."""

_BRACKETED = re.compile(r"(?:tensor\(|array\()?\[(.*)\](?:,[^\]]*\)|\))?|\((.*)\)", re.DOTALL)
_COMMAS = re.compile(r"([^\s,]+(,\s*[^\s,]+)*)?")
_WHOLE = re.compile(r"\d+([.,]0*)?")
_COUNTS = ("count", "counts", "freq", "frequency", "weight")
_BOOKKEEPING = re.compile(r"(.*_)?(id|idx|index)|unnamed.*|row|epoch|step|seed|run|split|held_out")


def from_arrays(name: str, messages: Any, meanings: Any, settings: LanguageSettings) -> Language:
    refuse_unused(
        "is for tables, not for messages and meanings that are given apart",
        message_column=settings.message_column,
        count_column=settings.count_column,
        decimal=settings.decimal,
    )

    def blame(row: int, problem: str) -> InputError:
        return InputError(f"{name}, row {row + 1}: {problem}")

    said = as_list(messages)
    columns: Columns
    if isinstance(meanings, Mapping) or hasattr(meanings, "columns"):
        from lexcli.tables.reading import read_sheet

        sheet = read_sheet(meanings, name="meanings")
        columns = {key: _column(key, sheet.values(key), blame) for key in sheet.columns}
    else:
        columns = _spread(as_list(meanings), blame)
    if not said or {len(column) for column in columns.values()} != {len(said)}:
        raise InputError(
            f"there are {len(said):,} messages and {len(next(iter(columns.values()), ())):,} "
            "meanings: give one or more messages, and a meaning for each"
        )
    columns = _chosen(name, columns, settings)
    return _language(name, said, columns, np.ones(len(said), np.int64), settings, blame)


def from_sheet(name: str, sheet: "Sheet", settings: LanguageSettings) -> Language:
    message = sheet.find(settings.message_column or "message", "message_column")
    counted, counts = _counts(sheet, settings)
    others = [key for key in sheet.columns if key not in (message, counted)]
    names = _named(settings)
    if "meaning" in others and not (names and set(names) <= set(others)):
        columns = _chosen(name, _spread(sheet.values("meaning"), sheet.error), settings)
    else:
        keys = [sheet.find(key, "attributes") for key in names] if names else others
        if not keys:
            raise InputError(f"{sheet.name} has messages but no meanings: add a column of them")
        columns = {key: _column(key, _cells(sheet, key, settings), sheet.error) for key in keys}
        if not names:
            _refuse_bookkeeping(sheet, columns)
    said = sheet.values(message) if sheet.delimiter is None else sheet.texts(message)
    return _language(name, said, columns, counts, settings, sheet.error)


def _language(
    name: str,
    said: list[Any],
    columns: Columns,
    counts: Integers,
    settings: LanguageSettings,
    blame: Blame,
) -> Language:
    corpus = read_messages(_split_texts(name, said, settings.symbols, blame), settings, name)
    lengths = corpus.lengths()
    if (width := int(lengths.max())) > LONGEST_MESSAGE:
        problem = f"a message of {width:,} symbols is past the limit of {LONGEST_MESSAGE:,}"
        raise blame(int(lengths.argmax()), problem)
    messages = np.full((len(lengths), width), -1, np.min_scalar_type(-len(corpus.alphabet) - 1))
    messages[np.arange(width) < lengths[:, None]] = corpus.series[corpus.series != corpus.end]
    if not (used := counts > 0).all():
        messages, counts = messages[used], counts[used]
        columns = {key: column[used] for key, column in columns.items()}
    attributes = read_attributes(name, columns, counts, settings)
    return Language.of(name, corpus.alphabet, messages, attributes, counts)


def _split_texts(name: str, said: list[Any], symbols: str | None, blame: Blame) -> list[Any]:
    """Cut the messages that are text into their symbols."""
    kinds = set(map(type, said))
    if type(None) in kinds:
        raise blame(said.index(None), "there is no message; write [] for an empty one")
    if str not in kinds:
        refuse_unused(f"is for messages that are text, and {name} has none", symbols=symbols)
        return said
    texts = list(dict.fromkeys(message for message in said if isinstance(message, str)))
    parts = dict(
        zip(texts, map(list, texts) if symbols == "letters" else _split(texts), strict=True)
    )
    words = [text for text in texts if len(text) > 1 and parts[text] == [text]]
    if symbols is None and words and max(map(len, parts.values())) == 1:
        raise InputError(
            f"{name}: a message such as {words[0][:40]!r} could be one symbol or several. Say "
            f"which, with {mention('symbols', 'tokens')} or {mention('symbols', 'letters')}"
        )
    return [parts[message] if isinstance(message, str) else message for message in said]


def _split(texts: Sequence[str]) -> list[list[Any]]:
    """Lists as a cell holds them: 1 2 3, or 1,2,3, or as Python, numpy or JSON prints them."""
    found = [_BRACKETED.fullmatch(text) for text in texts]
    if all(match or not text for match, text in zip(found, texts, strict=True)):
        return [_items(match[match.lastindex or 1]) if match else [] for match in found]
    if all(map(_COMMAS.fullmatch, texts)):
        return [text.replace(",", " ").split() for text in texts]
    return [text.split() for text in texts]


def _items(inside: str) -> list[Any]:
    with suppress(ValueError, RecursionError):
        return list(json.loads(f"[{inside}]"))
    items = re.findall(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,]+""", inside)
    for place, item in enumerate(items):
        if item == "...":
            raise InputError(f"[{inside[:40]}] was cut short as it was saved: save it as a list")
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
            items[place] = ast.literal_eval(item)
    return items


def _spread(meanings: list[Any], blame: Blame) -> Columns:
    """A column for each attribute of meanings that are arrays, objects or single values."""
    kinds = set(map(type, meanings))
    if kinds == {str}:
        texts = list(dict.fromkeys(meanings))
        parsed = dict(zip(texts, _parse_meanings(texts), strict=True))
        meanings = [parsed[text] for text in meanings]
    elif not kinds <= {list, tuple, dict, int, float}:
        meanings = [each.tolist() if hasattr(each, "tolist") else each for each in meanings]
    first = meanings[0] if meanings else None
    if isinstance(first, Mapping):
        for row, each in enumerate(meanings):
            if not isinstance(each, Mapping) or each.keys() != first.keys():
                raise blame(
                    row, f"the meaning must name {', '.join(map(str, first))}, as the first does"
                )
        named = {str(key): [each[key] for each in meanings] for key in first}
    elif isinstance(first, list | tuple):
        for row, each in enumerate(meanings):
            if not isinstance(each, list | tuple) or len(each) != len(first):
                raise blame(row, f"the meaning must have {len(first)} values, as the first has")
        named = {f"{UNNAMED}{k + 1}": [each[k] for each in meanings] for k in range(len(first))}
    else:
        named = {"meaning": meanings}
    if not named:
        raise blame(0, "the meaning is empty")
    return {key: _column(key, values, blame) for key, values in named.items()}


def _parse_meanings(texts: Sequence[str]) -> Sequence[Any]:
    """Printed objects and lists. Texts with unequal numbers of words are single values."""
    if all(text.startswith("{") for text in texts):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
                return [parse(text) for text in texts]
    parts = _split(texts)
    is_list = _BRACKETED.fullmatch(texts[0]) or {len(part) for part in parts} == {
        len(parts[0])
    } != {1}
    return parts if is_list else texts


def _cells(sheet: "Sheet", key: str, settings: LanguageSettings) -> list[Any]:
    values = sheet.values(key)
    if sheet.delimiter and settings.meaning_type != "categorical" and sheet.is_numeric(key):
        has_marks = any(re.search(r"\d[.,]\d", text) for text in set(values) if text)
        return sheet.numbers(key).tolist() if has_marks else values
    return values


def _column(key: str, values: list[Any], blame: Blame) -> NDArray[Any]:
    """Numbers if every value is or spells one, and otherwise text."""
    if not set(map(type, values)) <= {int, float, bool, str}:
        for row, value in enumerate(values):
            if value is None:
                raise blame(row, f"{key} has no value; fill it in, or remove the row")
            if not np.isscalar(value):
                raise blame(row, f"{key} must be one number or text, not {str(value)[:40]}")
    column = np.array(values)
    if column.dtype.kind not in "biuf":
        distinct, numbers = np.unique(column.astype(str), return_inverse=True)
        distinct = np.array([unicodedata.normalize("NFC", text) for text in distinct.tolist()])
        for kind in (np.int64, np.float64, np.str_):
            with suppress(ValueError, OverflowError):
                column = distinct.astype(kind)[numbers]
                break
    if column.dtype.kind == "f" and not (finite := np.isfinite(column)).all():
        raise blame(int(finite.argmin()), f"{key} has no finite value; mend or remove the row")
    return column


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


def _refuse_bookkeeping(sheet: "Sheet", columns: Columns) -> None:
    """A row's number or its run would pass for an attribute, and change every measure."""
    suspects = [
        key
        for key, column in columns.items()
        if key in _COUNTS
        or _BOOKKEEPING.fullmatch(key)
        or (column.dtype.kind != "f" and len(np.unique(column)) == len(column))
    ]
    if suspects and len(columns) > 1:
        rest = [key for key in columns if key not in suspects] or list(columns)
        raise InputError(
            f"{sheet.name}: the column {suspects[0]} may be no attribute of the meanings. "
            f"Name those that are, as in {mention('attributes', ','.join(rest))}"
        )
