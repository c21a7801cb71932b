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
        is_few = len(values) < 1000  # Searching is then quicker than sorting again.
        found = (
            np.searchsorted(values, cells) if is_few else np.unique(cells, return_inverse=True)[1]
        )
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
    groups, most = np.zeros(rows, np.int64), 1
    for factor in factors:
        if most > rows:  # Closing the gaps is slow, and so waits until the numbers could overflow.
            groups, most = _without_gaps(groups, most), rows
        groups *= len(factor.levels)
        groups += factor.codes
        most *= len(factor.levels)
    return _without_gaps(groups, most)


def _without_gaps(groups: Integers, most: int) -> Integers:
    if most > 8 * len(groups):  # Below this, counting is quicker than sorting.
        return np.unique(groups, return_inverse=True)[1]
    occurs = np.bincount(groups) > 0
    return groups if occurs.all() else (np.cumsum(occurs) - 1)[groups]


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
