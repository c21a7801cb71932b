"""Stream a file in pieces that are large enough for speed and small enough for memory."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from lexcli.core.errors import InputError
from lexcli.core.files import NotText, describe, open_text
from lexcli.core.wording import mention

BLOCK_CHARACTERS = 1 << 18
LINE_LIMIT = 10_000_000

_TRAILING_SPACE = re.compile(r"(?<![ \t])[ \t]++\n")


@dataclass(frozen=True)
class Block:
    text: str
    file: str
    first_line: int

    def error(self, line: int, problem: str) -> InputError:
        """An error at a line of this block, counted from 0."""
        return InputError(f"{self.file}, line {self.first_line + line}: {problem}")

    def __add__(self, later: "Block") -> "Block":
        return replace(self, text=self.text + later.text) if self.text else later

    def split(self, place: int) -> tuple["Block", "Block"]:
        line = self.first_line + self.text.count("\n", 0, place)
        return replace(self, text=self.text[:place]), Block(self.text[place:], self.file, line)


NOTHING = Block("", "", 1)


def read_blocks(
    path: str, encoding: str | None, advance: Callable[[int], None]
) -> Generator[Block, None, None]:
    """A file in blocks that end anywhere. `advance` is told the number of characters read."""
    name, line = describe(path), 1
    # Once it has freed this much in one piece, glibc keeps the memory of one block for the next.
    bytes(64 * BLOCK_CHARACTERS)
    with open_text(path, encoding) as stream:
        while text := stream.read(BLOCK_CHARACTERS):
            advance(len(text))
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                raise (NotText if line == 1 else InputError)(
                    f"{name}, line {line}: this is binary data, not text. Save it as plain text, "
                    f"or name its encoding with {mention('encoding')}"
                )
            if "\ufeff" in text:  # Joined files keep their byte-order marks.
                text = text.replace("\ufeff", "")
            yield Block(text, name, line)
            line += text.count("\n")


def whole_lines(blocks: Iterable[Block], *, flowing: bool = False) -> Iterator[Block]:
    """Blocks of whole lines, each with its line end. `flowing` text may be cut at any space."""
    joined, rest = NOTHING, ""
    for block in blocks:
        text = rest + block.text  # What was left has no line end, so it is on the same line.
        joined = replace(block, text=text)
        if len(text) > LINE_LIMIT and text.find("\n", 0, LINE_LIMIT + 1) < 0:
            raise block.error(
                0,
                f"the line is over the limit of {LINE_LIMIT:,} characters. "
                "Put each sentence or message on its own line",
            )
        cut = text.rfind("\n") + 1 or (text.rfind(" ") + 1 if flowing else 0)
        rest = text[cut:]
        if cut:
            yield replace(block, text=text[:cut])
    if rest:
        yield Block(rest + "\n", joined.file, joined.first_line + joined.text.count("\n"))


def peek(blocks: Iterable[Block]) -> tuple[Block, Iterator[Block]]:
    """The first block that is not blank, and the blocks from that one on."""
    remaining = iter(blocks)
    first = next((block for block in remaining if block.text.strip()), None)
    return (NOTHING, remaining) if first is None else (first, chain([first], remaining))


def trim_lines(text: str) -> str:
    """The text with no spaces or tabs at the ends of its lines."""
    return _TRAILING_SPACE.sub("\n", text) if " \n" in text or "\t\n" in text else text
