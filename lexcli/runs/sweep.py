"""Run a sweep and get its rows, with or without a file that keeps them."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.runs.plan import Plan
from lexcli.runs.presets import Preset
from lexcli.runs.result_file import ResultFile
from lexcli.runs.runner import run_plan
from lexcli.runs.system import System
from lexcli.tables.table import Table


def find_preset(system: System, name: str | None) -> Preset | None:
    presets = system.presets
    if name is not None and name.replace("_", "-") not in presets:
        raise SettingError("preset", f"must be one of {', '.join(presets)}, not {name!r}")
    return None if name is None else presets[name.replace("_", "-")]


def stream_rows(
    plan: Plan,
    results: ResultFile | None = None,
    *,
    jobs: object = None,
    cluster: str | None = None,
    progress: Progress = unwatched,
    whole_runs: list[Any] | None = None,
    read_back: bool = True,
) -> Iterator[Table]:
    """The plan's rows in order. A watched system's run objects are added to `whole_runs`."""
    if results is None:
        batches = run_plan(plan, jobs=jobs, cluster=cluster, progress=progress)
    else:
        batches = results.run(jobs, cluster, progress)
    with closing(batches):
        for batch in batches:
            if whole_runs is not None:
                whole_runs += batch.measured.whole_runs
            if results is None:
                yield from batch.tables(plan.system.measures)
    if results is not None and read_back:
        yield from results.tables()


def note_stored(stored: int, planned: int, place: Path) -> None:
    if stored:
        notes.info("%s of the %s runs are already in %s.", f"{stored:,}", f"{planned:,}", place)
