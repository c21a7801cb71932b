"""Open users' files as text: Unicode, unless they name another encoding."""

import codecs
import gzip
import io
import json
import math
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, TextIO

from lexcli.core.errors import InputError, SettingError
from lexcli.core.wording import mention

PathLike = str | os.PathLike[str]

STANDARD_INPUT = "-"
_CHUNK_BYTES = 1 << 16


class NotText(InputError):
    """A file that holds no text at all, as opposed to text with a fault in it."""


def describe(path: PathLike) -> str:
    """The name of an input in a message."""
    return "standard input" if os.fspath(path) == STANDARD_INPUT else os.fspath(path)


def refuse_piped_twice(inputs: Iterable[object]) -> None:
    paths = [os.fspath(each) for each in inputs if isinstance(each, str | os.PathLike)]
    if paths.count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be read only once: give - once")


def check_length(path: PathLike, length: int, most_bytes: float) -> None:
    if length > most_bytes:
        raise InputError(f"{describe(path)} is past the limit of {most_bytes / 1e9:g} GB")


@contextmanager
def open_text(
    path: PathLike, encoding: str | None = None, most_bytes: float = math.inf
) -> Iterator[TextIO]:
    """Stream a file, a `.gz` file or `-` as text, with every kind of line end read as "\\n".

    The stream can seek. A failure to read or decode it, at any point, becomes an InputError.
    A pipe is refused as soon as it passes `most_bytes`.
    """
    name = describe(path)
    with ExitStack() as stack:
        try:
            source = _open_bytes(path, stack, most_bytes)
            # This tells UTF-8, UTF-16 and UTF-32 apart by the first four bytes.
            codec = encoding or json.detect_encoding(source.read(4))
            source.seek(0)
            stream = stack.enter_context(_decode(source, codec))
        except (OSError, EOFError, zlib.error) as error:
            raise _unreadable(error, name) from None
        try:
            if stream.read(1) != "\ufeff":  # A named encoding leaves the byte-order mark in.
                stream.seek(0)
            yield stream
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise _unreadable(error, name) from None
        except (UnicodeEncodeError, UnicodeTranslateError):
            raise
        except UnicodeError:
            raise _undecodable(source, name, codec) from None


def _open_bytes(path: PathLike, stack: ExitStack, most_bytes: float) -> Any:
    piped = os.fspath(path) == STANDARD_INPUT
    source: Any = sys.stdin.buffer if piped else stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
    if piped and source.seekable():  # A file that the shell has opened.
        start = source.tell()
        check_length(path, source.seek(0, io.SEEK_END) - start, most_bytes)
        source.seek(start)
    if piped or not source.seekable():
        copy = stack.enter_context(SpooledTemporaryFile(1 << 24))  # noqa: SIM115
        while chunk := source.read(_CHUNK_BYTES):
            copy.write(chunk)
            check_length(path, copy.tell(), most_bytes)
        copy.seek(0)
        source = copy
    if Path(path).suffix.lower() == ".gz":
        return stack.enter_context(gzip.GzipFile(fileobj=source, mode="rb"))
    return source


def _decode(source: Any, encoding: str) -> TextIO:
    try:
        return io.TextIOWrapper(source, encoding)
    except LookupError:
        raise SettingError(
            "encoding", f"{encoding!r} is not a text encoding; try utf-8, utf-16 or windows-1252"
        ) from None


def _unreadable(error: Exception, name: str) -> InputError:
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"cannot read {name}: {error.strerror.lower()}")
    return InputError(f"{name} is not a whole gzip file ({error}); fetch or compress it again")


def _undecodable(source: Any, name: str, codec: str) -> InputError:
    """Read the file again to find the line at fault, and what it may have been saved as."""
    import chardet  # Its guess is only ever advice, as no detector tells code pages apart.

    source.seek(0)
    decoder, line, all_ascii = codecs.getincrementaldecoder(codec)(), 1, True
    evidence, failed = b"", False
    while not failed and (chunk := source.read(_CHUNK_BYTES)):
        evidence = chunk
        try:
            text = decoder.decode(chunk)
        except UnicodeError as error:
            good = getattr(error, "object", b"")[: getattr(error, "start", 0)]
            text, failed = good.decode(codec, "ignore"), True
        line += text.count("\n") or text.count("\r")
        all_ascii &= text.isascii()
    likely = chardet.detect(evidence)["encoding"]
    if likely is None:
        return NotText(f"{name} is binary data, not text. Save it as plain UTF-8 text")
    problem = f"{name}, line {line}: this is not {codec.removesuffix('-sig')} text"
    if not all_ascii and codec.startswith("utf"):
        return InputError(
            f"{problem}, though what comes before it is. Mend the line or, if the whole file is in"
            f" another encoding, name that with {mention('encoding')}"
        )
    return InputError(
        f"{problem}. Save the file as UTF-8, or name its encoding: it may be"
        f" {mention('encoding', likely.lower())}"
    )
