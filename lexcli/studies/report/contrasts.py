"""Each condition's difference from one of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lexcli.core.arrays import Booleans, Floats
from lexcli.core.errors import SettingError
from lexcli.core.settings import spell
from lexcli.core.wording import mention
from lexcli.measures.significance import holm
from lexcli.runs.groups import Factor, group_numbers
from lexcli.runs.means import Cells, welch
from lexcli.tables.sheet import column_key

_LEVELS_LISTED = 12


@dataclass(frozen=True, eq=False)
class Contrasts:
    column: str
    level: Any
    is_base: Booleans
    figures: Mapping[str, Mapping[str, Floats]]
    """For each measure, columns with a value for each cell: NaN where nothing is compared."""

    @classmethod
    def of(cls, cells: Cells, against: object) -> Self:
        """Compare each cell with the one that differs from it only in having this level."""
        factor, code = _find_level(cells, str(against))
        strata = group_numbers([f for f in cells.factors if f is not factor], len(cells))
        is_base = factor.codes == code
        bases = np.full(len(cells), -1)
        bases[strata[is_base]] = np.flatnonzero(is_base)
        compared = (bases[strata] >= 0) & ~is_base
        if not compared.any():
            raise SettingError(
                "against",
                f"no cell differs from one with {factor.name} = {spell(factor.levels[code])} in"
                f" that alone; choose fewer columns with {mention('by')}",
            )
        figures = {}
        for measure, found in cells.estimates.items():
            difference, low, high, p_value = np.where(
                compared, welch(found, found.take(bases[strata])), np.nan
            )
            figures[measure] = {
                "difference": difference,
                "difference_low": low,
                "difference_high": high,
                "p_value": holm(p_value),
                "p_value_uncorrected": p_value,
            }
        return cls(factor.name, factor.levels[code], is_base, figures)


def _find_level(cells: Cells, given: str) -> tuple[Factor, int]:
    """`given` is a level, or COLUMN=LEVEL."""
    if not cells.factors:
        raise SettingError("against", f"needs conditions; name their column with {mention('by')}")
    column, _, level = given.partition("=")
    found = [(factor, code) for factor in cells.factors for code in _codes(factor, given)] or [
        (factor, code)
        for factor in cells.factors
        if factor.name == column_key(column)
        for code in _codes(factor, level)
    ]
    if len(found) > 1:
        names = [factor.name for factor, _ in found]
        raise SettingError(
            "against",
            f"{given} is a level of {' and '.join(names)}; say which, as in"
            f" {mention('against', f'{names[0]}={given}')}",
        )
    if not found:
        levels = "; ".join(
            f"{factor.name} has {', '.join(map(spell, factor.levels[:_LEVELS_LISTED]))}"
            + (" …" if len(factor.levels) > _LEVELS_LISTED else "")
            for factor in cells.factors
        )
        raise SettingError("against", f"there is no level {given!r}: {levels}")
    return found[0]


def _codes(factor: Factor, text: str) -> list[int]:
    try:
        wanted: object = float(text) if factor.is_numeric else text.strip()
    except ValueError:
        return []
    flags = {"True": "true", "False": "false"}
    wanted = wanted if wanted in factor.levels else flags.get(text, wanted)
    return [code for code, level in enumerate(factor.levels) if level == wanted]
