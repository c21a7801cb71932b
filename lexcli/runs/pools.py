"""Where batches of runs are made: threads, processes or a Dask cluster."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stderr
from dataclasses import dataclass, field, replace

from lexcli.core.errors import require_extra
from lexcli.core.progress import Cancelled, Progress, unwatched
from lexcli.core.sources import Sources
from lexcli.core.workers import resolve_jobs
from lexcli.runs.system import Columns, Measured, System

_SECONDS_WORTH_A_THREAD = 0.01


@dataclass
class Batch:
    system: System
    runs: Columns
    seconds: float
    sources: Sources | None
    share_done: float = field(default=0.0, init=False)

    def measure(self, progress: Progress = unwatched, elsewhere: bool = False) -> Measured:
        with self.sources.in_use(elsewhere) if self.sources else nullcontext():
            measured = self.system.measure(self.runs, progress)
        return replace(measured, columns={n: measured.columns[n] for n in self.system.measures})


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Batch], "Future[Measured]"]
    workers: Callable[[], int]
    batch_seconds: float
    """Work in a batch: enough to hide the cost of sending it, and little to lose."""


def open_pool(jobs: object, cluster: str | None, processes: bool) -> AbstractContextManager[Pool]:
    """A pool that drops its unfinished work when it is left."""
    workers = resolve_jobs(jobs)
    if cluster is not None:
        return _cluster(cluster)
    return _processes(workers) if processes and workers > 1 else _threads(workers)


@contextmanager
def _threads(workers: int) -> Iterator[Pool]:
    stopping = threading.Event()

    def measure(batch: Batch) -> Measured:
        def progress(done: float, total: float) -> None:
            if stopping.is_set():
                raise Cancelled
            batch.share_done = done / total if total else 0

        return batch.measure(progress)

    def submit(batch: Batch) -> "Future[Measured]":
        if workers > 1 or batch.seconds > _SECONDS_WORTH_A_THREAD:
            return executor.submit(measure, batch)
        done: Future[Measured] = Future()
        done.set_result(measure(batch))
        return done

    executor = ThreadPoolExecutor(workers)
    try:
        yield Pool(submit, lambda: workers, 0.02)
    finally:
        stopping.set()
        executor.shutdown(wait=False, cancel_futures=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            threading.Event().wait(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _processes(workers: int) -> Iterator[Pool]:
    # Unlike the standard pool, loky's needs no __main__ guard, and can stop a run under way.
    from loky import ProcessPoolExecutor

    def submit(batch: Batch) -> "Future[Measured]":
        # Starting a worker needs a stderr with a file behind it, which Textual's has not.
        with redirect_stderr(sys.__stderr__):
            future: Future[Measured] = executor.submit(batch.measure)
        return future

    with redirect_stderr(sys.__stderr__):
        executor = ProcessPoolExecutor(
            workers,
            initializer=_serve,
            initargs=(os.getpid(),),
            env={"OPENBLAS_THREAD_TIMEOUT": "4"},  # Idle threads would spin as the others start.
        )
    try:
        yield Pool(submit, lambda: workers, 0.1)
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    require_extra("cluster", "distributed", "a cluster")
    from lexcli.runs.cluster import connect

    with connect(address) as cluster:
        yield Pool(lambda batch: cluster.submit(batch.measure), cluster.threads, 0.2)
