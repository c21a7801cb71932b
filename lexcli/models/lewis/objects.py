"""The things that agents talk about: every combination of values, or a user's table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.errors import InputError, SettingError
from lexcli.core.names import COUNT_COLUMNS
from lexcli.core.seeds import derive_seed, stable_hash
from lexcli.measures.distinct import number_rows
from lexcli.models.lewis.settings import MOST_ATTRIBUTES, MOST_OBJECTS, MOST_VALUES, LewisSettings
from lexcli.tables.settings import TableSettings

if TYPE_CHECKING:
    from lexcli.tables.reading import TableSource
    from lexcli.tables.sheet import Sheet

_COUNTS = re.compile("|".join([*COUNT_COLUMNS, "weights?|p|probs?|probabilit(y|ies)"]))
_IDENTIFIERS = re.compile(r"(.*_)?(id|idx|index|name|no|number)|#|row|label|item|object")


@dataclass(frozen=True, eq=False)
class Objects:
    meanings: Integers
    """A row for each object, with the number of its value of each attribute."""
    names: Sequence[str]
    """The attributes."""
    labels: Sequence[Sequence[str]] | None = None
    """What a user's table calls each attribute's values."""
    counts: Floats | None = None
    """How often a user's table says that each object comes up."""

    def __len__(self) -> int:
        return len(self.meanings)

    def __repr__(self) -> str:
        return f"<{len(self):,} Objects with {', '.join(self.names)}>"

    @cached_property
    def values(self) -> list[int]:
        """How many each attribute has."""
        return [int(most) + 1 for most in self.meanings.max(0)]

    @cached_property
    def features(self) -> Integers:
        """Where each object has its ones, when its attributes' one-hot vectors are joined."""
        return np.ascontiguousarray(self.meanings + np.cumsum([0, *self.values[:-1]]))

    @property
    def digest(self) -> str:
        counts = None if self.counts is None else self.counts.tobytes()
        return f"{stable_hash(repr((self.meanings.tobytes(), self.names, self.labels, counts))):x}"

    def meaning(self, place: int) -> list[int] | list[str]:
        """An object's values, as the user knows them."""
        numbers: list[int] = self.meanings[place].tolist()
        if self.labels is None:
            return numbers
        return [labels[number] for labels, number in zip(self.labels, numbers, strict=True)]

    def frequencies(self, settings: LewisSettings) -> Floats:
        """Each object's chance, if none is held out."""
        if settings.frequencies == "uniform":
            weights = np.ones(len(self)) if self.counts is None else self.counts
        elif self.counts is None:
            weights = 1 / np.arange(1.0, len(self) + 1)
        else:
            raise SettingError("frequencies", "cannot be set, as the table counts its objects")
        shares: Floats = weights / weights.sum()
        return shares

    def held_out(self, settings: LewisSettings, seed: int) -> Booleans:
        order = np.random.default_rng(derive_seed(seed, "held out")).permutation(len(self))
        return order < settings.count_held_out(len(self))


def every_object(settings: LewisSettings) -> Objects:
    """Every combination of values, in the order of counting: the last attribute changes fastest."""
    grid = np.indices([settings.values] * settings.attributes, np.int64)
    names = [f"attribute_{place}" for place in range(1, settings.attributes + 1)]
    return Objects(np.ascontiguousarray(grid.reshape(settings.attributes, -1).T), names)


def read_objects(source: "TableSource", reading: TableSettings) -> Objects:
    """The objects of a table, in its order. Equal rows are one object, and their counts add up."""
    from lexcli.tables.reading import read_sheet

    sheet = read_sheet(source, reading)
    names = [column for column in sheet.columns if column != "count"]
    if not 1 <= len(names) <= MOST_ATTRIBUTES:
        raise InputError(
            f"{sheet.name} must have from 1 to {MOST_ATTRIBUTES} columns of attributes besides"
            f" count, not {len(names):,}"
        )
    labels, codes = zip(*(_code(sheet, name) for name in names), strict=True)
    _check_attributes(sheet, dict(zip(names, labels, strict=True)))
    if (values := sum(map(len, labels))) > MOST_VALUES:
        widest = max(zip(map(len, labels), names, strict=True))
        raise InputError(
            f"{sheet.name} has {values:,} values in all, past the limit of {MOST_VALUES:,}; every"
            f" column is an attribute, so remove or bin those such as {widest[1]} ({widest[0]:,})"
        )
    rows = np.column_stack(codes)
    _, firsts, kinds = np.unique(number_rows(rows)[0], return_index=True, return_inverse=True)
    if not 2 <= len(firsts) <= MOST_OBJECTS:
        raise InputError(
            f"{sheet.name} must have from 2 to {MOST_OBJECTS:,} different objects,"
            f" not {len(firsts):,}"
        )
    counted, order = "count" in sheet.columns, np.argsort(firsts)
    counts = np.bincount(kinds, _counts(sheet) if counted else None).astype(np.float64)[order]
    is_plain = not counted and len(firsts) == len(rows)
    return Objects(rows[firsts[order]], names, labels, None if is_plain else counts)


def _check_attributes(sheet: "Sheet", columns: Mapping[str, Sequence[str]]) -> None:
    """Refuse what would pass for an attribute, and so change the game and every measure."""
    from lexcli.tables.sheet import column_key

    words = [name for name in columns if not sheet.is_numeric(name)]
    if words and all(name in map(column_key, columns[name]) for name in words):
        raise InputError(
            f"{sheet.name}: {words[0]} is both the name of a column and one of its values. Name the"
            " columns in the first row alone, with words that are not among their values"
        )
    for name, labels in columns.items() if len(columns) > 1 else ():
        if _COUNTS.fullmatch(name) and name not in words and "count" not in sheet.columns:
            doubt = "may say how often each object comes up. If so, call it count"
        elif _IDENTIFIERS.fullmatch(name) and len(labels) == len(sheet):
            doubt = "may only tell the rows apart. If so, remove it"
        else:
            continue
        raise InputError(
            f"{sheet.name}: the column {name} {doubt}; if it is an attribute, call it {name}_value"
        )


def _code(sheet: "Sheet", column: str) -> tuple[list[str], Integers]:
    """A column's values in the order in which they first appear, and the number of each cell's."""
    codes, texts = sheet.levels(column)
    if None in texts:
        problem = f"{column} is empty; fill it in, with a word such as none if it has no value"
        raise sheet.error(int((codes == texts.index(None)).argmax()), problem)
    numbers: dict[str, int] = {}  # Two spellings of an accent give one text.
    merged = np.array([numbers.setdefault(str(text), len(numbers)) for text in texts])
    return list(numbers), merged[codes]


def _counts(sheet: "Sheet") -> Floats:
    counts = sheet.numbers("count").astype(np.float64)
    if len(faults := np.flatnonzero(~((counts > 0) & (counts < 1e300)))):
        raise sheet.error(faults[0], "count must be a number above 0; correct it or remove the row")
    return counts
