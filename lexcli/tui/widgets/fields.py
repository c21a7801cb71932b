"""A field for each declared setting, which checks its value and marks a bad one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Input, Select

from lexcli.core.errors import SettingError
from lexcli.core.settings import Choice, Number, Parameter, Settings, Value, parameters, spell
from lexcli.core.text import printable
from lexcli.tui.session import KEYS
from lexcli.tui.widgets.stepping import step

_SHORTCUTS = frozenset([*KEYS.values(), *"dqrxnaocz ?[]{}"])
_UNSET = "auto"


class Field(Widget, can_focus=True):
    """A setting's name beside its value. Leaving an optional one blank gives None.

    Every widget slows a screen down, so it draws the value itself until it is first edited.
    """

    COMPONENT_CLASSES: ClassVar[set[str]] = {"value"}
    ARROWS: ClassVar[str] = ""

    @dataclass
    class Changed(Message):
        field: "Field"

    class Submitted(Message):
        """Enter, after any change that it made."""

    def __init__(self, parameter: Parameter, value: Value = None, blank: str = _UNSET) -> None:
        super().__init__(id=parameter.name)
        self.parameter, self.blank = parameter, blank
        self.problem = ""
        value = parameter.default if value is None else value
        self.text = "" if value is None else spell(value)

    @property
    def value(self) -> Any:
        """The checked value, or a SettingError."""
        text = self.text.strip()
        return self.parameter.check(None if not text and self.parameter.default is None else text)

    def mark(self, problem: str) -> None:
        """Show that the value is bad or, with no problem, that it is good again."""
        if bool(problem) != bool(self.problem):
            self.set_class(bool(problem), "-bad")
            self.refresh()
        self.problem = problem

    def put(self, value: Value) -> None:
        """Change the value without announcing it."""
        self.text = "" if value is None else spell(value)
        self.mark("")
        self.refresh()
        if self.children:
            self._display()

    def editor(self) -> Widget:
        """What takes the focus in the field's place."""
        if not self.children:
            self.can_focus = False
            self.mount(self._new_editor())
        return self.children[0]

    def _new_editor(self) -> Widget:
        return Input(self.text, placeholder=self.blank, compact=True, classes="value")

    def _display(self) -> None:
        entry = self.query_one(Input)
        entry.value = self.text
        entry.select_all()

    def _shown(self, width: int) -> Content:
        """The value as its editor would show it."""
        return Content.styled(printable(self.text or self.blank), "" if self.text else "dim")

    def _enter(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.post_message(self.Changed(self))

    def render(self) -> Content:
        name = Content(f"✗ {self.parameter.label}" if self.problem else self.parameter.label)
        left = self.get_component_styles("value").margin.left
        width = self.size.width - left - len(self.ARROWS)
        value = (Content(" ") + self._shown(width - 1)).truncate(width, pad=True)
        value = value.stylize_before(self.get_visual_style("value") + Style(bold=False))
        return name.truncate(left, pad=True) + value + self.ARROWS

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        event.input.select_all()
        self.call_later(self.post_message, self.Submitted())

    def on_mouse_down(self, press: events.MouseDown) -> None:
        if not self.has_focus_within:
            self.screen.set_focus(self)


class TextField(Field):
    """Half-typed text means nothing, so it counts only on Enter or on leaving the field."""

    @on(Input.Submitted)
    @on(Input.Blurred)
    def _typed(self, event: Input.Submitted | Input.Blurred) -> None:
        self._enter(event.value)


class _NumberInput(Input):
    """No number holds the app's shortcuts, so they keep working here."""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character not in _SHORTCUTS and super().check_consume_key(key, character)

    def on_key(self, event: events.Key) -> None:
        if event.character in _SHORTCUTS:
            event.prevent_default()


class NumberField(Field):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(1)", show=False),
        Binding("down", "step(-1)", show=False),
    ]
    ARROWS = "▾▴"
    parameter: Number

    def __init__(
        self,
        parameter: Number,
        value: Value = None,
        blank: str = _UNSET,
        stride: float | None = None,
    ) -> None:
        super().__init__(parameter, value, blank)
        self.stride = stride
        self.origin: float = parameter.default or max(parameter.least, 0.01)
        """Where the arrow keys start from in a field that is blank or bad."""

    def _new_editor(self) -> Widget:
        entry = _NumberInput(
            self.text, placeholder=self.blank, compact=True, classes="value", max_length=24
        )
        entry.cursor_blink = False
        return entry

    def on_mouse_down(self, press: events.MouseDown) -> None:
        arrow = press.screen_x - self.content_region.right + len(self.ARROWS)
        if arrow >= 0:
            self.action_step(1 if arrow else -1)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._enter(event.input.value)  # A step may have overtaken the event.

    def action_step(self, direction: int) -> None:
        value = None
        with suppress(SettingError):
            value = self.value
        start = self.origin if value is None else value
        self.put(self.parameter.type(step(self.parameter, start, direction, self.stride)))
        self.post_message(self.Changed(self))


class _Menu(Select[str], inherit_bindings=False):
    """Space is left to the screen, where it pauses the run that a choice has just started."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,down,up", "show_overlay", show=False)]

    def action_show_overlay(self) -> None:
        self.call_later(super().action_show_overlay)  # A quick key can come before it is mounted.

    def on_mouse_down(self, press: events.MouseDown) -> None:
        press.stop()  # The field would open the list, and this click then close it.


class ChoiceField(Field):
    parameter: Choice

    def _names(self) -> dict[str, str]:
        names = {"": self.blank} if self.parameter.default is None else {}
        names |= {choice: choice.replace("_", " ") for choice in self.parameter.choices}
        names.setdefault(self.text, printable(Path(self.text).name))  # Such as a game's own file.
        return names

    def _shown(self, width: int) -> Content:
        return Content(self._names()[self.text]).truncate(width - 2, ellipsis=True, pad=True) + " ▼"

    def _new_editor(self) -> Widget:
        return _Menu(
            [(Content(name), choice) for choice, name in self._names().items()],
            value=self.text,
            allow_blank=False,
            compact=True,
            classes="value",
            type_to_search=False,
        )

    def _display(self) -> None:
        menu = self.query_one(Select)
        menu.call_later(setattr, menu, "value", self.text)  # It may not be mounted yet.

    def on_mouse_down(self, press: events.MouseDown) -> None:
        if isinstance(menu := self.editor(), _Menu):
            self.call_after_refresh(menu.action_show_overlay)

    def on_select_changed(self, event: Select.Changed) -> None:
        event.stop()
        self._enter(str(event.select.value))


def field_for(parameter: Parameter, value: Value = None) -> Field:
    if isinstance(parameter, Number):
        return NumberField(parameter, value)
    if isinstance(parameter, Choice):
        return ChoiceField(parameter, value)
    return TextField(parameter, value, blank="–")


def fields_of(*groups: type[Settings], **values: Value) -> Iterator[Field]:
    for group in groups:
        for name, parameter in parameters(group).items():
            yield field_for(parameter, values.get(name))
