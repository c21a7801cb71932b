"""Find a plan's runs in a result file, in whatever order and state its rows are."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Bits, Booleans, Integers
from lexcli.core.hashing import scramble
from lexcli.core.seeds import stable_hash
from lexcli.core.settings import Value
from lexcli.runs.lines import Header, read_blocks
from lexcli.runs.plan import CHUNK, Plan, as_column
from lexcli.runs.run_files import Destination
from lexcli.runs.system import DIVERGED, UNFINISHED, Columns
from lexcli.tables.table import Table

_SAMPLES = 4
_ROW = np.dtype(
    [("position", "i4"), ("order", "i8"), ("start", "i8"), ("length", "i4"), ("flags", "u1")]
)
_ENDED_EARLY, _LACKS_A_FILE = 1, 2


@dataclass
class Layout:
    """Where a plan's runs lie in a file. Runs that it lacks have the position after its last."""

    header: Header
    end: int
    """Of the last line that is ended."""
    whole: Booleans
    """For each run, whether it is here with all its rows and files."""
    stretches: list[Integers] = field(default_factory=list)
    """Arrays with a row (first position, start, end) for each stretch that is in plan order."""
    wanting: dict[int, list[tuple[int, int]]] = field(default_factory=dict)
    """The start and end of each row of the runs that are here but not whole, by position."""
    unshared: dict[str, set[Value]] = field(default_factory=dict)
    """Some stored values of each setting that has none of the plan's."""
    own_files: set[str] = field(default_factory=set)
    """The options whose destinations hold a file that the plan's stored rows name."""
    has_unfinished_rows: bool = False

    def add(self, positions: Integers, starts: Integers, ends: Integers) -> None:
        """Note whole runs, or their rows, joining those that follow on in plan and file."""
        if len(positions):
            steps = np.diff(positions)
            breaks = (starts[1:] != ends[:-1]) | (steps < 0) | (steps > 1)
            first, last = np.append(True, breaks), np.append(breaks, True)
            self.stretches.append(np.column_stack([positions[first], starts[first], ends[last]]))

    def in_order(self) -> Iterator[tuple[int, int, int]]:
        """Every stretch and every row of a wanting run, by position."""
        rows = [(place, *span) for place, spans in self.wanting.items() for span in spans]
        found = np.concatenate([*self.stretches, np.array(rows, np.int64).reshape(-1, 3)])
        found = found[np.argsort(found[:, 0], kind="stable")]
        for first in range(0, len(found), CHUNK):
            yield from found[first : first + CHUNK].tolist()


def survey(file: BinaryIO, header: Header, plan: Plan, files: Mapping[str, Destination]) -> Layout:
    """Lay out a file's rows. `files` are the destinations, by the column that names their files."""
    layout = Layout(header, len(header.line), np.zeros(len(plan), bool))
    keys = np.concatenate([_keys(plan.at(positions)) for positions in plan.chunks()])
    places = np.argsort(keys).astype(np.int32)
    keys.sort()
    types, parts = plan.column_types, [np.empty(0, _ROW)]
    for lines, rows in read_blocks(file, header, types, plan.defaults):
        lengths = np.array(list(map(len, lines)))
        starts = layout.end + np.cumsum(lengths) - lengths
        layout.end += int(lengths.sum())
        if not len(rows):
            continue
        runs = {name: as_column(rows.columns[name], types[name]) for name in [*plan.values, "seed"]}
        if len(parts) == 1:
            layout.unshared = {name: set() for name in plan.values}
        _sample_unshared(layout.unshared, plan, runs)
        stored = _keys(runs)
        nearest = np.minimum(np.searchsorted(keys, stored), len(keys) - 1)
        part = np.zeros(len(rows), _ROW)
        part["position"] = np.where(keys[nearest] == stored, places[nearest], len(plan))
        part["start"], part["length"] = starts[lengths > 2], lengths[lengths > 2]
        _inspect(layout, part, rows, plan, files)
        parts.append(part)
    del keys, places
    found = np.concatenate(parts)
    parts.clear()
    _judge(layout, found, plan)
    return layout


def _inspect(
    layout: Layout, part: NDArray[Any], rows: Table, plan: Plan, files: Mapping[str, Destination]
) -> None:
    """Fill in each planned row's order within its run, and its flags."""
    ours = part["position"] < len(plan)
    if plan.system.order_column is not None:
        order = np.array(rows.columns[plan.system.order_column], float)
        part["order"] = np.where(ours, np.nan_to_num(order, nan=-1), 0)
    if "status" not in rows.columns:
        return
    statuses = np.array(rows.columns["status"], object)
    layout.has_unfinished_rows |= bool((statuses == UNFINISHED).any())
    part["flags"][ours & (statuses == DIVERGED)] = _ENDED_EARLY
    for column, destination in files.items():
        names = np.array(rows.columns[column], object)
        here = {name: destination.holds(name) for name in set(names[ours])}
        part["flags"][ours] |= np.array([not here[n] for n in names[ours]], "u1") * _LACKS_A_FILE
        if any(here.values()):
            layout.own_files.add(destination.option)


def _judge(layout: Layout, found: NDArray[Any], plan: Plan) -> None:
    """Sort the rows into runs, and see which are whole."""
    if plan.system.detail != "run" or (np.diff(found["position"]) < 0).any():
        found = found[
            np.lexsort((found["flags"] & _ENDED_EARLY, found["order"], found["position"]))
        ]
    counts = np.bincount(found["position"], minlength=len(plan) + 1)[:-1]
    layout.whole = counts == 1 if plan.system.detail == "run" else _complete(found, counts, plan)
    lacking = np.unique(found["position"][found["flags"] & _LACKS_A_FILE > 0])
    ended_early = found["position"][found["flags"] & _ENDED_EARLY > 0]  # These leave no files.
    layout.whole[np.setdiff1d(lacking, ended_early)] = False

    settled = np.append(layout.whole, True)
    for first in range(0, len(found), 50 * CHUNK):
        rows = found[first : first + 50 * CHUNK]
        positions, starts, ends = rows["position"], rows["start"], rows["start"] + rows["length"]
        for kept in (settled[positions] & (positions < len(plan)), positions == len(plan)):
            layout.add(positions[kept], starts[kept], ends[kept])
        loose = ~settled[positions]
        for position, start, end in np.column_stack([positions, starts, ends])[loose].tolist():
            layout.wanting.setdefault(position, []).append((start, end))


def _complete(found: NDArray[Any], counts: Integers, plan: Plan) -> Booleans:
    """Whether each run has every one of its rows, once."""
    complete, ends, system = np.zeros(len(plan), bool), np.cumsum(counts), plan.system
    for chunk in plan.chunks():
        positions = chunk[counts[chunk] > 0]
        runs = system.each_run(plan.at(positions))
        for position, (settings, _) in zip(positions.tolist(), runs, strict=True):
            rows = found[ends[position] - counts[position] : ends[position]]
            if system.detail == "lexicon":
                complete[position] = np.array_equal(rows["order"], np.arange(settings.size))
                continue
            times = np.array(system.trace_times(settings))
            if rows["flags"][-1] & _ENDED_EARLY:
                last = rows["order"][-1]
                reached = max(np.count_nonzero(times < last), len(rows) - 1)
                times = np.append(times[:reached], last)
            complete[position] = np.array_equal(rows["order"], times)
    return complete


def _sample_unshared(unshared: dict[str, set[Value]], plan: Plan, runs: Columns) -> None:
    for name, samples in list(unshared.items()):
        if np.isin(_bits(runs[name]), _bits(plan.arrays[name])).any():
            del unshared[name]
        else:
            samples.update(list(dict.fromkeys(runs[name].tolist()))[: _SAMPLES - len(samples)])


def _keys(runs: Columns) -> Bits:
    """64 bits for each run, from its seed and settings."""
    keys: Bits = scramble(np.nan_to_num(runs["seed"].astype(float), nan=-1).view(np.uint64))
    for name, cells in runs.items():
        if name != "seed":
            keys = scramble(keys + _bits(cells))
    return keys


def _bits(cells: NDArray[Any]) -> Bits:
    """Single precision is enough beside a seed, and survives programs that alter a last digit."""
    if cells.dtype != object:
        with np.errstate(over="ignore"):
            return cells.astype(np.float32).view(np.uint32).astype(np.uint64)
    listed = cells.tolist()
    known = {
        cell: _bits(np.array([cell], float))[0]
        if isinstance(cell, int | float)
        else stable_hash(cell)
        for cell in set(listed)
    }
    return np.array([known[cell] for cell in listed], np.uint64)
