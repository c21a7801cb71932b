"""`lexcli train`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lexcli.cli.command import command
from lexcli.cli.options import Given, names_option
from lexcli.cli.output import Output
from lexcli.cli.running import Running
from lexcli.core.errors import SettingError
from lexcli.models.train.settings import TRAIN_PRESETS, TrainSettings
from lexcli.tables.table import Row, Table

if TYPE_CHECKING:
    from lexcli.charts.view import View
    from lexcli.models.train.run import TrainRun
    from lexcli.models.train.system import Training


def _file_option(help: str) -> Any:
    return typer.Option(help=help, metavar="FILE", rich_help_panel="Agents and messages")


@command(
    "lexcli train",
    "lexcli train --size 8:64:6 --steps 1e4 --figure size.png",
    "lexcli train --game signal --save agents.npz --messages messages.jsonl",
    "lexcli train --preset buffer-size --dry-run",
)
def train(
    given: Annotated[Given, TrainSettings],
    running: Running,
    output: Output,
    preset: Annotated[
        str | None,
        names_option("Run a sweep from the paper; other options override it.", TRAIN_PRESETS),
    ] = None,
    lexicon: Annotated[bool, typer.Option("--lexicon", help="Give a row per word.")] = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="Give the measures over training.")
    ] = False,
    messages: Annotated[
        str | None,
        _file_option("Write the evaluation episodes as an ELCC corpus; a folder for several runs."),
    ] = None,
    save: Annotated[
        str | None, _file_option("Keep the trained agents; a folder for several runs.")
    ] = None,
    load: Annotated[
        Path | None, _file_option("Evaluate saved agents, or a folder of them, and train none.")
    ] = None,
) -> None:
    """Train a sender and a receiver by PPO through a bottleneck, and measure their lexicon.

    Each setting takes a value (64), a list (8,64,256) or a logarithmic sweep (LOW:HIGH:POINTS).
    Sweeping several makes a grid.
    """
    from lexcli.cli.sweeping import plan_command, run_sweep
    from lexcli.models.train.files import prepare_destinations
    from lexcli.models.train.system import Training, check_playable
    from lexcli.runs.system import choose_detail

    system = Training(choose_detail(lexicon, trace))

    def with_files(several: bool, inputs: list[Path]) -> Training:
        places = prepare_destinations(
            save=save,
            messages=messages,
            several=several,
            overwrite=output.overwrite,
            resuming=any(store and store.exists() for store in (output.file, running.runs_dir)),
            taken=[*inputs, *filter(None, (output.file, output.figure))],
        )
        return replace(system, destinations=places)

    if load is not None:
        unused = {name: text for name, text in given.items() if name not in ("episodes", "env")}
        others = unused | vars(running) | {"preset": preset, "trace": trace, "save": save}
        for name in (name for name, value in others.items() if value and name != "jobs"):
            raise SettingError(name, "does not apply to --load, which trains nothing")
        files = sorted(load.glob("[!.]*.npz")) if load.is_dir() else [load]
        if not files:
            raise SettingError("load", f"{load} holds no .npz files of agents")
        _evaluate_saved(files, with_files(load.is_dir(), files), given, output)
        return

    plan = plan_command(system, given, preset, running)
    if not running.dry_run:
        plan = replace(plan, system=with_files(len(plan) > 1, []))
        if running.cluster is None:
            check_playable(plan.values["engine"], plan.values["env"][0])
    run_sweep(plan, running, output, lambda run: _lone_view(run, system))


def _lone_view(run: "TrainRun", system: "Training") -> "View":
    from lexcli.models.train.view import run_view

    return run_view(run, list_words=system.detail == "lexicon")


def _evaluate_saved(files: list[Path], system: "Training", given: Given, output: Output) -> None:
    from lexcli.models.train.train import load_agents
    from lexcli.models.train.view import loaded_view

    output.check(files)
    rows, results = list[Row](), list[Row]()
    with output.progress("Evaluating") as progress:

        def within_file(done: float, total: float) -> None:
            progress(len(results) + done / (total or 1), len(files))

        for file in files:
            run = load_agents(
                file, episodes=given["episodes"], env=given["env"], progress=within_file
            )
            results.append(run.row() | {"agents_file": str(file)})
            rows += [results[-1] | row for row in system.record(run)]
    lone = len(files) == 1
    output.emit(
        Table.from_rows(rows), lambda: _lone_view(run, system) if lone else loaded_view(results)
    )
