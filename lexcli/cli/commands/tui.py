"""`lexcli tui`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from lexcli.cli.command import command
from lexcli.cli.options import Jobs, Seed, names_option, option
from lexcli.core.errors import InputError
from lexcli.core.seeds import SEED
from lexcli.core.settings import Choice, lookup
from lexcli.core.workers import resolve_jobs
from lexcli.models.train.settings import TrainSettings
from lexcli.tui.session import SCREENS, Session, short_seed

_GAME = lookup(TrainSettings, "game")
_SCREEN = Choice(name="screen", default=None, help="The first screen.", choices=tuple(SCREENS))

Game: Any = option(_GAME)


@command("lexcli tui", "lexcli tui --screen train --game signal", "lexcli tui --light --seed 1")
def tui(
    corpus: Annotated[
        Path | None,
        typer.Argument(
            help="A file or folder for Lexicon, Grammar, Pareto and Memory. By default an embedded "
            "sample.",
        ),
    ] = None,
    screen: Annotated[str | None, names_option(_SCREEN.help, SCREENS)] = None,
    light: Annotated[bool, typer.Option("--light", help="Start in the light theme.")] = False,
    game: Game = None,
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Explore the models and the analyses, live in the terminal.

    Each screen shows the command that gives the same result. Press ? for help and q to quit.
    """
    first = _SCREEN.check(screen) or ("grammar" if corpus else "train" if game else "filex")
    session = Session(
        seed=short_seed() if seed is None else SEED.check(seed),
        jobs=resolve_jobs(jobs),
        game=_GAME.check(game or _GAME.default),
        corpus=corpus and corpus.absolute(),
    )
    if corpus and not corpus.exists():
        raise InputError(f"there is no file or folder {corpus}")
    streams = (sys.stdin, sys.stdout, sys.stderr)
    if not all(stream and stream.isatty() for stream in streams) or os.getenv("TERM") == "dumb":
        raise InputError(
            "lexcli tui needs a full-screen terminal; in scripts and pipes use the other commands,"
            " which lexcli --help lists"
        )

    os.environ.setdefault("TEXTUAL_FPS", "120")  # A key's answer waits for the next frame.
    from lexcli.tui.app import Laboratory
    from lexcli.tui.launch import launch

    raise typer.Exit(launch(Laboratory(session, first, light)))
