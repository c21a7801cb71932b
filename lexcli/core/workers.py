"""Spread work over cores, in order, and stop it promptly."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from lexcli.core.progress import Cancelled, Progress, unwatched
from lexcli.core.settings import Number

Item = TypeVar("Item")
Result = TypeVar("Result")

POLL_SECONDS = 0.1

JOBS = Number(
    name="jobs",
    default=None,
    help="Cores to use; by default every usable one. Results do not depend on it.",
    least=1,
    most=4096,
    whole=True,
)


def resolve_jobs(jobs: object) -> int:
    """The checked number of workers, or every usable core for None."""
    if jobs is not None:
        checked: int = JOBS.check(jobs)
        return checked
    if hasattr(os, "sched_getaffinity"):  # It respects taskset and Slurm, where it exists.
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_threads(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> list[Result]:
    """Run `work(item, progress)` for each item on threads, which suits kernels.

    If the caller's `progress` raises, or on Ctrl-C, each worker stops at its next progress call.
    """
    stopping = threading.Event()

    def check(done: float, total: float) -> None:
        if stopping.is_set():
            raise Cancelled

    pool = ThreadPoolExecutor(resolve_jobs(jobs))
    try:
        futures = [pool.submit(work, item, check) for item in items]
        results: list[Result] = []
        for future in futures:
            while not wait([future], POLL_SECONDS).done:
                progress(len(results), len(items))
            results.append(future.result())
            progress(len(results), len(items))
        return results
    finally:
        stopping.set()
        pool.shutdown(wait=False, cancel_futures=True)
