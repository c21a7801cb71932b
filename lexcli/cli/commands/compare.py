"""`lexcli compare`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from lexcli.cli.command import command
from lexcli.cli.commands.report import Labels, column_option
from lexcli.cli.commands.train import EnvArg
from lexcli.cli.options import Given, Panel, names_option
from lexcli.cli.output import Output
from lexcli.cli.running import KeepFailed, KeptRuns, Running
from lexcli.core.errors import refuse_unused
from lexcli.core.names import listed
from lexcli.core.settings import parameters
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.train.settings import TrainSettings
from lexcli.studies.compare.studies import COUNTERPARTS, LEWIS_COUNTERPARTS, STUDIES
from lexcli.tables.settings import TableSettings

_LewisOnly: Any = Annotated[
    Given, LewisSettings, Panel("The lewis study"), *parameters(TrainSettings)
]


@command(
    "lexcli compare --only size --steps 5000",
    "lexcli compare --study follow-up --dry-run",
    "lexcli compare --study lewis --only batch_size --batch-size 8:128:12 --updates 100",
    "lexcli filex --beta 1:1000:200 | lexcli compare -",
)
def compare(
    given: Annotated[Given, TrainSettings],
    lewis: _LewisOnly,
    reading: TableSettings,
    running: Running,
    output: Output,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Tables of results, or - for a pipe.", metavar="FILE", show_default=False
        ),
    ] = None,
    study: Annotated[
        str | None, names_option("The study to run.", STUDIES, show_default="paper")
    ] = None,
    only: Annotated[
        list[str] | None,
        names_option("Run just this pair; repeatable.", COUNTERPARTS | LEWIS_COUNTERPARTS),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Train on the whole grids, not on a tenth.")
    ] = False,
    x: Annotated[
        list[str] | None, column_option("The setting in the files, if it is not plain; repeatable.")
    ] = None,
    y: Annotated[
        str | None, column_option("The measure: entropy, or entropy_argmax, mean_steps …")
    ] = None,
    by: Annotated[
        list[str] | None, column_option("Split the files' rows by this column, or pool with none.")
    ] = None,
    keep_failed: KeepFailed = False,
    label: Labels = None,
    env_arg: EnvArg = None,
) -> None:
    """Set FiLex's predictions against trained agents, by Kendall's τ.

    With no files, run a study: each hyperparameter of training is swept beside the setting of
    FiLex that stands for it. The settings of `train` apply, or in the lewis study those of `lewis`,
    with that command's defaults. Several values of a hyperparameter replace its grid. With files,
    find the trends in them.
    """
    from lexcli.runs.record import provenance
    from lexcli.studies.compare import compare as api
    from lexcli.studies.compare.comparison import COLUMNS

    settings: dict[str, Any] = {**given, **lewis, "env_arg": env_arg or None}
    chosen: dict[str, Any] = {"full": full, "y": y, "keep_failed": keep_failed}
    chosen |= {"only": listed(only), "runs": running.runs, "seed": running.seed}
    if running.dry_run:
        from lexcli.cli.sweeping import list_runs
        from lexcli.studies.compare.study_runs import plan_study

        refuse_unused("is for running a study, not for reading files", dry_run=bool(files))
        refuse_unused("is for files of results", x=x, by=by, label=label)
        planned = plan_study(study or "paper", settings | reading.columns(), **chosen)
        list_runs(planned.rows(), len(planned), output)
        return

    kept = KeptRuns(running.runs_dir, output)
    if files:
        output.check(files)
    else:
        kept = KeptRuns.beside(
            output,
            running.runs_dir,
            study or "paper",
            y or "entropy",
            keep_failed,
            only,
            given["game"],
        )
        kept.check()
        if not output.summary:
            output.chosen([*COLUMNS, "seed"])
    chosen |= {"study": study, "x": x, "by": by, "label": label, "jobs": running.jobs}
    chosen |= {"cluster": running.cluster, "runs_dir": kept.folder, "overwrite": output.overwrite}
    chosen |= {**settings, **reading.columns()}
    with output.progress("compare") as progress:
        comparison = api.compare(*files or (), progress=progress, **chosen)
    output.emit(
        comparison.rows,
        lambda: replace(comparison.view(), extras={"made_by": provenance()}),
    )
    kept.note_output()
