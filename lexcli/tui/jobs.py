"""Work off the interface's thread: one job at a time in a lane, and the newest wins.

Textual's own thread workers are joined at exit, so one inside the compiler would hold up quitting.
"""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar
from weakref import WeakSet

from textual.message_pump import MessagePump

from lexcli.core.progress import Cancelled

Outcome = TypeVar("Outcome")

_NICENESS = 8
_lanes: WeakSet["Lane"] = WeakSet()
_loading = threading.Lock()


class Job:
    """One piece of work, as both threads see it."""

    def __init__(self, owner: MessagePump) -> None:
        self.share: float | None = None
        """How much is done, where that is known."""
        self.cancelled = False
        self._owner = owner
        self._began = time.monotonic()
        self._paused_at: float | None = None
        self._going = threading.Event()
        self._going.set()

    @property
    def paused(self) -> bool:
        return not self._going.is_set()

    @property
    def seconds(self) -> float:
        """The time since it was asked for, without pauses."""
        return (self._paused_at or time.monotonic()) - self._began

    def progress(self, done: float, total: float) -> None:
        """The work's `Progress`, in which it waits out a pause or learns that it must stop."""
        self.share = done / total if total else None
        self._going.wait()
        if self.cancelled:
            raise Cancelled

    def send(self, receive: Callable[..., object], *values: Any) -> None:
        """Call `receive` on the interface's thread, unless the job is cancelled by then."""
        with suppress(RuntimeError):  # The app has closed.
            self._owner.call_later(lambda: self.cancelled or receive(*values))

    def toggle_pause(self) -> None:
        if self.paused:
            self._began, self._paused_at = time.monotonic() - self.seconds, None
            self._going.set()
        else:
            self._paused_at = time.monotonic()
            self._going.clear()

    def cancel(self) -> None:
        self.cancelled = True
        self._going.set()


class Lane:
    """Runs jobs in turn. Of those that wait, only the newest is kept."""

    def __init__(self, owner: MessagePump, failed: Callable[[Exception], object]) -> None:
        self.job: Job | None = None
        """The newest job, until its outcome is delivered."""
        self._owner, self._failed = owner, failed
        self._lock = threading.Lock()
        self._waiting: Callable[[], None] | None = None
        self._thread: threading.Thread | None = None
        _lanes.add(self)

    def start(self, work: Callable[[Job], Outcome], done: Callable[[Outcome], object]) -> None:
        """Cancel the job under way, so that nothing more is heard from it, and run this one."""
        self.cancel()
        self.follow(work, done)

    def follow(self, work: Callable[[Job], Outcome], done: Callable[[Outcome], object]) -> None:
        """Let the job under way deliver first, as the frames of an animation must."""
        job = self.job = Job(self._owner)

        def finish(receive: Callable[[Any], object], value: Any) -> None:
            if self.job is job:
                self.job = None
            receive(value)

        def run() -> None:
            try:
                job.progress(0, 0)
                _load_numerics()
                job.send(finish, done, work(job))
            except Cancelled:
                pass
            except (Exception, SystemExit) as error:  # A user's own game can raise anything.
                job.send(finish, self._failed, error)

        with self._lock:
            self._waiting = run
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        if self.job is not None:
            self.job.cancel()
            self.job = None

    def _serve(self) -> None:
        while True:
            with self._lock:
                run, self._waiting = self._waiting, None
                if run is None:
                    self._thread = None
                    return
            modules = len(sys.modules)
            run()
            if len(sys.modules) > modules:
                gc.freeze()  # Libraries stay for good, and sweeping them would stall the keys.


def _load_numerics() -> None:
    """Two threads that enter numpy or numba by different modules can deadlock on import."""
    with _loading:
        import_module("lexcli.core.kernels")


def yield_to_interface() -> None:
    """Lower the priority of this thread and those that it starts, where threads have their own."""
    if sys.platform == "linux":
        with suppress(OSError):
            usual = os.getpriority(os.PRIO_PROCESS, os.getpid())
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), usual + _NICENESS)


def working() -> bool:
    """Whether any job has yet to deliver."""
    return any(lane.job is not None for lane in _lanes)


def stop_all(seconds: float) -> bool:
    """Cancel every job, and say whether all had ended within `seconds`."""
    deadline = time.monotonic() + seconds
    for lane in _lanes:
        lane.cancel()
    threads = [thread for lane in _lanes if (thread := lane._thread)]
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    return not any(thread.is_alive() for thread in threads)
