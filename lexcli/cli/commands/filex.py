"""`lexcli filex`."""

from typing import Annotated

import typer

from lexcli.cli.command import command
from lexcli.cli.options import Given, Keywords, names_option
from lexcli.cli.output import Output
from lexcli.cli.running import At, Running
from lexcli.models.filex.settings import FILEX_PRESETS, FilexSettings
from lexcli.tables.settings import TableSettings


@command(
    "lexcli filex --alpha 1e-3 --beta 10",
    "lexcli filex --beta 1 --runs 1000 --exact",
    "lexcli filex --beta 1:1000:200 --figure beta.png",
    "lexcli filex --preset alpha --seed 1 -o alpha.csv",
)
def filex(
    given: Annotated[Given, FilexSettings],
    running: Running,
    output: Output,
    keywords: Keywords,
    reading: TableSettings,
    at: At = None,
    preset: Annotated[
        str | None,
        names_option("Run a sweep from the paper; other options override it.", FILEX_PRESETS),
    ] = None,
    lexicon: Annotated[bool, typer.Option("--lexicon", help="Give a row per word.")] = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="Give the entropy over the iterations.")
    ] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Add 1 − Σp² and its exact expectation.")
    ] = False,
) -> None:
    """Run FiLex, a random process that stands for how agents come to favour some words.

    Each setting takes a value (10), a list (1,10,100) or a logarithmic sweep (LOW:HIGH:POINTS,
    with :linear for even steps). Sweeping several makes a grid.
    """
    from lexcli.cli.sweeping import run_model

    run_model("filex", running, output, keywords)
