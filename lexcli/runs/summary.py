"""Sum up a sweep from its rows as they stream past."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from lexcli.runs.groups import Factor, split
from lexcli.runs.means import Cells
from lexcli.runs.plan import Plan
from lexcli.runs.system import Columns
from lexcli.runs.trend import Trend, note_failed
from lexcli.tables.table import Table

MOST_RUNS_SUMMARISED = 10**6
MOST_GROUPS_SUMMARISED = 1000
_TRACES_KEPT = 6
_MOST_SERIES = 20


class Summary:
    """Keeps only the columns that vary, and a few traces from across the sweep."""

    def __init__(self, plan: Plan, keep_failed: bool = False) -> None:
        self.plan, self.keep_failed = plan, keep_failed
        self._sizes = {name: len(set(values)) for name, values in plan.values.items()}
        own = [*plan.axes, *plan.tabulated]
        self.varying = [name for name, size in self._sizes.items() if size > 1 and name in own]
        self._points = min(math.prod(map(self._sizes.__getitem__, self.varying)), len(plan))
        together = [name for name in self.varying if name in plan.tabulated]
        rows = set(zip(*(plan.values[name] for name in together), strict=True))
        self.is_grid = len(rows) in (0, math.prod(self._sizes[name] for name in together))
        """False where a table's settings vary together, so that none has a trend of its own."""
        self.numeric = [n for n in self.varying if set(map(type, plan.values[n])) <= {int, float}]
        longest = max(reversed(self.numeric), key=self._sizes.__getitem__, default=None)
        self.swept = longest if self.is_grid else None
        self.grouping = [name for name in self.varying if name != self.swept]
        self.measures = [n for n, kind in plan.system.measures.items() if kind is float]
        self.measures = [name for name in self.measures if not name.startswith("probability")]
        """The first is the one that is drawn."""
        spread = np.unique(np.linspace(0, len(plan) - 1, _TRACES_KEPT).astype(np.int64))
        self.traces = {seed: Table({}) for seed in plan.at(spread)["seed"].tolist()}
        self._parts: list[Columns] = []
        self._moments: list[Columns] = []

    @property
    def is_repeated(self) -> bool:
        return self.plan.runs > 1

    @property
    def fits(self) -> bool:
        """Whether the sweep is small enough to sum up."""
        groups = self._points // (self._sizes[self.swept] if self.swept else 1)
        return len(self.plan) <= MOST_RUNS_SUMMARISED and groups <= MOST_GROUPS_SUMMARISED

    def add(self, rows: Table) -> None:
        system = self.plan.system
        if system.detail == "trace" and self.is_repeated:
            names = [*self.varying, system.trace_column, self.measures[0]]
            self._moments.append(self._arrays(rows, names))
        elif system.detail == "trace":
            seeds = np.array(rows.columns["seed"])
            for seed, earlier in self.traces.items():
                more = rows.take(np.flatnonzero(seeds == seed).tolist())
                self.traces[seed] = Table.join([earlier, more])
        names = [*self.varying, *self.measures, *(["game"] if "game" in rows.columns else [])]
        self._parts.append(self._arrays(system.last_rows(rows), names))
        for stale in ("runs", "trends", "cells", "table"):
            self.__dict__.pop(stale, None)

    def _arrays(self, rows: Table, names: Iterable[str]) -> Columns:
        types = self.plan.column_types
        columns = {}
        for name in names:
            cells = rows.columns[name]
            if name in self.numeric:
                columns[name] = np.array(cells)
            else:
                columns[name] = np.array(cells, object if name in self._sizes else types[name])
        return columns

    def watch(self, tables: Iterable[Table]) -> Iterator[Table]:
        for rows in tables:
            self.add(rows)
            yield rows

    @cached_property
    def runs(self) -> Columns:
        """A value for each run so far."""
        self._parts = [_joined(self._parts)]
        return self._parts[0]

    @cached_property
    def trends(self) -> list[Trend]:
        """The first measure against the setting with the most values, for each combination of the
        others."""
        return [] if self.swept is None else self.trends_along(self.swept)

    def trends_along(self, setting: str) -> list[Trend]:
        return [
            Trend.of(runs, setting, self.measures[0], keep_failed=self.keep_failed, group=group)
            for group, runs in split(self.runs, [n for n in self.varying if n != setting])
        ]

    @cached_property
    def cells(self) -> Cells:
        """Every measure's mean at each point of the grid, with the axes that a report would use."""
        names = list(self.grouping)
        if self.swept is not None:
            x = self.swept if self._sizes[self.swept] > _MOST_SERIES else self.numeric[-1]
            names = [*(name for name in self.varying if name != x), x]
        factors = [Factor.of(n, self.runs[n], rising=self.swept is not None) for n in names]
        return Cells.of(factors, {name: self.runs[name] for name in self.measures})

    @property
    def means(self) -> Table:
        return self.cells.table

    @property
    def curves(self) -> Cells:
        """The first measure's mean at each moment of a repeated trace."""
        moments = _joined(self._moments)
        values = moments.pop(self.measures[0])
        factors = [Factor.of(name, cells, rising=True) for name, cells in moments.items()]
        return Cells.of(factors, {self.measures[0]: values})

    @cached_property
    def table(self) -> Table:
        """τ and any turn for a sweep, and otherwise the mean of each measure."""
        if self.swept is None:
            return self.means
        note_failed(self.trends)
        return Table.from_rows(
            {**trend.group, "x": trend.setting, "y": trend.measure, **trend.figures(), **trend.turn}
            for trend in self.trends
        )


def _joined(parts: list[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
