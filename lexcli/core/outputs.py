"""The one guard on every file that lexcli writes, and files that appear whole or not at all."""

import os
import shutil
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from lexcli.core.errors import InputError, SettingError
from lexcli.core.wording import mention

_Name = str | os.PathLike[str]

RECORD_SUFFIX = ".meta.json"


class Occupied(SettingError):
    """A file that `overwrite` would replace."""

    path: Path


class Outputs:
    """The files of one piece of work. Claim each output before the work starts.

    An input is never replaced, nor a file that a sweep is writing. Any other takes `overwrite`.
    """

    def __init__(self, inputs: Iterable[_Name] = (), overwrite: bool = False) -> None:
        self.overwrite = overwrite
        self._inputs: list[_Name] = []
        self._claimed: dict[Path, str] = {}
        self.protect(inputs)

    def protect(self, inputs: Iterable[_Name]) -> None:
        """Add files that the work reads, where `-` is whatever standard input comes from."""
        added = list(inputs)
        for path, setting in self._claimed.items():
            _refuse_input(setting, path, added)
        self._inputs += added

    def claim(
        self,
        setting: str,
        name: _Name,
        *,
        suffixes: Collection[str] = (),
        replaceable: Callable[[Path], bool] = lambda path: False,
    ) -> Path:
        """Check a file to write. One that is there and `replaceable` needs no `overwrite`."""
        path = _named(setting, name)
        if suffixes and path.suffix.lower() not in suffixes:
            raise SettingError(setting, f"{path} must end in {' or '.join(suffixes)}")
        _check_writable(setting, path)
        _refuse_input(setting, path, self._inputs)
        self._refuse_claimed(setting, path)
        _refuse_locked(path)
        if path.exists() and path.stat().st_size and not (self.overwrite or replaceable(path)):
            remedy = f"choose another name, or add {mention('overwrite', True)}"
            refusal = Occupied(setting, f"{path} exists; {remedy}")
            refusal.path = path
            raise refusal
        self._claimed[path] = setting
        return path

    def claim_folder(self, setting: str, name: _Name) -> Path:
        """Check a folder to write in. It is not made yet, so that a refusal leaves nothing."""
        path = _named(setting, name)
        if path.exists() and not path.is_dir():
            raise SettingError(setting, f"{path} is a file, and this needs a folder")
        try:
            TemporaryFile(dir=next(filter(Path.exists, (path, *path.parents)))).close()
        except OSError as error:
            raise SettingError(setting, f"cannot write in {path}: {error.strerror}") from None
        self._refuse_claimed(setting, path)
        return path

    def _refuse_claimed(self, setting: str, path: Path) -> None:
        for other, owner in self._claimed.items():
            if owner != setting and _same(path, other):
                problem = f"{path} is named for {mention(owner)} too; choose another name"
                raise SettingError(setting, problem)


def _named(setting: str, name: _Name) -> Path:
    if os.fspath(name) in ("", "-"):
        raise SettingError(setting, "needs the name of a file or folder")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown ~user.)


def _same(path: Path, other: _Name) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        if os.fspath(other) == "-":
            return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
        return path.resolve() == Path(other).resolve() or path.samefile(other)
    return False


def _refuse_input(setting: str, path: Path, inputs: Iterable[_Name]) -> None:
    if path.exists() and any(_same(path, source) for source in inputs):
        raise SettingError(setting, f"{path} is an input; choose another name")


def _check_writable(setting: str, path: Path) -> None:
    try:
        if path.exists() and not path.is_file():
            raise SettingError(setting, f"{path} is not a file; name one")
        if path.exists():
            path.open("ab").close()
        TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise SettingError(setting, f"cannot write {path}: {error.strerror}") from None


def _lock_file(path: Path) -> Path:
    """A result file and its record share a lock."""
    real = path.resolve()
    return real.with_name(f".{real.name.removesuffix(RECORD_SUFFIX)}.lock")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the only writer of `path`. The system lets go if this process dies."""
    from filelock import FileLock, Timeout

    lock = _lock_file(path)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(lock, blocking=False))
        except Timeout:
            raise InputError(
                f"another lexcli is writing {path}; wait for it, or choose another name"
            ) from None
        if os.name == "posix":  # filelock removes it on Windows, and here tolerates its removal.
            stack.callback(lock.unlink, missing_ok=True)
        yield


def _refuse_locked(path: Path) -> None:
    if _lock_file(path).exists():
        with locked(path):
            pass


@contextmanager
def replacing(path: Path, *, holding_lock: bool = False) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if all goes well."""
    path = path.resolve()
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        if not holding_lock:
            _refuse_locked(path)
        draft.replace(path)
    except OSError as error:
        if error.strerror and error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, pieces: Iterable[str], *, holding_lock: bool = False) -> None:
    with (
        replacing(path, holding_lock=holding_lock) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(pieces)
