"""Open users' files as text, whatever they were saved as."""

import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, TextIO

from lexcli.core.errors import InputError, SettingError
from lexcli.core.progress import notes

PathLike = str | os.PathLike[str]

STANDARD_INPUT = "-"
_JUDGED_BYTES = 1 << 24

# With other code pages in the running, a short Windows-1252 file can be taken for one of them.
_CANDIDATES = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
)


class NotText(InputError):
    """A file that holds no text at all, as opposed to text with a fault in it."""


def describe(path: PathLike) -> str:
    """The name of an input in a message."""
    return "standard input" if os.fspath(path) == STANDARD_INPUT else os.fspath(path)


@contextmanager
def open_text(path: PathLike, encoding: str | None = None) -> Iterator[TextIO]:
    """Stream a file, a `.gz` file or `-` as text, with every kind of line end read as "\\n".

    The stream can seek. A failure to read or decode it, at any point, becomes an InputError.
    """
    name = describe(path)
    with ExitStack() as stack:
        try:
            source = _open_bytes(path, stack)
            encoding = encoding or _detect_encoding(source, name)
            stream = stack.enter_context(_decode(source, encoding))
            if stream.read(1) != "\ufeff":  # A named encoding leaves the byte-order mark in.
                stream.seek(0)
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            raise _explain(error, name, encoding, at_start=True) from None
        try:
            yield stream
        except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeDecodeError) as error:
            raise _explain(error, name, encoding, at_start=False) from None


def _open_bytes(path: PathLike, stack: ExitStack) -> Any:
    piped = os.fspath(path) == STANDARD_INPUT
    source: Any = sys.stdin.buffer if piped else stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
    if piped or not source.seekable():
        copy = stack.enter_context(SpooledTemporaryFile(1 << 24))  # noqa: SIM115
        shutil.copyfileobj(source, copy)
        copy.seek(0)
        source = copy
    if Path(path).suffix.lower() == ".gz":
        return stack.enter_context(gzip.GzipFile(fileobj=source, mode="rb"))
    return source


def _detect_encoding(source: Any, name: str) -> str:
    import chardet  # Only commands that read text pay for loading it.

    head = source.read(_JUDGED_BYTES)
    source.seek(0)
    found = chardet.detect(head, max_bytes=_JUDGED_BYTES, include_encodings=_CANDIDATES)["encoding"]
    if found == "Windows-1252":
        notes.warning(f"Reading {name} as Windows-1252 (Western European); --encoding overrides.")
    return "utf-8" if found in (None, "ascii") else str(found)


def _decode(source: Any, encoding: str) -> TextIO:
    try:
        return io.TextIOWrapper(source, encoding)
    except LookupError:
        raise SettingError(
            "encoding", f"{encoding!r} is not a text encoding; try utf-8, utf-16 or windows-1252"
        ) from None


def _explain(error: Exception, name: str, encoding: str | None, at_start: bool) -> InputError:
    if isinstance(error, UnicodeError):
        return (NotText if at_start else InputError)(
            f"{name} is not {encoding} text: it is binary, damaged or in another encoding. "
            "Save it as plain UTF-8 text, or name its encoding with --encoding"
        )
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"cannot read {name}: {error.strerror.lower()}")
    return InputError(f"{name} is not a whole gzip file ({error}); fetch or compress it again")
