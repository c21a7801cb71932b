"""Raw text: its words in any language, or its parts of speech in English."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from lexcli.corpus.blocks import Block
from lexcli.corpus.coding import Coder, Inventory, Reader
from lexcli.corpus.lines import encode_lines
from lexcli.corpus.plausibility import check_english, check_running_text
from lexcli.corpus.series import Codes
from lexcli.corpus.spelling import plain, spell_word, split_words

if TYPE_CHECKING:
    from lexcli.corpus.english.tagging import Tagger

_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")  # Left in text saved from a terminal.


def prose_reader(symbols: str, inventory: Inventory) -> Reader:
    """The codes of running text, in which a line break is only a space."""

    def spell(run: str) -> list[str]:
        return [symbol for word in split_words(run) for symbol in spell_word(word, symbols)]

    coder = Coder(inventory, spell)

    @cache
    def tagger() -> "Tagger":
        from lexcli.corpus.english.tagging import Tagger  # NLTK takes a second to load.

        return Tagger()

    def read(blocks: Iterable[Block]) -> Iterator[Codes]:
        cleaned = (replace(block, text=plain(_COLOUR.sub("", block.text))) for block in blocks)
        first = next((block for block in cleaned if block.text.strip()), None)
        if first is None:
            return iter(())
        check_running_text(first)
        if symbols in ("words", "letters"):
            return encode_lines(str.split, coder, chain([first], cleaned))
        check_english(first)
        return tagger().read(chain([first], cleaned), inventory)

    return read
