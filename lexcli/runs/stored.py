"""Find a plan's runs in a result file that may have been cut off anywhere."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Bits, Integers
from lexcli.core.errors import InputError
from lexcli.core.hashing import scramble
from lexcli.core.settings import Value
from lexcli.core.text import unescape_cell
from lexcli.runs.plan import Plan, as_column, fingerprint
from lexcli.runs.system import Columns
from lexcli.tables.table import Table

BLOCK_BYTES = 1 << 20


@dataclass
class Layout:
    """Where the rows of each of a plan's runs lie in a file. A missing run has length 0."""

    starts: Integers
    lengths: NDArray[np.int32]
    end: int
    others: list[tuple[int, int]] = field(default_factory=list)
    """The start and end of each stretch of stored runs that the plan does not have."""
    samples: dict[str, set[Value]] = field(default_factory=dict)
    """Some stored values of each setting: one that the plan has too, if there is any."""

    @classmethod
    def empty(cls, plan: Plan, end: int) -> "Layout":
        return cls(np.zeros(len(plan), np.int64), np.zeros(len(plan), np.int32), end)


def survey(file: BinaryIO, plan: Plan) -> Layout:
    """Lay out the rows from here on. The layout ends before a torn line or a part of a run."""
    layout = Layout.empty(plan, file.tell())
    keys = np.empty(len(plan), np.uint64)
    for positions in plan.chunks():
        keys[positions] = _keys(plan, plan.at(positions))
    order = np.argsort(keys).astype(np.int32)
    keys.sort()
    planned = {name: set(values) for name, values in plan.values.items()}
    types = plan.column_types
    wanted = types if plan.system.detail != "run" else [*plan.values, "seed"]

    run_start = layout.end
    for lines, rows in read_blocks(file, {name: types[name] for name in wanted}, len(types)):
        for name, values in planned.items():
            found, known = set(rows.columns[name]), layout.samples.setdefault(name, set())
            known.update(list(found & values)[:1], list(found)[: max(4 - len(known), 0)])
        line_ends = layout.end + np.cumsum(list(map(len, lines)))
        layout.end = int(line_ends[-1])
        last = plan.system.last_rows(Table({**rows.columns, "end": line_ends.tolist()})).columns
        if not last["end"]:
            continue
        ends = np.array(last["end"])
        starts, run_start = np.append(run_start, ends[:-1]), int(ends[-1])
        stored = _keys(plan, {n: as_column(last[n], types[n]) for n in [*planned, "seed"]})
        places = np.minimum(np.searchsorted(keys, stored), len(keys) - 1)
        ours = keys[places] == stored
        layout.starts[order[places[ours]]] = starts[ours]
        layout.lengths[order[places[ours]]] = (ends - starts)[ours]
        layout.others += stretches(starts[~ours], ends[~ours])
    layout.end = run_start
    return layout


def stretches(starts: Integers, ends: Integers) -> list[tuple[int, int]]:
    """Join byte ranges that follow on from each other."""
    if not len(starts):
        return []
    gaps = starts[1:] != ends[:-1]
    firsts, lasts = starts[np.append(True, gaps)], ends[np.append(gaps, True)]
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))


def _keys(plan: Plan, runs: Columns) -> Bits:
    keys: Bits = fingerprint(plan.system.settings, runs) ^ scramble(runs["seed"].astype(np.uint64))
    return keys


def read_blocks(
    file: BinaryIO, types: Mapping[str, type], width: int, end: int | None = None
) -> Iterator[tuple[list[bytes], Table]]:
    """Whole lines from here to `end`, with their first columns parsed. A line has `width` cells."""
    number = 2
    while end is None or file.tell() < end:
        lines = file.readlines(
            BLOCK_BYTES if end is None else min(BLOCK_BYTES, end - file.tell() - 1)
        )
        if lines and (not lines[-1].endswith(b"\n") or _is_torn(file, lines[-1], width)):
            lines.pop()
        if not lines:
            return
        try:
            yield lines, _parse(lines, types, width)
        except (ValueError, csv.Error):
            bad = next(n for n, line in enumerate(lines, number) if _is_damaged(line, types, width))
            raise InputError(
                f"{file.name}, line {bad}: this is not a row as lexcli wrote it;"
                " delete the line to have its run made again, or add --overwrite"
            ) from None
        number += len(lines)


def _is_torn(file: Any, last_line: bytes, width: int) -> bool:
    return last_line.count(b",") < width - 1 and not file.peek(1)


def _is_damaged(line: bytes, types: Mapping[str, type], width: int) -> bool:
    try:
        _parse([line], types, width)
    except (ValueError, csv.Error):
        return True
    return False


def _parse(lines: list[bytes], types: Mapping[str, type], width: int) -> Table:
    rows = list(csv.reader(map(bytes.decode, lines)))
    if len(rows) != len(lines) or set(map(len, rows)) != {width}:
        raise ValueError
    columns = zip(types.items(), zip(*rows, strict=True), strict=False)
    return Table({name: _convert(cells, kind) for (name, kind), cells in columns})


def _convert(cells: tuple[str, ...], kind: type) -> list[Any]:
    read = unescape_cell if kind is str else kind
    if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return [read(cells[0]) if cells[0] else None] * len(cells)
    if "" in cells:
        return [read(cell) if cell else None for cell in cells]
    return list(map(read, cells))
