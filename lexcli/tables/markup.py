"""Rows as a Markdown or LaTeX table, rounded for reading, with users' text kept as text."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

from lexcli.core.text import printable, show_cell
from lexcli.tables.table import Table

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
}
# pdfLaTeX stops at these, though names of conditions and our own sentences have them.
_MATHEMATICS = (
    {letter: "\\" + (n.title() if letter.isupper() else n.lower()) for letter, n in _GREEK.items()}
    | {"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "∞": r"\infty", "−": "-"}
    | {chr(ord("₀") + digit): f"_{digit}" for digit in range(10)}
)
_LATEX_SPECIALS = str.maketrans(
    {mark: "\\" + mark for mark in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # At a row's start they would be options of \\.
    | {'"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
    | {sign: f"${command}$" for sign, command in _MATHEMATICS.items()}
)


def markdown_text(table: Table) -> Iterator[str]:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|~&$^@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))

    header, *rows = _padded(table, escaped, show_cell)
    rule = [
        "-" * (len(name) - 1) + (":" if numeric else "-")
        for name, numeric in zip(header, _numeric(table), strict=True)
    ]
    return (f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))


def latex_text(table: Table) -> Iterator[str]:
    """A tabular with the rules of the booktabs package."""

    def escaped(text: str) -> str:
        return re.sub(r"([-,'])(?=\1)", r"\1{}", printable(text).translate(_LATEX_SPECIALS))

    def value(cell: Any) -> str:
        shown = show_cell(cell)
        if not shown[-1].isdigit():
            return {"–": "--", "inf": r"$\infty$", "-inf": r"$-\infty$"}.get(shown, shown)
        digits, _, power = shown.partition("e")
        return rf"${digits}\times10^{{{int(power)}}}$" if power else f"${shown}$"

    header, *rows = (" & ".join(row) + " \\\\\n" for row in _padded(table, escaped, value))
    alignment = "".join("r" if numeric else "l" for numeric in _numeric(table))
    yield f"\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{header}\\midrule\n"
    yield from rows
    yield "\\bottomrule\n\\end{tabular}\n"


def _numeric(table: Table) -> list[bool]:
    return [
        all(isinstance(c, int | float | None) for c in cells) for cells in table.columns.values()
    ]


def _padded(
    table: Table, text: Callable[[str], str], value: Callable[[Any], str]
) -> list[tuple[str, ...]]:
    """The header and each row, lined up so that the source can be read too."""
    columns = []
    for (name, cells), numeric in zip(table.columns.items(), _numeric(table), strict=True):
        shown = [value(c) if isinstance(c, int | float | None) else text(str(c)) for c in cells]
        width = min(max(3, *map(len, [text(name), *shown])), 40)
        columns.append(
            [c.rjust(width) if numeric else c.ljust(width) for c in [text(name), *shown]]
        )
    return list(zip(*columns, strict=True)) or [()]
