"""How work reports back: a progress callback, and notes on the "lexcli" logger.

Long work calls its `Progress` several times a second. To cancel the work, raise from the callback.
"""

import logging
from collections.abc import Callable

Progress = Callable[[float, float], None]
"""Called with the amount done and the total, which is 0 where it is unknown."""

notes = logging.getLogger("lexcli")
"""`info` is for passing news; `warning` is for what bears on the result, and Python shows it."""


class Cancelled(Exception):
    """Raised from a progress callback to stop the work."""


def unwatched(done: float, total: float) -> None:
    """The callback of work that nobody follows."""


def part_of(progress: Progress, before: float, whole: float, size: float = 1) -> Progress:
    """The callback of one part of some work, which counts for `size` and follows `before`."""
    return lambda done, total: progress(before + (size * done / total if total else 0), whole)
