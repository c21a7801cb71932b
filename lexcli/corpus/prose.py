"""Raw text: its words in any language, or its parts of speech in English."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from lexcli.core.errors import InputError
from lexcli.corpus.blocks import Block
from lexcli.corpus.coding import Coder, Inventory, Reader
from lexcli.corpus.lines import encode_lines
from lexcli.corpus.series import Codes
from lexcli.corpus.spelling import plain, spell_word, split_words

if TYPE_CHECKING:
    from lexcli.corpus.english.tagging import Tagger

_SAMPLE_CHARACTERS = 50_000
_LEAST_TO_JUDGE = 12
_ENGLISH_SHARE = 0.08

# Common in any English, and rare as words of other languages (unlike "a", "in", "is" or "no").
_ENGLISH = frozenset(
    """the and of to that it with this you he she they we his her their our your its not but from
    by at have has had are were be been would could should can what which who when there if or
    about all one out up into than then them him my some very just how these those will
    """.split()  # noqa: SIM905
)
_TAGGED = re.compile(r".+/[^/\d][^/]*")
_NUMERIC = re.compile(r"\W*+\d[\d\W]*")
_COLUMNS = re.compile(
    r"[^\t]+\t\S+(\t.*)?|[^\s,;]*([,;][^\s,;]*)+[^\s,;]|\S+ +(\d+|[A-Z$]{2,5}( .*)?)"
)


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
        cleaned = (replace(block, text=plain(block.text)) for block in blocks)
        first = next((block for block in cleaned if block.text.strip()), None)
        if first is None:
            return iter(())
        _check_running_text(first)
        if symbols in ("words", "letters"):
            return encode_lines(str.split, coder, chain([first], cleaned))
        _check_english(first)
        return tagger().read(chain([first], cleaned), inventory)

    return read


def _check_running_text(block: Block) -> None:
    """Refuse what is plainly another format, since reading it as text would give nonsense."""
    sample = block.text[:_SAMPLE_CHARACTERS]
    runs = sample.split()
    lines = [line.strip() for line in sample.split("\n") if line.strip() and line[0] != "#"]

    def most(pattern: str | re.Pattern[str], pieces: list[str], share: float = 0.6) -> bool:
        matches = re.compile(pattern).fullmatch
        return sum(matches(piece[:300]) is not None for piece in pieces) > share * len(pieces)

    if most(r"\d[\d.-]*(\t[^\t]*){4,}", lines):
        kind, remedy = "CoNLL-U", "--input-format conllu"
    elif most(r'\[\s*(-?\d[\d.,\s-]*\]?|".*)', lines):
        kind, remedy = "JSON Lines", "--input-format jsonl"
    elif most(_NUMERIC, runs, 0.8):
        kind, remedy = "numbers", "--input-format tokens if each line is a message"
    elif most(_TAGGED, runs):
        kind, remedy = "tagged text", "--input-format tagged"
    elif most(r"\{\s*\".*", lines):
        kind, remedy = "JSON objects", "a file with only their text"
    elif len(lines) > 2 and most(_COLUMNS, lines, 0.8):
        kind, remedy = (
            "columns",
            "--input-format conllu for a treebank, tokens for a message on each line, "
            "or (in lexcli lexicon) counts for a table of word counts",
        )
    else:
        return
    raise InputError(f"{block.file} looks like {kind}, not raw text. Use {remedy}")


def _check_english(block: Block) -> None:
    sample = block.text[:_SAMPLE_CHARACTERS].lower()
    words = re.findall(r"[^\W\d_]+", sample)
    letters = "".join(words)
    latin = len(letters.encode("ascii", "ignore")) >= 0.7 * len(letters)
    telling = sum(word in _ENGLISH for word in words)
    if latin and (len(words) < _LEAST_TO_JUDGE or telling >= _ENGLISH_SHARE * len(words)):
        return
    raise InputError(
        f"{block.file} does not look like English, the only language that lexcli tags. "
        "Use --symbols words or --symbols letters for any language, --input-format tokens for "
        "a message on each line, or a CoNLL-U treebank"
    )
