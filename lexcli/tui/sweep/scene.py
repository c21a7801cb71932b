"""Sweeps of FiLex and of trained agents, compared while their runs come in, or read from files."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from rich.text import Text

from lexcli.charts.model import Layer, Plot, Points
from lexcli.core.arrays import Floats, Integers
from lexcli.core.errors import InputError, SettingError
from lexcli.core.progress import Progress
from lexcli.core.settings import flag
from lexcli.core.text import printable
from lexcli.runs.plan import Plan
from lexcli.runs.runner import run_plan
from lexcli.runs.summary import Summary
from lexcli.runs.trend import Trend
from lexcli.runs.view import label, signed
from lexcli.studies.compare.compare import compare
from lexcli.studies.compare.comparison import Comparison, Entry
from lexcli.studies.compare.study_runs import Experiment, StudyPlan
from lexcli.studies.compare.view import comparison_view, entry_name, pair_chart, verdict
from lexcli.tables.table import Table
from lexcli.tui.common.scene import ChartMaker, Scene, path_argument

_TITLE_COLUMNS = 32
_FEW_RUNS = 100


class _Sweep:
    """One plan's runs so far. The job's thread adds batches, and one other thread reads them."""

    def __init__(self, plan: Plan, swept: str) -> None:
        self.plan, self.swept = plan, swept
        self.batches: list[tuple[Integers, Table]] = []
        self.finished = 0
        self._summary, self._read = Summary(plan), 0
        self._trend = Trend(swept, "entropy", np.empty(0), np.empty(0), 0)

    def seconds(self) -> Floats:
        """The estimated work that is done after each number of runs, from none."""
        plan = self.plan
        costs = [plan.system.estimate_seconds(plan.at(part)) for part in plan.chunks()]
        return np.cumsum(np.concatenate([[0.0], *costs]))

    def trend(self, keep_failed: bool) -> Trend:
        if fresh := self.batches[self._read :]:
            self._read += len(fresh)
            self._summary.add(Table.join(rows for _, rows in fresh))
            self._trend = Trend.of(self._summary.runs, self.swept, keep_failed=keep_failed)
        return self._trend

    def rows(self) -> Table:
        positions, tables = zip(*self.batches[:], strict=True)
        return Table.join(tables).take(np.concatenate(positions).argsort().tolist())


class LiveStudy:
    def __init__(self, planned: StudyPlan, command: Sequence[str]) -> None:
        self.planned, self.command = planned, command
        # FiLex takes a moment, so it goes first and every panel starts with its prediction.
        order = sorted(planned.experiments, key=lambda each: each.system != "filex")
        self._sweeps = {each.file_name: _Sweep(each.plan, each.swept) for each in order}
        self._trained = [s for s in self._sweeps.values() if s.plan.system.name != "filex"]
        self.total = sum(len(sweep.plan) for sweep in self._trained)
        self.seconds_left: float | None = None
        self._spans = {
            sweep.swept: np.array(sweep.plan.values[sweep.swept], float) for sweep in self._trained
        }
        self._makers: dict[tuple[Trend, ...], ChartMaker] = {}

    @property
    def finished(self) -> int:
        """The training runs that are done."""
        return sum(sweep.finished for sweep in self._trained)

    @property
    def batches(self) -> int:
        return sum(len(sweep.batches) for sweep in self._sweeps.values())

    def run(self, jobs: int | None, watch: Progress) -> None:
        costs = [sweep.seconds() for sweep in self._sweeps.values()]
        whole, spent = sum(cost[-1] for cost in costs), 0.0
        timed_from: tuple[float, float] | None = None

        def progress(cost: Floats, runs: float, _: float) -> None:
            nonlocal timed_from
            done, now = spent + float(np.interp(runs, range(len(cost)), cost)), time.monotonic()
            if timed_from and done > timed_from[1]:
                self.seconds_left = (whole - done) * (now - timed_from[0]) / (done - timed_from[1])
            elif self.finished and not timed_from:  # Only now is the compiler surely done.
                timed_from = now, done
            watch(done, whole)
            if timed_from:  # A pause is not work.
                timed_from = timed_from[0] + time.monotonic() - now, timed_from[1]

        for sweep, cost in zip(self._sweeps.values(), costs, strict=True):
            plan, within = sweep.plan, partial(progress, cost)
            with closing(run_plan(plan, jobs=jobs, progress=within, in_order=False)) as batches:
                for batch in batches:
                    rows = Table.join(batch.tables())
                    sweep.batches.append((batch.positions, rows))
                    sweep.finished += len(batch.positions)
            spent += cost[-1]

    def scene(self) -> Scene:
        finished, entries = self.finished, map(self._entry, self.planned.experiments)
        seed = self._trained[0].plan.seed
        comparison = Comparison(list(entries), self.planned.study.title, seed)
        # A panel whose runs have not changed keeps its maker, and so is not drawn again.
        panels = {tuple(e.trend for e in panel): panel for panel in comparison.panels.values()}
        self._makers = {
            trends: self._makers.get(trends)
            or partial(_panel, panel, self._spans[panel[0].hyperparameter])
            for trends, panel in panels.items()
        }
        return replace(
            _scene(comparison, self.command, list(self._makers.values())),
            caption=f"{finished:,} of {self.total:,} runs",
        )

    def _entry(self, experiment: Experiment) -> Entry:
        sweep = self._sweeps[experiment.file_name]
        return experiment.entry(sweep.trend(self.planned.keep_failed))


def read_results(path: Path, progress: Progress) -> Scene:
    """The trends in a file of results, or in a folder's CSV files."""
    files = sorted(path.glob("[!.]*.csv")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no CSV files; pick a file of results")
    try:
        comparison = compare(*files, progress=progress)
    except SettingError as error:  # No field here is that option.
        remedy = f"To read it, give lexcli compare {flag(error.name)}"
        raise InputError(f"{error.problem}. {remedy}") from error
    makers = [partial(_panel, entries, None) for entries in comparison.panels.values()]
    scene = _scene(comparison, ["compare", *map(path_argument, files)], makers)
    return replace(scene, caption=path.name, inputs=files)


def _panel(entries: Sequence[Entry], planned: Floats | None, size: tuple[int, int]) -> Plot:
    """The axis spans the `planned` values from the start, so that points stay where they fall."""
    plot = pair_chart(entries)
    if plot.top:  # The agents' few runs must stand out from FiLex's cloud.
        plot = replace(plot, layers=list(map(_emphasised, plot.layers)))
    if planned is not None:
        unseen = Points(planned[[planned.argmin(), planned.argmax()]], [np.nan, np.nan])
        plot = replace(plot, layers=[*plot.layers, unseen])
    if size[0] >= _TITLE_COLUMNS:
        return plot
    return replace(
        plot,
        title=label(entries[0].hyperparameter),
        y=replace(plot.y, label=""),
        top=plot.top and replace(plot.top, label=plot.top.label.removesuffix(" (FiLex)")),
        layers=list(map(_briefly_named, plot.layers)),
        top_layers=list(map(_briefly_named, plot.top_layers)),
    )


def _briefly_named(layer: Layer) -> Layer:
    """τ comes last in a legend, so it would be the part that is cut off."""
    return replace(layer, label=layer.label.replace(": τ = ", " τ "))


def _emphasised(layer: Layer) -> Layer:
    if isinstance(layer, Points):
        return replace(layer, prominent=np.size(layer.x) <= _FEW_RUNS)
    return layer


def _scene(comparison: Comparison, command: Sequence[str], makers: Sequence[ChartMaker]) -> Scene:
    counts, rows = comparison.summary[0], comparison.rows
    agreement = ("signs agree", f"{counts['agree']} of {counts['pairs']}")
    taus = [
        (f"τ, {entry_name(entry)}", signed(entry.trend.correlation.tau))
        for entry in sorted(comparison.entries, key=lambda entry: entry.system == "filex")
    ]
    readings = [*taus[:2], agreement] if counts["pairs"] else taus[:2]
    if len(comparison.panels) > 1:
        readings = [("signs that agree", str(counts["agree"]))]
        readings += [(kind, str(counts[kind])) for kind in ("disagree", "undecided")]
    readings += [
        (name, f"{sum(rows.columns[column]):,}")
        for name, column in (("runs in τ", "n"), ("runs left out", "dropped"))
    ]
    charts = {f"panel{number}": make for number, make in enumerate(makers)}
    return Scene(command, lambda: rows, charts, readings, texts={"taus": _findings(comparison)})


def _findings(comparison: Comparison) -> Text:
    """The table of τ, with the verdict below it."""
    figures = next(iter(comparison_view(comparison).tables.values()))
    columns = []
    for name, cells in figures.columns.items():
        texts = [name, *(printable(str(cell)) for cell in cells)]
        pad = str.ljust if name in ("x", "system") else str.rjust
        columns.append([pad(text, max(map(len, texts))) for text in texts])
    table = ["  ".join(row) for row in zip(*columns, strict=True)]
    begun = [entry for entry in comparison.entries if len(entry.trend.x) or entry.trend.dropped]
    sentences = map(printable, verdict(replace(comparison, entries=begun)))
    text = Text("\n".join([*table, *sentences]), no_wrap=True)
    text.stylize("bold", 0, len(table[0]))
    return text
