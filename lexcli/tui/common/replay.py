"""A run that trains agents, as it goes and as it is replayed."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from lexcli.charts.model import Axis, Plot, Rules
from lexcli.core.progress import Progress
from lexcli.core.settings import Value
from lexcli.runs.trainer import Trainer
from lexcli.tables.table import Table
from lexcli.tui.common.scene import ChartMaker, Scene, changes, options, run_files

SNAPSHOTS = 48


class Replay(ABC):
    """The job's thread only adds to it, so the interface can read it at any time."""

    system: ClassVar[Trainer]
    unit: ClassVar[str]
    """What time is counted in."""

    def __init__(self, settings: Any, seed: int, total: int) -> None:
        self.settings, self.seed, self.total = settings, seed, total
        self.snapshots: list[Any] = []
        self.run: Any = None
        self.done, self._timed, self.seconds = 0.0, 0.0, 0.0

    @abstractmethod
    def make_run(self, progress: Progress, watch: Callable[[Any], None]) -> Any: ...

    @abstractmethod
    def charts(self, snapshots: Sequence[Any], index: int) -> dict[str, ChartMaker]: ...

    @abstractmethod
    def readings(self, snapshot: Any) -> list[tuple[str, str]]: ...

    def typed(self) -> dict[str, Value]:
        """The settings that the command must spell out."""
        return changes(self.settings)

    def train(self, watch: Progress) -> None:
        before = time.perf_counter()

        def progress(done: float, total: float) -> None:
            nonlocal before
            # The first stretch waits for the compiler, and those with no advance are evaluations.
            if done > self.done > 0:
                self.seconds += time.perf_counter() - before
                self._timed += done - self.done
            self.done = done
            watch(done, total)
            before = time.perf_counter()

        self.run = self.make_run(progress, self.snapshots.append)

    @property
    def speed(self) -> str:
        if not self._timed:
            return "–"
        rate = self._timed / self.seconds
        return f"{rate:,.0f}" if rate >= 10 else f"{rate:.2g}"

    def time_of(self, moment: Any) -> int:
        """That of a snapshot, or of the end of a run."""
        return int(getattr(moment, self.system.trace_column))

    def place(self, done: float) -> str:
        return f"{self.unit} {int(done):,} of {self.total:,}"

    def scene(self, index: int) -> Scene:
        run, snapshots = self.run, self.snapshots[:]
        command = [self.system.name, *options(**self.typed(), seed=self.seed)]
        rows = None if run is None else partial(Table.from_rows, [run.row()])
        if not snapshots:
            return Scene(command, rows, {}, [], "diverged at once" if run else "")
        ending = " · diverged" if run and run.diverged else ""
        return Scene(
            command,
            rows,
            self.charts(snapshots, index),
            self.readings(snapshots[index]),
            self.place(self.time_of(snapshots[index])) + ending,
            files=run_files(self.system, run),
        )

    def in_time(self, curve: Plot, snapshots: Sequence[Any], index: int) -> Plot:
        """A learning curve on the axis of the whole run, with a line at the moment on show."""
        layers = list(curve.layers)
        if index < len(snapshots) - 1:
            layers.append(Rules(x=[self.time_of(snapshots[index])]))
        return replace(curve, x=Axis(curve.x.label, limits=(0, self.total or 1)), layers=layers)
