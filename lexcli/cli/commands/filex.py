"""`lexcli filex`."""

from typing import Annotated, Any

import typer

from lexcli.cli.command import command
from lexcli.cli.options import Given, names_option
from lexcli.cli.output import Output
from lexcli.cli.running import Running
from lexcli.models.filex.settings import FILEX_PRESETS, FilexSettings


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
    """Run FiLex, the self-reinforcing process that predicts a lexicon's entropy.

    Each setting takes a value (10), a list (1,10,100) or a logarithmic sweep (LOW:HIGH:POINTS).
    Sweeping several makes a grid.
    """
    from lexcli.cli.sweeping import plan_command, run_sweep
    from lexcli.models.filex.system import Filex
    from lexcli.runs.system import choose_detail

    system = Filex(choose_detail(lexicon, trace), exact=exact)

    def lone_view(run: Any) -> Any:
        from lexcli.models.filex.view import run_view

        return run_view(run, system)

    run_sweep(plan_command(system, given, preset, running), running, output, lone_view)
