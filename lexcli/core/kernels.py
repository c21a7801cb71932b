"""Compile numba kernels with a cache that is never stale and never needs a writable install."""

import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar, overload

import numba
import numba.np.linalg
import platformdirs
from numba.core import event

from lexcli.core.progress import notes

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(rb"^from (lexcli[\w.]*) import \(?\s*([\w, ]+)", re.MULTILINE)
_declaring = threading.Lock()

# numba spends 0.15 s of every start importing scipy.linalg, only to see that scipy is installed.
# We require scipy, and numba imports it again if a function does call BLAS.
numba.np.linalg.ensure_blas = lambda: None


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a function that Python calls: cached, and free of the GIL so threads run it at once.

    It may call the `step`s of any module that its own imports. Options go to `numba.njit`.
    """
    if function is None:
        return lambda function: kernel(function, **options)
    folder = _cache_folder(function.__module__)
    with _declaring:
        # numba reads this while decorating; the user's own functions keep their setting.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            decorate = numba.njit(cache=bool(folder), nogil=True, error_model="numpy", **options)
            compiled = decorate(function)
        finally:
            numba.config.CACHE_DIR = theirs
    compiled._cache.save_overload = partial(_try_saving, compiled._cache.save_overload)
    return compiled


def _try_saving(save: Callable[..., None], *compiled: Any) -> None:
    """A full disk or quota costs only the cache. numba would fail the run."""
    with suppress(OSError):
        save(*compiled)


@overload
def step(function: Function, /) -> Function: ...
@overload
def step(**options: Any) -> Callable[[Function], Function]: ...
def step(function: Any = None, /, **options: Any) -> Any:
    """Compile a function that kernels call. It is cached as a part of them."""
    decorate = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)
    return decorate if function is None else decorate(function)


@cache
def _source(module: str) -> tuple[bytes, list[str]]:
    """A module's text, and the modules of lexcli that it may import."""
    try:
        text = _PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py").read_bytes()
    except OSError:
        return b"", []
    found = [(home.decode(), names.decode().split(",")) for home, names in _IMPORT.findall(text)]
    members = [
        f"{home}.{name.strip()}" for home, names in found for name in names if name.islower()
    ]
    return text, [home for home, _ in found] + members


@cache
def _cache_folder(module: str) -> str:
    """A writable folder named for every source that a module's kernels can contain.

    numba itself notices changes only in a kernel's own file.
    """
    digest, reached = blake2b(digest_size=8), [module]
    for name in reached:
        text, imported = _source(name)
        digest.update(text)
        reached += [each for each in dict.fromkeys(imported) if each not in reached]
    preferred = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("lexcli")
    for root in (Path(preferred), _PACKAGE / "__pycache__"):
        folder = root / f"{module}-{digest.hexdigest()}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return str(folder)
    return ""


@cache
def _announce(cached: bool) -> None:
    notes.info(
        "Compiling for this machine; later runs start at once."
        if cached
        else "Compiling. No cache folder is writable: set NUMBA_CACHE_DIR to compile only once."
    )


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        package, _, rest = compilation.data["dispatcher"].py_func.__module__.partition(".")
        if package == "lexcli" and not rest.startswith("core"):
            _announce(bool(_cache_folder(f"{package}.{rest}")))

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
