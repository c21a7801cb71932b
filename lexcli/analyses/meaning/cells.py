"""Messages and meanings as cells hold them: spaced, printed as lists, or as Python's own."""

import ast
import json
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.meaning.attributes import UNNAMED, Columns
from lexcli.core.errors import InputError, refuse_unused
from lexcli.core.wording import mention

Blame = Callable[[int, str], InputError]
"""Makes the error for a problem in a row."""

_BRACKETED = re.compile(r"(?:tensor\(|array\()?\[(.*)\](?:,[^\]]*\)|\))?|\((.*)\)", re.DOTALL)
_COMMAS = re.compile(r"([^\s,]+(,\s*[^\s,]+)*)?")
_JOINED_NUMBERS = re.compile(r"(\d+([-_|;]\d+)*)?")
_WRAPPED = re.compile(r"\b(?:np\.\w+|tensor)\(([^(),]*)[^()]*\)")
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,]+""")
_CODE = re.compile(r"_|^0\d")  # Python would read 1_11 and 11_1 as one number, and 01 and 001.
_UNPARSED = ValueError, SyntaxError, RecursionError, MemoryError, TypeError
_ARGMAX = "for one-hot vectors, give argmax(-1)"


def split_messages(name: str, said: list[Any], symbols: str | None, blame: Blame) -> list[Any]:
    """Cut the messages that are text into their symbols."""
    kinds = set(map(type, said))
    if type(None) in kinds:
        row = next(row for row, message in enumerate(said) if message is None)
        raise blame(row, "there is no message; write [] for an empty one")
    if str not in kinds:
        refuse_unused(f"is for messages that are text, and {name} has none", symbols=symbols)
        return said
    texts = list(dict.fromkeys(message for message in said if isinstance(message, str)))
    split = [list(_composed(text)) for text in texts] if symbols == "characters" else _split(texts)
    parts = dict(zip(texts, split, strict=True))
    words = [text for text in texts if len(text) > 1 and parts[text] == [text]]
    if symbols is None and words and (2 * len(words) > len(texts) or max(map(len, split)) == 1):
        raise InputError(
            f"{name}: a message such as {words[0][:40]!r} could be one symbol or several. Say "
            f"which, with {mention('symbols', 'tokens')} or {mention('symbols', 'characters')}"
        )
    return [parts[message] if isinstance(message, str) else message for message in said]


def holds_several(cell: Any) -> bool:
    """Whether it is a list or an object, or one as printed."""
    if isinstance(cell, str):
        return cell.startswith("{") or _BRACKETED.fullmatch(cell) is not None
    return isinstance(cell, list | tuple | Mapping) or getattr(cell, "ndim", 0) > 0


def spread(meanings: list[Any], blame: Blame, prefix: str = UNNAMED) -> Columns:
    """A column for each attribute of meanings that are arrays, objects or single values."""
    kinds = set(map(type, meanings))
    if str in kinds and kinds <= {str, type(None)}:
        texts = [text for text in dict.fromkeys(meanings) if text is not None]
        parsed = dict(zip(texts, _parse_meanings(texts), strict=True))
        meanings = list(map(parsed.get, meanings))
    elif not kinds <= {list, tuple, dict, int, float}:
        meanings = list(map(_plain, meanings))
    first = meanings[0] if meanings else None
    if isinstance(first, Mapping):
        for row, each in enumerate(meanings):
            if not isinstance(each, Mapping) or each.keys() != first.keys():
                raise blame(
                    row, f"the meaning must name {', '.join(map(str, first))}, as the first does"
                )
        stem = "" if prefix == UNNAMED else prefix
        named = {f"{stem}{key}": [each[key] for each in meanings] for key in first}
    elif isinstance(first, list | tuple):
        for row, each in enumerate(meanings):
            if not isinstance(each, list | tuple) or len(each) != len(first):
                raise blame(row, f"the meaning must have {len(first)} values, as the first has")
        named = {f"{prefix}{k + 1}": [each[k] for each in meanings] for k in range(len(first))}
    else:
        named = {"meaning": meanings}
    if not named:
        raise blame(0, "the meaning is empty")
    return {key: column_of(key, values, blame) for key, values in named.items()}


def column_of(key: str, values: list[Any], blame: Blame) -> NDArray[Any]:
    """Numbers or truth values if every value is or spells one, and otherwise text."""
    if not set(map(type, values)) <= {int, float, bool, str}:
        values = list(map(_plain, values))
        for row, value in enumerate(values):
            if value is None:
                raise blame(row, f"{key} has no value; fill it in, or remove the row")
            if not np.isscalar(value):
                problem = f"{key} must be one number or text ({_ARGMAX}), not {str(value)[:40]}"
                raise blame(row, problem)
    column = np.array(values)
    if column.dtype.kind not in "biuf":
        distinct, numbers = np.unique(column.astype(str), return_inverse=True)
        column = _spelled(list(map(_composed, distinct.tolist())))[numbers]
    if column.dtype.kind == "f" and not (finite := np.isfinite(column)).all():
        raise blame(int(finite.argmin()), f"{key} has no finite value; mend or remove the row")
    return column


def _spelled(texts: list[str]) -> NDArray[Any]:
    if all(text.lower() in ("true", "false") for text in texts):
        return np.array([text.lower() == "true" for text in texts])
    if not any(map(_CODE.search, texts)):
        for kind in (np.int64, np.float64):
            with suppress(ValueError, OverflowError):
                return np.array(texts).astype(kind)
    return np.array(texts)


def _parse_meanings(texts: Sequence[str]) -> Sequence[Any]:
    """Printed objects and lists, or a word for each attribute."""
    if all(text.startswith("{") for text in texts):
        for parse in (json.loads, lambda text: ast.literal_eval(_WRAPPED.sub(r"\1", text))):
            with suppress(*_UNPARSED):
                return [parse(text) for text in texts]
    parts = _split(texts)
    if holds_several(texts[0]):
        return parts
    if odd := [text for text, part in zip(texts, parts, strict=True) if len(part) != len(parts[0])]:
        raise InputError(
            f"the meanings {texts[0][:40]!r} and {odd[0][:40]!r} differ in their number of parts. "
            f"Mend them, or take each as one value with {mention('attributes', 'meaning')}"
        )
    return texts if len(parts[0]) == 1 else parts


def _split(texts: Sequence[str]) -> list[list[Any]]:
    """Lists in cells: 1 2 3, 1,2,3 or 1-2-3, or as Python, numpy or JSON prints them."""
    found = [_BRACKETED.fullmatch(text) for text in texts]
    bare = [text for match, text in zip(found, texts, strict=True) if text and not match]
    if not bare:
        return [_items(match[match.lastindex or 1]) if match else [] for match in found]
    if 2 * len(bare) < len(texts) - 1:
        raise InputError(f"{bare[0][:40]!r} is no list in brackets, as the others are: mend it")
    if all(map(_JOINED_NUMBERS.fullmatch, texts)):
        return [re.findall(r"\d+", text) for text in texts]
    if all(map(_COMMAS.fullmatch, texts)):
        return [text.replace(",", " ").split() for text in texts]
    return [text.split() for text in texts]


def _items(inside: str) -> list[Any]:
    with suppress(*_UNPARSED):
        return list(json.loads(f"[{inside}]"))
    if inside.startswith("["):
        raise InputError(f"[{inside[:40]}… is a list of lists: {_ARGMAX} before you save it")
    items = _ITEM.findall(_WRAPPED.sub(r"\1", inside))
    for place, item in enumerate(items):
        if item == "...":
            raise InputError(f"[{inside[:40]}] was cut short as it was saved: save it as a list")
        with suppress(*_UNPARSED):
            items[place] = ast.literal_eval(item)
    return items


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
