"""Run the app as the whole program, and leave at once when it ends."""

import asyncio
import ctypes
import gc
import os
import platform
import signal
import sys
import threading

from lexcli.tui import jobs
from lexcli.tui.app import Laboratory

_GRACE_SECONDS = 0.5
_M_ARENA_MAX = -8


def launch(app: Laboratory) -> int:
    """Return the exit status, or exit with it if work is too deep in a compiler to stop."""
    # While a job runs Python, the interface waits this long for its turn after every system call.
    sys.setswitchinterval(0.0005)
    if platform.libc_ver()[0] == "glibc":  # It would grow a heap for each of our passing threads.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    # After each product, OpenBLAS's threads would spin for a tenth of a second on the runs' cores.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    gc.freeze()
    gc.set_threshold(10_000)  # Small collections, each too short to feel.

    async def run() -> None:
        if sys.platform != "win32":
            for cause in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(cause, app.action_interrupt, cause)
        await app.run_async()

    asyncio.run(run())
    status = app.return_code or 0
    if not jobs.stop_all(_GRACE_SECONDS) or any(
        not thread.daemon for thread in threading.enumerate()[1:]
    ):
        sys.stderr.flush()
        os._exit(status)
    return status
