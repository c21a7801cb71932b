"""Text of word/TAG: a sentence on each line, or in the Penn Treebank's own layout."""

import re
from collections.abc import Iterable, Iterator

from lexcli.core.wording import mention
from lexcli.corpus.blocks import Block, peek, whole_lines
from lexcli.corpus.coding import END, BadEntry, Coder, Reader, Request, split_lines
from lexcli.corpus.formats.cells import unescape
from lexcli.corpus.series import Codes
from lexcli.corpus.tagsets import spell_tagged

_TREEBANK_LAYOUT = re.compile(r"^ *(?:={5,} *$|\[ |\*x\*)", re.MULTILINE)
_NOTICE = re.compile(r"^\*x\*.*", re.MULTILINE)


def tagged_reader(request: Request) -> Reader:
    def spell(entry: str) -> list[str]:
        word, _, tag = entry.rpartition("/")
        if not word or not tag:
            raise BadEntry(
                f"{entry[:40]!r} is not word/TAG. Mend the line, or name the file's format "
                f"with {mention('input_format')}"
            )
        return spell_tagged(unescape(word), tag, request)

    def spell_in_treebank(entry: str) -> list[str]:
        """Brackets mark phrases, and a sentence runs over lines to its stop or to a rule of =."""
        if entry in ("[", "]"):
            return []
        if entry.endswith("/.") or not entry.strip("="):
            return [END]
        return spell(entry.partition("|")[0] or entry)  # JJ|NN is a doubt, with the likelier first.

    by_lines, in_treebank = (Coder(request.inventory, how) for how in (spell, spell_in_treebank))

    def read(blocks: Iterable[Block]) -> Iterator[Codes]:
        first, blocks = peek(whole_lines(blocks))
        if _TREEBANK_LAYOUT.search(first.text, 0, 20_000):
            return in_treebank.encode_lines(_split_treebank, blocks)
        return by_lines.encode_lines(split_lines, blocks)

    return read


def _split_treebank(text: str) -> list[str]:
    return (_NOTICE.sub("", text) if "*x*" in text else text).split()
