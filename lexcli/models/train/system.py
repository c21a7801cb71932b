"""Training as a system that sweeps can run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import require_extra
from lexcli.core.progress import Progress
from lexcli.models.train.files import Destination
from lexcli.models.train.settings import MEASURES, TRAIN_PRESETS, TrainSettings
from lexcli.runs.system import Columns, Measured, System
from lexcli.tables.table import Row, Table

if TYPE_CHECKING:
    from lexcli.models.train.run import TrainRun


SNAPSHOTS = 30
"""The most moments before the end at which a trace evaluates the agents."""
_CURVE_POINTS = 15  # Each costs a fiftieth of a default run.

_UNFINISHED = "training"  # The status of a trace's rows before the last.


def curve_episodes(settings: TrainSettings) -> int:
    """Episodes for each point of a curve that is only looked at. A trace plays the full number."""
    return min(max(settings.episodes // 10, 10), 300)


@dataclass(frozen=True)
class Training(System):
    name = "train"
    settings = TrainSettings
    presets = TRAIN_PRESETS
    trace_column = "steps_taken"

    destinations: tuple[Destination, ...] = ()

    @property
    def measures(self) -> Mapping[str, type]:
        shares = {"word": int, "probability": float, "probability_argmax": float}
        files = {place.column: str for place in self.destinations}
        return {**MEASURES, **(shares if self.detail == "lexicon" else {}), **files}

    def estimate_seconds(self, runs: Columns) -> Floats:
        buffer, size = runs["buffer_size"], runs["size"] + 24.0
        rows = np.ceil(runs["steps"] / buffer) * buffer * runs["epochs"]
        seconds = 5e-9 * size * rows * (1 + 10 / np.minimum(buffer, runs["batch_size"]))
        estimate: Floats = np.where(runs["engine"] == "sb3", 100, 1) * (seconds + 0.02)
        return estimate

    def needs_processes(self, values: Mapping[str, Sequence[Any]]) -> bool:
        return "sb3" in values["engine"]

    def measure(self, runs: Columns, progress: Progress) -> Measured:
        from lexcli.models.train.run import run_training

        count, finished = len(runs["seed"]), list["TrainRun"]()

        def within_run(steps: float, total: float) -> None:
            progress(len(finished) + (steps / total if total else 0), count)

        tracing = self.detail == "trace"
        for settings, seed in self.each_run(runs):
            finished.append(
                run_training(
                    settings,
                    seed,
                    within_run,
                    snapshots=SNAPSHOTS if tracing else _CURVE_POINTS if self.watched else 0,
                    snapshot_episodes=None if tracing else curve_episodes(settings),
                )
            )
        rows = [self.record(run) for run in finished]
        columns = Table.from_rows(chain.from_iterable(rows)).columns
        return Measured(columns, list(map(len, rows)), finished if self.watched else ())

    def record(self, run: "TrainRun") -> list[Row]:
        """Write a run's files, and give its rows of measures."""
        files = {place.column: place.write(run) for place in self.destinations}
        return [row | files for row in self._rows(run)]

    def _rows(self, run: "TrainRun") -> Iterable[Row]:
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
                known = {"steps_taken": snapshot.steps_taken, "status": _UNFINISHED}
                yield {n: known.get(n, getattr(snapshot.evaluation, n, None)) for n in MEASURES}
        yield final

    def last_rows(self, rows: Table) -> Table:
        if self.detail != "trace":
            return super().last_rows(rows)
        statuses = enumerate(rows.columns["status"])
        return rows.take([place for place, status in statuses if status != _UNFINISHED])


def check_playable(engines: Iterable[Any], env: Any) -> None:
    """Refuse a missing extra or a bad environment now, before a sweep starts its workers."""
    if "sb3" in engines:
        require_extra("sb3", "stable_baselines3", "the sb3 engine")
    if env is not None:
        from lexcli.models.train.own_games import make_environment

        make_environment(env).close()
