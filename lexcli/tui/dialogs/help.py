"""A screen explained: what it shows, its keys and its settings."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from lexcli.core.settings import Choice, Number, Parameter
from lexcli.tui.dialogs.base import Dialog
from lexcli.tui.session import KEYS, SCREENS

_EVERYWHERE = {
    "Tab": "Go to the next field; Esc leaves the fields",
    "↑ ↓": "Change a number, or open a list; you can also type",
    " ".join(KEYS.values()): f"Go to {', '.join(SCREENS.values())} (also F1 to F{len(SCREENS)})",
    "d": "Switch between the dark and the light theme",
    "q": "Quit; it asks first if a long run is not saved, which Ctrl-C does not",
}


class HelpDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("question_mark,q,enter", "dismiss")]

    def __init__(
        self,
        title: str,
        about: Sequence[str],
        parameters: Sequence[Parameter],
        keys: Sequence[Binding],
    ) -> None:
        super().__init__()
        self._heading, self._about, self._parameters, self._keys = title, about, parameters, keys

    def compose(self) -> ComposeResult:
        explained = [key for key in self._keys if key.tooltip]
        keys = {self.app.get_key_display(key): key.tooltip for key in explained} | _EVERYWHERE
        settings = [
            (p.label, f"{p.help} Takes {p.allowed}." if isinstance(p, Number | Choice) else p.help)
            for p in self._parameters
        ]
        parts = Group(
            Text("\n\n".join(self._about)),
            *self._section("Settings", settings),
            *self._section("Keys", keys.items()),
        )
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = self._heading, "↑↓ scroll · Esc close"
            yield Static(parts)

    def _section(self, title: str, rows: Iterable[tuple[str, str]]) -> tuple[Text, Table]:
        theme = self.app.current_theme
        table = Table.grid(padding=(0, 2))
        table.add_column(style=f"bold {theme.accent}", min_width=13)
        for name, meaning in rows:
            table.add_row(Text(name), Text(meaning))
        return Text(f"\n{title}", f"bold {theme.primary}"), table

    def on_click(self) -> None:
        self.dismiss()
