"""The bars above and below every screen."""

from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Static

from lexcli.core.text import printable
from lexcli.tui.session import KEYS, SCREENS

_FULL_BAR, _ROOMY_BAR = 96, 114


class _Links(Widget):
    """A line of text whose parts can be clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False

    @staticmethod
    def link(text: Content, action: str) -> Content:
        return text.stylize(Style.from_meta({"@click": action}))

    def key(self, key: str, name: str, action: str) -> Content:
        return self.link(Content.assemble((key, "b $accent"), f" {name}"), action)


class NavigationBar(_Links):
    """The screens, each with its key underlined."""

    def __init__(self, current: str) -> None:
        super().__init__()
        self._current = current

    def render(self) -> Content:
        width = self.size.width
        pad = " " * (2 if width >= _ROOMY_BAR else 1)
        line = Content.styled("lexcli  " if width >= _FULL_BAR else "", "b $accent")
        for name, title in SCREENS.items():
            at = title.lower().index(KEYS[name])
            tab = Content.assemble(pad, title[:at], (title[at], "u"), title[at + 1 :], pad)
            tab = self.link(tab, f"app.switch_mode('{name}')")
            line += tab.stylize("b $surface on $primary") if name == self._current else tab
        theme = [self.key("d", "Theme", "app.switch_theme")] if width >= _FULL_BAR else []
        keys = Content("  ").join(
            [self.key("?", "Help", "screen.help"), *theme, self.key("q", "Quit", "app.quit")]
        )
        return line + " " * max(self.size.width - line.cell_length - keys.cell_length, 1) + keys


class KeyBar(_Links):
    """A screen's keys. Textual's Footer is rebuilt at each change of focus, which takes 50 ms."""

    def __init__(self, bindings: Sequence[Binding]) -> None:
        super().__init__()
        self._shown = [binding for binding in bindings if binding.show]

    def render(self) -> Content:
        keys = [
            self.key(self.app.get_key_display(each), each.description, f"screen.{each.action}")
            for each in self._shown
        ]
        room = self.size.width - sum(key.cell_length for key in keys)
        return Content(" " * min(max(room // len(keys), 1), 3)).join(keys)


class CommandBar(Static):
    """The command that gives the result on show, or why the fields and the result differ."""

    _length = 0

    def show_command(self, command: str) -> None:
        words = [
            (f"{word} ", "$primary" if word.startswith("--") else "bold" if place < 2 else "")
            for place, word in enumerate(printable(command).split(" "))
        ]
        self._show(Content.assemble(("$ ", "$accent"), *words).rstrip())

    def show_notice(self, notice: str, bad: bool) -> None:
        sign, style = ("✗", "bold $error") if bad else ("●", "$warning")
        self._show(Content.styled(f"{sign} {printable(notice)}", style))

    def _show(self, content: Content) -> None:
        # Laying the screen out again is slow, and needed only where a line wraps.
        wraps = max(self._length, content.cell_length) > self.size.width
        self._length = content.cell_length
        self.update(content, layout=wraps)

    async def on_click(self) -> None:
        await self.run_action("screen.copy")
