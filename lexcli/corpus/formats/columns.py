"""A token on each line and a blank line after each sentence, as in CoNLL-2000, 2002 and 2003."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from lexcli.core.errors import InputError, SettingError
from lexcli.core.wording import mention
from lexcli.corpus.blocks import Block, peek, trim_lines, whole_lines
from lexcli.corpus.coding import Reader, Request
from lexcli.corpus.formats.cells import (
    NEWLINE,
    SPACE,
    TAB,
    bytes_of,
    cut_tagged,
    find_fields,
    tagged_coder,
)
from lexcli.corpus.series import Codes
from lexcli.corpus.settings import SPELLED

_NO_TOKEN = re.compile(r"\n(?:-DOCSTART-|# ?\w+ = ).*")
_TITLES = re.compile(r"\s*(id\s+)?(word|token|form)s?[ \t]+(tag|pos|[ux]pos|lemma)s?\b.*", re.I)
_FIELD = re.compile(r"[^ \t]+")
_NUMBERED = re.compile(r"^1[ \t].*\n2[ \t]", re.MULTILINE)
_FROM_SPREADSHEET = re.compile(r'[^\s,;]+[,;]\S+|"[^"\s]+"\s.*')


def columns_reader(request: Request) -> Reader:
    coder, settings = tagged_coder(request), request.settings
    given = settings.word_column or "1"
    if not given.isdecimal() or not 0 < int(given[:9]) < 1000:
        raise SettingError("word_column", f"must be a column's number, from 1, not {given[:40]!r}")
    word = int(given)
    tag = settings.tag_column or word + 1

    def read(blocks: Iterable[Block]) -> Iterator[Codes]:
        first, blocks = peek(map(_blank_out, whole_lines(blocks)))
        lines = [line for line in first.text.split("\n", 300)[:300] if line]
        if not lines:
            return
        if settings.word_column is None:
            _check_first_column(first, lines)
        tabs = 2 * sum("\t" in line for line in lines) > len(lines)
        widths = Counter(len(line.split("\t") if tabs else _FIELD.findall(line)) for line in lines)
        width = widths.most_common(1)[0][0]
        untagged = tag > width and settings.tag_column is None and request.symbols in SPELLED
        for name, column in (("word_column", word), ("tag_column", 0 if untagged else tag)):
            if column > width:
                raise SettingError(name, f"is {column}, but {first.file} has {width} column(s)")
        for block in blocks:
            if block is first and (titles := _TITLES.match(block.text)):
                block = block.split(titles.end())[1]
            entries, places = _entries(block, tabs, width, word, None if untagged else tag)
            yield coder.encode_placed(entries, block, places.item)

    return read


def _check_first_column(block: Block, lines: list[str]) -> None:
    if _NUMBERED.search("\n".join(lines[:20])):
        advice = f"{mention('word_column', 2)} and {mention('tag_column')}"
        problem = f"seems to number the words. Give {advice}"
    elif 2 * sum(bool(_FROM_SPREADSHEET.fullmatch(line)) for line in lines) > len(lines):
        problem = "seems to be CSV. Separate the columns by tabs, with no quotes"
    else:
        return
    raise InputError(
        f"the first column of {block.file} {problem}; or count it with {mention('word_column', 1)}"
    )


def _blank_out(block: Block) -> Block:
    """Empty the lines that open a document or describe a sentence."""
    text = trim_lines(block.text)
    if "-DOCSTART-" in text or " = " in text:
        text = _NO_TOKEN.sub("\n", "\n" + text)[1:]
    return replace(block, text=text)


def _entries(
    block: Block, tabs: bool, width: int, word: int, tag: int | None
) -> tuple[list[str], Codes]:
    """The word and tag of each line, and the number of that line."""
    data = bytes_of(block)
    breaks, gaps = np.flatnonzero(data == NEWLINE), (data == NEWLINE) | (data == TAB)
    if tabs:  # A cell between two tabs may be empty.
        finish = np.flatnonzero(gaps)
        begin = np.append(0, finish[:-1] + 1)
    else:
        begin, finish = find_fields(gaps | (data == SPACE))
    widths = np.diff(np.searchsorted(finish, breaks, "right"), prepend=0)
    first, starts = np.cumsum(widths) - widths, np.append(0, breaks[:-1] + 1)
    blank = starts == breaks
    misfit = (widths != width) & ~blank
    for line in np.flatnonzero(misfit & (data[starts] != ord("#")))[:1].tolist():
        problem = f"the file has {width} column(s), but this line has {widths[line]}. Mend it"
        raise block.error(line, problem)
    lines = np.flatnonzero(~misfit)
    rows = first[lines[~blank[lines]]]
    # A last field of no length stands for a missing tag.
    tags = np.full_like(rows, -1) if tag is None else rows + tag - 1
    fields = np.append(begin, 0), np.append(finish, 0)
    return cut_tagged(data, fields, np.stack([rows + word - 1, tags], 1), blank[lines]), lines
