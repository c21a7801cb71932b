"""`lexcli compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lexcli
from lexcli.cli.command import command
from lexcli.cli.options import Given, Keywords, Label, Panel, column_option, names_option
from lexcli.cli.output import Output
from lexcli.cli.running import EnvArg, KeepFailed, KeptRuns, Running
from lexcli.core.settings import parameters
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.train.settings import TrainSettings
from lexcli.studies.compare.studies import COUNTERPARTS, LEWIS_COUNTERPARTS, STUDIES
from lexcli.tables.settings import TableSettings

_TRAINING = Panel("Training, with the defaults of train; those of lewis are in its own help")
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
    given: Annotated[Given, TrainSettings, _TRAINING],
    lewis: _LewisOnly,
    reading: TableSettings,
    running: Running,
    output: Output,
    keywords: Keywords,
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Tables of results, or - for a pipe.", metavar="FILE"),
    ] = None,
    study: Annotated[
        str | None, names_option("The study to run.", STUDIES, default="paper")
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
    label: Label = None,
    env_arg: EnvArg = None,
) -> None:
    """Set FiLex's predictions against trained agents, by Kendall's τ.

    With no files, run a study: each hyperparameter of training is swept beside the setting of
    FiLex that stands for it. The settings of `train` apply, or in the lewis study those of `lewis`,
    with that command's defaults. Several values of a hyperparameter replace its grid. With files,
    find the trends in them.
    """
    from lexcli.studies.compare.comparison import COLUMNS

    if running.dry_run:
        from lexcli.cli.sweeping import list_runs

        planned = lexcli.compare(*files or (), **keywords).rows
        list_runs([planned], len(planned), output)
        return
    kept = KeptRuns(running.runs_dir, output)
    if files:
        output.check(files)
    else:
        purpose = (study or "paper", y or "entropy", keep_failed, only, given["game"])
        kept = KeptRuns.beside(output, running.runs_dir, *purpose)
        kept.check()
        if not output.summary:
            output.chosen([*COLUMNS, "seed"])
    keywords |= {"runs_dir": kept.folder, "overwrite": output.overwrite}
    with output.progress("Comparing") as progress:
        result = lexcli.compare(*files or (), progress=progress, **keywords)
    output.emit(result.rows, result.view)
    kept.note_output()
