"""CoNLL-U, the format of Universal Dependencies, with CoNLL-U Plus and the older CoNLL-X."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from lexcli.core.arrays import Integers
from lexcli.core.wording import mention
from lexcli.corpus.blocks import Block, whole_lines
from lexcli.corpus.coding import END, Coder, Reader, Request
from lexcli.corpus.formats.cells import NEWLINE, TAB, bytes_of, cut
from lexcli.corpus.series import Codes
from lexcli.corpus.settings import SPELLED
from lexcli.corpus.spelling import spell_word
from lexcli.corpus.tagsets import NO_TAG, UNIVERSAL, is_punctuation

_STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_COLUMN_OF = {
    **dict.fromkeys(("words", "letters"), "FORM"),
    **dict.fromkeys(("penn", "tags"), "XPOS"),
    "upos": "UPOS",
    "lemmas": "LEMMA",
    "relations": "DEPREL",
}
_HEADER = re.compile(r"^# *global\.columns *=(.*)\n", re.MULTILINE)
_LONGEST_ID = 13
_MOST_WITHHELD = 0.001  # A text can hold a real underscore now and then.

# What a character makes of an ID: "7" is a word; "7-8" and "7.1" only accompany words.
_WORD, _COMPANION, _BROKEN = 0, 1, 2
_ID_KIND = np.full(256, _BROKEN, dtype=np.uint8)
_ID_KIND[list(b"0123456789")] = _WORD
_ID_KIND[list(b"-.")] = _COMPANION


class _ForeignTag(Exception):
    """A universal tag says whether a word is punctuation. Any other needs more columns."""


def conllu_reader(request: Request) -> Reader:
    """The codes of the syntactic words, leaving out punctuation."""
    symbols, wanted = request.symbols, _COLUMN_OF[request.symbols]
    few = list(dict.fromkeys((wanted, "UPOS")))
    columns_read = list(dict.fromkeys((*few, "XPOS", "FORM")))
    withheld: set[str] = set()

    def spell(entry: str) -> list[str]:
        if not entry.strip("\t"):
            return [END]
        cells = dict(zip(columns_read, map(str.strip, entry.split("\t")), strict=False))
        value, upos = cells[wanted], cells["UPOS"]
        if upos == "PUNCT":
            return []
        if upos not in UNIVERSAL:
            if len(cells) < len(columns_read):
                raise _ForeignTag
            xpos, form = cells["XPOS"], cells["FORM"]
            if is_punctuation(xpos if xpos.strip(NO_TAG) else upos, form) or is_punctuation(upos):
                return []
            if wanted == "XPOS" and value == NO_TAG:
                value = upos  # CoNLL-X files often fill in only their first column of tags.
        if value == "_" and not wanted.endswith("POS") and upos not in ("SYM", "X"):
            withheld.add(entry)
        return spell_word(value, request) if symbols in SPELLED else [value or NO_TAG]

    coder = Coder(request.inventory, spell)

    def read(blocks: Iterable[Block]) -> Iterator[Codes]:
        for block, columns in _with_columns(whole_lines(blocks)):
            if wanted not in columns:
                raise block.error(
                    0, f"{symbols} need the column {wanted}. Choose other {mention('symbols')}"
                )
            words = _Words(block, columns)
            for names in (few, columns_read):
                with suppress(_ForeignTag):
                    entries = words.cells(*names)
                    codes = coder.encode_placed(entries, block, words.lines.item)
                    break
            if withheld and sum(map(withheld.__contains__, entries)) > _MOST_WITHHELD * len(
                entries
            ):
                first = next(index for index, entry in enumerate(entries) if entry in withheld)
                raise block.error(
                    words.lines.item(first),
                    f"the column {wanted} is withheld or missing here (it is _). Fill it in, leave "
                    f"these sentences out, or count tags with {mention('symbols', 'upos')}",
                )
            yield codes

    return read


def _with_columns(blocks: Iterable[Block]) -> Iterator[tuple[Block, Sequence[str]]]:
    """Each stretch of text with the columns that the last header named. Joined files have many."""
    columns: Sequence[str] = _STANDARD
    for block in blocks:
        while "global.columns" in block.text and (header := _HEADER.search(block.text)):
            before, block = block.split(header.start())
            if before.text.strip():
                yield before, columns
            columns = header[1].upper().split()
            block = block.split(len(header[0]))[1]
        if block.text:
            yield block, columns


class _Words:
    """Where the words of a block are, and the ends of its sentences."""

    def __init__(self, block: Block, columns: Sequence[str]) -> None:
        self.block, self._columns = block, list(columns)
        data = self._data = bytes_of(block)
        # Cell c of a line lies between its breaks c and c + 1; the first is the last line's end.
        breaks = self._breaks = np.append(-1, np.flatnonzero(data - TAB <= NEWLINE - TAB))
        last = np.flatnonzero(data[breaks[1:]] == NEWLINE) + 1
        first = np.append(0, last[:-1])
        starts, stops = breaks[first] + 1, breaks[last]
        kinds, opening = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.bool_)
        if "ID" in columns:
            place = np.minimum(first + columns.index("ID"), last - 1)
            ids, id_lengths = breaks[place] + 1, breaks[place + 1] - breaks[place] - 1
            kinds = _id_kinds(data, ids, id_lengths)
            # Word 1 starts a sentence, in case joining two files lost the blank line between them.
            opening = (id_lengths == 1) & (data[ids] == ord("1"))
        blank = starts == stops
        kinds[blank | (last - first != len(columns))] = _BROKEN
        for line in np.flatnonzero((kinds == _BROKEN) & ~blank & (data[starts] != ord("#"))):
            text = data[starts[line] : stops[line]].tobytes().decode()
            blank[line] = not text.strip()
            # Spreadsheets quote comments.
            if text.strip() and not text.lstrip('" ').startswith("#"):
                raise block.error(int(line), self._explain(text))

        words = kinds == _WORD
        repeats = (words | blank) + (words & opening).astype(np.int64)
        self.lines = np.repeat(np.arange(len(starts)), repeats)
        self._is_word = words[self.lines] & (self.lines != np.append(self.lines[1:], -1))
        self._first = first[self.lines]

    def cells(self, *names: str) -> list[str]:
        """The named cells of each word, with tabs between. They are empty between sentences."""
        columns = np.array([self._columns.index(n) if n in self._columns else -1 for n in names])
        places = self._first[:, np.newaxis] + columns
        begin, finish = (self._breaks.take(places + side, mode="clip") for side in (0, 1))
        filled = self._is_word[:, np.newaxis] & (columns >= 0)
        return cut(self._data, (begin + 1) * filled, finish * filled)

    def _explain(self, line: str) -> str:
        cells, width = line.split("\t"), len(self._columns)
        if len(cells) == width:
            number = cells[self._columns.index("ID")][:40]
            return f"{number!r} is not a CoNLL-U word number such as 7, 7-8 or 7.1. Mend the line"
        return (
            f"CoNLL-U has {width} columns separated by tabs, but this line has {len(cells)}. Mend "
            f"the line, or read other layouts with {mention('input_format', 'columns')}, "
            f"{mention('word_column')} and {mention('tag_column')}"
        )


def _id_kinds(data: Codes, starts: Integers, lengths: Integers) -> Integers:
    kinds = np.where((_ID_KIND[data[starts]] == _WORD) & (lengths <= _LONGEST_ID), _WORD, _BROKEN)
    longer, offset = np.flatnonzero(kinds == _WORD), 1
    while len(longer := longer[lengths[longer] > offset]):
        kinds[longer] = np.maximum(kinds[longer], _ID_KIND[data[starts[longer] + offset]])
        offset += 1
    return kinds
