"""Turn the entries of a file into codes, working out each distinct entry only once.

An entry is whatever piece a format splits into cheaply, such as "dogs/NNS". It spells any number of
symbols: none if it is punctuation, several if we count letters.
"""

import struct
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lexcli.corpus.blocks import Block
from lexcli.corpus.series import Codes
from lexcli.corpus.settings import ReadingSettings

Reader = Callable[[Iterable[Block]], Iterator[Codes]]
"""Reads a file of one format. It serves a whole corpus, and remembers entries between files."""

END = "\0"
"""The end of a sentence, as an entry and as a symbol. No text holds it."""
END_CODE = 0
WORD_LIMIT = 2_000_000

_REMEMBERED_ENTRIES = 500_000


class BadEntry(Exception):
    """A fault that the reader of a format can place on a line."""

    entry: Hashable = ""


class Inventory(dict[str, int]):
    """The code of each symbol, given out in order of first appearance."""

    def __init__(self, limit: int = WORD_LIMIT, remedy: str = "Split the corpus") -> None:
        super().__init__({END: END_CODE})
        self._limit, self._remedy = limit, remedy

    def __missing__(self, symbol: str) -> int:
        if len(self) > self._limit:
            raise BadEntry(f"over the limit of {self._limit:,} distinct symbols. {self._remedy}")
        code = self[symbol] = len(self)
        return code


@dataclass(frozen=True)
class Request:
    """What the readers of one corpus are asked for, and what they share."""

    symbols: str
    settings: ReadingSettings
    inventory: Inventory
    alone: bool = True
    """Whether the corpus has just one file."""
    doubts: dict[str, str] = field(default_factory=dict)
    """What is odd about each file that is too short to judge by itself."""
    books: set[str] = field(default_factory=set)
    """The files that lost Project Gutenberg's header and licence."""
    unpadded: list[str] = field(default_factory=list)
    """The files that say of themselves that they have no padding or end token."""


class Coder(dict[Hashable, str]):
    """The codes of each entry, packed so that joining them makes the array.

    They are kept as Latin-1 text, which joins several times as fast as bytes do.
    """

    def __init__(self, inventory: Inventory, spell: Callable[[Any], Iterable[str]]) -> None:
        self._inventory, self._spell = inventory, spell

    def __missing__(self, entry: Hashable) -> str:
        try:
            symbols = (END,) if entry == END else self._spell(entry)
            codes = [self._inventory[symbol] for symbol in symbols]
        except BadEntry as fault:
            fault.entry = entry
            raise
        packed = self[entry] = struct.pack(f"{len(codes)}i", *codes).decode("latin-1")
        return packed

    def encode(self, entries: Iterable[Hashable]) -> Codes:
        packed = "".join(map(self.__getitem__, entries)).encode("latin-1")
        if len(self) > _REMEMBERED_ENTRIES:
            self.clear()
        return np.frombuffer(packed, dtype=np.intc)

    def encode_placed(
        self, entries: list[str], block: Block, line_of: Callable[[int], Any]
    ) -> Codes:
        """Encode the entries of a block. To place a fault, `line_of` is given its index."""
        try:
            return self.encode(entries)
        except BadEntry as fault:
            raise block.error(int(line_of(entries.index(str(fault.entry)))), str(fault)) from None

    def encode_lines(
        self, split: Callable[[str], list[str]], blocks: Iterable[Block]
    ) -> Iterator[Codes]:
        """Encode a block at once, and go through it line by line only to place a fault."""
        for block in blocks:
            try:
                yield self.encode(split(block.text))
            except BadEntry as fault:
                for number, line in enumerate(block.text.split("\n")):
                    try:
                        self.encode(split(line))
                    except BadEntry as placed:
                        raise block.error(number, str(placed)) from None
                raise block.error(0, str(fault)) from None


def split_lines(text: str) -> list[str]:
    """The entries between spaces, with END after each line."""
    return text.replace("\n", f" {END} ").split()
