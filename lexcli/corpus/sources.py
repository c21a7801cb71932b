"""Which files make up each corpus, and their formats."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from lexcli.core.errors import InputError
from lexcli.core.files import STANDARD_INPUT, PathLike
from lexcli.core.progress import notes
from lexcli.corpus.settings import ReadingSettings

EXTENSIONS = {
    ".txt": "text",
    ".text": "text",
    ".pos": "tagged",
    ".tag": "tagged",
    ".tagged": "tagged",
    ".conllu": "conllu",
    ".conll": "conllu",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".tok": "tokens",
    ".tokens": "tokens",
    ".csv": "counts",
    ".tsv": "counts",
}

_PAPERWORK = re.compile(
    r"(read_?me|licen[cs]es?|copying|copyright)([._-].*)?"
    r"|(notice|changelog|contributing|citation|contents)(\.\w+)?",
    re.IGNORECASE,
)
_HIDDEN = (".", "__MACOSX")
_NAMES_SHOWN = 10


@dataclass(frozen=True)
class File:
    path: str
    format: str
    in_folder: bool = False

    @property
    def size(self) -> int:
        """Roughly how many characters there are to read, or 0 if there is no telling."""
        path = Path(self.path)
        return path.stat().st_size if path.is_file() and path.suffix.lower() != ".gz" else 0


@dataclass(frozen=True)
class Source:
    """The files of one corpus."""

    name: str
    files: Sequence[File]


def find_sources(paths: Sequence[PathLike], settings: ReadingSettings, pool: bool) -> list[Source]:
    """One source for each path, or one for them all."""
    given = [os.fspath(path) for path in paths]
    if given.count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be read only once: give - once")
    short = ["stdin" if path == STANDARD_INPUT else Path(path).absolute().name for path in given]
    sources = [
        Source(name if short.count(name) == 1 else path, _files_of(path, settings))
        for path, name in zip(given, short, strict=True)
    ]
    if pool and len(sources) > 1:
        name = "+".join(source.name for source in sources) if len(sources) <= 3 else "pooled"
        return [Source(name, [file for source in sources for file in source.files])]
    return sources


def list_names(names: Sequence[str]) -> str:
    """Names for a message, cut short if they are many."""
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


def _files_of(path: str, settings: ReadingSettings) -> list[File]:
    if path != STANDARD_INPUT and Path(path).is_dir():
        return _folder_files(Path(path), settings)
    if path != STANDARD_INPUT and not Path(path).exists():
        raise InputError(f"there is no file or folder {path}: check the name")
    return [File(path, _format_of(Path(path), settings))]


def _extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _format_of(path: Path, settings: ReadingSettings) -> str:
    extension = _extension(path)
    told = "jsonl" if extension == ".json" else EXTENSIONS.get(extension, "text")
    if told == "text" and settings.symbols == "tokens":
        told = "tokens"
    if told == "jsonl" and settings.input_format == "tokens":
        return told  # These are token sequences too, and "[1,2]" is nobody's token.
    return settings.input_format or told


def _folder_files(folder: Path, settings: ReadingSettings) -> list[File]:
    visible, passed_over = _walk(folder)
    if settings.include is not None:
        pattern = settings.include
        visible = [p for p in visible if fnmatch(p.name, pattern) or fnmatch(str(p), pattern)]
    chosen = _choose([path for path in visible if not _PAPERWORK.fullmatch(path.name)], settings)
    if not chosen:
        matching = f" that match {settings.include}" if settings.include else ""
        raise InputError(
            f"{folder} has no corpus files{matching}: lexcli looks for {' '.join(EXTENSIONS)}; "
            "choose others with --include and --input-format"
        )
    files = [File(str(folder / path), _format_of(path, settings), True) for path in chosen]
    examples = {file.format: Path(file.path) for file in files}
    if len(examples) > 1:
        found = ", ".join(f"{kind} ({path.name})" for kind, path in examples.items())
        suffix = next(iter(examples.values())).suffix
        raise InputError(f"{folder} mixes formats: {found}. Choose, as in --include '*{suffix}'")
    if skipped := sorted({*visible, *passed_over} - {*chosen}):
        notes.info(f"Skipped in {folder}: {list_names([str(path) for path in skipped])}.")
    return files


def _walk(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files below a folder, sorted, and its hidden entries and links to other folders."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read the folder {error.filename}: {error.strerror}")

    visible: list[Path] = []
    passed_over: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        here = Path(parent).relative_to(folder)
        for name in folders + names:
            entry = Path(parent, name)
            if entry.is_file() and not name.startswith(_HIDDEN):
                visible.append(here / name)
            elif name.startswith(_HIDDEN) or entry.is_symlink() or not entry.is_dir():
                passed_over.append(here / name)
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
    return sorted(visible), passed_over


def _choose(paths: list[Path], settings: ReadingSettings) -> list[Path]:
    """The files most surely meant: a treebank's logs and a corpus's metadata are not."""
    if settings.include is not None:
        return paths
    told = [(path, EXTENSIONS.get(_extension(path))) for path in paths]
    preferences = (
        [path for path, kind in told if kind and kind == settings.input_format],
        [path for path, kind in told if kind not in (None, "counts")],
        [path for path in paths if not _extension(path)],
        [path for path, kind in told if kind or settings.input_format],
    )
    return next(filter(None, preferences), [])
