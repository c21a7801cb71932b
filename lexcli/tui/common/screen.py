"""What every screen does: read its fields, run work, show a scene, and copy or save it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical, VerticalScroll
from textual.screen import Screen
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
from lexcli.tui.widgets.readout import Passage, Readout
from lexcli.tui.widgets.timeline import Timeline

WIDE, TALL = 130, 40
_BROAD, _MIDDLING, _ROOMY = 112, 30, 56
_BLINK_SECONDS = 0.15

NEW_SEED = Binding("n", "new_seed", "New seed", tooltip="Draw a new seed")
EVERY_SCREEN = [
    Binding("z", "zoom", "Zoom", tooltip="Enlarge each chart in turn (or double-click one)"),
    Binding("c", "copy", "Copy", tooltip="Copy the command that gives this result"),
    Binding("ctrl+s", "save", "Save", tooltip="Save the rows and the figure"),
]
"""Each screen lists these after its own, which is their order in the footer."""


def stepping(name: str, tooltip: str) -> list[BindingType]:
    """The keys that move along the timeline."""
    return [
        Binding("right_square_bracket", "step(1)", name, key_display="[ ]", tooltip=tooltip),
        Binding("right", "step(1)", show=False),
        Binding("left_square_bracket,left", "step(-1)", show=False),
        Binding("right_curly_bracket", "step(1, True)", show=False),
        Binding("left_curly_bracket", "step(-1, True)", show=False),
    ]


def _size_classes(width: int, height: int) -> dict[str, bool]:
    return {"-broad": width >= _BROAD, "-middling": height >= _MIDDLING, "-roomy": height >= _ROOMY}


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    BORDER_TITLE = "Settings"


class About(Static):
    BORDER_TITLE = "About"


class LabScreen(Screen[None]):
    """A subclass gives its `fields` and `panels`, and in `run` turns the fields into scenes."""

    AUTO_FOCUS = "Input"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", show=False),
        Binding("escape", "back", show=False),
    ]
    ABOUT: ClassVar[str]
    """The help, in paragraphs. A large screen always shows the first."""
    mode: ClassVar[str]
    activity = "Working"
    unsaved_seconds = 0.0
    """How long the runs on show took, until they are saved."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        # With its size known from the start, the screen is styled once and not twice.
        width, height = self.app.size
        self.add_class(
            "-wide" if width >= WIDE else "-narrow",
            "-tall" if height >= TALL else "-short",
            *(name for name, holds in _size_classes(width, height).items() if holds),
            update=False,
        )
        self.session = session
        self.form = {field.parameter.name: field for field in self.fields()}
        self.scene: Scene | None = None
        self.lane = Lane(self, self.failed)
        self.timeline = Timeline()
        self._notice = ""
        self._failure = ""
        self._zoomed: ChartView | None = None

    def fields(self) -> Iterable[Field]:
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
        return {name for name, field in self.form.items() if not field.parameter.applies(values)}

    def seed_field(self) -> Field:
        seed = replace(SEED, default=0, help="The same seed and settings give the same result.")
        return NumberField(seed, self.session.seed, stride=1)

    def compose(self) -> ComposeResult:
        self._good_values()
        yield NavigationBar(self.mode)
        with Container(id="body"):
            with Vertical(id="side"):
                yield Readout()
                yield Form(*self.form.values())
                yield Static(id="hint", markup=False)
                yield About(self._about()[0], markup=False)
            with Vertical(id="main"):
                with Container(id="panels"):
                    yield from self.panels()
                yield from self.below_panels()
                yield self.timeline
        yield CommandBar()
        yield KeyBar(self._keys())

    def on_mount(self) -> None:
        self._clock = self.set_interval(0.1, self.tick, pause=True)
        self.call_after_refresh(self.action_run)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # It is slow, and a change of theme is seen to without it.
        for view in self.query(ChartView):
            view.redraw()

    def on_resize(self, event: events.Resize) -> None:
        for name, holds in _size_classes(*event.size).items():
            self.set_class(holds, name)

    def on_screen_suspend(self) -> None:
        self.timeline.play(False)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(field := event.widget.parent, Field):
            self.query_one("#hint", Static).update(field.parameter.help, layout=False)

    # From the fields to work.

    @on(Field.Changed)
    def _field_changed(self, event: Field.Changed) -> None:
        self.changed(event.field)

    def changed(self, field: Field) -> None:
        self.action_run()

    @on(Field.Submitted)
    def _submitted(self) -> None:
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
        values = self._good_values()
        self._failure = ""
        self.set_notice("")
        return values if len(values) == len(self.form) else None

    def _good_values(self) -> dict[str, Any]:
        """The good values. Only the fields that apply are left on show."""
        values, problems = {}, {}
        for name, field in self.form.items():
            try:
                values[name] = field.value
            except SettingError as error:
                problems[name] = error.problem
        hidden = self.hidden(values)
        for name, field in self.form.items():
            field.mark("" if name in hidden else problems.get(name, ""))
            if field.display == (name in hidden):
                field.display = name not in hidden
        return values | {name: self.form[name].parameter.default for name in hidden}

    def _shown_fields(self) -> dict[str, Field]:
        return {name: field for name, field in self.form.items() if field.display}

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
        if isinstance(error, SettingError) and error.name in self._shown_fields():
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
        if bad := next((field for field in self.form.values() if field.problem), None):
            bar.show_notice(f"{bad.parameter.label}: {bad.problem}", bad=True)
        elif self._failure:
            bar.show_notice(self._failure, bad=True)
        elif self._notice:
            bar.show_notice(self._notice, bad=False)
        elif self.scene:
            bar.show_command(self.scene.command_line)

    @on(Timeline.Moved)
    def _moved(self) -> None:
        self.seek(self.timeline.index)

    @on(Timeline.Pressed)
    def _pressed(self) -> None:
        self.action_play()

    def action_play(self) -> None:
        self.timeline.play(not self.timeline.playing)

    def action_step(self, direction: int, fine: bool = False) -> None:
        self.timeline.step(direction, fine)

    @on(ChartView.Failed)
    def _not_drawn(self, event: ChartView.Failed) -> None:
        self._failure = f"There is no plot: {describe(event.error)}."
        self._update_bar()

    # Zooming.

    def action_zoom(self) -> None:
        views = [None, *(view for view in self.query(ChartView) if view.drawing)]
        place = views.index(self._zoomed) if self._zoomed in views else 0
        self.zoom(views[(place + 1) % len(views)])

    @on(ChartView.Zoomed)
    def _double_clicked(self, event: ChartView.Zoomed) -> None:
        self.zoom(None if self._zoomed else event.view)

    def zoom(self, view: ChartView | None) -> None:
        self._zoomed = view
        panels = self.query_one("#panels")
        panels.set_class(view is not None, "-zoomed")
        for panel in panels.children:
            panel.set_class(view is not None and panel is not view, "-aside")

    def action_back(self) -> None:
        """Undo a zoom, or else leave the fields."""
        if self._zoomed:
            self.zoom(None)
        else:
            self.set_focus(next((view for view in self.query(ChartView) if view.focusable), None))

    # Taking the result away.

    def action_help(self) -> None:
        parameters = [field.parameter for field in self._shown_fields().values()]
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
            if self._zoomed and (name := self._zoomed.id or "") in scene.charts:
                scene = replace(scene, charts={name: scene.charts[name]})
            self.app.push_screen(
                SaveDialog(self.mode, scene), lambda paths: self.saved(paths) if paths else None
            )

    def saved(self, paths: Mapping[str, Path]) -> None:
        names = ", ".join(printable(str(path)) for path in paths.values())
        self.notify(names, title="Saved", markup=False)
