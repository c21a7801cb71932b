"""Messages and tagged sentences that are already in Python: lists, arrays and tensors."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from lexcli.core.errors import InputError
from lexcli.core.wording import mention
from lexcli.corpus.coding import END, BadEntry, Coder, Request
from lexcli.corpus.formats.sequences import spell_token
from lexcli.corpus.series import Codes, Unpadded
from lexcli.corpus.tagsets import NO_TAG, spell_tagged

MESSAGES, SENTENCES, COUNTS = "messages", "sentences", "counts"
_AT_ONCE = 1 << 14
_TEXT = (str, bytes, os.PathLike)


def as_list(values: Any) -> list[Any]:
    """The items of any sequence. Those of an array, a tensor or a DataFrame become plain Python."""
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, (*_TEXT, Mapping)) or not isinstance(values, Iterable):
        raise InputError(f"expected a list, an array or a tensor, not {_show(values)}")
    return values if type(values) is list else list(values)


def is_token(value: Any) -> bool:
    return isinstance(value, (str, Real)) or getattr(value, "ndim", None) == 0


def classify(given: Any) -> tuple[str, Any]:
    """Whether a corpus holds messages, tagged sentences, counts or lines of text, and those."""
    if isinstance(given, Mapping):
        return COUNTS, given
    if isinstance(given, Unpadded):
        return MESSAGES, given
    is_table = hasattr(given, "columns")
    if is_table or getattr(given, "ndim", None) == 2:
        matrix = np.asarray(given.detach().cpu() if hasattr(given, "detach") else given)
        if matrix.dtype.kind in "iu":
            return MESSAGES, matrix
        if is_table and matrix.dtype.kind != "f":
            raise InputError(
                "a table's rows are taken for messages only if they are all numbers. Give its "
                "column of messages, a list of (word, tag) for each sentence, or for counts "
                "dict(zip(words, counts))"
            )
    items = as_list(given)
    if items and all(isinstance(item, _TEXT) for item in items):
        return "text", items
    if any(map(is_token, items[:1])):
        raise InputError(
            "a corpus is a sequence of messages, but this is one of single tokens. Give [tokens] "
            "for one long message, [[token] for token in tokens] for a message each, or a dict "
            "for counts of words"
        )
    if items and all(_is_pair(item) and isinstance(item, tuple) for item in items):
        raise InputError(
            "these could be (word, tag) pairs or messages of two tokens. Give a list of pairs for "
            "each sentence, or make each message a list"
        )
    messages = [item if type(item) is list else as_list(item) for item in items]
    return SENTENCES if _is_pair(next(chain.from_iterable(messages), 0)) else MESSAGES, messages


def _is_pair(token: Any) -> bool:
    return (
        isinstance(token, (tuple, list))
        and len(token) == 2
        and isinstance(token[0], str)
        and isinstance(token[1], (str, type(None)))
    )


def encode(kind: str, messages: Any, name: str, request: Request) -> Iterator[Codes]:
    """The codes of what `classify` found, with an end symbol after each message."""

    def spell(token: Any) -> list[str]:
        if kind == MESSAGES and request.symbols == "words":
            return spell_tagged(_written(token), NO_TAG, request)
        if kind == MESSAGES:
            return spell_token(_written(token), request)
        if not _is_pair(token):
            raise BadEntry(f"{_show(token)} is not a (word, tag) pair")
        return spell_tagged(token[0], token[1] or NO_TAG, request)

    coder = Coder(request.inventory, spell)
    for start in range(0, len(messages), _AT_ONCE):
        batch = as_list(messages[start : start + _AT_ONCE])
        tokens: list[Any] = []
        for message in batch:
            tokens += message
            tokens.append(END)
        try:
            yield coder.encode(tokens)
        except (BadEntry, TypeError):  # A list cannot be looked up, though a pair may be one.
            yield from _encode_each(batch, start, coder, f"{name}, {kind[:-1]}")


def _encode_each(batch: list[Any], start: int, coder: Coder, place: str) -> Iterator[Codes]:
    for number, message in enumerate(batch, start + 1):
        try:
            yield coder.encode([*(tuple(t) if type(t) is list else t for t in message), END])
        except BadEntry as fault:
            raise InputError(f"{place} {number}: {fault}") from None
        except TypeError:
            raise InputError(f"{place} {number}: {_NO_TOKEN}") from None


def word_counts(given: Mapping[Any, Any]) -> Counter[str]:
    """The counts of a dict, a Counter or NLTK's FreqDist, with the words as written."""
    totals: Counter[str] = Counter()
    for word, count in given.items():
        if not (isinstance(count, Real) and 0 <= float(count) <= 1e15 and count % 1 == 0):
            raise InputError(f"the count of {word!r:.40} must be a whole number, not {count!r:.40}")
        totals[str(word)] += int(float(count))
    return totals


_NO_TOKEN = (
    "a token must be a whole number, a string or a (word, tag) pair (join batches or paragraphs "
    "into one list, and for one-hot vectors give argmax(-1))"
)


def _written(token: Any) -> str:
    if isinstance(token, str):
        return token
    value = token.item() if getattr(token, "ndim", None) == 0 else token
    if isinstance(value, Real) and value % 1 == 0:
        return str(int(float(value)) if isinstance(value, float) else int(value))  # type: ignore[call-overload]
    raise BadEntry(f"{_NO_TOKEN}, not {_show(token)}")


def _show(value: Any) -> str:
    return f"the {type(value).__name__} {str(value)[:40]!r}"


def lines_need_a_format() -> InputError:
    return InputError(
        "a list of strings could be paths, sentences or tokens. Give paths as separate arguments, "
        "a list for each message ([tokens] for a single one), or the lines' format, as in "
        f"{mention('input_format', 'text')}"
    )
