"""The installed program in a pseudo-terminal, for the tests and the benchmark."""

import os
import re
import select
import subprocess
import sys
import termios
import time
from pathlib import Path

UP, DOWN, ESCAPE = "\x1b[A", "\x1b[B", "\x1b"
_CONTROLS = re.compile(r"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]")


def click(column, row):
    return f"\x1b[<0;{column};{row}M\x1b[<0;{column};{row}m"


class Terminal:
    def __init__(self, *arguments, size=(80, 24), cwd=None):
        self.keyboard, self.device = os.openpty()
        termios.tcsetwinsize(self.device, size[::-1])
        self.modes_before = termios.tcgetattr(self.device)
        self.output = b""
        """What was written since the last key."""
        plain = {
            name: text for name, text in os.environ.items() if name not in ("COLUMNS", "LINES")
        }
        self._began = time.perf_counter()
        self.process = subprocess.Popen(
            [Path(sys.executable).with_name("lexcli"), "tui", *map(str, arguments)],
            stdin=self.device,
            stdout=self.device,
            stderr=self.device,
            cwd=cwd,
            env=plain | {"TERM": "xterm-256color", "COLORTERM": "truecolor"},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.device)

    def press(self, keys):
        self.idle(0)
        self.output, self._began = b"", time.perf_counter()
        os.write(self.keyboard, keys.encode())

    def _read(self, seconds):
        ready = select.select([self.keyboard], [], [], seconds)[0]
        if ready:
            self.output += os.read(self.keyboard, 1 << 20)
        return bool(ready)

    def idle(self, seconds):
        end = time.perf_counter() + seconds
        while self._read(max(end - time.perf_counter(), 0)):
            pass

    def wait_for(self, pattern, patience=180):
        """Seconds from the last key, or from the start, until this text is drawn."""
        searched = 0
        while True:
            arrived = time.perf_counter() - self._began
            fresh, searched = self.output[max(searched - 2000, 0) :], len(self.output)
            text = _CONTROLS.sub("", fresh.decode(errors="ignore"))
            if re.search(pattern, text):
                return arrived
            if arrived > patience or self.process.poll() is not None:
                raise TimeoutError(f"{pattern!r} was not drawn; the last text is {text[-2000:]}")
            self._read(0.1)

    def wait_for_exit(self, patience=30):
        """Seconds from the last key until the program has ended."""
        while self.process.poll() is None:
            if time.perf_counter() - self._began > patience:
                raise TimeoutError("the program did not end")
            self._read(0.005)
        seconds = time.perf_counter() - self._began
        self.idle(0)
        return seconds

    @property
    def restored(self):
        """Whether the terminal has its own modes, screen and cursor again."""
        undone = all(code in self.output for code in (b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[?1000l"))
        return undone and termios.tcgetattr(self.device) == self.modes_before
