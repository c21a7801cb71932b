"""A Dask cluster as a place to make runs."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import distributed

from lexcli import __version__
from lexcli.core.errors import InputError, SettingError
from lexcli.core.progress import notes

CONNECT_SECONDS = 3
_CENSUS_SECONDS = 1


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._counted_at = -float("inf")
        self._checked: set[str] = set()
        self._threads = -1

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
        def version() -> str:  # Nested, so that it travels as code and needs no lexcli there.
            return str(import_module("lexcli").__version__)

        answers = self._client.run(version, workers=workers, on_error="return") if workers else {}
        for worker, answer in answers.items():
            if isinstance(answer, str | ImportError) and answer != __version__:
                theirs = f"lexcli {answer}" if isinstance(answer, str) else "no lexcli"
                raise _mismatch(f"worker {worker} has {theirs}", __version__)
        self._checked.update(answers)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> "Future[Any]":
        future: Future[Any] = self._executor.submit(_call, __version__, function, *arguments)
        return future


def _call(version: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """A worker that has just joined can be given work before anyone has asked its version."""
    if version != __version__:
        raise _mismatch(f"a worker has lexcli {__version__}", version)
    return function(*arguments)


def _mismatch(finding: str, wanted: str) -> InputError:
    return SettingError("cluster", f"{finding}; install lexcli {wanted} on every worker")


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    chatter = logging.getLogger("distributed")
    level = chatter.level
    chatter.setLevel(logging.CRITICAL)  # It logs tracebacks for what we report in a line.
    try:
        client = _open_client(address)
        try:
            yield Cluster(client)
        except (CancelledError, distributed.KilledWorker, OSError, RuntimeError) as error:
            if isinstance(error, OSError | RuntimeError) and client.status == "running":
                raise
            cause = str(error) or "its scheduler has stopped"
            raise ConnectionError(f"the cluster at {address} dropped the work: {cause}") from None
        finally:
            client.close()
    finally:
        chatter.setLevel(level)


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
