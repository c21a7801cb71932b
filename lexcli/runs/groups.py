"""Group runs by the values in some of their columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Floats, Integers
from lexcli.runs.system import Columns
from lexcli.tables.table import Row


@dataclass(frozen=True, eq=False)
class Factor:
    """A column, as the number of each row's level. An empty cell is the level None."""

    name: str
    codes: Integers
    levels: Sequence[Any]

    @classmethod
    def of(cls, name: str, cells: NDArray[Any], rising: bool = False) -> Self:
        """The levels come as they first appear or, for numbers that are to be `rising`, sorted."""
        if cells.dtype.kind not in "if":
            places: dict[Any, int] = {}
            codes = [places.setdefault(cell, len(places)) for cell in cells.tolist()]
            return cls(name, np.array(codes, np.int64), list(places))
        values = np.unique(cells)
        found = np.searchsorted(values, cells)
        if not rising:
            order = np.argsort(first_rows(found))
            values, found = values[order], np.argsort(order)[found]
        return cls(name, found, [value if value == value else None for value in values.tolist()])

    @property
    def is_numeric(self) -> bool:
        return all(level is None or type(level) in (int, float) for level in self.levels)

    @property
    def numbers(self) -> Floats:
        """Each row's value, where the levels are numbers."""
        return np.array(self.levels, float)[self.codes]

    @property
    def cells(self) -> list[Any]:
        return [self.levels[code] for code in self.codes.tolist()]

    def take(self, rows: NDArray[Any]) -> "Factor":
        return Factor(self.name, self.codes[rows], self.levels)


def group_numbers(factors: Sequence[Factor], rows: int) -> Integers:
    """Number the combinations of levels that occur, from 0. The last factor changes fastest."""
    groups = np.zeros(rows, np.int64)
    for factor in factors:
        if rows and len(factor.levels) > 1:
            groups = groups * len(factor.levels) + factor.codes
            if groups.max() < 8 * rows:  # Counting is then quicker than sorting.
                groups = (np.cumsum(np.bincount(groups) > 0) - 1)[groups]
            else:
                groups = np.unique(groups, return_inverse=True)[1]
    return groups


def first_rows(groups: Integers) -> Integers:
    """Where each group first appears."""
    first = np.full(groups.max(initial=-1) + 1, len(groups))
    np.minimum.at(first, groups, np.arange(len(groups)))
    return first


def members(factors: Sequence[Factor], rows: int) -> Iterator[tuple[Row, Integers]]:
    """Each combination of levels that occurs, with its rows."""
    groups = group_numbers(factors, rows)
    ends = np.cumsum(np.bincount(groups))
    for part in np.split(np.argsort(groups, kind="stable"), ends)[:-1]:
        yield {factor.name: factor.levels[factor.codes[part[0]]] for factor in factors}, part


def split(runs: Columns, names: Sequence[str]) -> Iterator[tuple[Row, Columns]]:
    """The runs for each combination of these columns' values."""
    factors = [Factor.of(name, runs[name]) for name in names]
    for group, rows in members(factors, len(next(iter(runs.values())))):
        yield group, {name: cells[rows] for name, cells in runs.items()}
