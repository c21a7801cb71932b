"""The `lexcli` program."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from lexcli import __version__
from lexcli.cli.command import Command, OnceEach, Program

GROUPS = {
    "Make a language": ("filex", "train", "lewis"),
    "Question runs": ("report", "compare", "predict"),
    "Measure a language": ("lexicon", "meaning", "grammar", "pareto", "memory"),
    "Explore": ("tui",),
}
_PANELS = {name: group for group, names in GROUPS.items() for name in names}
NAMES = tuple(_PANELS)
EXAMPLES = (
    "lexcli filex --beta 1,10,100 --runs 20 | lexcli report -",
    "lexcli meaning",
    "lexcli train --help",
)


def load_command(name: str) -> Command:
    found: Command = getattr(import_module(f"lexcli.cli.commands.{name}"), name)
    return found


def _show_version(wanted: bool) -> None:
    if wanted:
        print("lexcli", __version__)
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A terminal laboratory for how lexicons and grammars form."""


def build_app(names: tuple[str, ...] = NAMES) -> typer.Typer:
    app = typer.Typer(
        name="lexcli",
        cls=Program,
        callback=_root,
        epilog=Command(_root, EXAMPLES).epilog,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    for name in names:
        command = load_command(name)
        app.command(name, cls=OnceEach, epilog=command.epilog, rich_help_panel=_PANELS[name])(
            command.function
        )
    return app


def _stop(cause: int, frame: object) -> None:
    raise KeyboardInterrupt(cause)


def main() -> None:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, as by `2>&-`.
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A scheduler's SIGTERM, or a closed terminal, must leave files as tidy as Ctrl-C does.
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    for cause in stops:
        if signal.getsignal(cause) == signal.SIG_DFL:
            signal.signal(cause, _stop)
    # Loading numba makes a million objects that live to the end; collecting among them is waste.
    gc.set_threshold(200_000)
    try:
        build_app(tuple(name for name in NAMES if [name] == sys.argv[1:2]) or NAMES)(
            prog_name="lexcli"
        )
    except SystemExit as end:
        if isinstance(end.code, int) and end.code - 128 in (signal.SIGINT, *stops):
            os._exit(end.code)  # A worker may be deep in the compiler; do not wait for it.
        raise
    finally:
        gc.freeze()
