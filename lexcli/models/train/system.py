"""Training as a system that sweeps can run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import require_extra
from lexcli.core.progress import Progress
from lexcli.core.sources import locate
from lexcli.models.train.settings import MEASURES, TRAIN_PRESETS, TrainSettings
from lexcli.runs.system import UNFINISHED, Columns, RunFile, Values
from lexcli.runs.trainer import Trainer
from lexcli.tables.table import Row
from lexcli.tables.writing import json_lines

if TYPE_CHECKING:
    from lexcli.charts.view import View
    from lexcli.models.train.run import TrainRun


SNAPSHOTS = 30
"""The most moments before the end at which a trace evaluates the agents."""
_CURVE_POINTS = 15  # Each costs a fiftieth of a default run.


def curve_episodes(settings: TrainSettings) -> int:
    """Episodes for each point of a curve that is only looked at. A trace plays the full number."""
    return min(max(settings.episodes // 10, 10), 300)


def _agents(run: "TrainRun") -> bytes:
    from lexcli.models.train.storage import write_agents

    assert run.agents is not None
    with TemporaryDirectory() as folder:
        write_agents(Path(folder, "file"), run.agents)
        return Path(folder, "file").read_bytes()


def _messages(run: "TrainRun") -> bytes:
    return json_lines(run.messages())


@dataclass(frozen=True)
class Training(Trainer):
    name = "train"
    settings = TrainSettings
    presets = TRAIN_PRESETS
    trace_column = "steps_taken"
    files: ClassVar = {
        "save": RunFile("agents_file", ".npz", _agents),
        "messages": RunFile("messages_file", ".jsonl", _messages),
    }
    for_loading = ("episodes", "env")

    @property
    def measures(self) -> Mapping[str, type]:
        shares = {"word": int, "probability": float, "probability_argmax": float}
        return {**MEASURES, **(shares if self.detail == "lexicon" else {})}

    def estimate_seconds(self, runs: Columns) -> Floats:
        buffer, size = runs["buffer_size"], runs["size"] + 24.0
        rows = np.ceil(runs["steps"] / buffer) * buffer * runs["epochs"]
        seconds = 5e-9 * size * rows * (1 + 10 / np.minimum(buffer, runs["batch_size"]))
        estimate: Floats = np.where(runs["engine"] == "sb3", 100, 1) * (seconds + 0.02)
        return estimate

    def needs_processes(self, values: Values) -> bool:
        return "sb3" in values["engine"]

    def check(self, values: Values) -> None:
        for env in set(values["env"]):
            check_playable(values["engine"], env)

    def defining_files(self, values: Values) -> Iterable[str]:
        named = {env.rpartition(":")[0] for env in values["env"] if env}
        return [name for name in named if name.endswith(".py") and locate(name).is_file()]

    def trace_times(self, settings: TrainSettings) -> Sequence[int]:
        last = settings.rollouts
        stops = sorted(
            {int(last * (taken / SNAPSHOTS) ** 2) for taken in range(SNAPSHOTS)} | {last}
        )
        return [stop * settings.buffer_size for stop in stops]

    def train(self, settings: TrainSettings, seed: int, progress: Progress) -> "TrainRun":
        from lexcli.models.train.run import run_training

        tracing = self.detail == "trace"
        return run_training(
            settings,
            seed,
            progress,
            snapshots=SNAPSHOTS if tracing else _CURVE_POINTS if self.watched else 0,
            snapshot_episodes=None if tracing else curve_episodes(settings),
        )

    def load(self, path: Path, changes: Mapping[str, Any], progress: Progress) -> "TrainRun":
        from lexcli.models.train.train import load_agents

        return load_agents(path, progress=progress, **changes)

    def view(self, run: "TrainRun") -> "View":
        from lexcli.models.train.view import run_view

        return run_view(run, list_words=self.detail == "lexicon")

    def rows(self, run: "TrainRun") -> Iterable[Row]:
        final = {name: getattr(run, name) for name in MEASURES}
        if self.detail == "lexicon":
            played, empty = run.evaluation, [None] * run.settings.size
            sampled = played.lexicon.tolist() if played else empty
            likeliest = played.lexicon_argmax.tolist() if played else empty
            for word, (share, argmax) in enumerate(zip(sampled, likeliest, strict=True)):
                yield final | {"word": word, "probability": share, "probability_argmax": argmax}
            return
        if self.detail == "trace":
            for snapshot in run.snapshots if run.diverged else run.snapshots[:-1]:
                known = {"steps_taken": snapshot.steps_taken, "status": UNFINISHED}
                yield {n: known.get(n, getattr(snapshot.evaluation, n, None)) for n in MEASURES}
        yield final


def check_playable(engines: Iterable[Any], env: Any) -> None:
    """Refuse a missing extra or a bad environment now, before a sweep starts its workers."""
    if "sb3" in engines:
        require_extra("sb3", "stable_baselines3", "the sb3 engine")
    if env is not None:
        from lexcli.models.train.own_games import make_environment

        make_environment(env).close()
