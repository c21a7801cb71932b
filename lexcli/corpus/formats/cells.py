"""Take a few fields out of each line by their positions, which spares making a string of each."""

import numpy as np

from lexcli.core.arrays import Booleans, Integers
from lexcli.corpus.blocks import Block
from lexcli.corpus.coding import END, BadEntry, Coder, Request
from lexcli.corpus.series import Codes
from lexcli.corpus.tagsets import NO_TAG, spell_tagged

TAB, NEWLINE, SPACE = 9, 10, 32


def bytes_of(block: Block) -> Codes:
    return np.frombuffer(block.text.encode(errors="replace"), dtype=np.uint8)


def cut(data: Codes, begin: Integers, finish: Integers) -> list[str]:
    """For each row of `begin` and `finish`, the fields `data[begin:finish]` joined by tabs."""
    lengths = (finish - begin + 1).ravel()
    ends = np.cumsum(lengths)
    places = np.repeat(finish.ravel() + 1 - ends, lengths) + np.arange(lengths.sum())
    gathered: Codes = data.take(places, mode="clip")
    gathered[ends - 1] = TAB
    gathered[ends[begin.shape[1] - 1 :: begin.shape[1]] - 1] = NEWLINE
    return gathered.tobytes().decode().split("\n")[:-1]


def find_fields(gaps: Booleans) -> tuple[Integers, Integers]:
    """Where each stretch between the marked gaps begins and finishes."""
    edges = np.flatnonzero(np.diff(gaps, prepend=np.True_, append=np.True_))
    return edges[::2], edges[1::2]


def cut_tagged(
    data: Codes, fields: tuple[Integers, Integers], chosen: Integers, is_end: Booleans
) -> list[str]:
    """Entries of a word, a tab and a tag, from the two `chosen` fields; just a tab for an end."""
    begin, finish = np.zeros((2, len(is_end), 2), dtype=np.int64)
    begin[~is_end], finish[~is_end] = fields[0][chosen], fields[1][chosen]
    return cut(data, begin, finish)


def tagged_coder(request: Request) -> Coder:
    """The coder for the entries of `cut_tagged`."""

    def spell(entry: str) -> list[str]:
        word, _, tag = entry.partition("\t")
        if not word and tag:
            raise BadEntry("the word is missing. Mend the line")
        if not word:
            return [END]
        return spell_tagged(unescape(word.strip()), tag.strip() or NO_TAG, request)

    return Coder(request.inventory, spell)


def unescape(word: str) -> str:
    """Undo the Penn Treebank's backslashes, as in 1\\\\/2."""
    return word.replace("\\/", "/").replace("\\*", "*")
