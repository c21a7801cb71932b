"""The call that sweeps any model by its name."""

import os
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexcli.charts.view import View
from lexcli.core.calls import public
from lexcli.core.errors import InputError, refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.outputs import Outputs
from lexcli.core.progress import Progress, unwatched
from lexcli.models.filex.settings import FilexSettings
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.train.settings import TrainSettings
from lexcli.runs.request import Request
from lexcli.runs.results import Runs, loaded_runs, swept_runs
from lexcli.runs.sweep import Store, note_stored, open_sweep
from lexcli.runs.system import System
from lexcli.tables.settings import TableSettings
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from lexcli.tables.reading import TableSource

MODELS = {"filex": "Filex", "train": "Training", "lewis": "Lewis"}
"""The class in each model's `system` module."""


def find_model(name: str) -> type[System]:
    if name not in MODELS:
        raise InputError(f"a sweep is of {' or '.join(map(repr, MODELS))}, not {name!r}")
    model: type[System] = getattr(import_module(f"lexcli.models.{name}.system"), MODELS[name])
    return model


@public(LewisSettings, TrainSettings, FilexSettings, TableSettings, sweeps=True)
def sweep(
    system: str = "filex",
    /,
    *,
    preset: str | None = None,
    at: "TableSource | None" = None,
    runs: int | None = None,
    seed: int | None = None,
    lexicon: bool = False,
    trace: bool = False,
    exact: bool = False,
    env_arg: str | Iterable[str] | Mapping[str, Any] | None = None,
    save: PathLike | None = None,
    messages: PathLike | None = None,
    meanings: PathLike | None = None,
    load: PathLike | None = None,
    keep_failed: bool = False,
    dry_run: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    output: PathLike | None = None,
    runs_dir: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress = unwatched,
    **keywords: Any,
) -> Runs:
    """The rows of `lexcli filex`, `train` or `lewis`, as `system` says, ready for a DataFrame.

    The keywords are that command's options. Each setting is a value, a collection of values, or
    text such as "1:1000:200". With `output` or `runs_dir`, rows are kept in that CSV file or folder
    as they finish, and the same call carries on from there.
    """
    keywords |= {"lexicon": lexicon, "trace": trace, "exact": exact, "env_arg": env_arg}
    keywords |= {"save": save, "messages": messages, "meanings": meanings}
    request = Request.of(find_model(system), keywords)
    outputs = Outputs([at] if isinstance(at, str | os.PathLike) else [], overwrite)
    if load is not None:
        unused = {"preset": preset, "at": at, "runs": runs, "seed": seed, "dry_run": dry_run}
        unused |= {"cluster": cluster, "output": output, "runs_dir": runs_dir}
        return loaded_runs(request, load, unused | {"keep_failed": keep_failed}, outputs, progress)
    plan = request.plan(preset, at, runs, seed)
    if dry_run:
        planned = Table.join(plan.rows())
        return Runs(planned, lambda _: View(f"{len(plan):,} planned runs"))
    store = None if output is None else Store(Path(output).expanduser())
    if runs_dir is not None:
        refuse_unused("keeps the runs too; give the file or the folder", output=output)
        store = Store.in_folder(runs_dir, f"{system}.csv")
    where: dict[str, Any] = {"jobs": jobs, "cluster": cluster}
    with open_sweep(plan, store, files=request.files, outputs=outputs, **where) as opened:
        note_stored([opened])
        return swept_runs(opened, Table.join(opened.rows(progress)), keep_failed)
