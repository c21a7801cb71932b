"""`lexcli meaning`."""

from pathlib import Path
from typing import Annotated

import typer

from lexcli.analyses.meaning.settings import LanguageSettings, MeaningSettings
from lexcli.cli.command import command
from lexcli.cli.corpus_options import Label
from lexcli.cli.options import Jobs, Seed
from lexcli.cli.output import Output
from lexcli.core.seeds import resolve_seed
from lexcli.core.workers import resolve_jobs


@command(
    "lexcli meaning",
    "lexcli meaning --dictionary --columns symbol,position,attribute,value,precision",
    "lexcli meaning --attributes colour,shape --seed 1 --figure meaning.png",
)
def meaning(
    reading: LanguageSettings,
    settings: MeaningSettings,
    output: Output,
    languages: Annotated[
        list[Path] | None,
        typer.Argument(
            help='JSON Lines of {"meaning": ..., "message": ...}, tables with a column for each '
            "attribute, or - for standard input. By default a small made-up language.",
            metavar="LANGUAGE",
            show_default=False,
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

    from lexcli.analyses.meaning import meaning as analysis

    with output.progress("Reading and measuring") as progress:
        result = analysis.meaning(
            *languages or [],
            dictionary=dictionary,
            label=label,
            seed=resolve_seed(seed),
            jobs=resolve_jobs(jobs),
            progress=progress,
            **reading.columns(),
            **settings.columns(),
        )
    output.emit(result.rows, result.view)
