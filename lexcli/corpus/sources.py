"""What makes up each corpus: files with their formats, or Python objects."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from os.path import lexists
from pathlib import Path
from typing import Any

from lexcli.core.errors import InputError, SettingError
from lexcli.core.files import STANDARD_INPUT, PathLike, refuse_piped_twice
from lexcli.core.names import Names, as_labels
from lexcli.core.wording import mention
from lexcli.corpus import objects
from lexcli.corpus.folders import Listing, format_of, is_pattern, list_folder
from lexcli.corpus.series import Corpus
from lexcli.corpus.settings import ReadingSettings

CorpusLike = PathLike | Corpus | Iterable[Any]
"""A file, a folder or a pattern; or a sequence of messages, or of sentences of (word, tag)."""

READY = "corpus"
"""The format of a Corpus that is already read."""
_MOST_NAMES_POOLED = 3
_LONGEST_NAME = 255


@dataclass(frozen=True)
class File:
    path: str
    format: str
    in_folder: bool = False
    content: Any = field(default=None, compare=False, repr=False)
    """The Python object that stands in place of a file."""

    @property
    def size(self) -> int:
        """Roughly how many characters there are to read, or 0 if there is no telling."""
        path = Path(self.path)
        if self.content is not None or not path.is_file() or path.suffix.lower() == ".gz":
            return 0
        return path.stat().st_size


@dataclass(frozen=True)
class Source:
    """The files of one corpus."""

    name: str
    files: Sequence[File]
    listings: Sequence[Listing] = ()
    """The folders and patterns that the files came from."""


def find_sources(
    corpora: Sequence[CorpusLike], settings: ReadingSettings, pool: bool, label: Names = None
) -> list[Source]:
    """One source for each argument, or one for them all. Their names differ."""
    paths = [os.fspath(each) if isinstance(each, str | os.PathLike) else None for each in corpora]
    refuse_piped_twice(corpora)
    sources = [
        _of_object(corpus, settings) if path is None else _of_path(path, settings)
        for corpus, path in zip(corpora, paths, strict=True)
    ]
    names = distinct_names([source.name for source in sources], paths)
    if pool and len(sources) > 1:
        files = [file for source in sources for file in source.files]
        if any(file.format == READY for file in files):
            raise SettingError("corpus", "that is already read cannot be pooled")
        sources = [Source("", files, [each for source in sources for each in source.listings])]
        names = ["+".join(names) if len(names) <= _MOST_NAMES_POOLED else "pooled"]
    names = check_labels(label, len(names)) or names
    return [replace(source, name=name) for source, name in zip(sources, names, strict=True)]


def inputs_at_risk(
    corpora: Sequence[CorpusLike], settings: ReadingSettings, *destinations: PathLike | None
) -> list[str]:
    """The inputs that a destination could replace. Folders are listed only if one exists."""
    paths = [os.fspath(each) for each in corpora if isinstance(each, str | os.PathLike)]
    if not any(each and lexists(os.path.expanduser(each)) for each in destinations):  # noqa: PTH111
        return paths
    return [file.path for path in paths for file in _of_path(path, settings).files]


def distinct_names(short: Sequence[str], paths: Sequence[str | None]) -> list[str]:
    """Short names where they differ; otherwise whole paths, or else with their numbers."""
    names = [
        path if path and short.count(name) > 1 else name
        for path, name in zip(paths, short, strict=True)
    ]
    return [f"{name} {n}" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]


def check_labels(label: Names, count: int) -> list[str]:
    """The labels as a list: one for each of `count` corpora, or none."""
    labels = as_labels(label)
    if labels and len(labels) != count:
        corpora = "is 1 corpus" if count == 1 else f"are {count} corpora"
        raise SettingError(
            "label", f"gives {len(labels)} name(s), but there {corpora}: give one each"
        )
    if len({each.strip() for each in labels} - {""}) < len(labels):
        raise SettingError("label", "must give each corpus a name of its own")
    return labels


def _of_path(path: str, settings: ReadingSettings) -> Source:
    if path == STANDARD_INPUT:
        return Source("stdin", [File(path, format_of(Path(path), settings))])
    if ("\n" in path or max(map(len, path.split("/"))) > _LONGEST_NAME) and not lexists(path):
        raise InputError(
            "a string is the path of a corpus. For the text itself, give [text] and "
            + mention("input_format", "text")
        )
    name = Path(path).absolute().name
    if Path(path).is_dir() or is_pattern(path):
        listing = list_folder(path, settings)
        files = [File(str(each), format_of(each, settings), True) for each in listing.chosen]
        return Source(path if is_pattern(path) else name, files, [listing])
    if not Path(path).exists():
        raise InputError(f"there is no file or folder {path}: check the name")
    return Source(name, [File(path, format_of(Path(path), settings))])


def _of_object(given: Any, settings: ReadingSettings) -> Source:
    if isinstance(given, Corpus):
        return Source(given.name, [File(given.name, READY, content=given)])
    kind, content = objects.classify(given)
    if kind != "text":
        return Source(kind, [File(f"the {kind}", kind, content=content)])
    if settings.input_format in (None, "counts") or {*map(type, content)} != {str}:
        raise objects.lines_need_a_format()
    text = "".join(line.rstrip("\r\n") + "\n" for line in content)
    return Source("text", [File("the text", str(settings.input_format), content=text)])
