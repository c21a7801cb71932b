"""Raw text: its words in any language, or its parts of speech in English."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from lexcli.core.errors import InputError
from lexcli.corpus.blocks import NOTHING, Block, peek, whole_lines
from lexcli.corpus.coding import Coder, Reader, Request
from lexcli.corpus.formats.plausibility import find_doubt
from lexcli.corpus.series import Codes
from lexcli.corpus.settings import SPELLED
from lexcli.corpus.spelling import plain, spell_word, split_words

if TYPE_CHECKING:
    from lexcli.corpus.english.tagging import Tagger

_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")  # Left in text saved from a terminal.
_TREEBANK_MARK = ".START "  # Opens each of the Penn Treebank's raw files.
_GUTENBERG = re.compile(
    r"^(?:\*\*\* ?(?:(START)|END) OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*\*\*|.*)"
    r"|End of (?:the |this )?Project Gutenberg.*)",
    re.MULTILINE,
)
_LONGEST_LICENCE = 50_000
_SHORT_FILE = 5000


def prose_reader(request: Request) -> Reader:
    """The codes of running text, in which a line break is only a space."""
    symbols = request.symbols

    def spell(run: str) -> list[str]:
        return [symbol for word in split_words(run) for symbol in spell_word(word, request)]

    coder = Coder(request.inventory, spell)

    @cache
    def tagger() -> "Tagger":
        from lexcli.corpus.english.tagging import Tagger  # NLTK takes a second to load.

        return Tagger()

    def read(blocks: Iterable[Block]) -> Iterator[Codes]:
        body = _without_licence(whole_lines(blocks, flowing=True), request)
        first, cleaned = peek(
            replace(each, text=plain(_COLOUR.sub("", each.text.removeprefix(_TREEBANK_MARK))))
            for each in body
        )
        if first is NOTHING:
            return iter(())
        if request.settings.input_format != "text" and (doubt := find_doubt(first, symbols)):
            if request.alone or len(first.text) > _SHORT_FILE:
                raise InputError(doubt)
            request.doubts[first.file] = doubt
        if symbols in SPELLED:
            return coder.encode_lines(str.split, cleaned)
        return tagger().read(cleaned, request.inventory)

    return read


def _without_licence(blocks: Iterable[Block], request: Request) -> Iterator[Block]:
    """Leave out what Project Gutenberg puts before a book's START line and after its END line."""
    held, state = NOTHING, "unmarked"  # What is held may yet turn out to be a header or a licence.
    for block in blocks:
        held += block
        while ("GUTENBERG" in held.text or state == "book") and (
            mark := _GUTENBERG.search(held.text)
        ):
            before, held = held.split(mark.start())
            held = held.split(len(mark[0]))[1]
            if state == "book" or (state != "licence" and not mark[1]):
                yield before
            else:
                _check_length(before if state != "text" else None, held)
            state = "book" if mark[1] else "licence"
            request.books.add(block.file)
        if state == "licence":
            _check_length(held, held)
        elif state != "unmarked" or len(held.text) > _LONGEST_LICENCE:
            yield held
            held, state = NOTHING, "book" if state == "book" else "text"
    if state != "licence":
        yield held


def _check_length(dropped: Block | None, place: Block) -> None:
    if dropped is None or len(dropped.text) > _LONGEST_LICENCE:
        raise place.error(
            0,
            "there is more outside Project Gutenberg's *** START and *** END lines than a header "
            "or a licence. Remove what is not to be counted, and those lines too",
        )
