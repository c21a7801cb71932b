"""The app: its screens, and the keys that work on all of them."""

import logging
import signal
import time
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.dom import DOMNode

from lexcli.core.progress import notes
from lexcli.core.text import printable
from lexcli.core.wording import as_field, spelling
from lexcli.tui import jobs
from lexcli.tui.common.failures import briefly
from lexcli.tui.common.screen import LabScreen
from lexcli.tui.dialogs.confirm import unless_dear
from lexcli.tui.session import KEYS, SCRATCH_PREFIX, SCREENS, Session
from lexcli.tui.themes import DARK, LIGHT

_REPEAT_SECONDS = 30


class Laboratory(App[None]):
    TITLE = "lexcli"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(f"{KEYS[name]},f{number}", f"switch_mode('{name}')", title, show=False)
            for number, (name, title) in enumerate(SCREENS.items(), 1)
        ),
        Binding("d", "switch_theme", "Dark or light", show=False),
        Binding("q", "quit", "Quit", show=False),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
    ]

    def __init__(self, session: Session, first: str = "filex", light: bool = False) -> None:
        super().__init__()
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = (LIGHT if light else DARK).name
        self._first, self._session, self._notes = first, session, _Notes(self)
        self._opened: list[LabScreen] = []
        self._styled: dict[str, str] = {}
        """The theme that each screen was last styled for."""
        self._while_open = ExitStack()

    def on_mount(self) -> None:
        for name in SCREENS:
            self.add_mode(name, partial(self._open, name))
        self._while_open.enter_context(spelling(as_field))
        notes.addHandler(self._notes)
        self._while_open.callback(notes.removeHandler, self._notes)
        self.switch_mode(self._first)

    def on_ready(self) -> None:
        self._preparing = self.set_interval(0.15, self._prepare_screen, pause=self.is_headless)

    def _prepare_screen(self) -> None:
        """Build another screen unseen while there is no work, so that its key answers at once."""
        waiting = [name for name in SCREENS if name not in self._styled]
        if not waiting:
            self._preparing.stop()
        elif len(self.screen_stack) == 1 and not jobs.working():
            current = self.current_mode
            self.switch_mode(waiting[0])
            self.switch_mode(current)

    def _open(self, name: str) -> LabScreen:
        """A screen is imported when it is first needed, so that none delays another."""
        kind = getattr(import_module(f"lexcli.tui.{name}.screen"), f"{name.capitalize()}Screen")
        self._opened.append(kind(self._session))
        self._styled[name] = self.theme
        return self._opened[-1]

    def on_unmount(self) -> None:
        self._while_open.close()
        jobs.stop_all(0)

    def delay_update(self, delay: float = 0) -> None:
        """Textual would hold back a change of screen for 50 ms."""

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every style sheet again on each of a screen's first two visits."""
        if self._styled.get(self.current_mode) != self.theme:
            self._styled[self.current_mode] = self.theme
            super().refresh_css(animate)

    def update_styles(self, node: DOMNode, animate: bool = True) -> None:
        """A widget is styled when it is mounted, so doing that as it is made is wasted."""
        if node.is_attached:
            super().update_styles(node, animate)

    async def action_switch_mode(self, mode: str) -> None:
        if self.screen_stack:  # A key can arrive while the app is closing.
            self.switch_mode(mode)

    def action_switch_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name

    async def action_quit(self) -> None:
        unsaved = sum(screen.unsaved_seconds for screen in self._opened)
        unless_dear(self, unsaved, "Quit", self.exit)

    def action_interrupt(self, cause: int = signal.SIGINT) -> None:
        self.exit(return_code=128 + cause)


class _Notes(logging.Handler):
    """Shows the work's notes, but not again at every turn of a setting."""

    def __init__(self, app: App[None]) -> None:
        super().__init__()
        self._app = app
        self._recent: dict[str, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        now, message = time.monotonic(), printable(briefly(record.getMessage()))
        self._recent = {m: at for m, at in self._recent.items() if now - at < _REPEAT_SECONDS}
        # The corpus field says that the sample is in use, and the timeline that runs are resumed.
        needless = record.module == "sample" or SCRATCH_PREFIX in message
        if message not in self._recent and not needless:
            self._recent[message] = now
            if record.levelno >= logging.WARNING:
                self._app.notify(message, severity="warning", timeout=10, markup=False)
            else:
                self._app.notify(message, markup=False)
