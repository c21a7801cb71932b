"""Which files of a folder or a pattern are the corpus, and their formats."""

import glob
import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from lexcli.core.errors import InputError
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.corpus.blocks import peek, read_blocks
from lexcli.corpus.formats.plausibility import other_format
from lexcli.corpus.settings import ReadingSettings

EXTENSIONS = {
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".pos", ".tag", ".tagged"), "tagged"),
    **dict.fromkeys((".conllu", ".conllup", ".conll", ".conllx"), "conllu"),
    **dict.fromkeys((".mrg", ".ptb", ".tbf"), "trees"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".tok", ".tokens"), "tokens"),
    **dict.fromkeys((".csv", ".tsv"), "counts"),
}

_PAPERWORK = re.compile(
    r"(read_?me|licen[cs]es?|copying|copyright)([._-].*)?"
    r"|(notice|changelog|contributing|citation|contents)(\.\w+)?",
    re.IGNORECASE,
)
_HIDDEN = (".", "__MACOSX")
_NAMES_SHOWN = 10


@dataclass(frozen=True)
class Listing:
    """The files of a folder or a pattern, sorted by what becomes of them."""

    name: str
    chosen: Sequence[Path]
    rivals: Sequence[Path]
    """The files passed over that could have been the corpus, unlike a README."""
    ignored: Sequence[Path]

    def check(self, settings: ReadingSettings, unreadable: Collection[str] = ()) -> None:
        """Refuse to measure the lesser part of a folder, such as its index."""
        read = [path for path in self.chosen if str(path) not in unreadable]
        skipped = [*self.rivals, *(path for path in self.chosen if str(path) in unreadable)]
        if settings.include is not None or not read or _weight(skipped) <= _weight(read):
            return
        weights: Counter[str] = Counter()
        for path in skipped:
            weights[_pattern_for(path)] += _weight([path])
        pattern = weights.most_common(1)[0][0]
        others = _how_to_read(next(p for p in skipped if _pattern_for(p) == pattern), settings)
        these = mention("include", _pattern_for(read[0]))
        raise InputError(
            f"{self.name}: the files skipped ({self._names(skipped)}) outweigh those to be read "
            f"({self._names(read)}). "
            + (f"Read the first with {others}, or the second" if others else "Read just those")
            + f" with {these}"
        )

    def report(self, unreadable: Collection[str] = ()) -> None:
        if skipped := sorted([*self.rivals, *self.ignored]):
            notes.info(f"Skipped in {self.name}: {self._names(skipped)}.")
        if unread := [path for path in self.chosen if str(path) in unreadable]:
            notes.warning(f"Skipped in {self.name} as empty or not text: {self._names(unread)}.")

    def _names(self, paths: Sequence[Path]) -> str:
        inside = (p.relative_to(self.name) if p.is_relative_to(self.name) else p for p in paths)
        return list_names(list(map(str, inside)))


def list_names(names: Sequence[str]) -> str:
    """Names for a message, cut short if they are many."""
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


def is_pattern(path: str) -> bool:
    """A file that is really named with * or [ is no pattern."""
    return glob.escape(path) != path and not os.path.lexists(path)


def format_of(path: Path, settings: ReadingSettings) -> str:
    extension = _extension(path)
    told = "jsonl" if extension == ".json" else EXTENSIONS.get(extension, "text")
    if told == "text" and settings.symbols == "tokens":
        told = "tokens"
    if told == "jsonl" and settings.input_format == "tokens":
        return told  # These are token sequences too, and "[1,2]" is nobody's token.
    return settings.input_format or told


def list_folder(name: str, settings: ReadingSettings) -> Listing:
    """Go through a folder and those below it, or through all that a pattern matches."""
    named, visible, ignored = _match(name) if is_pattern(name) else ([], *_walk(Path(name)))
    if (include := settings.include) is not None:
        named, visible = (
            [p for p in paths if _matches(p, name, include)] for paths in (named, visible)
        )
    ignored += [path for path in (*named, *visible) if _is_paperwork(path)]
    named, visible = (sorted({*paths} - {*ignored}) for paths in (named, visible))
    chosen = sorted({*named, *_choose(visible, settings)})
    if not chosen:
        matching = f" that match {include}" if include else ""
        raise InputError(
            f"{name} has no corpus files{matching}: lexcli looks for {' '.join(EXTENSIONS)}; "
            f"choose others with {mention('include')} and {mention('input_format')}"
        )
    examples = {format_of(path, settings): path for path in chosen}
    if len(examples) > 1:
        found = ", ".join(f"{kind} ({path.name})" for kind, path in examples.items())
        choice = mention("include", _pattern_for(next(iter(examples.values()))))
        raise InputError(f"{name} mixes formats: {found}. Choose, as in {choice}")
    listing = Listing(name, chosen, sorted({*visible} - {*chosen}), ignored)
    listing.check(settings)
    return listing


def _is_paperwork(path: Path) -> bool:
    """NLTK lists the files of a corpus by category in cats.txt, which 'brown/ca*' matches too."""
    if path.name == "cats.txt":
        with suppress(OSError, IndexError, ValueError), path.open("rb") as file:
            return (path.parent / os.fsdecode(file.readline(200).split()[0])).is_file()
    return _PAPERWORK.fullmatch(path.name) is not None


def _extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _weight(paths: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def _matches(path: Path, folder: str, include: str) -> bool:
    """A name with no extension also matches as if it ended in a dot, so that '*.' picks those."""
    inside = path.relative_to(folder) if path.is_relative_to(folder) else path
    names = (path.name if path.suffix else path.name + ".", path.name, str(inside))
    return any(fnmatch(name, include) for name in names)


def _pattern_for(path: Path) -> str:
    return "*" + ("".join(path.suffixes[-2:]) if path.suffix == ".gz" else path.suffix or ".")


def _how_to_read(path: Path, settings: ReadingSettings) -> str:
    """The settings that read files like this one, or nothing if it is not text."""
    with (
        suppress(InputError),
        closing(read_blocks(str(path), settings.encoding, lambda _: None)) as blocks,
    ):
        other = other_format(peek(blocks)[0].text[:10_000])
        advice = mention("include", _pattern_for(path))
        if other and format_of(path, settings) == "text":
            advice += f" and {mention('input_format', other[1])}"
        return advice
    return ""


def _match(pattern: str) -> tuple[list[Path], list[Path], list[Path]]:
    """The files that a pattern names, and what `_walk` finds in the folders that it names."""
    matches = [Path(each) for each in glob.glob(os.path.expanduser(pattern), recursive=True)]  # noqa: PTH111, PTH207
    if not matches:
        raise InputError(f"no file or folder matches {pattern}: check the pattern")
    walks = [_walk(path) for path in matches if path.is_dir()]
    visible, ignored = ([path for walk in walks for path in walk[part]] for part in (0, 1))
    return [path for path in matches if path.is_file()], visible, ignored


def _walk(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files below a folder, and its hidden entries and links to other folders."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read the folder {error.filename}: {error.strerror}")

    visible: list[Path] = []
    passed_over: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        for name in folders + names:
            entry = Path(parent, name)
            if entry.is_file() and not name.startswith(_HIDDEN):
                visible.append(entry)
            elif name.startswith(_HIDDEN) or entry.is_symlink() or not entry.is_dir():
                passed_over.append(entry)
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
    return visible, passed_over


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
