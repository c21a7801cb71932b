"""The body of a command that sweeps a system: plan, run, keep and show."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from typing import Any

from lexcli.charts.view import View
from lexcli.cli.options import Given
from lexcli.cli.output import Output
from lexcli.cli.running import KeptRuns, Running
from lexcli.core.errors import InputError, SettingError
from lexcli.core.outputs import make_folder
from lexcli.core.progress import notes
from lexcli.runs.plan import Plan, plan_sweep
from lexcli.runs.record import provenance
from lexcli.runs.result_file import ResultFile, open_results
from lexcli.runs.summary import MOST_GROUPS_SUMMARISED, MOST_RUNS_SUMMARISED, Summary
from lexcli.runs.sweep import find_preset, note_stored, stream_rows
from lexcli.runs.system import System
from lexcli.tables.table import Table


def plan_command(system: System, given: Given, preset: str | None, running: Running) -> Plan:
    found = find_preset(system, preset)
    return plan_sweep(system, given, preset=found, runs=running.runs, seed=running.seed)


def run_sweep(
    plan: Plan, running: Running, output: Output, lone_view: Callable[[Any], View]
) -> None:
    """`lone_view` shows the whole run object of a plan with only one run."""
    if running.dry_run:
        list_runs(plan.rows(), len(plan), output)
        return
    if not output.summary:
        output.chosen(plan.column_types)
    output = _within_limits(plan, output)
    if len(plan) == 1 and output.draws:
        plan = replace(plan, system=replace(plan.system, watched=True))

    # A plain CSV file is its own store. Any other is worked out from runs kept in a folder.
    is_csv_file = output.file is not None and output.kind == "csv"
    is_store = is_csv_file and not (
        output.columns or output.no_header or output.summary or running.runs_dir
    )
    kept = KeptRuns(running.runs_dir, output)
    if is_csv_file and not is_store:
        kept = KeptRuns.beside(output, running.runs_dir)
    output.check(may_exist=True) if is_store else kept.check()
    store = output.file if is_store else None
    if kept.folder is not None:
        make_folder("runs_dir", kept.folder)
        store = kept.folder / f"{plan.system.name}.csv"

    with ExitStack() as stack:
        results = None
        if store is not None:
            opened = open_results(store, plan, output.overwrite, spare=not is_store)
            results = stack.enter_context(opened)
            plan = results.plan
            note_stored(results.stored_runs, len(plan), store)
        _run_and_emit(plan, results, running, output, lone_view, is_store)
        kept.note_output()


def _run_and_emit(
    plan: Plan,
    results: ResultFile | None,
    running: Running,
    output: Output,
    lone_view: Callable[[Any], View],
    is_store: bool,
) -> None:
    summary, whole_runs = Summary(plan), list[Any]()
    where: dict[str, Any] = {"jobs": running.jobs, "cluster": running.cluster}

    def rows() -> Iterator[Table]:
        description = f"{plan.system.name}: {len(plan):,} run{'s' * (len(plan) > 1)}"
        with output.progress(description, streams=len(plan) > 1) as bar:

            def progress(done: float, total: float) -> None:
                bar(done, total)
                if done and output.displays:  # The workers are in kernels, so this time is free.
                    import_module("lexcli.charts.text_plot")

            read_back = output.needs_view or not is_store
            tables = stream_rows(
                plan,
                results,
                progress=progress,
                whole_runs=whole_runs,
                read_back=read_back,
                **where,
            )
            yield from summary.watch(tables) if output.needs_view else tables

    def view() -> View:
        from lexcli.runs.view import plan_heading, sweep_view

        if not output.draws:
            shown = View()
        elif len(plan) > 1:
            shown = sweep_view(summary)
        else:
            if not whole_runs:  # A stored row is not enough to draw from.
                with output.progress("Running again to draw") as progress:
                    list(stream_rows(plan, progress=progress, whole_runs=whole_runs, **where))
            shown = lone_view(whole_runs[0])
        made_by = {"made_by": provenance() | {"seed": plan.seed}}
        return replace(shown, heading=plan_heading(plan), summary=summary.table, extras=made_by)

    output.emit(rows(), view, written=is_store)


def _within_limits(plan: Plan, output: Output) -> Output:
    """A sweep too large to sum up can still give its rows as CSV."""
    if not output.needs_view or Summary(plan).fits:
        return output
    limit = (
        f"a plot or summary takes at most {MOST_RUNS_SUMMARISED:,} runs in"
        f" {MOST_GROUPS_SUMMARISED:,} groups"
    )
    if output.kind != "csv" or output.summary or output.figure:
        raise InputError(f"{limit}; use --format csv or -o FILE.csv to get the rows alone")
    notes.info("Writing the rows alone: %s.", limit)
    return replace(output, format="csv")


def list_runs(tables: Iterable[Table], count: int, output: Output) -> None:
    """A dry run prints, and leaves every file alone."""
    if output.summary:
        raise SettingError("summary", "a dry run has no results to sum up")
    printing = replace(output, output=None, figure=None)
    if printing.kind != "table":
        printing.emit(tables, View)
        return
    from lexcli.cli.display import show_rows

    first = next(iter(tables))
    varying = [
        name for name, cells in first.columns.items() if len(set(cells)) > 1 or name == "seed"
    ]
    shown = output.chosen(first.columns) if output.columns or len(first.columns) < 8 else varying
    show_rows(Table({name: first.columns[name][:20] for name in shown}), count)
