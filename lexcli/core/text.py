"""Cells for people to read, with users' text kept as text in a terminal and in a spreadsheet."""

import re
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"'* *[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def printable(text: str) -> str:
    """Spell out control characters, such as the escape that starts a terminal command."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def escape_cell(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    text = printable(text)
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unescape_cell(text: str) -> str:
    """Undo the apostrophe of `escape_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def show_cell(value: Any) -> str:
    """A cell for reading: four significant digits, and a dash where it is empty."""
    if value is None or value != value:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"
    return str(value)
