"""Sweeps of FiLex and of trained agents, stored as the commands store them, and read as they go."""

import shutil
import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.outputs import Outputs
from lexcli.core.progress import Progress
from lexcli.models.train.system import Training
from lexcli.runs.groups import split
from lexcli.runs.plan import Plan, plan_sweep
from lexcli.runs.record import record_path
from lexcli.runs.summary import Summary
from lexcli.runs.sweep import Sweep
from lexcli.runs.system import Columns
from lexcli.runs.trend import Trend
from lexcli.studies.compare.comparison import Entry
from lexcli.studies.compare.study_runs import Experiment, StudyPlan, open_sweeps, plan_study
from lexcli.tables.table import Table
from lexcli.tui.common.scene import ChartMaker, options, path_argument
from lexcli.tui.sweep.request import Request


@dataclass(frozen=True)
class _Grid(Experiment):
    """An experiment with a second setting, which no study has."""

    second: str

    @property
    def file_name(self) -> str:
        return super().file_name.removesuffix(".csv") + f"-{self.second}.csv"

    def entry(self, trend: Trend) -> Entry:
        return replace(super().entry(trend), paper_tau=None)


class Gathered:
    """One sweep's rows so far. The job's thread adds batches, and one other thread reads them."""

    def __init__(self, experiment: Experiment, keep_failed: bool) -> None:
        self.experiment, self.plan, self._keep_failed = experiment, experiment.plan, keep_failed
        self.batches: list[Table] = []
        self.in_order: Table | None = None
        """All the rows, once they are made."""
        self.finished = 0
        self.runs: Columns = {}
        self._summary, self._read = Summary(self.plan), 0
        self._trends = [Trend(experiment.swept, "entropy", np.empty(0), np.empty(0), 0)]

    def add(self, rows: Table) -> None:
        if len(rows):
            self.batches.append(rows)
            self.finished += len(rows)

    def rows(self) -> Table:
        return self.in_order or Table.join(self.batches[:])

    def trends(self) -> list[Trend]:
        """One for each value of any second setting. They are new only if the runs are."""
        if fresh := self.batches[self._read :]:
            self._read += len(fresh)
            self._summary.add(Table.join(fresh))
            self.runs, swept = self._summary.runs, self.experiment.swept
            others = [name for name in self._summary.varying if name != swept]
            trends = [
                Trend.of(runs, swept, keep_failed=self._keep_failed, group=group)
                for group, runs in split(self.runs, others)
            ]
            # Runs finish in any order, and each series must keep its colour.
            self._trends = sorted(
                trends, key=lambda t: [self.plan.values[n].index(v) for n, v in t.group.items()]
            )
        return self._trends


class LiveStudy:
    def __init__(self, request: Request, folder: Path) -> None:
        self.request, self.folder, self.planned = request, folder, _plan(request)
        # FiLex takes a moment, so it goes first and every panel starts with its prediction.
        order = sorted(self.planned.experiments, key=lambda each: each.system != "filex")
        self.sweeps = {each.file_name: Gathered(each, self.planned.keep_failed) for each in order}
        self.trained = [s for s in self.sweeps.values() if s.experiment.system != "filex"]
        self.total = sum(len(sweep.plan) for sweep in self.trained)
        self.seed = self.trained[0].plan.seed
        self.seconds_left: float | None = None
        self.makers: dict[tuple[Trend, ...], ChartMaker] = {}
        """A panel whose runs have not changed keeps its maker, and so is not drawn again."""
        self._stores: dict[str, Path] = {}

    @property
    def finished(self) -> int:
        """The training runs that are done."""
        return sum(sweep.finished for sweep in self.trained)

    @property
    def batches(self) -> int:
        return sum(len(sweep.batches) for sweep in self.sweeps.values())

    @property
    def is_grid(self) -> bool:
        return isinstance(self.trained[0].experiment, _Grid)

    @property
    def command(self) -> list[str]:
        request = self.request
        repeats = request.runs if request.runs > 1 else None
        shared = options(**request.given, runs=repeats, seed=self.seed)
        if self.is_grid:
            store = self._stores[self.trained[0].experiment.file_name]
            return ["train", *shared, *(["-o", path_argument(store)] if request.runs_dir else [])]
        study = None if request.study == "paper" else request.study
        words = ["compare", *options(study=study, only=request.swept), *shared]
        words += options(runs_dir=path_argument(self.folder) if request.runs_dir else None)
        return [*words, "--keep-failed"] if request.keep_failed else words

    def open(self, stack: ExitStack, jobs: int | None) -> Mapping[str, Sweep]:
        """Make every check, and take in the runs that are stored already."""
        outputs = Outputs(overwrite=self.request.overwrite)
        opened = open_sweeps(self.planned, self.folder, outputs, stack, jobs, None)
        for name, sweep in opened.items():
            assert sweep.results
            self._stores[name], self.seed = sweep.results.path, sweep.plan.seed
            self.sweeps[name].add(Table.join(sweep.stored_rows()))
        return opened

    def run(self, opened: Mapping[str, Sweep], watch: Progress) -> None:
        costs = [_seconds(sweep.plan) for sweep in self.sweeps.values()]
        whole, spent, stored = sum(cost[-1] for cost in costs), 0.0, self.finished
        timed_from: tuple[float, float] | None = None

        def progress(cost: Floats, runs: float, _: float) -> None:
            nonlocal timed_from
            done, now = spent + float(np.interp(runs, range(len(cost)), cost)), time.monotonic()
            if timed_from and done > timed_from[1]:
                self.seconds_left = (whole - done) * (now - timed_from[0]) / (done - timed_from[1])
            elif self.finished > stored and not timed_from:  # Only now is the compiler surely done.
                timed_from = now, done
            watch(done, whole)
            if timed_from:  # A pause is not work.
                timed_from = timed_from[0] + time.monotonic() - now, timed_from[1]

        for (name, sweep), cost in zip(self.sweeps.items(), costs, strict=True):
            sweep.in_order = Table.join(opened[name].rows(partial(progress, cost), watch=sweep.add))
            spent += cost[-1]

    def copy_runs(self, folder: Path) -> None:
        """With their records, so that a command or this screen can carry on from them."""
        folder.mkdir(parents=True)
        for store in filter(Path.exists, self._stores.values()):
            for file in filter(Path.exists, (record_path(store), store)):
                shutil.copyfile(file, folder / file.name)


def _plan(request: Request) -> StudyPlan:
    second = None if request.second == "game" else request.second  # A study can have several.
    planned = plan_study(
        request.study,
        {name: value for name, value in request.given.items() if name != second},
        only=[request.swept] if request.swept else [],
        keep_failed=request.keep_failed,
        runs=request.runs,
        seed=request.seed,
    )
    if second is None:
        return planned
    filex, agents = planned.experiments
    plan = plan_sweep(Training(), request.given, runs=request.runs, seed=agents.plan.seed)
    plan = replace(plan, seed_was_given=agents.plan.seed_was_given)
    grid = _Grid(agents.pair, agents.system, agents.swept, plan, second)
    return replace(planned, experiments=[filex, grid])


def _seconds(plan: Plan) -> Floats:
    """The estimated work that is done after each number of runs, from none."""
    costs = [plan.system.estimate_seconds(plan.at(part)) for part in plan.chunks()]
    return np.cumsum(np.concatenate([[0.0], *costs]))
