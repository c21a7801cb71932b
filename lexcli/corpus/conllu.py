"""CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from lexcli.core.arrays import Integers
from lexcli.corpus.blocks import Block
from lexcli.corpus.coding import END, BadEntry, Coder, Inventory, Reader
from lexcli.corpus.series import Codes
from lexcli.corpus.spelling import spell_word

_COLUMNS = 10
_FORM, _UPOS, _XPOS = 1, 3, 4
_TAB, _NEWLINE = 9, 10
_LONGEST_ID = 13

# What a character makes of an ID: "7" is a word; "7-8" and "7.1" only accompany words.
_WORD, _COMPANION, _BROKEN = 0, 1, 2
_ID_KIND = np.full(256, _BROKEN, dtype=np.uint8)
_ID_KIND[list(b"0123456789")] = _WORD
_ID_KIND[list(b"-.")] = _COMPANION


def conllu_reader(symbols: str, inventory: Inventory) -> Reader:
    """The codes of the syntactic words, leaving out punctuation."""
    coder = Coder(inventory, partial(_spell, symbols=symbols))
    columns = (_FORM, _UPOS) if symbols in ("words", "letters") else (_UPOS, _XPOS)
    return partial(_read, coder, columns)


def _read(coder: Coder, columns: tuple[int, int], blocks: Iterable[Block]) -> Iterator[Codes]:
    for block in blocks:
        entries, lines = _entries(block, *columns)
        try:
            yield coder.encode(entries)
        except BadEntry as fault:
            raise block.error(lines[entries.index(fault.entry)], str(fault)) from None


def _spell(entry: str, symbols: str) -> list[str]:
    if not entry:
        return [END]
    cells = [cell.strip() for cell in entry.split("\t")]
    if symbols in ("words", "letters"):
        form, _, upos = cells
        return [] if upos == "PUNCT" else spell_word(form, symbols)
    upos, xpos = cells
    return [] if upos == "PUNCT" else [(upos if symbols == "upos" else xpos) or "_"]


def _entries(block: Block, first: int, last: int) -> tuple[list[str], Integers]:
    """Columns `first` to `last` of each word, or "" between sentences, and the line of each.

    Working on the positions of the tabs spares making ten strings for every word.
    """
    data = np.frombuffer(block.text.encode(errors="replace"), dtype=np.uint8)
    breaks = np.flatnonzero((data == _TAB) | (data == _NEWLINE))
    last_break = np.flatnonzero(data[breaks] == _NEWLINE)
    first_break = np.append(0, last_break[:-1] + 1)
    starts, stops = np.append(0, breaks[last_break[:-1]] + 1), breaks[last_break]

    id_lengths = breaks[first_break] - starts
    kinds = _id_kinds(data, starts, id_lengths)
    kinds[last_break - first_break != _COLUMNS - 1] = _BROKEN
    blank = starts == stops
    for line in np.flatnonzero((kinds == _BROKEN) & ~blank & (data[starts] != ord("#"))):
        text = data[starts[line] : stops[line]].tobytes().decode()
        blank[line] = not text.strip()
        if text.strip() and not text.lstrip('" ').startswith("#"):  # Spreadsheets quote comments.
            raise block.error(int(line), _explain(text))

    # Word 1 also starts a sentence, in case joining two files lost the blank line between them.
    words = kinds == _WORD
    opening = words & (id_lengths == 1) & (data[starts] == ord("1"))
    lines = np.repeat(np.arange(len(starts)), (words | blank) + opening.astype(np.int64))
    is_word = words[lines] & (lines != np.append(lines[1:], -1))
    begin, finish = stops[lines], stops[lines]
    begin[is_word] = breaks[first_break[lines[is_word]] + first - 1] + 1
    finish[is_word] = breaks[first_break[lines[is_word]] + last]
    return _cut(data, begin, finish), lines


def _id_kinds(data: Codes, starts: Integers, lengths: Integers) -> Codes:
    kinds = np.where((_ID_KIND[data[starts]] == _WORD) & (lengths <= _LONGEST_ID), _WORD, _BROKEN)
    for offset in range(1, lengths[kinds == _WORD].max(initial=0)):
        found = _ID_KIND[data.take(starts + offset, mode="clip")]
        kinds = np.maximum(kinds, found * (offset < lengths))
    return kinds


def _cut(data: Codes, begin: Integers, finish: Integers) -> list[str]:
    """The strings `data[begin:finish]`, gathered into one text and split."""
    lengths = finish - begin + 1
    ends = np.cumsum(lengths)
    gathered: Codes = data[np.repeat(finish + 1 - ends, lengths) + np.arange(lengths.sum())]
    gathered[ends - 1] = _NEWLINE
    return gathered.tobytes().decode().split("\n")[:-1]


def _explain(line: str) -> str:
    cells = line.split("\t")
    if len(cells) == _COLUMNS:
        return (
            f"{cells[0][:40]!r} is not a CoNLL-U word number such as 7, 7-8 or 7.1. Mend the line"
        )
    return (
        f"CoNLL-U has {_COLUMNS} columns separated by tabs, but this line has {len(cells)}. "
        "Mend the line, or name the file's format with --input-format"
    )
