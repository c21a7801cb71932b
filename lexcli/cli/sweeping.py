"""The body of a command that sweeps a model: plan, run, keep and show."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any

from lexcli.charts.view import View
from lexcli.cli.output import Output
from lexcli.cli.running import KeptRuns, Running
from lexcli.core.errors import InputError, SettingError
from lexcli.core.plurals import counted
from lexcli.core.progress import notes
from lexcli.models.sweep import find_model
from lexcli.runs.plan import Plan
from lexcli.runs.record import provenance
from lexcli.runs.request import Request
from lexcli.runs.result_file import holds_runs
from lexcli.runs.results import SUMMARY_LIMIT, loaded_runs, view_sweep
from lexcli.runs.summary import Summary
from lexcli.runs.sweep import Store, Sweep, note_stored, open_sweep, sparing
from lexcli.tables.table import Table


def run_model(name: str, running: Running, output: Output, keywords: Mapping[str, Any]) -> None:
    """The keywords are those of `lexcli.sweep`."""
    own = {key: value for key, value in keywords.items() if key not in vars(running)}
    preset, at, load = own.pop("preset"), own.pop("at"), own.pop("load", None)
    keep_failed = own.pop("keep_failed", False)
    request = Request.of(find_model(name), own)
    if load is not None:
        unused = vars(running) | {"jobs": None, "preset": preset, "at": at}
        unused["keep_failed"] = keep_failed
        with output.progress("Evaluating") as progress:
            loaded = loaded_runs(request, load, unused, output.check(), progress)
        output.emit(loaded, loaded.view)
        return
    plan = request.plan(preset, at, running.runs, running.seed)
    if running.dry_run:
        list_runs(plan.rows(), len(plan), output)
        return
    output = _within_limits(plan, output)
    if len(plan) == 1 and output.draws:
        plan = replace(plan, system=replace(plan.system, watched=True))

    store, output, kept = _choose_store(plan, running, output)
    inputs = [] if at is None else [at]
    is_store = store is not None and store.path == output.file
    with sparing(store):
        outputs = replace(output, output=None).check(inputs) if is_store else kept.check(inputs)
    where: dict[str, Any] = {"jobs": running.jobs, "cluster": running.cluster}
    with open_sweep(plan, store, files=request.files, outputs=outputs, **where) as sweep:
        if output.columns:
            output.chosen(_summary_columns(plan) if output.summary else sweep.plan.column_types)
        note_stored([sweep])
        _run_and_emit(sweep, Summary(sweep.plan, keep_failed), output, is_store)
        kept.note_output()


def _choose_store(
    plan: Plan, running: Running, output: Output
) -> tuple[Store | None, Output, KeptRuns]:
    """A plain CSV file is its own store. Any other is worked out from runs kept in a folder."""
    file, name = output.file, f"{plan.system.name}.csv"
    shaped = output.columns or output.no_header or output.summary
    if running.runs_dir is None and file is not None and output.kind == "csv":
        output.check_format()
        if not shaped:
            return Store(file), output, KeptRuns(None, output)
        if holds_runs(file) and not output.overwrite:
            notes.info("%s keeps the runs, so this goes to standard output.", file)
            output = replace(output, output=None)
            return Store(file), output, KeptRuns(None, output)
    if running.runs_dir is None and file is not None and output.kind != "csv":
        folder = file.with_name(file.name + ".runs")
        if len(plan) == 1 and not folder.exists():
            return None, output, KeptRuns(None, output)
        # As with a plain CSV file, overwriting starts afresh.
        return Store.in_folder(folder, name, spare=False), output, KeptRuns(folder, output)
    kept = KeptRuns.beside(output, running.runs_dir)
    return Store.in_folder(kept.folder, name) if kept.folder else None, output, kept


def _summary_columns(plan: Plan) -> Iterable[str]:
    """Those of the summary of one stand-in run, so that a misspelt name costs no work."""
    trial = Summary(replace(plan, system=replace(plan.system, detail="run")))
    trial.add(Table.from_rows([next(plan.rows())[0] | dict.fromkeys(plan.system.measures, 1)]))
    return trial.table.columns


def _run_and_emit(sweep: Sweep, summary: Summary, output: Output, is_store: bool) -> None:
    plan = sweep.plan

    def rows() -> Iterator[Table]:
        description = f"{plan.system.name}: {counted(len(plan), 'run')}"
        with output.progress(description, streams=len(plan) > 1) as bar:

            def progress(done: float, total: float) -> None:
                bar(done, total)
                if done and output.displays:  # The workers are in kernels, so this time is free.
                    import_module("lexcli.charts.text_plot")

            tables = sweep.rows(progress, read_back=output.needs_view or not is_store)
            yield from summary.watch(tables) if output.needs_view else tables

    def view() -> View:
        with output.progress("Running again to draw") as progress:
            shown = view_sweep(sweep, summary, output.draws, progress)
        return replace(
            shown, extras={**shown.extras, "made_by": provenance() | {"seed": plan.seed}}
        )

    output.emit(rows(), view, written=is_store)


def _within_limits(plan: Plan, output: Output) -> Output:
    """A sweep too large to sum up can still give its rows as CSV."""
    if not output.needs_view or Summary(plan).fits:
        return output
    if output.kind != "csv" or output.summary or output.figure:
        raise InputError(f"{SUMMARY_LIMIT}; use --format csv or -o FILE.csv to get the rows alone")
    notes.info("Writing the rows alone: %s.", SUMMARY_LIMIT)
    return replace(output, format="csv")


def list_runs(tables: Iterable[Table], count: int, output: Output) -> None:
    """A dry run prints, and leaves every file alone."""
    if output.summary:
        raise SettingError("summary", "a dry run has no results to sum up")
    printing = replace(output, output=None, figure=None)
    printing.check_format()
    if printing.kind != "table":
        printing.emit(tables, View)
        return
    from lexcli.cli.display import show_rows

    first = next(iter(tables))
    head = first[:20]
    telling = [
        name
        for name, cells in first.columns.items()
        if name == "seed" or (len(set(cells)) > 1 and set(head.columns[name]) != {None})
    ]
    shown = output.chosen(first.columns) if output.columns or len(first.columns) < 8 else telling
    show_rows(head.select(shown), count)
