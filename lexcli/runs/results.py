"""The rows of a sweep or of saved agents, which can sum themselves up and draw themselves."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.outputs import Outputs
from lexcli.core.progress import Progress, part_of, unwatched
from lexcli.runs.request import Request
from lexcli.runs.run_files import RunFiles
from lexcli.runs.summary import MOST_GROUPS_SUMMARISED, MOST_RUNS_SUMMARISED, Summary
from lexcli.runs.sweep import Sweep
from lexcli.runs.trainer import Trainer
from lexcli.tables.table import Row, Table

SUMMARY_LIMIT = (
    f"a plot or summary takes at most {MOST_RUNS_SUMMARISED:,} runs in"
    f" {MOST_GROUPS_SUMMARISED:,} groups"
)


class Runs(Table, Result):
    """A Table of runs, with its `summary` and `figure()`."""

    def __init__(self, rows: Table, view: Callable[[bool], View]) -> None:
        super().__init__(rows.columns)
        self._view = cache(view)

    def view(self) -> View:
        return self._view(True)

    @property
    def rows(self) -> Table:
        return Table(self.columns)

    @property
    def summary(self) -> Table | None:
        """What the command's summary option gives."""
        return self._view(False).summary

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.columns,)


def swept_runs(sweep: Sweep, rows: Table, keep_failed: bool) -> Runs:
    def view(drawn: bool) -> View:
        summary = Summary(sweep.plan, keep_failed)
        if not summary.fits:
            raise InputError(SUMMARY_LIMIT)
        summary.add(rows)
        return view_sweep(sweep, summary, drawn)

    return Runs(rows, view)


def view_sweep(sweep: Sweep, summary: Summary, drawn: bool, progress: Progress = unwatched) -> View:
    """Only what is `drawn` needs its charts."""
    from lexcli.runs.view import plan_heading, sweep_view

    plan, shown = sweep.plan, View()
    if drawn:
        lone = len(plan) == 1
        shown = plan.system.view(sweep.lone_run(progress)) if lone else sweep_view(summary)
    extras = {"means": summary.means} if summary.swept and plan.runs > 1 else {}
    return replace(shown, heading=plan_heading(plan), summary=summary.table, extras=extras)


def saved_agents(load: PathLike) -> list[Path]:
    path = Path(load).expanduser()
    paths = sorted(path.glob("[!.]*.npz")) if path.is_dir() else [path]
    if not paths:
        raise SettingError("load", f"{path} holds no .npz files of agents")
    return paths


def loaded_runs(
    request: Request,
    load: PathLike,
    unused: Mapping[str, object],
    outputs: Outputs,
    progress: Progress,
) -> Runs:
    """Evaluate a file of agents, or a folder of them. `unused` are the options for training."""
    system = request.system
    if not isinstance(system, Trainer):
        raise SettingError("load", f"is for trained agents, and {system.name} has none")
    changes = {name: request.settings.get(name) for name in system.for_loading}
    refuse_unused(
        "does not apply to agents that are loaded, as nothing is trained",
        **{name: value for name, value in request.settings.items() if name not in changes},
        **unused,
        trace=system.detail == "trace",
        save=request.files.get("save"),
    )
    paths = saved_agents(load)
    values = {name: [changes.get(name)] for name in system.parameters}
    outputs.protect([*paths, *system.defining_files(values)])
    files = RunFiles.of(system, request.files, Path(load).expanduser().is_dir(), {})
    files.claim(outputs)
    system = replace(system, kept=files.system.kept)
    rows: list[Row] = []
    for place, path in enumerate(paths):
        run = system.load(path, changes, part_of(progress, place, len(paths)))
        identity = run.settings.columns() | {"seed": run.seed}
        names = {"agents_file": str(path)} | files.write(identity, system.contents(run))
        rows += [identity | row | names for row in system.rows(run)]
    table = Table({n: [row.get(n) for row in rows] for n in {n: 0 for row in rows for n in row}})
    lone = len(paths) == 1
    return Runs(table, lambda _: system.view(run) if lone else _loaded_view(system, table))


def _loaded_view(system: Trainer, rows: Table) -> View:
    from lexcli.runs.view import histogram

    runs = system.last_rows(rows).columns
    varying = [name for name in system.parameters if len(set(runs[name])) > 1]
    measures = [n for n, kind in replace(system, detail="run").measures.items() if kind is float]
    table = Table({name: runs[name] for name in [*varying, "seed", *measures]})
    chart = histogram(measures[0], np.array(runs[measures[0]], float))
    return View(f"{len(table):,} saved agents", [chart], {"": table}, summary=table)
