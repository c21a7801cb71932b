"""`lexcli report`."""

from pathlib import Path
from typing import Annotated

import typer

import lexcli
from lexcli.cli.command import command
from lexcli.cli.options import Keywords, Label, column_option
from lexcli.cli.output import Output
from lexcli.core.errors import refuse_unused
from lexcli.tables.settings import TableSettings


@command(
    "lexcli filex --beta 1,10,100 --size 16,64 --runs 10 | lexcli report -",
    "lexcli filex --beta 1,10,100 --runs 10 | lexcli report - --against 10",
    "lexcli filex --beta 1,100 --runs 10 --trace | lexcli report - --format table",
)
def report(
    files: Annotated[
        list[Path],
        typer.Argument(help="Tables of results, or - for a pipe.", metavar="FILE"),
    ],
    reading: TableSettings,
    output: Output,
    keywords: Keywords,
    x: Annotated[
        str | None,
        column_option("The condition on the x axis, or none. By default time, or the last number."),
    ] = None,
    y: Annotated[
        list[str] | None, column_option("A measure; repeatable. By default all of them.")
    ] = None,
    by: Annotated[
        list[str] | None,
        column_option(
            "The other conditions, or none; other columns are then pooled. By default those "
            "that plainly are conditions."
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            help="Test each condition's difference from this one, as in nav or size=64.",
            metavar="LEVEL",
        ),
    ] = None,
    heatmap: Annotated[
        bool, typer.Option("--heatmap", help="Draw two settings as a heat map.")
    ] = False,
    rate: Annotated[
        list[str] | None, column_option("A measure whose interval must stay within 0 and 1.")
    ] = None,
    label: Label = None,
) -> None:
    """Turn runs into a table of means with 95% intervals, and a figure.

    It reads any results, from lexcli or not, and gives a row for each condition and measure.
    """
    if not output.draws:
        refuse_unused("needs a plot: add --figure FILE, or --format table", heatmap=heatmap)
    output.check(files)
    with output.progress("Reading and averaging") as progress:
        result = lexcli.report(*files, progress=progress, **keywords)
    output.emit(result.rows, result.view)
