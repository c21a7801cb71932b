"""Means of measures over the runs in each cell, with their intervals and differences."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Floats, Integers
from lexcli.measures.significance import CONFIDENCE, t_quantile
from lexcli.runs.groups import Factor, first_rows, group_numbers
from lexcli.tables.table import Table

_RATE = re.compile(
    r"(^|[_./])(rate|acc|accuracy|success|share|fraction|proportion|probability|precision|recall"
    r"|f1|posdis|bosdis|diversity)($|[_./])"
)


class Estimate(NamedTuple):
    """A value for each cell, and NaN where there are too few runs. The interval is Student's."""

    n: Integers
    dropped: Integers
    mean: Floats
    sd: Floats
    mean_low: Floats
    mean_high: Floats

    def take(self, cells: NDArray[Any]) -> "Estimate":
        return Estimate._make(column[cells] for column in self)


class Difference(NamedTuple):
    """Welch's 95% interval and two-sided test, which do not assume equal variances."""

    difference: Floats
    low: Floats
    high: Floats
    p_value: Floats


def is_rate(name: str, values: Floats) -> bool:
    """Whether a measure is named as a rate and stays within 0 and 1, or is only ever 0 or 1."""
    if ((values < 0) | (values > 1)).any():
        return False
    return bool(_RATE.search(name)) or not ((values > 0) & (values < 1)).any()


@np.errstate(all="ignore")
def estimate(cells: Integers, values: Floats, rate: bool = False) -> Estimate:
    """`cells` numbers each value's cell. Only NaN, an empty cell of the table, is dropped."""
    rows = n = np.bincount(cells)
    kept = ~np.isnan(values)
    if not kept.all():
        cells, values = cells[kept], values[kept]
        n = np.bincount(cells, minlength=len(rows))
    terms = np.empty(len(values))  # Fresh memory for each step would cost as much as the sums.

    def total(combine: np.ufunc, of_cells: Floats, squared: bool = False) -> Floats:
        combine(values, of_cells.take(cells, out=terms, mode="clip"), out=terms)
        weights = np.square(terms, out=terms) if squared else terms
        return np.bincount(cells, weights, len(rows)).astype(float)

    mean = total(np.divide, n.astype(float))
    mean += np.nan_to_num(total(np.subtract, mean) / n, posinf=0, neginf=0)  # Mends rounding.
    mean[n == 0] = np.nan
    sd = np.where(n > 1, np.sqrt(total(np.subtract, mean, squared=True) / (n - 1)), np.nan)
    reach = t_quantile(n - 1.0) * sd / np.sqrt(n)
    low, high = np.clip([mean - reach, mean + reach], *((0, 1) if rate else (None, None)))
    return Estimate(n, rows - n, mean, sd, low, high)


@np.errstate(all="ignore")
def welch(first: Estimate, second: Estimate) -> Difference:
    """The first means less the second. There is no test where neither side varies."""
    from scipy.special import stdtr, stdtrit

    one, other = first.sd**2 / first.n, second.sd**2 / second.n
    share = one / (one + other)
    freedom = 1 / (share**2 / (first.n - 1) + (1 - share) ** 2 / (second.n - 1))
    difference, error = first.mean - second.mean, np.sqrt(one + other)
    reach = stdtrit(freedom, (1 + CONFIDENCE) / 2) * error
    p_value = 2 * stdtr(freedom, -abs(difference) / error)
    return Difference(difference, difference - reach, difference + reach, p_value)


@dataclass(frozen=True, eq=False)
class Cells:
    """Each combination of some factors' levels, with the estimate of each measure there."""

    factors: Sequence[Factor]
    """With a row for each cell. Charts put the last along x."""
    estimates: Mapping[str, Estimate]

    @classmethod
    def of(
        cls, factors: Sequence[Factor], measures: Mapping[str, Floats], rates: Collection[str] = ()
    ) -> Self:
        """From a row for each run. `rates` are rates whatever their names."""
        cells = group_numbers(factors, len(next(iter(measures.values()))))
        first = first_rows(cells)
        estimates = {
            name: estimate(cells, values, name in rates or is_rate(name, values))
            for name, values in measures.items()
        }
        return cls([factor.take(first) for factor in factors], estimates)

    def __len__(self) -> int:
        return len(next(iter(self.estimates.values())).n)

    @cached_property
    def table(self) -> Table:
        return self.tabulate({name: each._asdict() for name, each in self.estimates.items()})

    def tabulate(self, figures: Mapping[str, Mapping[str, NDArray[Any]]]) -> Table:
        """A row for each cell and measure, from each measure's columns of figures."""
        columns = {"measure": list(figures) * len(self)}
        for name in next(iter(figures.values())):
            cells = np.stack([each[name] for each in figures.values()], axis=1).ravel()
            columns[name] = np.where(cells == cells, cells.astype(object), None).tolist()  # type: ignore[call-overload]
        repeated = np.arange(len(self)).repeat(len(figures))
        groups = {
            f"by_{factor.name}" if factor.name in columns else factor.name: factor.take(
                repeated
            ).cells
            for factor in self.factors
        }
        return Table(groups | columns)
