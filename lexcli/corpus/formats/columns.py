"""A token on each line and a blank line after each sentence, as in CoNLL-2000, 2002 and 2003."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from lexcli.core.errors import SettingError
from lexcli.core.wording import mention
from lexcli.corpus.blocks import Block, peek, whole_lines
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
_NUMBERED = re.compile(r"^1[ \t].*\n2[ \t]", re.MULTILINE)


def columns_reader(request: Request) -> Reader:
    coder, settings = tagged_coder(request), request.settings
    given = settings.word_column or "1"
    if not given.isdecimal() or not 0 < int(given[:9]) < 1000:
        raise SettingError("word_column", f"must be a column's number, from 1, not {given[:40]!r}")
    word = int(given)
    tag = settings.tag_column or word + 1

    def read(blocks: Iterable[Block]) -> Iterator[Codes]:
        first, blocks = peek(map(_blank_out, whole_lines(blocks)))
        lines = [line.strip() for line in first.text.split("\n", 300) if line.strip()][:100]
        if not lines:
            return
        if settings.word_column is None and _NUMBERED.match("\n".join(lines[:2])):
            raise SettingError(
                "word_column",
                f"is needed, as the first column of {first.file} seems to number the words. "
                f"Give {mention('word_column', 2)} and {mention('tag_column')}, or else 1",
            )
        tabs = 2 * sum("\t" in line for line in lines) > len(lines)
        widths = Counter(len(re.split(r"\t+" if tabs else r"[ \t]+", line)) for line in lines)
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


def _blank_out(block: Block) -> Block:
    """Empty the lines that open a document or describe a sentence."""
    if "-DOCSTART-" not in block.text and " = " not in block.text:
        return block
    return replace(block, text=_NO_TOKEN.sub("\n", "\n" + block.text)[1:])


def _entries(
    block: Block, tabs: bool, width: int, word: int, tag: int | None
) -> tuple[list[str], Codes]:
    data = bytes_of(block)
    breaks = np.flatnonzero(data == NEWLINE)
    begin, finish = find_fields(
        (data == NEWLINE) | (data == TAB) | (data == (TAB if tabs else SPACE))
    )
    widths = np.diff(np.searchsorted(begin, breaks), prepend=0)
    first = np.cumsum(widths) - widths
    skipped = np.zeros(len(widths), np.bool_)
    for line in np.flatnonzero((widths != width) & (widths > 0)).tolist():
        text = data[begin[first[line]] : breaks[line]].tobytes().decode().strip()
        if text.count("\t") == width - 1 and tabs:  # Only spaces follow its last tab.
            widths[line] = width if "\t\t" not in text else widths[line]
        if text and widths[line] != width:
            if not text.startswith("#"):
                raise block.error(
                    line,
                    f"the file has {width} column(s), but this line has {widths[line]}. Mend it",
                )
            skipped[line] = True
    lines = np.flatnonzero(~skipped)
    is_end = widths[lines] != width
    rows = first[lines[~is_end]]
    # A last field of no length stands for a missing tag.
    chosen = np.stack(
        [rows + word - 1, np.full_like(rows, -1) if tag is None else rows + tag - 1], 1
    )
    return cut_tagged(data, (np.append(begin, 0), np.append(finish, 0)), chosen, is_end), lines
