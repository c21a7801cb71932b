"""Where compiled kernels are kept: never stale or damaged, even if the install is read-only.

A module's kernels share a folder, named for the machine and for every source that they can contain.
"""

import os
import re
import shutil
import time
import zlib
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryFile

import platformdirs

from lexcli.core.outputs import replacing
from lexcli.core.progress import notes

UNUSED_DAYS = 30
"""A folder goes once no process, of whatever version, has loaded from it for this long."""

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(r"^from (lexcli[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def digest(content: object) -> str:
    return blake2b(repr(content).encode(), digest_size=8).hexdigest()


@cache
def _source(module: str) -> str:
    try:
        return _PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py").read_text("utf-8")
    except OSError:
        return ""


@cache
def folder_name(module: str, machine: str) -> str | None:
    """None for code from outside lexcli, as we cannot tell what that depends on."""
    if not module.startswith("lexcli.") or not _source(module):
        return None
    reached = [module]
    for name in reached:
        if name == "lexcli.core.kernels":  # Nothing that it imports is compiled.
            continue
        for home, members in _IMPORT.findall(_source(name)):
            imported = [home, *(f"{home}.{each}" for each in re.findall(r"\b[a-z]\w*", members))]
            reached += [each for each in imported if each not in reached and _source(each)]
    return f"{module}-{digest([machine, *map(_source, reached)])}"


def _roots() -> list[Path]:
    preferred = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("lexcli")
    return [Path(place, "lexcli-kernels") for place in (preferred, _PACKAGE / "__pycache__")]


def read(folder: str, name: str) -> bytes | None:
    """What was written, or None if that is missing or fails zlib's checksum."""
    for root in _roots():
        with suppress(OSError):
            os.utime(root / folder)
        with suppress(OSError, zlib.error):
            return zlib.decompress((root / folder / name).read_bytes())
    return None


def write(folder: str, name: str, content: bytes) -> None:
    """A full disk or quota costs only the cache."""
    if root := prepare():
        with suppress(OSError):
            (root / folder).mkdir(parents=True, exist_ok=True)
            with replacing(root / folder / name) as draft:
                draft.write_bytes(zlib.compress(content, 1))


@cache
def prepare() -> Path | None:
    """Before a process first compiles: say so, find where to write, and prune that place."""
    for root in _roots():
        try:
            root.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=root).close()
        except OSError:
            continue
        notes.info("Compiling for this machine; later runs start at once.")
        for folder in root.glob("lexcli.*-" + "[0-9a-f]" * 16):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > UNUSED_DAYS * 86_400:
                    shutil.rmtree(folder)
        return root
    notes.info("Compiling. No cache folder is writable: set NUMBA_CACHE_DIR to compile only once.")
    return None
