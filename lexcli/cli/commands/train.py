"""`lexcli train`."""

from typing import Annotated, Any

import typer

from lexcli.cli.command import command
from lexcli.cli.options import Given, names_option
from lexcli.cli.output import Output
from lexcli.cli.running import AgentFiles, At, KeepFailed, Running, Trace
from lexcli.models.train.settings import TRAIN_PRESETS, TrainSettings
from lexcli.tables.settings import TableSettings

EnvArg = Annotated[
    list[str] | None,
    typer.Option(
        help="A keyword for your own game, swept like any setting, as in skew=0,1,2.",
        metavar="NAME=VALUES",
        rich_help_panel="Settings",
    ),
]


@command(
    "lexcli train",
    "lexcli train --size 8:64:6 --steps 1e4 --figure size.png",
    "lexcli train --game signal --save agents.npz --messages messages.jsonl",
    "lexcli train --env CartPole-v1 --steps 5000 --episodes 20",
    "lexcli train --preset buffer-size --dry-run",
)
def train(
    given: Annotated[Given, TrainSettings],
    running: Running,
    output: Output,
    files: AgentFiles,
    reading: TableSettings,
    at: At = None,
    preset: Annotated[
        str | None,
        names_option("Run a sweep from the paper; other options override it.", TRAIN_PRESETS),
    ] = None,
    lexicon: Annotated[bool, typer.Option("--lexicon", help="Give a row per word.")] = False,
    trace: Trace = False,
    env_arg: EnvArg = None,
    keep_failed: KeepFailed = False,
) -> None:
    """Train a sender and a receiver by PPO through a bottleneck, and measure their lexicon.

    Each setting takes a value (64), a list (8,64,256) or a logarithmic sweep (LOW:HIGH:POINTS,
    with :linear for even steps). Sweeping several makes a grid.
    """
    from lexcli.cli.sweeping import run_model
    from lexcli.models.train.system import Training

    options: dict[str, Any] = {"lexicon": lexicon, "trace": trace, "keep_failed": keep_failed}
    options |= {**vars(files), **reading.columns(), **given, "env_arg": env_arg}
    run_model(Training, running, output, preset=preset, at=at, **options)
