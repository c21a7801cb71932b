"""`lexcli predict`."""

from pathlib import Path
from typing import Annotated

import typer

import lexcli
from lexcli.cli.command import command
from lexcli.cli.options import Given, Keywords, column_option
from lexcli.cli.output import Output
from lexcli.core.errors import refuse_unused
from lexcli.studies.predict.settings import ROLES, PointSettings, Question
from lexcli.tables.settings import TableSettings

_RUNS = "lexcli train --buffer-size 32:2048:8 --steps 1e4"


@command(
    f"{_RUNS} | lexcli predict - --buffer-size 100 --size 32,64",
    f"{_RUNS} | lexcli predict - --target 4.5 --solve buffer_size",
    f"{_RUNS} | lexcli predict - --suggest 2 | lexcli train --at -",
)
def predict(
    runs: Annotated[
        list[Path],
        typer.Argument(help="Results of train or lewis, or your own; - is a pipe.", metavar="RUNS"),
    ],
    given: Annotated[Given, PointSettings],
    question: Question,
    reading: TableSettings,
    output: Output,
    keywords: Keywords,
    at: Annotated[
        Path | None,
        typer.Option(help="Predict at each row of this table of settings.", metavar="FILE"),
    ] = None,
    solve: Annotated[str | None, column_option("The setting to find for --target.")] = None,
    role: Annotated[
        list[str] | None,
        typer.Option(
            help=f"Give a column a role; repeatable. The roles: {', '.join(ROLES)}.",
            metavar="ROLE=COLUMN",
        ),
    ] = None,
    y: Annotated[
        str | None, column_option("The entropy to predict, in bits. By default entropy.")
    ] = None,
    by: Annotated[
        list[str] | None,
        column_option("Calibrate apart for each value of this column, or pool the rest with none."),
    ] = None,
) -> None:
    """Calibrate FiLex on your runs, and predict their entropy in bits.

    Each prediction has an interval for 95% of single runs. A setting that you leave out takes its
    median in the runs, and with none you get the calibrated curves. --summary says whether FiLex
    does better than a linear model.
    """
    from lexcli.charts.view import View

    if output.summary and output.figure is None:
        asked = {"at": at, "solve": solve, **question.columns(), **given}
        refuse_unused("has no effect on --summary; ask for one at a time", **asked)
    output.check([*runs, *filter(None, [at])])
    with output.progress("Calibrating") as progress:
        result = lexcli.predict(*runs, progress=progress, **keywords)
    output.emit(result.rows, result.view if output.draws else lambda: View(summary=result.summary))
