"""What every dialog does."""

from typing import ClassVar, TypeVar

from textual.await_complete import AwaitComplete
from textual.binding import BindingType
from textual.screen import ModalScreen
from textual.widgets import Static

from lexcli.core.text import printable

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "cancel")]

    def say(self, text: str, bad: bool = False) -> None:
        message = self.query_one("#message", Static)
        message.update(printable(f"✗ {text}" if bad else text))
        message.set_class(bad, "-bad")

    def dismiss(self, result: Answer | None = None) -> AwaitComplete:
        """A double click answers twice, and Textual would then close the screen behind."""
        return super().dismiss(result) if self.is_active else AwaitComplete()

    def action_cancel(self) -> None:
        """A button's action goes to the top screen, and only a dialog may obey this one."""
        self.dismiss()
