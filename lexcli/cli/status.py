"""Notes and progress bars, on stderr."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.text import printable

_QUIET_SECONDS = 0.25


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr, flush=True)


@contextmanager
def showing_notes() -> Iterator[None]:
    handler, level = _NoteHandler(), notes.level
    notes.addHandler(handler)
    notes.setLevel(logging.INFO)
    try:
        yield
    finally:
        notes.removeHandler(handler)
        notes.setLevel(level)


@contextmanager
def progress_bar(description: str, shown: bool = True) -> Iterator[Progress]:
    """A callback that shows a bar on a terminal, once the work has lasted a moment."""
    if not (shown and sys.stderr.isatty()):
        yield unwatched
        return
    began = time.monotonic()
    bar: Any = None

    def progress(done: float, total: float) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - began > _QUIET_SECONDS:
            bar = stack.enter_context(_make_bar())
            bar.add_task(printable(description), completed=done, total=total or None)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total or None)

    with ExitStack() as stack:
        yield progress


def _make_bar() -> Any:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
