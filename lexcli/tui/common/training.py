"""A screen that trains one pair of agents, and can pause, stop and replay that."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.binding import Binding, BindingType

from lexcli.core.settings import Settings
from lexcli.tui.common.keys import EVERY_SCREEN, NEW_SEED, stepping
from lexcli.tui.common.screen import LabScreen
from lexcli.tui.jobs import Job
from lexcli.tui.widgets.fields import Field

if TYPE_CHECKING:
    from lexcli.tui.common.replay import Replay

_CHEAP_SECONDS = 5
_REDRAW_SECONDS = 0.6
"""Drawing takes a core, and Python, from the run."""


class TrainingScreen(LabScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "run", "Run", tooltip="Train from the start"),
        Binding("space", "play", "Play", tooltip="Pause or resume; after a run, replay it"),
        Binding("x", "stop", "Stop", tooltip="Stop training, and keep the snapshots so far"),
        *stepping("Step", "Go back and forth through the snapshots"),
        NEW_SEED,
        *EVERY_SCREEN,
    ]
    settings: ClassVar[type[Settings]]
    replay: "Replay | None" = None
    _shown = 0
    """How many snapshots the charts have."""
    _next_redraw = 0.0
    _live = False
    """Whether `replay` is that of the newest job."""

    def new_replay(self, settings: Any, seed: int) -> "Replay":
        """It is called off the interface's thread, so it may import the model."""
        raise NotImplementedError

    def changed(self, field: Field) -> None:
        if self.unsaved_seconds < _CHEAP_SECONDS:
            self.action_run()
        elif self.read_fields() is not None:
            self.set_notice("The settings have changed: press r to train with them.")

    def run(self, values: dict[str, Any]) -> None:
        seed = values.pop("seed")
        settings = self.settings.of(values)

        def work(job: Job) -> "Replay":
            replay = self.new_replay(settings, seed)
            job.send(self._began, replay)
            replay.train(job.progress)
            return replay

        self.unsaved_seconds, self._live = 0, False
        self.start(work, self._finished)

    def _began(self, replay: "Replay") -> None:
        self.replay, self._shown, self._next_redraw, self._live = replay, 0, 0, True

    def show_work(self, job: Job) -> None:
        replay = self.replay
        if replay is None or not self._live or not replay.snapshots:
            self.timeline.show_work(None, "Getting ready…", job.paused)
        elif not job.paused:
            self.unsaved_seconds = replay.seconds
            if len(replay.snapshots) > self._shown and job.seconds >= self._next_redraw:
                self._next_redraw = job.seconds + _REDRAW_SECONDS
                self._show_latest()
            self.timeline.show_work(job.share, f"{replay.place(replay.done)} · {replay.speed}/s")

    def _finished(self, replay: "Replay") -> None:
        self.unsaved_seconds = replay.seconds
        self._show_latest()
        if replay.run and replay.run.diverged:
            self.notify(
                f"Training diverged within {replay.time_of(replay.run):,} {replay.unit}s;"
                " try a lower learning rate.",
                severity="warning",
            )

    def _show_latest(self) -> None:
        if self.replay:
            self._shown = len(self.replay.snapshots)
            self.seek(max(self._shown - 1, 0))

    def seek(self, index: int) -> None:
        if self.replay is None or index >= max(len(self.replay.snapshots), 1):
            return
        job, scene = self.lane.job, self.replay.scene(index)
        state = (
            "paused · " if job and job.paused else "" if job or self.replay.run else "stopped · "
        )
        self.present(replace(scene, caption=state + scene.caption), index, self._shown)

    def action_play(self) -> None:
        if self.lane.job is None:
            super().action_play()
        else:
            self.lane.job.toggle_pause()
            self._show_latest()

    def action_stop(self) -> None:
        self.timeline.play(False)
        if self.lane.job:
            self.lane.cancel()
            self._show_latest()

    def saved(self, paths: Mapping[str, Path]) -> None:
        super().saved(paths)
        if "rows" in paths or "agents" in paths:
            self.unsaved_seconds = 0
