"""Users' own classes: reading and writing partition files, and naming classes."""

import csv
import io
import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.grammar.partitions import members, renumbered
from lexcli.core.arrays import Floats, Integers
from lexcli.core.errors import InputError, SettingError
from lexcli.core.files import PathLike, refuse_piped_twice
from lexcli.core.outputs import Outputs, write_text
from lexcli.core.progress import notes
from lexcli.core.text import escape_cell, printable
from lexcli.core.wording import mention
from lexcli.corpus.series import Corpus
from lexcli.corpus.settings import ReadingSettings
from lexcli.corpus.sources import CorpusLike, inputs_at_risk

NAMED_MEMBERS = 4
_HEADER = ["symbol", "class"]
_ROWS_ABOVE_HEADER = 10
_CLOSED_SETS = ("penn", "upos")

Partition = PathLike | Mapping[str, object] | Iterable[Iterable[str]]
"""A partition file, a class for each symbol, or the symbols of each class."""


@dataclass(frozen=True)
class Assignment:
    """A symbol, the class that the user gives it, and where they say so."""

    symbol: str
    name: str
    place: str


def check_files(
    corpora: Sequence[CorpusLike],
    reading: ReadingSettings,
    partition: Partition | None,
    saved: PathLike | None,
    overwrite: bool,
    several: bool,
) -> Path | None:
    """Check the files of a call before its work, and give the one to save a partition in."""
    refuse_piped_twice([*corpora, partition])
    if saved is None:
        return None
    if several:
        remedy = f"give one, or add {mention('pool', True)}"
        raise SettingError("save_partition", f"takes one corpus: {remedy}")
    own = [partition] if isinstance(partition, str | os.PathLike) else []
    return Outputs([*inputs_at_risk(corpora, reading, saved), *own], overwrite).claim(
        "save_partition", saved
    )


def read_partition(partition: Partition) -> list[Assignment]:
    if isinstance(partition, str | os.PathLike):
        try:
            return list(_read_file(partition))
        except InputError as error:
            place, _, problem = str(error).partition(": ")
            if not any(mention(name) in problem for name in ("encoding", "delimiter")):
                raise
            # That advice would not work here, where the options of reading are the corpus's.
            raise InputError(
                f"{place}: save the partition as UTF-8 text, with a symbol, a tab and its class "
                "on each line"
            ) from None
    if isinstance(partition, Mapping):
        return [Assignment(str(s), str(name), "partition") for s, name in partition.items()]
    groups = [[group] if isinstance(group, str) else list(map(str, group)) for group in partition]
    return [Assignment(s, _name(group), "partition") for group in groups for s in group]


def _read_file(path: PathLike) -> Iterator[Assignment]:
    from lexcli.tables.reading import read_sheet  # Only a file needs polars.

    sheet = read_sheet(path, None, header=False)
    for row in range(min(len(sheet), _ROWS_ABOVE_HEADER)):
        if set(_HEADER) <= set(map(str.lower, sheet.row(row))):
            sheet = sheet.under_header(row)
            break
    columns = _HEADER if set(_HEADER) <= set(sheet.columns) else sheet.narrowed(2).columns
    for row, cells in enumerate(zip(*map(sheet.texts, columns), strict=True)):
        if len(cells) < 2 or not all(cells):
            found = " ".join(cells).strip()[:60]
            raise sheet.error(row, f"expected a symbol, a tab and its class, not {found!r}")
        yield Assignment(cells[0], unicodedata.normalize("NFC", cells[1]), sheet.place(row))


def _find(assignments: Sequence[Assignment], symbols: Sequence[str]) -> list[int | None]:
    """The place among `symbols` of each assignment's, as it is spelt or else loosely."""
    numbers = {
        spell(symbol): number
        for spell in (_loosely, printable, str)
        for number, symbol in enumerate(symbols)
    }
    return [numbers.get(each.symbol, numbers.get(_loosely(each.symbol))) for each in assignments]


def listed_among(assignments: Sequence[Assignment], symbols: Sequence[str]) -> set[str]:
    """Those of the symbols that are given a class."""
    return {symbols[number] for number in _find(assignments, symbols) if number is not None}


def apply_partition(
    assignments: Sequence[Assignment], corpus: Corpus
) -> tuple[Integers, list[str]]:
    """Each symbol's class number, and the classes' names. Unlisted symbols stay on their own."""
    given: dict[int, Assignment] = {}
    unknown = []
    for assignment, number in zip(assignments, _find(assignments, corpus.alphabet), strict=True):
        if number is None:
            unknown.append(assignment)
        elif given.setdefault(number, assignment).name != assignment.name:
            remedy = "give each symbol one class"
            if assignment.symbol != given[number].symbol and corpus.case not in (None, "keep"):
                remedy += f", or tell capitals apart with {mention('case', 'keep')}"
            raise InputError(
                f"{assignment.place}: {assignment.symbol!r} is in class {assignment.name!r} here, "
                f"but already in {given[number].name!r}; {remedy}"
            )
    _report_unknown(unknown, corpus, matched=bool(given))
    if alone := len(corpus.alphabet) - len(given):
        notes.info(
            f"Symbols that the partition does not list stay classes of their own: {alone:,}."
        )
    taken = {assignment.name for assignment in given.values()}
    _refuse_slips(given.values(), corpus)
    names = [
        given[number].name if number in given else _unlike(symbol, taken)
        for number, symbol in enumerate(corpus.alphabet)
    ]
    classes = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return np.array([classes[name] for name in names]), list(classes)


def _refuse_slips(assignments: Iterable[Assignment], corpus: Corpus) -> None:
    """Names that differ only in case may be one class, unless the corpus's symbols do so too."""
    if len(set(map(str.lower, corpus.alphabet))) < len(corpus.alphabet):
        return
    spellings: dict[str, str] = {}
    for each in assignments:
        if (first := spellings.setdefault(each.name.lower(), each.name)) != each.name:
            raise InputError(
                f"{each.place}: classes {first!r} and {each.name!r} differ only in letter case; "
                "spell them alike, or name them further apart"
            )


def _loosely(symbol: str) -> str:
    """Words are read in lower case, and accents can be typed in two ways."""
    return unicodedata.normalize("NFC", symbol).lower()


def _unlike(symbol: str, taken: set[str]) -> str:
    while symbol in taken:
        symbol += " (symbol)"
    return symbol


def _report_unknown(unknown: Sequence[Assignment], corpus: Corpus, matched: bool) -> None:
    """A fixed tag set has no unknown tags but mistakes, while a word list may well be longer."""
    if not unknown and not matched:
        raise SettingError("partition", "is empty; list a symbol, a tab and its class on each line")
    if unknown and (corpus.symbols in _CLOSED_SETS or not matched):
        some = " ".join(corpus.alphabet[:40]) + " …" * (len(corpus.alphabet) > 40)
        raise InputError(
            f"{unknown[0].place}: {unknown[0].symbol!r} is not among the {corpus.symbols} symbols "
            f"of {corpus.name}, which are: {some}"
        )
    if unknown:
        notes.warning(
            f"The partition's symbols that {corpus.name} lacks are ignored: {len(unknown):,}, "
            f"such as {unknown[0].symbol!r}."
        )


def groups_of(partitions: NDArray[Any], alphabet: Sequence[str]) -> list[list[list[str]]]:
    """The symbols of each class, for each row of class numbers that follow their first symbols.

    The rows share the lists of lone symbols, which can number millions.
    """
    spelt, alone = np.array(alphabet, object), [[symbol] for symbol in alphabet]
    found = []
    for labels in partitions:
        order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
        starts, symbols = sizes.cumsum() - sizes, spelt[order].tolist()
        groups = [alone[first] for first in order[starts].tolist()]
        for label in np.flatnonzero(sizes > 1).tolist():
            groups[label] = symbols[starts[label] : starts[label] + sizes[label]]
        found.append(groups)
    return found


def class_names(labels: Integers, alphabet: Sequence[str], counts: Floats) -> list[str]:
    """A name for each class, from its most frequent symbols, such as "NN+NNS"."""
    frequency = (counts.sum(axis=0) + counts.sum(axis=1)).tolist()
    names: dict[str, None] = {}
    for group in members(renumbered(labels)):
        name = _name([alphabet[symbol] for symbol in sorted(group, key=lambda s: -frequency[s])])
        while name in names:  # A symbol may itself hold a plus sign.
            name += "′"
        names[name] = None
    return list(names)


def _name(symbols: Sequence[str]) -> str:
    if len(symbols) <= NAMED_MEMBERS:
        return "+".join(symbols)
    return "+".join([*symbols[: NAMED_MEMBERS - 1], f"{len(symbols) - NAMED_MEMBERS + 1} more"])


def write_partition(path: PathLike, classes: Mapping[str, Sequence[str]]) -> None:
    text = io.StringIO()
    csv.writer(text, csv.excel_tab, lineterminator="\n").writerows(
        (escape_cell(symbol), escape_cell(name)) for name in classes for symbol in classes[name]
    )
    write_text(Path(path), [text.getvalue()])
