"""A training run, as it goes and as it is replayed."""

import time
from dataclasses import replace
from functools import partial

from lexcli.charts.model import Axis, Plot, Rules
from lexcli.core.progress import Progress
from lexcli.models.train.language_chart import language_chart, word_colours
from lexcli.models.train.run import Snapshot, TrainRun, run_training
from lexcli.models.train.settings import TrainSettings
from lexcli.models.train.system import Training
from lexcli.models.train.view import learning_curves, lexicon_chart
from lexcli.tables.table import Table
from lexcli.tui.common.scene import Scene, changes, options, run_files

_SNAPSHOTS = 48


class TrainReplay:
    """The job's thread only adds to it, so the interface can read it at any time."""

    def __init__(self, settings: TrainSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed
        self.total = settings.rollouts * settings.buffer_size
        self.snapshots: list[Snapshot] = []
        self.steps = 0
        self.run: TrainRun | None = None
        self._timed_steps, self.seconds = 0, 0.0

    def train(self, watch: Progress) -> None:
        before = time.perf_counter()

        def progress(steps: float, total: float) -> None:
            nonlocal before
            # The first steps wait for the compiler, and stretches with none are evaluations.
            if steps > self.steps > 0:
                self.seconds += time.perf_counter() - before
                self._timed_steps += int(steps) - self.steps
            self.steps = int(steps)
            watch(steps, total)
            before = time.perf_counter()

        self.run = run_training(
            self.settings,
            self.seed,
            progress,
            snapshots=_SNAPSHOTS,
            brief=True,
            watch=self.snapshots.append,
        )

    @property
    def speed(self) -> str:
        return f"{self._timed_steps / self.seconds:,.0f}" if self._timed_steps else "–"

    def scene(self, index: int) -> Scene:
        run, snapshots, settings = self.run, self.snapshots[:], self.settings
        episodes = {"episodes": settings.episodes} if settings.env else {}
        command = ["train", *options(**changes(settings) | episodes, seed=self.seed)]
        rows = None if run is None else partial(Table.from_rows, [run.row()])
        if not snapshots:
            return Scene(command, rows, {}, [], "diverged at once" if run else "")
        snapshot = snapshots[index]
        played, colours = snapshot.evaluation, word_colours(snapshots[-1].evaluation)
        skill = ("mean reward", f"{played.mean_reward:.3g}")
        if played.success_rate is not None:
            skill = ("success", f"{played.success_rate:.1%}")
        ending = " · diverged" if run and run.diverged else ""
        return Scene(
            command,
            rows,
            {
                "language": lambda _: language_chart(snapshot, colours),
                "entropy": lambda _: self._curve(snapshots, index, 0),
                "lexicon": lambda _: lexicon_chart(played),
                "success": lambda _: self._curve(snapshots, index, 1),
            },
            [
                ("entropy (bits)", f"{played.entropy:.3f}"),
                skill,
                ("steps a second", self.speed),
                ("argmax entropy", f"{played.entropy_argmax:.3f}"),
                ("effective words", f"{2**played.entropy:,.1f}"),
                ("steps an episode", f"{played.mean_steps:.2f}"),
            ],
            f"step {snapshot.steps_taken:,} of {self.total:,}{ending}",
            files=run_files(Training(), run),
        )

    def _curve(self, snapshots: list[Snapshot], index: int, which: int) -> Plot:
        """A learning curve on the axis of the whole run, with a line at the moment on show."""
        plot = learning_curves(snapshots)[which]
        layers = list(plot.layers)
        if index < len(snapshots) - 1:
            layers.append(Rules(x=[snapshots[index].steps_taken]))
        return replace(plot, x=Axis(plot.x.label, limits=(0, self.total or 1)), layers=layers)
