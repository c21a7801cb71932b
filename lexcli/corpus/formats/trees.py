"""Penn brackets: the leaves of trees such as (S (NP (DT The) (NN owl)) (VP (VBZ sleeps)))."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from lexcli.core.errors import InputError
from lexcli.core.wording import mention
from lexcli.corpus.blocks import LINE_LIMIT, NOTHING, Block, whole_lines
from lexcli.corpus.coding import Reader, Request
from lexcli.corpus.formats.cells import (
    NEWLINE,
    SPACE,
    bytes_of,
    cut_tagged,
    find_fields,
    tagged_coder,
)
from lexcli.corpus.series import Codes

_COMMENT = re.compile(r"\n(?:\*x\*|%%|;;|#|</?[A-Za-z]).*")


def trees_reader(request: Request) -> Reader:
    coder = tagged_coder(request)

    def read(blocks: Iterable[Block]) -> Iterator[Codes]:
        pending = NOTHING
        for block in whole_lines(blocks, flowing=True):
            pending += block
            pending = replace(pending, text=_COMMENT.sub("\n", "\n" + pending.text)[1:])
            entries, line_of, done = _leaves(pending)
            yield coder.encode_placed(entries, pending, line_of)
            pending = pending.split(done)[1]
            if len(pending.text) > LINE_LIMIT // 10:
                break
        if pending.text.strip():
            opening = len(pending.text) - len(pending.text.lstrip())
            raise _fault(pending, pending.text.count("\n", 0, opening), "this tree never closes")

    return read


def _leaves(block: Block) -> tuple[list[str], Callable[[int], int], int]:
    """The entries of the whole trees, the line of each, and their length in characters."""
    data = bytes_of(block)
    is_bracket = (data == ord("(")) | (data == ord(")"))
    brackets = np.flatnonzero(is_bracket)

    def line_at(bracket: int) -> int:
        return int(np.count_nonzero(data[: brackets[bracket]] == NEWLINE))

    opens = data[brackets] == ord("(")
    depth = np.cumsum(np.where(opens, 1, -1))
    fields = find_fields(is_bracket | (data <= SPACE))
    before = np.searchsorted(fields[0], brackets)
    # Before each bracket is a tag and a word in a leaf, a label before a child, or nothing.
    count, after_open = np.diff(before, prepend=0), np.append(False, opens[:-1])[: len(opens)]
    # CESS adds a lemma. Elsewhere three fields are a phrase of two words with no tags.
    lemmas = block.file.lower().removesuffix(".gz").endswith(".tbf")
    is_leaf = after_open & ~opens & ((count == 2) | (lemmas & (count == 3)))
    wrong = (depth < 0) | (~is_leaf & (count > (after_open & opens)))
    if wrong.any():
        place = int(wrong.argmax())
        problem = "a bracket closes nothing" if depth[place] < 0 else "a word is not in (TAG word)"
        raise _fault(block, line_at(place), problem)
    whole = np.flatnonzero(depth == 0).max(initial=-1) + 1
    places = np.repeat(np.arange(whole), is_leaf[:whole] + (depth[:whole] == 0).astype(np.int64))
    is_end = (depth[places] == 0) & (places != np.append(places[1:], -1))
    chosen = (before - count)[places[~is_end], np.newaxis] + np.array([1, 0])
    done = len(data[: brackets[whole - 1] + 1].tobytes().decode()) if whole else 0
    return cut_tagged(data, fields, chosen, is_end), lambda index: line_at(places[index]), done


def _fault(block: Block, line: int, problem: str) -> InputError:
    return block.error(
        line, f"{problem}. Mend the tree, or name the file's format with {mention('input_format')}"
    )
