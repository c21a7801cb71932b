"""A question before something is lost. The safe answer is the default."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Static

from lexcli.core.text import printable
from lexcli.tui.dialogs.base import Dialog
from lexcli.tui.widgets.timeline import duration

DEAR_SECONDS = 60


class ConfirmDialog(Dialog[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("y", "dismiss(True)"),
        ("n", "cancel"),
        ("left,right", "app.focus_next"),
    ]

    def __init__(self, question: str, deed: str) -> None:
        super().__init__()
        self._question, self._deed = question, deed

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = f"{self._deed}?", "y yes · n no"
            yield Static(printable(self._question), markup=False)
            with Horizontal(classes="buttons"):
                yield Button(self._deed, "error", id="yes", compact=True)
                yield Button("Keep", id="no", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


def unless_dear(app: App[None], seconds: float, deed: str, act: Callable[[], None]) -> None:
    """Do what would lose so many seconds of work, but ask first if they are many."""
    if seconds < DEAR_SECONDS:
        act()
    else:
        dialog = ConfirmDialog(f"Runs that took {duration(seconds)} are not saved.", deed)
        app.push_screen(dialog, lambda agreed: act() if agreed else None)
