"""Stream a file in pieces that are large enough for speed and small enough for memory."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

from lexcli.core.errors import InputError
from lexcli.core.files import NotText, describe, open_text

BLOCK_CHARACTERS = 1 << 18
LINE_LIMIT = 10_000_000


@dataclass(frozen=True)
class Block:
    text: str
    file: str
    first_line: int

    def error(self, line: int, problem: str) -> InputError:
        """An error at a line of this block, counted from 0."""
        return InputError(f"{self.file}, line {self.first_line + line}: {problem}")


def read_blocks(
    path: str, encoding: str | None, advance: Callable[[int], None], *, flowing: bool = False
) -> Generator[Block, None, None]:
    """Blocks of whole lines, each with its line end. `flowing` text may be cut at any space.

    `advance` is told the number of characters read.
    """
    name, line, pending = describe(path), 1, ""
    with open_text(path, encoding) as stream:
        while piece := stream.read(BLOCK_CHARACTERS):
            advance(len(piece))
            pending += piece.replace("\ufeff", "")  # Joined files keep their byte-order marks.
            if "\0" in piece:
                line += pending.count("\n", 0, pending.index("\0"))
                raise (NotText if line == 1 else InputError)(
                    f"{name}, line {line}: this is binary data, not text. Save it as plain text, "
                    "or name its encoding with --encoding"
                )
            cut = pending.rfind("\n") + 1 or (pending.rfind(" ") + 1 if flowing else 0)
            if len(pending) > LINE_LIMIT and pending.find("\n", 0, LINE_LIMIT + 1) < 0:
                raise InputError(
                    f"{name}, line {line}: the line is over the limit of {LINE_LIMIT:,} "
                    "characters. Put each sentence or message on its own line"
                )
            if cut:
                block, pending = Block(pending[:cut], name, line), pending[cut:]
                yield block
                line += block.text.count("\n")
    if pending:
        yield Block(pending + "\n", name, line)
