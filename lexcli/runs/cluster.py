"""A Dask cluster as a place to make runs."""

import logging
import random
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any

import distributed
from distributed.comm import CommClosedError

from lexcli import __version__
from lexcli.core.errors import InputError, SettingError
from lexcli.core.progress import Cancelled, notes

CONNECT_SECONDS = 3
_CENSUS_SECONDS = 1
_DASK_MODULES_THAT_DRAW = ("dask.sizeof", "distributed.comm.core", "distributed.utils_comm")


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._counted_at = -float("inf")
        self._checked: set[str] = set()
        self._threads = -1
        self._check_scheduler()

    def _check_scheduler(self) -> None:
        """It unpickles each task, so it needs lexcli too."""
        if problem := _unlike_ours(self._client.run_on_scheduler(_version_getter())):
            raise _mismatch(f"the scheduler has {problem}", __version__)

    def threads(self) -> int:
        """How many runs the cluster can make at once. Workers may come and go."""
        if time.monotonic() - self._counted_at > _CENSUS_SECONDS:
            workers = self._client.nthreads()
            self._check_versions([name for name in workers if name not in self._checked])
            if not workers and self._threads:
                notes.info("The cluster has no workers now; waiting for one. Ctrl-C stops.")
            self._threads, self._counted_at = sum(workers.values()), time.monotonic()
        return max(self._threads, 1)

    def _check_versions(self, workers: list[str]) -> None:
        if workers:
            answers = self._client.run(_version_getter(), workers=workers, on_error="ignore")
            for worker, answer in answers.items():
                if problem := _unlike_ours(answer):
                    raise _mismatch(f"worker {worker} has {problem}", __version__)
            self._checked.update(answers)

    def submit(self, measure: Callable[..., Any]) -> "Future[Any]":
        future: Future[Any] = self._executor.submit(_on_worker, __version__, measure)
        return future


def _version_getter() -> Callable[[], str | None]:
    def version() -> str | None:  # Nested, so that it travels as code and needs no lexcli there.
        try:
            return str(import_module("lexcli").__version__)
        except (ImportError, AttributeError):
            return None

    return version


def _unlike_ours(version: str | None) -> str:
    return "" if version == __version__ else f"lexcli {version}" if version else "no lexcli"


def _on_worker(version: str, measure: Callable[..., Any]) -> Any:
    if version != __version__:  # A worker that has just joined can get work before it is asked.
        raise _mismatch(f"a worker has lexcli {__version__}", version)
    # A worker samples each heartbeat with `random`, which would disturb a game that draws from it.
    for module in map(import_module, _DASK_MODULES_THAT_DRAW):
        if vars(module).get("random") is random:
            vars(module)["random"] = random.Random()
    worker = distributed.get_worker()
    key = worker.get_current_task()

    def stop_if_unwanted(done: float, total: float) -> None:
        """Dask marks a task whose client has gone, and lets it run on."""
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled":
            raise Cancelled

    return measure(stop_if_unwanted, elsewhere=True)


def _mismatch(finding: str, wanted: str) -> InputError:
    return SettingError(
        "cluster", f"{finding}; install lexcli {wanted} for the scheduler and every worker"
    )


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    with ExitStack() as stack:
        # Dask logs tracebacks for what we report in a line.
        for chatter in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(chatter.setLevel, chatter.level)
            chatter.setLevel(logging.CRITICAL)
        client = _open_client(address)
        stack.callback(client.close)
        try:
            yield Cluster(client)
        except (CancelledError, distributed.KilledWorker, OSError, RuntimeError) as error:
            lost = isinstance(error, CancelledError | CommClosedError) or not _answers(client)
            if not (lost or isinstance(error, distributed.KilledWorker)):
                raise
            cause = "its scheduler has stopped" if lost else "a run killed each worker that took it"
            raise ConnectionError(f"the cluster at {address} dropped the work: {cause}") from None


def _answers(client: Any) -> bool:
    try:
        return bool(client.status == "running" and client.nthreads() is not None)
    except (OSError, RuntimeError):
        return False


def _open_client(address: str) -> Any:
    if not address.strip():  # Dask would start a cluster of its own.
        raise SettingError("cluster", "needs a scheduler's address, such as tcp://127.0.0.1:8786")
    try:
        with warnings.catch_warnings(action="ignore", category=ResourceWarning):
            return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TimeoutError) as error:
        raise SettingError(
            "cluster",
            f"no Dask scheduler answers at {address} ({error});"
            " start one with `dask scheduler`, and give the address that it prints",
        ) from None
