"""The call that sweeps any model by its name."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.outputs import check_writable
from lexcli.core.progress import Progress, unwatched
from lexcli.models.filex.system import Filex
from lexcli.models.train.files import prepare_destinations
from lexcli.models.train.system import Training, check_playable
from lexcli.runs.plan import plan_sweep
from lexcli.runs.result_file import open_results
from lexcli.runs.sweep import find_preset, stream_rows
from lexcli.runs.system import choose_detail
from lexcli.tables.table import Table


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
