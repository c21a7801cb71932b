"""Sum up a sweep from its rows as they stream past."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from lexcli.runs.plan import Plan
from lexcli.runs.system import Columns
from lexcli.runs.trend import Trend, describe_mean, split
from lexcli.tables.table import Table

MOST_RUNS_SUMMARISED = 10**6
MOST_GROUPS_SUMMARISED = 1000
_TRACES_KEPT = 6


class Summary:
    """Keeps only the columns that vary, and a few traces from across the sweep."""

    def __init__(self, plan: Plan, keep_failed: bool = False) -> None:
        self.plan, self.keep_failed = plan, keep_failed
        types = plan.column_types
        numeric = [name for name in plan.axes if types[name] is not str]
        self.swept = max(reversed(numeric), key=lambda n: len(set(plan.values[n])), default=None)
        if self.swept is not None and len(set(plan.values[self.swept])) == 1:
            self.swept = None
        self.grouping = [n for n in plan.axes if n != self.swept and len(set(plan.values[n])) > 1]
        self.measures = [n for n, kind in plan.system.measures.items() if kind is float]
        self.measures = [name for name in self.measures if not name.startswith("probability")]
        spread = np.unique(np.linspace(0, len(plan) - 1, _TRACES_KEPT).astype(np.int64))
        self.traces = {seed: Table({}) for seed in plan.at(spread)["seed"].tolist()}
        self._parts: list[Columns] = []

    @property
    def fits(self) -> bool:
        """Whether the sweep is small enough to sum up."""
        groups = math.prod(len(set(self.plan.values[name])) for name in self.grouping)
        return len(self.plan) <= MOST_RUNS_SUMMARISED and groups <= MOST_GROUPS_SUMMARISED

    def add(self, rows: Table) -> None:
        if self.plan.system.detail == "trace":
            seeds = np.array(rows.columns["seed"])
            for seed, earlier in self.traces.items():
                more = rows.take(np.flatnonzero(seeds == seed).tolist())
                self.traces[seed] = Table.join([earlier, more])
        last = self.plan.system.last_rows(rows).columns
        types = self.plan.column_types
        names = [*self.plan.axes, *self.measures, *(["game"] if "game" in last else [])]
        self._parts.append(
            {
                name: np.array(last[name], object if types[name] is str else types[name])
                for name in names
            }
        )
        for stale in ("runs", "trends", "table"):
            self.__dict__.pop(stale, None)

    def watch(self, tables: Iterable[Table]) -> Iterator[Table]:
        for rows in tables:
            self.add(rows)
            yield rows

    @cached_property
    def runs(self) -> Columns:
        """A value for each run so far."""
        self._parts = [{n: np.concatenate([p[n] for p in self._parts]) for n in self._parts[0]}]
        return self._parts[0]

    @cached_property
    def trends(self) -> list[Trend]:
        """Entropy against the setting with the most values, for each combination of the others."""
        if self.swept is None:
            return []
        return [
            Trend.of(runs, self.swept, keep_failed=self.keep_failed, group=group)
            for group, runs in split(self.runs, self.grouping)
        ]

    @cached_property
    def table(self) -> Table:
        """τ for a sweep, and otherwise the mean of each measure."""
        if self.swept is not None:
            return Table.from_rows(
                {**trend.group, "x": trend.setting, "y": trend.measure, **trend.figures()}
                for trend in self.trends
            )
        return Table.from_rows(
            {**group, "measure": measure, **describe_mean(runs[measure])}
            for group, runs in split(self.runs, self.grouping)
            for measure in self.measures
        )
