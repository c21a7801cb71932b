"""The formats with a sentence on each line: tagged text, tokens and JSON Lines."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from lexcli.corpus.blocks import Block
from lexcli.corpus.coding import END, BadEntry, Coder, Inventory, Reader
from lexcli.corpus.series import Codes
from lexcli.corpus.spelling import spell_word
from lexcli.corpus.tagsets import is_punctuation


def tagged_reader(symbols: str, inventory: Inventory) -> Reader:
    """Lines such as "The/DT dog/NN ./."."""

    def spell(entry: str) -> list[str]:
        word, _, tag = entry.rpartition("/")
        if not word or not tag:
            raise BadEntry(
                f"{entry[:40]!r} is not word/TAG. Mend the line, or name the file's format "
                "with --input-format"
            )
        if is_punctuation(tag):
            return []
        return spell_word(word, symbols) if symbols in ("words", "letters") else [tag]

    return partial(encode_lines, _split_lines, Coder(inventory, spell))


def tokens_reader(symbols: str, inventory: Inventory) -> Reader:
    """Lines such as "3 0 12"."""
    coder = Coder(inventory, partial(_spell_token, symbols=symbols))
    return partial(encode_lines, _split_messages, coder)


def jsonl_reader(symbols: str, inventory: Inventory) -> Reader:
    """Lines such as "[3, 0, 12]"."""
    coder = Coder(inventory, partial(_spell_token, symbols=symbols))
    return partial(encode_lines, _split_arrays, coder)


def encode_lines(
    split: Callable[[str], list[str]], coder: Coder, blocks: Iterable[Block]
) -> Iterator[Codes]:
    """Encode a block at once, and go through it line by line only to place a fault."""
    for block in blocks:
        try:
            yield coder.encode(split(block.text))
        except BadEntry as fault:
            for number, line in enumerate(block.text.split("\n")):
                try:
                    coder.encode(split(line))
                except BadEntry as placed:
                    raise block.error(number, str(placed)) from None
            raise block.error(0, str(fault)) from None


def _split_lines(text: str) -> list[str]:
    return text.replace("\n", f" {END} ").split()


def _split_messages(text: str) -> list[str]:
    if "," in text and not text.strip("0123456789,-[] \t\n"):
        raise BadEntry(
            "tokens are separated by spaces, but these have commas. Replace the commas, "
            "or use --input-format jsonl for lines such as [3, 0, 12]"
        )
    return _split_lines(text)


def _spell_token(token: str, symbols: str) -> list[str]:
    if symbols == "letters":
        return spell_word(token, symbols)
    return [unicodedata.normalize("NFC", token)]


def _whole_number(written: str) -> str | None:
    """Arrays of floats are a common way to save tokens: 3.0 is token 3."""
    return str(int(float(written))) if float(written).is_integer() else None


_PLAIN_ARRAYS = re.compile(r"(?:\[[0-9]++(?:, ?+[0-9]++)*+\]\n)*+")
_UNBRACKET = str.maketrans("[],", "   ")
_parse = json.JSONDecoder(parse_int=str, parse_float=_whole_number).decode


def _split_arrays(text: str) -> list[str]:
    if _PLAIN_ARRAYS.fullmatch(text):  # The usual case needs no list made for each line.
        return _split_lines(text.translate(_UNBRACKET))
    lines = list(filter(str.strip, text.split("\n")))
    # One call parses every line. A mark after each proves that the line was one whole value.
    try:
        parsed: list[Any] = _parse("[" + ',["\\u0000"],'.join([*lines, "[]"]) + "]")
    except (ValueError, RecursionError):
        parsed = [None]
    if parsed[1::2] == [[END]] * len(lines) and set(map(type, parsed)) == {list}:
        tokens = list(chain.from_iterable(parsed))
        if set(map(type, tokens)) <= {str} and tokens.count(END) == len(lines):
            return tokens
    raise BadEntry(
        f"each line must be one JSON array of whole numbers or strings, such as [3, 0, 12], not "
        f"{text[:40]!r}. Mend the line, or name the file's format with --input-format"
    )
