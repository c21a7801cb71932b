"""`lexcli meaning`."""

from pathlib import Path
from typing import Annotated

import typer

import lexcli
from lexcli.analyses.meaning.settings import LanguageSettings, MeaningSettings
from lexcli.cli.command import command
from lexcli.cli.options import Jobs, Keywords, Label, Seed
from lexcli.cli.output import Output


@command(
    "lexcli meaning",
    "lexcli meaning --dictionary --columns symbol,position,attribute,value,precision",
    "lexcli meaning --attributes colour,shape --seed 1 --figure meaning.png",
)
def meaning(
    reading: LanguageSettings,
    settings: MeaningSettings,
    output: Output,
    keywords: Keywords,
    languages: Annotated[
        list[Path] | None,
        typer.Argument(
            help='JSON Lines of {"meaning": ..., "message": ...}, tables with a column for each '
            "attribute (see --attributes), or - for standard input. By default a small made-up "
            "language.",
            metavar="LANGUAGE",
        ),
    ] = None,
    label: Label = None,
    dictionary: Annotated[
        bool, typer.Option("--dictionary", help="Give a row per symbol, with what it means.")
    ] = False,
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Ask what the messages mean, and whether the language is compositional.

    It gives topsim, posdis, bosdis and the information between messages and meanings, each with
    its chance level and a p-value.
    """
    output.check(languages or [])
    with output.progress("Reading and measuring") as progress:
        result = lexcli.meaning(*languages or [], progress=progress, **keywords)
    output.emit(result.rows, result.view)
