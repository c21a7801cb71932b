"""One bar that shows progress while there is work, and is a slider once there is a result."""

import time
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from lexcli.core.text import printable

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_BUTTON_WIDTH = 3
_MOST_STRIDES = 80
_PLAY_SECONDS = 7
_FRAMES_PER_SECOND = 15


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


class Timeline(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"timeline--done", "timeline--rest", "timeline--mark"}

    class Moved(Message):
        """The index has changed."""

    def __init__(self) -> None:
        super().__init__()
        self.count = self.index = 0
        self.playing = self.paused = False
        self.caption = ""
        self.share = 0.0
        """How full the bar is where there are no places to move between."""
        self._work: tuple[float | None, str] | None = None
        self._played = 0.0

    def on_mount(self) -> None:
        self._clock = self.set_interval(1 / _FRAMES_PER_SECOND, self._advance, pause=True)

    def show_work(self, share: float | None, caption: str, paused: bool = False) -> None:
        self.play(False)
        self._work, self.paused = (share, caption), paused
        self.refresh()

    def show_place(self, index: int, count: int, caption: str) -> None:
        self._work, self.index, self.count, self.caption = None, index, count, caption
        self.refresh()

    def end_work(self) -> None:
        self._work, self.paused = None, False
        self.refresh()

    def step(self, direction: int, fine: bool) -> None:
        self.play(False)
        self._move(self.index + direction * (1 if fine else max(self.count // _MOST_STRIDES, 1)))

    def play(self, playing: bool) -> None:
        self.playing = playing and self.count > 1
        if self.playing:
            self._played = 0 if self.index == self.count - 1 else self.index
            self._move(int(self._played))
            self._clock.resume()
        else:
            self._clock.pause()
        self.refresh()

    def _advance(self) -> None:
        self._played += max(self.count / _PLAY_SECONDS, 2) / _FRAMES_PER_SECOND
        self._move(int(self._played))
        if self.index == self.count - 1:
            self.play(False)

    def _move(self, index: int) -> None:
        index = min(max(index, 0), self.count - 1)
        if self.count and index != self.index:
            self.index = index
            self.post_message(self.Moved())
            self.refresh()

    @property
    def _track_width(self) -> int:
        return max(self.size.width - _BUTTON_WIDTH - (64 if self.size.width > 120 else 46), 8)

    async def on_mouse_down(self, press: events.MouseDown) -> None:
        if press.x - self.gutter.left < _BUTTON_WIDTH:
            await self.run_action("screen.play")
        elif press.x - self.gutter.left <= _BUTTON_WIDTH + self._track_width:
            self.capture_mouse()
            self._drag(press.x)

    def on_mouse_move(self, move: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._drag(move.x)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _drag(self, x: int) -> None:
        self.play(False)
        share = (x - self.gutter.left - _BUTTON_WIDTH) / (self._track_width - 1)
        self._move(round(share * (self.count - 1)))

    def render(self) -> Text:
        done, rest, mark = (
            self.get_component_rich_style(f"timeline--{part}") for part in ("done", "rest", "mark")
        )
        width = self._track_width
        if self._work is None:
            button, caption, knob = (
                "‖" if self.playing else "▶",
                self.caption,
                "●" if self.count > 1 else "",
            )
            filled = round(self.index / max(self.count - 1, 1) * (width - 1))
            filled = filled if knob else round(self.share * width)
        else:
            spinner = _SPINNER[int(time.monotonic() * 10) % len(_SPINNER)]
            button, caption, knob = "▶" if self.paused else spinner, self._work[1], ""
            filled = round(min(self._work[0] or 0, 1) * width)
        return Text.assemble(
            (f"{button}  ", mark),
            ("━" * filled, done),
            (knob, mark),
            ("─" * (width - filled - len(knob)), rest),
            f"  {printable(caption)}",
            no_wrap=True,
            overflow="ellipsis",
        )
