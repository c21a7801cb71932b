"""The Sweep screen."""

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcli.core.errors import SettingError
from lexcli.tui.common.keys import EVERY_SCREEN, NEW_SEED
from lexcli.tui.common.scene import Scene
from lexcli.tui.common.screen import LabScreen
from lexcli.tui.dialogs.browse import BrowseDialog, Picked
from lexcli.tui.dialogs.confirm import unless_dear
from lexcli.tui.jobs import Job, Lane, yield_to_interface
from lexcli.tui.session import SCRATCH_PREFIX, Session, short_seed
from lexcli.tui.sweep.form import FOR_FILES, ORDER, follow_change, sweep_fields, unused_by_sweep
from lexcli.tui.sweep.request import Request
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import Field
from lexcli.tui.widgets.panels import Panels
from lexcli.tui.widgets.readout import Passage
from lexcli.tui.widgets.timeline import duration

if TYPE_CHECKING:
    from lexcli.tui.sweep.study import LiveStudy

_PANELS = 6
_REDRAW_SECONDS = 1


class SweepScreen(LabScreen):
    ABOUT = """
    Does FiLex predict what trained agents do? Each point is the entropy of one run: the agents'
    against the hyperparameter below the plot, and FiLex's against its counterpart above, over the
    published range. The calibrated curve is FiLex fitted to the agents' runs so far, in bits, over
    the band where 95% of runs should fall.

    Kendall's τ is +1 if entropy only rises along the axis, and −1 if it only falls. FiLex's
    prediction is the sign of τ. As in the paper, τ leaves out agents that ever miss nav's goal;
    temperature comes from the follow-up study, which keeps them.

    A stopped sweep carries on when you press r. Name a runs dir, or save the runs, to carry on
    another day, here or with the command on show.
    """

    AUTO_FOCUS = "#from"
    DEFAULT_CSS = """
    SweepScreen {
        #panels { grid-size: 1 1; }
        #panels.-of2 { grid-size: 2 1; }
        #panels.-of3 { grid-size: 3 1; }
        #panels.-of4 { grid-size: 4 1; }
        #panels.-of5, #panels.-of6 { grid-size: 3 2; }
        .-unused, #taus { display: none; }
    }
    SweepScreen.-tall #panels.-of4 { grid-size: 2 2; }
    SweepScreen.-wide.-tall #taus { display: block; height: 7; margin: 1 1 0 0; }
    SweepScreen.-wide.-tall #taus.-long { height: 11; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "run", "Run", tooltip="Run the sweep that the fields describe, or carry on"),
        Binding("a", "run_paper", "All four", tooltip="Sweep the paper's four settings"),
        Binding("space", "play", "Pause", tooltip="Pause or resume"),
        Binding("x", "stop", "Stop", tooltip="Stop, and keep the runs so far"),
        Binding("o", "open", "Open", tooltip="Open a table of results, or a folder of them"),
        replace(NEW_SEED, show=False),
        *EVERY_SCREEN,
    ]
    ORDER = ORDER
    mode = "sweep"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        seed = self.form["seed"]
        seed.parameter, seed.blank = replace(seed.parameter, default=None), "as stored"
        self.form["second"].blank = "none"
        self.study: LiveStudy | None = None
        self.opened: Path | None = None
        """The results on show, in place of a sweep."""
        self._comparing = Lane(self, self.complain)
        self._scratch: tuple[Request, TemporaryDirectory[str]] | None = None
        self._shown = 0
        self._next_redraw = self._earlier_seconds = 0.0

    def fields(self) -> Iterator[Field]:
        return sweep_fields(self.session.game)

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        if not self.opened:
            return super().hidden(values) | unused_by_sweep(values)
        used = {*FOR_FILES, "keep_failed"} if values["view"] != "means" else FOR_FILES
        return set(self.form.fields).difference(used)

    def panels(self) -> ComposeResult:
        for number in range(_PANELS):
            yield ChartView(f"panel{number}").set_class(number > 0, "-unused")

    def below_panels(self) -> ComposeResult:
        yield Passage("taus")

    def changed(self, field: Field) -> None:
        if self.opened:
            self._read_file()
            return
        follow_change(self.form, field)
        if self.read_fields() is not None:
            self.set_notice("The settings have changed: press r to sweep with them.")

    def failed(self, error: BaseException) -> None:
        if isinstance(error, SettingError) and not self.opened:
            fields = {self.form["second"].value: "values", self.form["sweep"].value: "from"}
            error = SettingError(fields.get(error.name, error.name), error.problem)
        super().failed(error)

    def action_run(self) -> None:
        self._switch_to(None)
        super().action_run()

    def _switch_to(self, results: Path | None) -> None:
        """The fields change, and focus must not pass to one that would take the keys as text."""
        if results or self.opened:
            self.opened = results
            self.read_fields()
            self.set_focus(self.form["view" if results else "from"])

    def retry(self) -> None:
        if self.opened:
            self._read_file()
        else:
            self.action_run()

    def run(self, values: dict[str, Any]) -> None:
        self._sweep(Request.of(values))

    def action_run_paper(self) -> None:
        self._switch_to(None)
        if (values := self.read_fields()) is not None:
            self._sweep(Request.whole_paper(values))

    def _sweep(self, request: Request) -> None:
        if request.seed is None and request.runs_dir is None:  # There are no stored runs.
            request = replace(request, seed=short_seed())
            self.form["seed"].put(request.seed)
        if self._scratch and self._scratch[0] == request:
            self._start(request)  # It carries on, so nothing is lost.
        else:
            unless_dear(self.app, self.unsaved_seconds, "Discard", lambda: self._start(request))

    def _start(self, request: Request) -> None:
        discarded = None
        if not self._scratch or self._scratch[0] != request:
            discarded, self._scratch, self.unsaved_seconds = self._scratch, None, 0
        if request.runs_dir is None and self._scratch is None:
            scratch = TemporaryDirectory(prefix=SCRATCH_PREFIX, ignore_cleanup_errors=True)
            self._scratch = request, scratch
        folder = Path(self._scratch[1].name) if self._scratch else request.runs_dir
        assert folder

        def work(job: Job) -> None:
            from lexcli.tui.sweep.study import LiveStudy

            if discarded:  # Only now has the last sweep let go of it.
                discarded[1].cleanup()
            with ExitStack() as stack:
                study = LiveStudy(request, folder)
                sweeps = study.open(stack, self.session.jobs)
                job.send(self._began, study)
                yield_to_interface()
                study.run(sweeps, job.progress)

        self._comparing.cancel()
        self.study, self._earlier_seconds = None, self.unsaved_seconds
        self.form["overwrite"].put("no")
        self.start(work, lambda _: self._compare())

    def _began(self, study: "LiveStudy") -> None:
        self.study, self._shown = study, 0
        if study.request.seed is None:
            self.form["seed"].put(study.seed)

    def on_unmount(self) -> None:
        self.lane.cancel()
        if self._scratch:
            self._scratch[1].cleanup()

    def tick(self) -> None:
        if self.lane.job and self.study and self._scratch:
            self.unsaved_seconds = self._earlier_seconds + self.lane.job.seconds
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
            from lexcli.tui.sweep.scene import live_scene  # It loads while the runs go on.

            began = time.thread_time()
            return live_scene(study), time.thread_time() - began

        def done(outcome: tuple[Scene, float]) -> None:
            scene, cost = outcome
            # The cores are for the runs, so a large sweep is compared less often.
            self._next_redraw = (
                time.monotonic() + _REDRAW_SECONDS + min(cost, study.total / 2000) * 10
            )
            stopped = self.lane.job is None and study.finished < study.total
            self.timeline.share = study.finished / study.total
            self._show(replace(scene, caption=f"stopped · {scene.caption}") if stopped else scene)

        self._shown = study.batches
        self._comparing.start(work, done)

    def _show(self, scene: Scene) -> None:
        count = min(max(len(scene.charts), 1), _PANELS)
        panels = self.query_one(Panels)
        if not panels.has_class(f"-of{count}"):
            panels.zoom(None)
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
                self._switch_to(path)
                for name in FOR_FILES:
                    self.form[name].put(None)
                self._read_file()

        self.app.push_screen(BrowseDialog("Open results", Path.cwd()), picked)

    def _read_file(self) -> None:
        """A sweep under way stops, and r brings it back with the runs that it had."""
        path, values = self.opened, self.read_fields()
        if path is None or values is None:
            return
        given = {name: values[name] for name in (*FOR_FILES, "keep_failed")}

        def work(job: Job) -> Scene:
            from lexcli.tui.sweep.opened import opened_scene

            return opened_scene(path, given, job.progress)

        def done(scene: Scene) -> None:
            self.timeline.share = 1
            self._show(scene)

        self._comparing.cancel()
        self.study = None
        self.start(work, done)

    def saved(self, paths: Mapping[str, Path]) -> None:
        super().saved(paths)
        if "runs" in paths:
            self.unsaved_seconds = 0
