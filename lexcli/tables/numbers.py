"""Numbers as spreadsheets spell them: decimal commas, separators of thousands, percentages."""

import polars as pl

MISSING = ["", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"]
NUMBER_LIKE = r"^(?:[+\-−]?[.,]?[0-9][0-9.,\s'’]*(?:[eE][+\-]?[0-9]+)?\s*%?|[+\-]?[iI]nf)$"
FLAGS = {
    spell(flag): number
    for flag, number in (("true", "1"), ("false", "0"))
    for spell in (str.lower, str.title, str.upper)
}
OTHER_MARK = {".": ",", ",": "."}

_THOUSANDS = r"[+\-]?[1-9][0-9]?[0-9]?(?:O[0-9]{2,3})*O[0-9]{3}"
# A mark is decimal unless it has 1 to 3 digits before it and 3 after. Two separators show it too.
_DECIMAL = (
    r"^(?:[+\-]?(?:0?M[0-9]+|[0-9]{4,}M[0-9]+|[0-9]+M(?:[0-9]{1,2}|[0-9]{4,})|[0-9]M[0-9]+[eE].*)"
    rf"|{_THOUSANDS}(?:M[0-9]+|O[0-9]{{3}}))$"
)


def _with_mark(pattern: str, mark: str) -> str:
    return pattern.replace("M", f"[{mark}]").replace("O", f"[{OTHER_MARK[mark]}]")


def is_missing(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().is_in(MISSING).fill_null(True)


def bare(cells: pl.Series) -> pl.Series:
    """Numbers without spaces or apostrophes between thousands, and without a percent sign."""
    if not cells.str.contains(r"[\s'’%−]").any():
        return cells
    cells = cells.str.replace_all(r"[\s'’]([0-9]{3})", "$1").str.replace(r"\s*%$", "")
    return cells.str.replace("−", "-", literal=True)


def show_decimal(cells: pl.Series, mark: str) -> pl.Series:
    """The bare cells that make sense only if `mark` is the decimal mark."""
    return cells.str.contains(_with_mark(_DECIMAL, mark))


def are_doubtful(cells: pl.Series) -> pl.Series:
    """The bare cells, such as 1.000, that make sense with either decimal mark."""
    return cells.str.contains(r"^[+\-]?[1-9][0-9]{0,2}[.,][0-9]{3}$")


def parse(cells: pl.Series, mark: str) -> pl.Series:
    """Bare cells as floats, with null for what is no number under this decimal mark."""
    other = OTHER_MARK[mark]
    if (separated := cells.str.contains(other, literal=True)).any():
        grouped = cells.str.contains(_with_mark(f"^{_THOUSANDS}(?:M[0-9]*)?$", mark))
        cells = cells.str.replace_all(other, "", literal=True).set(separated & ~grouped, None)
    if mark == ",":
        cells = cells.str.replace(",", ".", literal=True)
    return cells.cast(pl.Float64, strict=False)
