"""The users' files that define runs, such as a game's code, wherever those runs are made."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory

from lexcli.core.errors import InputError


@dataclass(frozen=True)
class Sources:
    """Files as they were when a sweep was planned, by the names that its settings give them."""

    contents: Mapping[str, bytes]
    folder: Path
    home: Path

    @classmethod
    def read(cls, files: Iterable[str | os.PathLike[str]]) -> "Sources":
        names = sorted({os.fspath(file) for file in files})
        try:
            return cls({name: locate(name).read_bytes() for name in names}, Path.cwd(), Path.home())
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}") from None

    @property
    def digests(self) -> dict[str, str]:
        """Line ends do not count, as version control changes them."""
        return {
            name: blake2b(content.replace(b"\r\n", b"\n"), digest_size=16).hexdigest()
            for name, content in self.contents.items()
        }

    def _path(self, name: str | os.PathLike[str], root: Path | None = None) -> Path:
        first, *rest = Path(name).parts or (".",)
        path = self.home.joinpath(*rest) if first == "~" else self.folder / name
        return path if root is None else root.joinpath(*Path(os.path.normpath(path)).parts[1:])

    def _changed(self) -> list[str]:
        paths = {name: self._path(name) for name in self.contents}
        return [
            n for n, p in paths.items() if not p.is_file() or p.read_bytes() != self.contents[n]
        ]

    @contextmanager
    def in_use(self, elsewhere: bool = False) -> Iterator[None]:
        """Have `locate` find these files. `elsewhere`, those that are missing are copied in."""
        copying = elsewhere and self._changed()
        root = self._copy() if copying else None
        token = _in_use.set((self, root))
        try:
            yield
        finally:
            _in_use.reset(token)
        if not copying and (changed := self._changed()):
            raise InputError(
                f"{changed[0]} changed while the sweep ran, so it has stopped. Undo the change to"
                " carry on, or keep the new runs under another name"
            )

    def _copy(self) -> Path:
        """One copy for the life of the worker, so that what it compiled from there is reused."""
        key = repr((self.digests, self.folder, self.home))
        if key not in _copies:
            copy = TemporaryDirectory(prefix="lexcli-")
            for name, content in self.contents.items():
                path = self._path(name, Path(copy.name))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            _copies.setdefault(key, copy)
        return Path(_copies[key].name)


_in_use: ContextVar[tuple[Sources, Path | None]] = ContextVar("sources")
_copies: dict[str, "TemporaryDirectory[str]"] = {}


def locate(name: str | os.PathLike[str]) -> Path:
    """Where a file or folder that a setting names is found, on whichever machine this runs."""
    sources, root = _in_use.get((None, None))
    if sources is None:
        return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown ~user.)
    return sources._path(name, root)
