"""From columns of values to attributes: categorical, one-hot or real."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.meaning.settings import DEFAULT_BINS, LanguageSettings
from lexcli.core.arrays import Floats, Integers
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.progress import notes
from lexcli.core.settings import spell
from lexcli.core.wording import mention

Columns = Mapping[str, NDArray[Any]]
"""Each holds finite numbers, or text."""

UNNAMED = "attribute_"
MISSING_MARKS = frozenset({"NA", "NaN", "N/A", "#N/A", "<NA>"})
"""As R, pandas and spreadsheets write them."""
_NUMBER = re.compile(r"-?\d[\d.,_]*")
_LEAST_OVERLAPS = 5


@dataclass(frozen=True, eq=False)
class Attributes:
    names: Sequence[str]
    value_names: Sequence[Sequence[str]]
    values: Integers
    """For each meaning and attribute, the number of its value or bin."""
    meaning_type: str
    bins: int | None = None
    coordinates: Floats | None = None

    @property
    def points(self) -> NDArray[Any]:
        """What topsim takes distances between."""
        return self.values if self.coordinates is None else self.coordinates

    def take(self, rows: Integers) -> Self:
        coordinates = None if self.coordinates is None else self.coordinates[rows]
        return replace(self, values=self.values[rows], coordinates=coordinates)


def read_attributes(
    name: str, columns: Columns, counts: Integers, settings: LanguageSettings
) -> Attributes:
    kind, given = settings.meaning_type or _evident_type(name, columns), set(columns)
    if kind == "one-hot":
        columns = _decode_one_hot(name, columns)
    binned = [
        key for key in columns if kind in ("binned", "one-hot") and _is_fractional(columns[key])
    ]
    coordinates = None
    if kind == "real":
        if text := [key for key, column in columns.items() if column.dtype.kind == "U"]:
            raise InputError(
                f"{name}: {text[0]} holds text, so it is no real attribute. Name those that are "
                f"with {mention('attributes')}, or use {mention('meaning_type', 'binned')}"
            )
        binned, coordinates = list(columns), np.column_stack(list(columns.values())).astype(float)
    elif kind == "binned" and not binned:
        binned = [key for key, column in columns.items() if column.dtype.kind != "U"]
    if not binned:
        refuse_unused(f"is for real attributes, and {name} has none", bins=settings.bins)
    bins = (settings.bins or DEFAULT_BINS) if binned else None
    coded = [_code(columns[key], counts, bins if key in binned else None) for key in columns]
    for key, (names, numbers) in zip(columns, coded, strict=True):
        if columns[key].dtype.kind == "U":
            if settings.meaning_type != "categorical" and key in given:
                _refuse_missing(f"{name}: {key}", names, np.bincount(numbers, counts))
            _note_lookalikes(f"{name}: {key}", names)
    values = np.column_stack([numbers for _, numbers in coded])
    return Attributes(list(columns), [names for names, _ in coded], values, kind, bins, coordinates)


def _refuse_missing(place: str, values: Sequence[str], uses: NDArray[Any]) -> None:
    """A mark such as NA, or any text among numbers, would pass for one more value."""
    is_text = np.array([_NUMBER.fullmatch(value) is None for value in values])
    strays = compress(values, is_text) if 2 * uses[is_text].sum() < uses.sum() else ()
    if marks := MISSING_MARKS.intersection(values).union(strays):
        raise InputError(
            f"{place} has {min(marks)[:40]!r}, which may be no value. Correct or remove those "
            f"rows, or keep it as a value with {mention('meaning_type', 'categorical')}"
        )


def _note_lookalikes(place: str, values: Sequence[str]) -> None:
    """Red and red may be a slip of typing, or two values, as A and a often are."""
    seen: dict[str, str] = {}
    for value in values:
        first = seen.setdefault(unicodedata.normalize("NFKC", value).casefold().rstrip(". "), value)
        if first != value:
            notes.warning(f"{place} has {first[:40]!r} and {value[:40]!r}, which count as two.")
            return


def _is_fractional(column: NDArray[Any]) -> bool:
    return column.dtype.kind == "f" and bool((column % 1).any())


def _evident_type(name: str, columns: Columns) -> str:
    """Categorical or real, where the values leave no doubt."""
    if groups := [group for group in _one_hot_groups(columns) if len(group) > 1]:
        raise InputError(
            f"{name}: the meanings look one-hot, as each has at most one 1 from {groups[0][0]} to "
            f"{groups[0][-1]}. Decode them with {mention('meaning_type', 'one-hot')}, or take each "
            f"0 or 1 as an attribute with {mention('meaning_type', 'categorical')}"
        )
    real = [key for key, column in columns.items() if _is_fractional(column)]
    others = [k for k, column in columns.items() if k not in real and (column != column[0]).any()]
    if real and others:
        numeric = all(column.dtype.kind != "U" for column in columns.values())
        raise InputError(
            f"{name} mixes real attributes, such as {real[0]}, with others, such as {others[0]}. "
            f"Cut the real ones into bins with {mention('meaning_type', 'binned')}"
            + (
                f", take all as coordinates with {mention('meaning_type', 'real')}"
                if numeric
                else ""
            )
            + f", or make every value a category with {mention('meaning_type', 'categorical')}"
        )
    return "real" if real else "categorical"


def _one_hot_groups(columns: Columns) -> list[list[str]]:
    """The columns, in runs that hold a single 1 in a row, or else alone."""
    keys = list(columns)
    bits = {key: column == 1 for key, column in columns.items() if _is_binary(column)}
    # Values that never occur blur the borders between runs, so prefer runs of one size.
    for size in range(2, len(keys) + 1):
        if len(bits) == len(keys) and len(keys) % size == 0:
            runs = [keys[start : start + size] for start in range(0, len(keys), size)]
            if all((np.sum([bits[key] for key in run], axis=0) == 1).all() for run in runs):
                return runs

    def run_from(start: int) -> list[str]:
        covered, run, overlaps = np.zeros(len(columns[keys[0]]), bool), list[str](), 0.0
        for key in keys[start:]:
            if key not in bits or (covered & bits[key]).any():
                break
            overlaps += covered.sum() * bits[key].mean()
            covered |= bits[key]
            run.append(key)
            if covered.all():
                return run
        # Some rows have no 1, as when the first value is dropped. It must then be no accident.
        return run if overlaps >= _LEAST_OVERLAPS else [keys[start]]

    runs = []
    while (start := sum(map(len, runs))) < len(keys):
        runs.append(run_from(start))
    return runs


def _is_binary(column: NDArray[Any]) -> bool:
    return column.dtype.kind != "U" and bool(((column == 0) | (column == 1)).all())


def _decode_one_hot(name: str, columns: Columns) -> Columns:
    """A value is its column's name, as red is of colour_red, or else its place in the run."""
    groups = _one_hot_groups(columns)
    if len(groups) == len(columns):
        raise SettingError(
            "meaning_type", f"{name} is not one-hot: no run of columns has a single 1 in every row"
        )
    decoded: dict[str, NDArray[Any]] = {}
    for place, group in enumerate(groups, 1):
        hot = np.argmax([*(columns[key] for key in group), np.ones(len(columns[group[0]]))], axis=0)
        stem = group[0].rpartition("_")[0]
        while stem and not all(key.startswith(f"{stem}_") for key in group):
            stem = stem.rpartition("_")[0]
        if len(group) == 1:
            key = f"{UNNAMED}{place}" if group[0].startswith(UNNAMED) else group[0]
            decoded[key] = columns[group[0]]
        elif group[0].startswith(UNNAMED):
            decoded[f"{UNNAMED}{place}"] = hot
        elif stem and stem not in decoded.keys() | columns.keys():
            decoded[stem] = np.array([*(key[len(stem) + 1 :] for key in group), "(none)"])[hot]
        else:
            decoded[f"{group[0]}…{group[-1]}"] = np.array([*group, "(none)"])[hot]
    return decoded


def _code(column: NDArray[Any], counts: Integers, bins: int | None) -> tuple[list[str], Integers]:
    """The names of the values or of their quantile bins, and each row's number among them."""
    distinct, numbers = np.unique(column, return_inverse=True)
    if bins is None or len(distinct) <= bins:
        return [spell(value) for value in distinct.tolist()], numbers
    masses = np.bincount(numbers, counts)
    middles = (np.cumsum(masses) - masses / 2) / masses.sum()
    _, firsts, bin_of = np.unique(
        (middles * bins).astype(int), return_index=True, return_inverse=True
    )
    lasts = np.append(firsts[1:], len(distinct)) - 1
    spans = zip(distinct[firsts], distinct[lasts], strict=True)
    return [f"{low:.4g} to {high:.4g}" for low, high in spans], bin_of[numbers]
