"""`lexcli train`."""

from typing import Annotated

import typer

from lexcli.cli.command import command
from lexcli.cli.options import Given, Keywords, names_option
from lexcli.cli.output import Output
from lexcli.cli.running import AgentFiles, At, EnvArg, KeepFailed, Running, Trace
from lexcli.models.train.settings import TRAIN_PRESETS, TrainSettings
from lexcli.tables.settings import TableSettings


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
    keywords: Keywords,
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
    """Train two agents to play a game with single words, and measure their lexicon.

    The sender sees the world and says a word, and the receiver acts on it. They learn by PPO.
    Each setting takes a value (64), a list (8,64,256) or a logarithmic sweep (LOW:HIGH:POINTS,
    with :linear for even steps). Sweeping several makes a grid.
    """
    from lexcli.cli.sweeping import run_model

    run_model("train", running, output, keywords)
