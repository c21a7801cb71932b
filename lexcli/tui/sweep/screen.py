"""The Sweep screen."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from lexcli.core.errors import SettingError
from lexcli.core.settings import Choice, Number, lookup, parameters, spell
from lexcli.models.train.settings import TrainSettings
from lexcli.studies.compare.studies import COUNTERPARTS, STUDIES
from lexcli.tui.common.scene import Scene, options
from lexcli.tui.common.screen import EVERY_SCREEN, NEW_SEED, LabScreen
from lexcli.tui.dialogs.browse import BrowseDialog, Picked
from lexcli.tui.dialogs.confirm import unless_dear
from lexcli.tui.jobs import Job, Lane, yield_to_interface
from lexcli.tui.session import Session
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import ChoiceField, Field, NumberField, fields_of
from lexcli.tui.widgets.readout import Passage
from lexcli.tui.widgets.timeline import duration

if TYPE_CHECKING:
    from lexcli.tui.sweep.scene import LiveStudy

_SWEPT = Choice(
    name="sweep",
    default="learning_rate",
    help="The hyperparameter to vary. FiLex varies the setting that stands for it.",
    choices=tuple(COUNTERPARTS),
)
_POINTS = Number(
    name="points",
    default=30,
    help="Training runs, evenly spaced in the logarithm.",
    least=2,
    most=10**5,
    whole=True,
)
_ENDS = {"from": "The first value of the sweep.", "to": "The last value of the sweep."}
_PANELS = 6
_REDRAW_SECONDS = 0.6


class SweepScreen(LabScreen):
    ABOUT = """
    Does FiLex predict what trained agents do? Each point is the entropy of one run: the agents'
    against the hyperparameter below the plot, and FiLex's against its counterpart above, over the
    published range. The lines are their trends.

    Kendall's τ is +1 if entropy only rises along the axis, and −1 if it only falls. FiLex's
    prediction is the sign of τ. As in the paper, τ leaves out agents that ever miss nav's goal;
    temperature comes from the follow-up study, which keeps them.
    """

    AUTO_FOCUS = "#from Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "run", "Run", tooltip="Run the sweep that the fields describe"),
        Binding("a", "run_paper", "All four", tooltip="Run the paper's four panels, at a tenth"),
        Binding("space", "play", "Pause", tooltip="Pause or resume"),
        Binding("x", "stop", "Stop", tooltip="Stop, and keep the runs so far"),
        Binding("o", "open", "Open", tooltip="Open a CSV file of results, or a folder of them"),
        replace(NEW_SEED, show=False),
        *EVERY_SCREEN,
    ]
    mode = "sweep"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.study: LiveStudy | None = None
        self._comparing = Lane(self, self.complain)
        self._shown = 0
        self._next_redraw = 0.0

    def fields(self) -> Iterator[Field]:
        fields = {f.parameter.name: f for f in fields_of(TrainSettings, game=self.session.game)}
        ends = [NumberField(*_end(_SWEPT.default, end)) for end in _ENDS]
        del fields["env"]
        yield from (ChoiceField(_SWEPT), *ends, NumberField(_POINTS), fields.pop("game"))
        yield from (self.seed_field(), *fields.values())

    def panels(self) -> ComposeResult:
        for number in range(_PANELS):
            yield ChartView(f"panel{number}").set_class(number > 0, "-unused")

    def below_panels(self) -> ComposeResult:
        yield Passage("taus")

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        return super().hidden(values) | {values["sweep"]}

    def changed(self, field: Field) -> None:
        if field.parameter is _SWEPT:
            for end in _ENDS:
                self.form[end].parameter, value = _end(field.value, end)
                self.form[end].put(value)
        if self.read_fields() is not None:
            self.set_notice("The settings have changed: press r to sweep with them.")

    def failed(self, error: BaseException) -> None:
        if isinstance(error, SettingError) and error.name == self.form["sweep"].value:
            error = SettingError("from", error.problem)
        super().failed(error)

    def run(self, values: dict[str, Any]) -> None:
        swept, given = values["sweep"], _changed_settings(values)
        given[swept] = ":".join(spell(values[name]) for name in ("from", "to", "points"))
        study = next(name for name, s in STUDIES.items() if swept in (p.name for p in s.pairs))
        if study != "paper":  # That study has other defaults, and the fields must hold.
            given = {name: values[name] for name in ("game", "steps")} | given
        self._unless_dear(lambda: self._sweep(study, [swept], given, values["seed"]))

    def action_run_paper(self) -> None:
        if (values := self.read_fields()) is not None:
            given = _changed_settings(values)
            given.pop(values["sweep"], None)
            self._unless_dear(lambda: self._sweep("paper", [], given, values["seed"]))

    def _sweep(self, name: str, only: list[str], given: dict[str, Any], seed: int) -> None:
        chosen = {"study": None if name == "paper" else name, "only": only[0] if only else None}
        command = ["compare", *options(**chosen, **given, seed=seed)]

        def work(job: Job) -> None:
            from lexcli.studies.compare.study_runs import plan_study
            from lexcli.tui.sweep.scene import LiveStudy

            study = LiveStudy(plan_study(name, given, only=only, seed=seed), command)
            job.send(self._began, study)
            yield_to_interface()
            study.run(self.session.jobs, job.progress)

        self._comparing.cancel()
        self.study = None
        self.start(work, lambda _: self._compare())

    def _began(self, study: "LiveStudy") -> None:
        self.study, self._shown, self.unsaved_seconds = study, 0, 0

    def tick(self) -> None:
        if self.lane.job and self.study:
            self.unsaved_seconds = self.lane.job.seconds
        super().tick()

    def show_work(self, job: Job) -> None:
        if (study := self.study) is None:
            self.timeline.show_work(None, "Getting ready…", job.paused)
            return
        left = "" if study.seconds_left is None else f" · {duration(study.seconds_left)} left"
        caption = f"{study.finished:,} of {study.total:,} runs{' · paused' if job.paused else left}"
        self.timeline.show_work(job.share, caption, job.paused)
        due = time.monotonic() > self._next_redraw and not self._comparing.job
        if due and study.batches > self._shown:
            self._compare()

    def _compare(self) -> None:
        if (study := self.study) is None:
            return

        def work(job: Job) -> tuple[Scene, float]:
            began = time.thread_time()
            return study.scene(), time.thread_time() - began

        def done(outcome: tuple[Scene, float]) -> None:
            scene, cost = outcome
            # The cores are for the runs, so a large sweep is compared less often.
            self._next_redraw = (
                time.monotonic() + _REDRAW_SECONDS + min(cost, study.total / 2000) * 10
            )
            stopped = self.lane.job is None and study.finished < study.total
            self.timeline.share = study.finished / study.total
            self._show(replace(scene, caption="stopped · " * stopped + scene.caption))

        self._shown = study.batches
        self._comparing.start(work, done)

    def _show(self, scene: Scene) -> None:
        count = min(max(len(scene.charts), 1), _PANELS)
        panels = self.query_one("#panels", Container)
        if not panels.has_class(f"-of{count}"):
            self.zoom(None)
            self.query_one("#taus").set_class(count > 1, "-long")
            panels.set_classes(f"-of{count}")
            for number, view in enumerate(self.query(ChartView)):
                view.set_class(number >= count, "-unused")
        self.present(scene)

    def action_play(self) -> None:
        if self.lane.job:
            self.lane.job.toggle_pause()
        else:
            self.action_run()

    def action_stop(self) -> None:
        self.lane.cancel()
        self._compare()

    def action_open(self) -> None:
        def picked(choice: Picked | None) -> None:
            if choice and (path := choice.path):
                self._unless_dear(lambda: self._read(path))

        self.app.push_screen(BrowseDialog("Open results", Path.cwd()), picked)

    def _read(self, path: Path) -> None:
        def work(job: Job) -> Scene:
            from lexcli.tui.sweep.scene import read_results

            return read_results(path, job.progress)

        def done(scene: Scene) -> None:
            self.unsaved_seconds, self.timeline.share = 0, 1
            self.set_notice("")
            self._show(scene)

        self._comparing.cancel()
        self.study = None
        self.start(work, done)

    def _unless_dear(self, replace_runs: Callable[[], None]) -> None:
        unless_dear(self.app, self.unsaved_seconds, "Discard", replace_runs)

    def saved(self, paths: Mapping[str, Path]) -> None:
        super().saved(paths)
        if "runs" in paths:
            self.unsaved_seconds = 0


def _end(swept: str, end: str) -> tuple[Number, Any]:
    """The setting for one end of a hyperparameter's range, and its published value."""
    pair = next(pair for study in STUDIES.values() for pair in study.pairs if pair.name == swept)
    declared = cast(Number, lookup(TrainSettings, swept))
    value = declared.check(pair.agents.values[swept].split(":")[list(_ENDS).index(end)])
    positive = declared.least == 0  # The sweep is logarithmic.
    return replace(declared, name=end, symbol="", help=_ENDS[end], excludes_least=positive), value


def _changed_settings(values: Mapping[str, Any]) -> dict[str, Any]:
    declared = parameters(TrainSettings)
    return {n: v for n, v in values.items() if n in declared and v != declared[n].default}
