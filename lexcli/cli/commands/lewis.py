"""`lexcli lewis`."""

from typing import Annotated

import typer

from lexcli.cli.command import command
from lexcli.cli.options import Given, Keywords, names_option
from lexcli.cli.output import Output
from lexcli.cli.running import AgentFiles, At, Running, Trace
from lexcli.models.lewis.settings import LEWIS_PRESETS, LewisSettings
from lexcli.tables.settings import TableSettings


@command(
    "lexcli lewis",
    "lexcli lewis --values 5 --batch-size 64 --meanings language.jsonl",
    "lexcli lewis --ending variable --length-cost 0,0.1 --batch-size 32 --updates 300 --runs 3",
    "lexcli lewis --task discriminate --estimator gumbel --batch-size 32 --updates 300 --trace",
)
def lewis(
    given: Annotated[Given, LewisSettings],
    running: Running,
    output: Output,
    keywords: Keywords,
    files: AgentFiles,
    reading: TableSettings,
    at: At = None,
    preset: Annotated[
        str | None,
        names_option("Run a ready-made sweep; other options override it.", LEWIS_PRESETS),
    ] = None,
    lexicon: Annotated[bool, typer.Option("--lexicon", help="Give a row per symbol.")] = False,
    trace: Trace = False,
) -> None:
    """Train a sender and a receiver to speak in sentences, and measure their language.

    The sender sees an object and says a message of several symbols, from which the receiver must
    tell the object. Each setting takes a value (64), a list (8,64,256) or a logarithmic sweep
    (LOW:HIGH:POINTS, with :linear for even steps). Sweeping several makes a grid.
    """
    from lexcli.cli.sweeping import run_model

    run_model("lewis", running, output, keywords)
