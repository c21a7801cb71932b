"""Keep plots and Greek letters legible on a terminal that cannot encode them."""

import codecs
import io
import sys
import unicodedata

_LOOKALIKES = dict(
    zip(
        "─│–−×·•●∘▲▼■◆★◀▶→←↑↓↗↙↖↘≠…░▒▓▁▂▃²“”’",
        '-|--x.oOo^v#%*<>><^v//\\\\x..:%___2""\'',
        strict=True,
    )
)


def _approximate(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_lookalike, error.object[error.start : error.end])), error.end


def _lookalike(character: str) -> str:
    name = unicodedata.name(character, "")
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    if name.startswith("GREEK"):
        return name.split()[-1].lower()
    for kind, mark in (("BRAILLE", "."), ("BOX", "+"), ("BLOCK", "#"), ("PLUS-MINUS", "+/-")):
        if kind in name:
            return mark
    return "?"


def tolerate_any_encoding() -> None:
    codecs.register_error("approximate", _approximate)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="approximate")
