"""A person at the app, who presses keys and reads the screen. The screenshots use it too."""

import asyncio
import re
import shlex
import time

from rich.cells import cell_len
from textual import events

from lexcli.tui import jobs

_PATIENCE_SECONDS = 300  # Enough to compile on a busy machine.


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.press = pilot, pilot.app, pilot.press

    @property
    def text(self):
        """Textual's public way is an SVG screenshot, which takes ten times as long."""
        with self.app._context():
            drawn = self.app.screen._compositor.render_update(
                full=True, screen_stack=self.app._background_screens
            )
            return "\n".join("".join(s.text for s in line).rstrip() for line in drawn.strips)

    @property
    def command(self):
        """The words after `lexcli` in the command on show, which may wrap."""
        return shlex.split(re.search(r"(?s)\$ lexcli (.*)\n", self.text)[1])

    async def until(self, condition, wanted="the condition"):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (outcome := condition()):
            assert self.app.is_running, "the app has ended"
            assert time.monotonic() < deadline, f"{wanted} never came:\n{self.text}"
            await asyncio.sleep(0.03)
        return outcome

    async def sees(self, pattern):
        """Wait until the screen shows this, and give the match."""
        return await self.until(lambda: re.search(pattern, self.text), repr(pattern))

    async def rests(self):
        """Wait until all work is done and drawn, and give the screen."""
        while True:
            await self.until(lambda: not jobs.working(), "the end of the work")
            await self.pilot.pause(0.02)
            if not jobs.working():
                return self.text

    async def fill(self, name, text):
        self.app.screen.set_focus(None)
        await self.focus(name)
        await self.press(*text)

    async def focus(self, name):
        self.app.screen.set_focus(self.app.screen.form[name])
        await self.pilot.pause(0)

    async def choose(self, name, choice):
        field = self.app.screen.form[name]
        await self.focus(name)
        steps = field.parameter.choices.index(choice) + (field.parameter.default is None)
        await self.press("enter", "home", *["down"] * steps, "enter")

    async def click(self, pattern, times=1):
        """Click where this text begins."""
        await self.sees(pattern)
        await self.rests()  # It may still be moving.
        found = await self.sees(pattern)
        lines = found.string[: found.start()].split("\n")
        await self.pilot.click(offset=(cell_len(lines[-1]), len(lines) - 1), times=times)

    async def open(self, name):
        await self.press("o")
        await self.sees("Backspace up")
        await self.paste(name)

    async def paste(self, text):
        """Enter a name at once, as the pilot waits after every key."""
        self.app.post_message(events.Paste(text))
        await self.until(lambda: text in self.app.focused.value)
        await self.press("enter")

    async def save_rows(self):
        """Save under the name on offer, without the figure, and give that name."""
        await self.press("ctrl+s")
        name = (await self.sees(r"rows +(\S+\.csv)"))[1]
        await self.press("tab", "backspace", "enter")
        await self.sees(f"(?s)Saved.*{name}")
        self.app.clear_notifications()
        await self.until(lambda: "Saved" not in self.text)
        return name
