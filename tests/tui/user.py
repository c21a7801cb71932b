"""A person at the app, who presses keys and reads the screen. The screenshots use it too."""

import asyncio
import html
import re
import shlex
import time

from rich.cells import cell_len
from textual import events

from lexcli.tui import jobs

_PATIENCE_SECONDS = 300  # Enough to compile on a busy machine.
_TEXT = re.compile(r'<text [^>]* x="([\d.]+)"[^>]*-line-(\d+)\)">([^<]*)</text>')
_CELL_WIDTH = 12.2  # In Rich's SVG.


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.press = pilot, pilot.app, pilot.press

    @property
    def cells(self):
        """The characters on the screen, by row and column."""
        width, height = self.app.size
        cells = [[" "] * width for _ in range(height)]
        for x, row, text in _TEXT.findall(self.app.export_screenshot(simplify=True)):
            column = round(float(x) / _CELL_WIDTH)
            for letter in html.unescape(text).replace("\xa0", " ").replace("\n", ""):
                if size := cell_len(letter):
                    cells[int(row)][column] = letter
                else:
                    cells[int(row)][column - 1] += letter
                column += size
        return cells

    @property
    def text(self):
        return "\n".join("".join(row).rstrip() for row in self.cells)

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
        self.app.screen.query_one(f"#{name} .value").focus()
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
