"""Training as a system that sweeps can run, and as calls for one run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import SettingError, require_extra
from lexcli.core.files import PathLike
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.core.table import Row, Table
from lexcli.emergent.settings import MEASURES, TrainSettings
from lexcli.experiments.sweeps.system import Columns, Measured, System
from lexcli.experiments.sweeps.training_files import Destination, prepare_destinations

if TYPE_CHECKING:
    from lexcli.emergent.run import Snapshot, TrainRun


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
        from lexcli.emergent.run import run_training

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
        from lexcli.emergent.own_games import make_environment

        make_environment(env).close()


def train(
    *,
    seed: int | None = None,
    save: PathLike | None = None,
    messages: PathLike | None = None,
    overwrite: bool = False,
    snapshots: int = 0,
    watch: Callable[["Snapshot"], None] | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> "TrainRun":
    """Train one pair of agents and evaluate them: `train(learning_rate=1e-3, seed=1).entropy`.

    The settings are those of `TrainSettings`. `save` and `messages` name files for the agents and
    their evaluation episodes. Up to `snapshots` earlier moments are evaluated too, and each is
    passed to `watch`; that does not change the result.
    """
    from lexcli.emergent.run import run_training

    checked, seed = TrainSettings.of(settings), resolve_seed(seed)
    places = prepare_destinations(save=save, messages=messages, several=False, overwrite=overwrite)
    run = run_training(checked, seed, progress, snapshots=snapshots, watch=watch)
    for place in places:
        place.write(run)
    return run


def load_agents(
    path: PathLike,
    *,
    episodes: int | str | None = None,
    env: str | None = None,
    progress: Progress = unwatched,
) -> "TrainRun":
    """Evaluate saved agents again. With the same `episodes`, the measures are those of their run.

    Agents of your own game need `env`, because a file may not choose code to import.
    """
    from lexcli.emergent.run import replay
    from lexcli.emergent.storage import read_agents

    agents = read_agents(Path(path).expanduser())
    trained_on = agents.settings.env
    if trained_on is None and env is not None:
        raise SettingError("env", f"does not apply: {path} holds agents of {agents.settings.game}")
    if trained_on is not None and ":" in trained_on and env is None:
        raise SettingError(
            "env", f"is needed, as {path} was trained on {trained_on!r}; name that if you trust it"
        )
    changes = {name: v for name, v in {"episodes": episodes, "env": env}.items() if v is not None}
    settings = TrainSettings.of(agents.settings.columns() | changes)
    return replay(replace(agents, settings=settings), progress)
