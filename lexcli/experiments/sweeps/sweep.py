"""Run a sweep and get its rows, with or without a file that keeps them."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.table import Table
from lexcli.experiments.sweeps.filex import Filex
from lexcli.experiments.sweeps.plan import Plan, plan_sweep
from lexcli.experiments.sweeps.presets import FILEX_PRESETS, TRAIN_PRESETS, Preset
from lexcli.experiments.sweeps.result_file import ResultFile, open_results
from lexcli.experiments.sweeps.runner import run_plan
from lexcli.experiments.sweeps.system import System, choose_detail
from lexcli.experiments.sweeps.training import Training, check_playable
from lexcli.experiments.sweeps.training_files import prepare_destinations
from lexcli.experiments.writing import check_writable


def find_preset(system: System, name: str | None) -> Preset | None:
    presets: Mapping[str, Preset] = FILEX_PRESETS if system.name == "filex" else TRAIN_PRESETS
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


def sweep(
    system: str = "filex",
    /,
    *,
    preset: str | None = None,
    runs: int = 1,
    seed: int | None = None,
    lexicon: bool = False,
    trace: bool = False,
    exact: bool = False,
    save: PathLike | None = None,
    messages: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    output: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress = unwatched,
    **settings: object,
) -> Table:
    """The rows of `lexcli filex` or `lexcli train`, as `system` says, ready for a DataFrame.

    Each setting is a value, a collection of values, or text such as "1:1000:200". With `output`,
    rows are kept in that CSV file as they finish, and the same call carries on from it.
    """
    detail = choose_detail(lexicon, trace)
    if system == "filex":
        refuse_unused("is for training", save=save, messages=messages)
    elif system == "train":
        refuse_unused("is for FiLex", exact=exact)
    else:
        raise InputError(f"a sweep is of 'filex' or 'train', not {system!r}")
    runner = Filex(detail, exact=exact) if system == "filex" else Training(detail)
    plan = plan_sweep(runner, settings, preset=find_preset(runner, preset), runs=runs, seed=seed)
    if system == "train":
        places = prepare_destinations(
            save=save,
            messages=messages,
            several=len(plan) > 1,
            overwrite=overwrite,
            resuming=output is not None and Path(output).exists(),
            taken=[] if output is None else [Path(output)],
        )
        plan = replace(plan, system=Training(detail, destinations=places))
        if cluster is None:
            check_playable(plan.values["engine"], plan.values["env"][0])
    where: dict[str, Any] = {"jobs": jobs, "cluster": cluster, "progress": progress}
    if output is None:
        return Table.join(stream_rows(plan, **where))
    if Path(output).suffix.lower() != ".csv":
        raise SettingError("output", f"{output} must end in .csv")
    check_writable("output", Path(output))
    with open_results(Path(output), plan, overwrite) as results:
        return Table.join(stream_rows(results.plan, results, **where))
