"""What every screen does: read its fields, run work, show a scene, and copy or save it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from lexcli.core.errors import SettingError
from lexcli.core.seeds import SEED
from lexcli.core.text import printable
from lexcli.tui.common.failures import briefly, describe
from lexcli.tui.common.scene import Scene
from lexcli.tui.dialogs.help import HelpDialog
from lexcli.tui.dialogs.save import SaveDialog
from lexcli.tui.jobs import Job, Lane, Outcome
from lexcli.tui.session import SCREENS, Session, short_seed
from lexcli.tui.widgets.bars import CommandBar, KeyBar, NavigationBar
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import Field, NumberField
from lexcli.tui.widgets.form import REST, Form
from lexcli.tui.widgets.panels import Box, Panels
from lexcli.tui.widgets.readout import Passage, Readout
from lexcli.tui.widgets.timeline import Timeline

_BLINK_SECONDS = 0.15
_SEED = replace(SEED, default=0, help="The same seed and settings give the same result.")


def _size_classes(width: int, height: int) -> dict[str, bool]:
    """The style sheets lay a screen out by these."""
    across = {"-narrow": width < 130, "-broad": width >= 112, "-wide": width >= 130}
    down = {"-short": height < 40, "-middling": height >= 30, "-tall": height >= 40}
    return across | down | {"-roomy": height >= 56}


class About(Static):
    BORDER_TITLE = "About"


class LabScreen(Screen[None]):
    """A subclass gives its `fields` and `panels`, and in `run` turns the fields into scenes."""

    BLANK = True
    AUTO_FOCUS = "NumberField"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", show=False),
        Binding("escape", "back", show=False),
    ]
    ABOUT: ClassVar[str]
    """The help, in paragraphs. A large screen always shows the first."""
    ORDER: ClassVar[tuple[str, ...]] = (REST,)
    """Of the fields. A small screen has only the first few in sight."""
    mode: ClassVar[str]
    activity = "Working"
    unsaved_seconds = 0.0
    """How long the runs on show took, until they are saved."""
    _visited = False

    def __init__(self, session: Session) -> None:
        super().__init__()
        # With its size known from the start, the screen is styled once and not twice.
        self.update_classes(_size_classes(*self.app.size), update=False)
        self.session = session
        seed = NumberField(_SEED, session.seed, stride=1)
        self.form = Form([*self.fields(), seed], self.ORDER, self.hidden)
        self.scene: Scene | None = None
        self.lane = Lane(self, self.failed)
        self.timeline = Timeline()
        self._notice = self._failure = ""

    def fields(self) -> Iterable[Field]:
        """All but the seed's."""
        raise NotImplementedError

    def panels(self) -> ComposeResult:
        raise NotImplementedError

    def below_panels(self) -> ComposeResult:
        return ()

    def run(self, values: dict[str, Any]) -> None:
        """Start the work for the fields' values, or raise a SettingError."""
        raise NotImplementedError

    def seek(self, index: int) -> None:
        """Show the scene at this place on the timeline."""

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        """The fields that have no effect, given the good ones' values. They read as defaults."""
        return {name for name, f in self.form.fields.items() if not f.parameter.applies(values)}

    def compose(self) -> ComposeResult:
        self.form.read()
        yield NavigationBar(self.mode)
        with Box(id="body"):
            with Box(id="side"):
                yield Readout()
                yield self.form
                yield Static(id="hint", markup=False)
                yield About(self._about()[0], markup=False)
            with Box(id="main"):
                yield Panels(*self.panels(), id="panels")
                yield from self.below_panels()
                yield self.timeline
        yield CommandBar()
        yield KeyBar(self._keys())

    def on_mount(self) -> None:
        self._clock = self.set_interval(0.1, self.tick, pause=True)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # It is slow, and a change of theme is seen to without it.
        for view in self.query(ChartView):
            view.redraw()
        if self.is_active and not self._visited:
            self._visited = True
            self.call_after_refresh(self.action_run)

    def on_resize(self, event: events.Resize) -> None:
        self.update_classes(_size_classes(*event.size), animate=False)
        if event.size == self.outer_size:  # It is laid out already.
            event.prevent_default()

    def on_screen_suspend(self) -> None:
        if self.timeline.playing and not self.is_active:
            self.timeline.play(False)

    def set_focus(
        self, widget: Widget | None, scroll_visible: bool = True, from_app_focus: bool = False
    ) -> None:
        field = widget.parent if widget and isinstance(widget.parent, Field) else widget
        if isinstance(field, Field) and field.is_attached:  # It is not, as the app closes.
            self.query_one("#hint", Static).update(field.parameter.help, layout=False)
            field.scroll_visible()
            widget, scroll_visible = field.editor(), False
        super().set_focus(widget, scroll_visible, from_app_focus)

    # From the fields to work.

    def on_field_changed(self, event: Field.Changed) -> None:
        self.changed(event.field)

    def changed(self, field: Field) -> None:
        self.action_run()

    def on_field_submitted(self) -> None:
        if self._notice or self._failure:
            self.retry()

    def retry(self) -> None:
        self.action_run()

    def action_run(self) -> None:
        if (values := self.read_fields()) is not None:
            try:
                self.run(values)
            except SettingError as error:
                self.failed(error)

    def action_new_seed(self) -> None:
        self.form["seed"].put(short_seed())
        self.changed(self.form["seed"])

    def read_fields(self) -> dict[str, Any] | None:
        """Every field's value, or None where any is bad. It marks those."""
        values, self._failure = self.form.read(), ""
        self.set_notice("")
        return values

    def start(self, work: Callable[[Job], Outcome], done: Callable[[Outcome], object]) -> None:
        if self._failure:  # It is not this work's.
            self._failure = ""
            self._update_bar()
        self.timeline.play(False)
        self.lane.start(work, done)
        self._clock.resume()

    def tick(self) -> None:
        job = self.lane.job
        if job is None:
            self._clock.pause()
            self.timeline.end_work()
        elif self.is_current and (job.seconds > _BLINK_SECONDS or self.scene is None):
            self.show_work(job)

    def show_work(self, job: Job) -> None:
        self.timeline.show_work(job.share, f"{self.activity}…")

    def failed(self, error: BaseException) -> None:
        if isinstance(error, SettingError) and error.name in self.form.shown:
            self.form[error.name].mark(briefly(error.problem))
            self.form[error.name].scroll_visible()
            self._update_bar()
        else:
            self.complain(error)

    def complain(self, error: BaseException, advice: str = "") -> None:
        """Say what went wrong in place of the command, until the next try."""
        failed = "Failed, so this is the last result" if self.scene else "Failed"
        self._failure = f"{failed}: {describe(error).rstrip('.')}. {advice}".rstrip()
        self.app.clear_notifications()  # They are of earlier work, and would lie over this.
        self._update_bar()

    # From work to the screen.

    def present(self, scene: Scene, index: int = 0, count: int = 0) -> None:
        """Show a scene, which is at `index` of `count` places on the timeline."""
        self.scene = scene
        self.query_one(Readout).show(scene.readings)
        for view in self.query(ChartView):
            view.show(scene.charts.get(view.id or ""))
        for name, text in scene.texts.items():
            self.query_one(f"#{name}", Passage).show(text)
        if self.lane.job is None or self.lane.job.paused:
            self.timeline.show_place(index, count, scene.caption)
        self._update_bar()

    def set_notice(self, notice: str) -> None:
        self._notice = notice
        self._update_bar()

    def _update_bar(self) -> None:
        bar = self.query_one(CommandBar)
        if bad := self.form.problem or self._failure:
            bar.show_notice(bad, bad=True)
        elif self._notice:
            bar.show_notice(self._notice, bad=False)
        elif self.scene:
            bar.show_command(self.scene.command_line)

    def on_timeline_moved(self) -> None:
        self.seek(self.timeline.index)

    def action_play(self) -> None:
        self.timeline.play(not self.timeline.playing)

    def action_step(self, direction: int, fine: bool = False) -> None:
        self.timeline.step(direction, fine)

    def on_chart_view_failed(self, event: ChartView.Failed) -> None:
        self._failure = f"There is no plot: {describe(event.error)}."
        self._update_bar()

    def action_zoom(self) -> None:
        self.query_one(Panels).zoom_next()

    def action_back(self) -> None:
        """Undo a zoom, or else leave the fields."""
        if (panels := self.query_one(Panels)).zoomed:
            panels.zoom(None)
        else:
            self.set_focus(next((view for view in self.query(ChartView) if view.focusable), None))

    # Taking the result away.

    def action_help(self) -> None:
        parameters = [field.parameter for field in self.form.shown.values()]
        self.app.push_screen(
            HelpDialog(SCREENS[self.mode], self._about(), parameters, self._keys())
        )

    def _keys(self) -> list[Binding]:
        return list(Binding.make_bindings(self.BINDINGS))

    def _about(self) -> list[str]:
        return [" ".join(paragraph.split()) for paragraph in self.ABOUT.split("\n\n")]

    def action_copy(self) -> None:
        if self.scene:
            self.app.copy_to_clipboard(self.scene.command_line)
            self.notify(printable(self.scene.command_line), title="Copied", timeout=3, markup=False)

    def action_save(self) -> None:
        scene = self.scene
        if scene is None or not (scene.rows or scene.charts):
            self.notify("There is nothing to save yet.", severity="warning")
        else:
            zoomed = self.query_one(Panels).zoomed
            if zoomed and (name := zoomed.id or "") in scene.charts:
                scene = replace(scene, charts={name: scene.charts[name]})
            self.app.push_screen(
                SaveDialog(self.mode, scene), lambda paths: self.saved(paths) if paths else None
            )

    def saved(self, paths: Mapping[str, Path]) -> None:
        names = ", ".join(printable(str(path)) for path in paths.values())
        self.notify(names, title="Saved", markup=False)
