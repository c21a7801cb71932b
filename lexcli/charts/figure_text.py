"""Text in a figure: its fonts, its width, and making it fit. Lengths are in points."""

import dataclasses
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import matplotlib
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.textpath import text_to_path
from numpy.typing import ArrayLike

from lexcli.core.progress import notes
from lexcli.core.text import printable

TITLE, LABEL, TICK, SMALLEST = 10, 8.5, 7.5, 5
LEADING = 1.25
"""The height of a line, in font sizes."""
_USUAL_FONT = "DejaVu Sans"


def plain(text: str) -> str:
    """matplotlib reads text between dollar signs as mathematics."""
    return "\n".join(map(printable, text.split("\n"))).replace("$", r"\$")


def width_of(text: str, size: float) -> float:
    fonts = tuple(matplotlib.rcParams["font.family"])
    return size * max(_width(line, fonts) for line in text.split("\n"))


def height_of(text: str, size: float) -> float:
    return size * LEADING * (text.count("\n") + 1) if text else 0


@lru_cache(maxsize=20_000)
def _width(line: str, fonts: tuple[str, ...]) -> float:
    font = FontProperties(family=list(fonts), size=1)
    return float(text_to_path.get_text_width_height_descent(line, font, False)[0]) if line else 0


def shortened(text: str, size: float, room: float) -> str:
    """Cut in the middle, since long names, such as paths, often differ only at one end."""
    text = short = printable(text)
    kept = min(len(text), int(4 * room / size))
    while kept > 2 and width_of(short, size) > room:
        kept = min(
            kept - 1, int(kept * 1.1 * room / width_of(short, size)) if short != text else kept
        )
        short = text[: kept - kept // 2] + "…" + text[len(text) - kept // 2 :]
    return short


def wrapped(text: str, size: float, room: float, most_lines: int = 3) -> str:
    lines: list[str] = []
    for word in re.split("(?<! =) (?!= )", printable(text)):
        if lines and (len(lines) == most_lines or width_of(f"{lines[-1]} {word}", size) <= room):
            lines[-1] += " " + word
        else:
            lines.append(word)
    return "\n".join(shortened(line, size, room) for line in lines)


def fonts_for(*content: Any) -> dict[str, str]:
    """The usual font, then installed ones for the letters that it lacks, each with its file."""
    fonts = {_USUAL_FONT: str(findfont(_USUAL_FONT))}
    letters = {letter for text in _texts(content) for letter in printable(text)}
    lacking = _lacking(letters, fonts[_USUAL_FONT])
    if lacking:  # matplotlib lists the fonts once, and misses those installed since.
        for file in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
            with suppress(OSError, RuntimeError):  # Not a font that it can draw.
                fontManager.addfont(file)
    regular = [font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)]
    for font in sorted(regular, key=lambda font: ("Sans" not in font.name, font.name)):
        if not lacking:
            break
        # Last Resort has a box for every letter, and matplotlib cannot draw bitmap emoji.
        if font.name in fonts or "Last Resort" in font.name or "Color" in font.name:
            continue
        if (rest := _lacking(lacking, font.fname)) != lacking:
            fonts[font.name], lacking = font.fname, rest
    if lacking:
        notes.warning(
            "No installed font has %s, so the figure shows boxes. Install one, such as Noto Sans "
            "for that script.",
            " ".join(sorted(lacking)[:3]) + (" and others" if len(lacking) > 3 else ""),
        )
    return fonts


def _lacking(letters: set[str], file: str) -> set[str]:
    try:
        font = get_font(file)
    except (OSError, RuntimeError):  # Removed since matplotlib listed it.
        return letters
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            if field.type is not ArrayLike:
                yield from _texts(getattr(value, field.name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)
