"""A figure's size and its seal. Nothing here needs matplotlib, so that checks are quick."""

import hashlib
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from lexcli.core.errors import SettingError

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
BLANK_SEAL = "lexcli figure " + "0" * 16
"""Goes into a figure's metadata, where `sealed` fills in the digest of the file."""
SMALLEST_SIDE, LARGEST_SIDE = 1.5, 30
"""In inches."""

_SEAL = re.compile(rb"lexcli figure [0-9a-f]{16}")
_PNG_FIELD = b"tEXtSoftware\0"
_LARGEST_FILE = 2**28
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_SIZE = re.compile(r"(\d*\.?\d+)(in|cm|mm)?(?:[x×](\d*\.?\d+)(in|cm|mm)?)?")


class FigureSize(NamedTuple):
    """In inches. Without a height, the charts take what they need."""

    width: float
    height: float | None = None


def parse_size(text: str, setting: str = "figure_size") -> FigureSize:
    """Read a width, or a width and a height: `85mm`, `17x6cm`, `3.5x2.5in`."""
    found = _SIZE.fullmatch(text.lower().replace(" ", ""))
    if not found or not (found[2] or found[4]):
        raise SettingError(
            setting, f"{text!r} is not a size with its unit, such as 85mm, 17x6cm or 3.5x2.5in"
        )
    sides = [(found[1], found[2] or found[4]), (found[3], found[4] or found[2])]
    inches = [float(side) / _PER_INCH[unit] for side, unit in sides if side]
    if not all(SMALLEST_SIDE <= side <= LARGEST_SIDE for side in inches):
        raise SettingError(
            setting, f"each side must be from {SMALLEST_SIDE} to {LARGEST_SIDE} in (3.9 to 76 cm)"
        )
    return FigureSize(*inches)


def sealed(figure: bytes) -> bytes:
    """The file with its own digest in its seal, so that any later edit shows."""
    blank = _with_seal(figure, BLANK_SEAL.encode())
    digest = hashlib.sha256(blank).hexdigest()[:16]
    return _with_seal(blank, (BLANK_SEAL[:-16] + digest).encode())


def is_our_figure(path: Path) -> bool:
    """Whether lexcli made this file, and nobody has edited it since."""
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            return False
        figure = path.read_bytes()
    except OSError:
        return False
    return bool(_SEAL.search(figure)) and sealed(figure) == figure


def _with_seal(figure: bytes, seal: bytes) -> bytes:
    found = _SEAL.search(figure)
    assert found
    before, after = figure[: found.start()], figure[found.end() :]
    if before.endswith(_PNG_FIELD):  # A PNG's field ends with its checksum.
        after = zlib.crc32(_PNG_FIELD + seal).to_bytes(4) + after[4:]
    return before + seal + after
