"""Messages: lines of tokens, lines of characters, JSON Lines, and one JSON array of them all."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from lexcli.core.wording import mention
from lexcli.corpus.blocks import LINE_LIMIT, NOTHING, Block, peek, trim_lines, whole_lines
from lexcli.corpus.coding import END, END_CODE, BadEntry, Coder, Reader, Request, split_lines
from lexcli.corpus.series import Codes
from lexcli.corpus.spelling import spell_word

_VISIBLE = {"\n": END, " ": "␣", "\t": "⇥"}


def spell_token(token: str, request: Request) -> list[str]:
    if request.symbols == "letters":
        return spell_word(token, request)
    return [unicodedata.normalize("NFC", token)]


def _token_coder(request: Request) -> Coder:
    return Coder(request.inventory, partial(spell_token, request=request))


def tokens_reader(request: Request) -> Reader:
    """Lines such as "3 0 12"."""
    coder = _token_coder(request)
    return lambda blocks: coder.encode_lines(_split_messages, whole_lines(blocks))


def _split_messages(text: str) -> list[str]:
    if "," in text and not text.strip("0123456789,-[] \t\n"):
        raise BadEntry(
            "tokens are separated by spaces, but these have commas. Replace the commas, "
            f"or use {mention('input_format', 'jsonl')} for lines such as [3, 0, 12]"
        )
    return split_lines(text)


def characters_reader(request: Request) -> Reader:
    """Lines such as "0110" or "GATTACA", of any length."""

    def read(blocks: Iterable[Block]) -> Iterator[Codes]:
        for block in blocks:
            text = unicodedata.normalize("NFC", trim_lines(block.text))
            encoded = text.encode("utf-32-le", "replace")
            points = np.frombuffer(encoded, np.uint32)
            codes = np.full(points.max(initial=0) + 1, END_CODE, np.intc)
            try:
                for point in np.flatnonzero(np.bincount(points)).tolist():
                    codes[point] = request.inventory[_VISIBLE.get(chr(point), chr(point))]
            except BadEntry as fault:
                raise block.error(0, str(fault)) from None
            yield codes[points]

    return read


def _whole_number(written: str) -> str | None:
    """Arrays of floats are a common way to save tokens: 3.0 is token 3."""
    return str(int(float(written))) if float(written).is_integer() else None


_PLAIN_ARRAYS = re.compile(r"(?:\[[0-9]++(?:, ?+[0-9]++)*+\]\n)*+")
_ONE_ARRAY = re.compile(r"\s*\[(?=\s*[\[{])")
_UNPADDED = re.compile(r'[\s\[]*\{[^}]*"padded"\s*:\s*false')
_UNBRACKET = str.maketrans("[],", "   ")
_MESSAGE = 'an array of whole numbers or strings, such as [3, 0, 12], or {"message": [3, 0, 12]}'
_parse = json.JSONDecoder(
    parse_int=str, parse_float=_whole_number, object_hook=lambda row: row.get("message")
).decode


def json_reader(request: Request) -> Reader:
    """Lines such as "[3, 0, 12]", or a file such as "[[3, 0, 12], [4]]"."""
    coder = _token_coder(request)

    def read(blocks: Iterable[Block]) -> Iterator[Codes]:
        first, blocks = peek(blocks)
        if _UNPADDED.match(first.text):
            request.unpadded.append(first.file)
        if opening := _ONE_ARRAY.match(first.text):
            next(blocks)
            return _read_array(chain([first.split(opening.end())[1]], blocks), coder)
        return coder.encode_lines(_split_arrays, whole_lines(blocks))

    return read


def _split_arrays(text: str) -> list[str]:
    if _PLAIN_ARRAYS.fullmatch(text):  # The usual case needs no list made for each line.
        return split_lines(text.translate(_UNBRACKET))
    lines = list(filter(str.strip, text.split("\n")))
    # One call parses every line. A mark after each proves that the line was one whole value.
    try:
        parsed: list[Any] = _parse("[" + ',["\\u0000"],'.join([*lines, "[]"]) + "]")
    except (ValueError, RecursionError):
        parsed = [None]
    if parsed[1::2] == [[END]] * len(lines) and (tokens := _flatten(parsed[:-1:2])) is not None:
        return tokens
    raise BadEntry(
        f"each line must be {_MESSAGE}, not {text[:40]!r}. Mend the line, or name the file's "
        f"format with {mention('input_format')}"
    )


def _flatten(messages: list[Any]) -> list[str] | None:
    """The tokens of parsed messages with END after each, or None if they are something else."""
    if set(map(type, messages)) - {list}:
        return None
    for message in messages:
        message.append(END)
    tokens = list(chain.from_iterable(messages))
    return (
        tokens if set(map(type, tokens)) <= {str} and tokens.count(END) == len(messages) else None
    )


def _read_array(blocks: Iterator[Block], coder: Coder) -> Iterator[Codes]:
    """Parse what follows an array's opening bracket, some whole messages at a time."""
    pending, closer = NOTHING, ""
    for block in chain(blocks, [NOTHING]):
        pending += block
        text, last = pending.text, block is NOTHING
        closer = closer or {"[": "],", "{": "},"}.get(text.lstrip()[:1], "")
        cut = len(text) if last else text.rfind(closer) + 1
        try:
            tokens = _flatten(_parse("[" + text[:cut] + ("" if last else "]")))
            if tokens is None:
                raise BadEntry(f"from here on, each item of the array must be {_MESSAGE}")
            yield coder.encode(tokens)
        except BadEntry as fault:
            raise pending.error(0, str(fault)) from None
        except RecursionError:
            raise pending.error(0, "the JSON is nested too deeply. Mend it") from None
        except json.JSONDecodeError as error:
            if last or len(text) > LINE_LIMIT:
                problem = f"the JSON is broken ({error.msg.lower()}). Mend it"
                raise pending.error(error.lineno - 1, problem) from None
            continue  # The cut may have fallen within a string.
        pending = pending.split(cut and cut + 1)[1]
