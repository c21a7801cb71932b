"""Turn the entries of a file into codes, working out each distinct entry only once.

An entry is whatever piece a format splits into cheaply, such as "dogs/NNS". It spells any number of
symbols: none if it is punctuation, several if we count letters.
"""

import struct
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from lexcli.corpus.blocks import Block
from lexcli.corpus.series import Codes

Reader = Callable[[Iterable[Block]], Iterator[Codes]]
"""Reads a file of one format. It serves a whole corpus, and remembers entries between files."""

END = "\0"
"""The end of a sentence, as an entry and as a symbol. No text holds it."""
END_CODE = 0
WORD_LIMIT = 2_000_000

_REMEMBERED_ENTRIES = 500_000


class BadEntry(Exception):
    """A fault that the reader of a format can place on a line."""

    entry = ""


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


class Coder(dict[str, bytes]):
    """The codes of each entry, packed so that joining them makes the array."""

    def __init__(self, inventory: Inventory, spell: Callable[[str], Iterable[str]]) -> None:
        self._inventory, self._spell = inventory, spell

    def __missing__(self, entry: str) -> bytes:
        try:
            symbols = (END,) if entry == END else self._spell(entry)
            codes = [self._inventory[symbol] for symbol in symbols]
        except BadEntry as fault:
            fault.entry = entry
            raise
        packed = self[entry] = struct.pack(f"{len(codes)}i", *codes)
        return packed

    def encode(self, entries: Iterable[str]) -> Codes:
        packed = b"".join(map(self.__getitem__, entries))
        if len(self) > _REMEMBERED_ENTRIES:
            self.clear()
        return np.frombuffer(packed, dtype=np.intc)
