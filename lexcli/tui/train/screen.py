"""The Train screen."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcli.models.train.settings import OWN_GAME_DEFAULTS, TrainSettings
from lexcli.tui.common.screen import EVERY_SCREEN, NEW_SEED, LabScreen, stepping
from lexcli.tui.jobs import Job
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import Field, fields_of

if TYPE_CHECKING:
    from lexcli.tui.train.scene import TrainReplay

_FIRST = ("game", "engine", "learning_rate", "buffer_size", "size", "steps", "temperature")
_CHEAP_SECONDS = 5


class TrainScreen(LabScreen):
    ABOUT = """
    Two agents learn a language by reinforcement (PPO). In nav, a sender sees where the receiver
    is and says one word, and the receiver hears only that word and steps toward the goal. In nodyn
    every action is rewarded, in recon the receiver repeats a number, and in signal it picks an
    object.

    The map shows the word for each place, with the step that it causes; other games show what their
    words stand for. The curves and the lexicon come from snapshots, which you can replay.

    A change of settings trains again at once, unless that would lose a long run.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "run", "Run", tooltip="Train from the start"),
        Binding("space", "play", "Play", tooltip="Pause or resume; after a run, replay it"),
        Binding("x", "stop", "Stop", tooltip="Stop training, and keep the snapshots so far"),
        *stepping("Step", "Go back and forth through the snapshots"),
        NEW_SEED,
        *EVERY_SCREEN,
    ]
    mode = "train"
    replay: "TrainReplay | None" = None
    _shown = 0
    """How many snapshots the charts have."""
    _live = False
    """Whether `replay` is that of the newest job."""

    def fields(self) -> Iterator[Field]:
        fields = {f.parameter.name: f for f in fields_of(TrainSettings, game=self.session.game)}
        own_game = fields.pop("env")
        yield from [fields.pop(name) for name in _FIRST]
        yield from [self.seed_field(), *fields.values(), own_game]

    def panels(self) -> ComposeResult:
        yield from map(ChartView, ("language", "entropy", "lexicon", "success"))

    def changed(self, field: Field) -> None:
        if field.parameter.name == "env" and field.text.strip():
            for name, value in {**OWN_GAME_DEFAULTS, "game": "nav"}.items():
                self.form[name].put(value)
        if self.unsaved_seconds < _CHEAP_SECONDS:
            self.action_run()
        elif self.read_fields() is not None:
            self.set_notice("The settings have changed: press r to train with them.")

    def run(self, values: dict[str, Any]) -> None:
        seed = values.pop("seed")
        settings = TrainSettings.of(values)

        def work(job: Job) -> "TrainReplay":
            from lexcli.tui.train.scene import TrainReplay

            replay = TrainReplay(settings, seed)
            job.send(self._began, replay)
            replay.train(job.progress)
            return replay

        self.unsaved_seconds, self._live = 0, False
        self.start(work, self._finished)

    def _began(self, replay: "TrainReplay") -> None:
        self.replay, self._shown, self._live = replay, 0, True

    def show_work(self, job: Job) -> None:
        replay = self.replay
        if replay is None or not self._live or not replay.snapshots:
            self.timeline.show_work(None, "Getting ready…", job.paused)
        elif not job.paused:
            self.unsaved_seconds = replay.seconds
            if len(replay.snapshots) > self._shown:
                self._show_latest()
            caption = f"step {replay.steps:,} of {replay.total:,} · {replay.speed}/s"
            self.timeline.show_work(job.share, caption)

    def _finished(self, replay: "TrainReplay") -> None:
        self.unsaved_seconds = replay.seconds
        self._show_latest()
        if replay.run and replay.run.diverged:
            self.notify(
                f"Training diverged within {replay.run.steps_taken:,} steps;"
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
