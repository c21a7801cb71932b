"""Pick a file or a folder, from a tree or by typing its path."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rich.text import Text, TextType
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, DirectoryTree, Input, Label, Static

from lexcli.core.text import printable
from lexcli.tui.dialogs.base import Dialog


@dataclass(frozen=True)
class Picked:
    path: Path | None
    """None is the embedded sample."""


class _Files(DirectoryTree):
    ICON_FILE, ICON_NODE, ICON_NODE_EXPANDED = "  ", "▸ ", "▾ "

    def filter_paths(self, paths: Iterable[Path]) -> Iterable[Path]:
        return [path for path in paths if not path.name.startswith((".", "__"))]

    def process_label(self, label: TextType) -> Text:
        return Text(printable(str(label)))


class BrowseDialog(Dialog[Picked | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("backspace", "go_up")]
    AUTO_FOCUS = "Input"

    def __init__(self, title: str, start: Path, offers_sample: bool = False) -> None:
        super().__init__()
        self._heading, self._offers_sample = title, offers_sample
        self._files = _Files(start.absolute())

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = self._heading
            dialog.border_subtitle = "↓ browse · Enter open · Backspace up · Esc cancel"
            with Horizontal(classes="entry"):
                yield Label("path")
                yield Input(placeholder="type a path, or pick one below", compact=True)
            yield Static(id="message", markup=False)
            yield self._files
            with Horizontal(classes="buttons"):
                yield Button("Up", action="screen.go_up", compact=True)
                yield Button("Use this folder", id="folder", compact=True)
                if self._offers_sample:
                    yield Button("Use the sample", id="sample", compact=True)
                yield Button("Cancel", action="screen.cancel", compact=True)

    def key_down(self) -> None:
        if isinstance(self.focused, Input):
            self._files.focus()

    def action_go_up(self) -> None:
        self._files.path = Path(self._files.path).parent

    @property
    def _folder(self) -> Path:
        """The folder that the cursor is on, or in."""
        node = self._files.cursor_node
        path = node.data.path if node and node.data else Path(self._files.path)
        return path if os.path.isdir(path) else path.parent  # noqa: PTH112

    @on(DirectoryTree.NodeHighlighted)
    def _highlighted(self) -> None:
        self.say(f"In {self._folder}")

    @on(DirectoryTree.FileSelected)
    def _file_selected(self, event: DirectoryTree.FileSelected) -> None:
        self.dismiss(Picked(event.path))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(Picked(self._folder if event.button.id == "folder" else None))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        typed = os.path.expanduser(event.value.strip())  # noqa: PTH111
        if not typed:
            self._files.focus()
        elif os.path.exists(typed):  # noqa: PTH110
            self.dismiss(Picked(Path(typed).absolute()))
        else:
            self.say(f"There is no file or folder {typed}", bad=True)
