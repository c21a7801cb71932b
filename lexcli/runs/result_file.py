"""A sweep's CSV file: rows reach it as they finish, and the same sweep carries on from it.

New runs are appended. A stored run that lacks rows or files is made again, and takes the place of
its old rows only when the file is rewritten, so that at no moment is a run there twice or lost.
"""

import math
import os
import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from lexcli.core.errors import InputError
from lexcli.core.outputs import replacing
from lexcli.core.progress import notes
from lexcli.core.text import unescape_cell
from lexcli.core.wording import mention
from lexcli.runs.identity import check_record, check_rows, refusal
from lexcli.runs.lines import BLOCK_BYTES, Header, Kind, read_blocks
from lexcli.runs.plan import CHUNK, Plan
from lexcli.runs.record import Record, record_path
from lexcli.runs.run_files import Destination
from lexcli.runs.runner import Finished
from lexcli.runs.stored import Layout, survey
from lexcli.tables.table import Row, Table
from lexcli.tables.writing import csv_header, csv_lines

_SYNC_SECONDS = 2


def holds_runs(path: Path) -> bool:
    """Whether a file is one that a sweep keeps its rows in."""
    return path.is_file() and record_path(path).exists() and "seed" in Header.read(path).names


class ResultFile:
    """Hold `locked(path)` while using one. Making one changes nothing on disk.

    Raises InputError if the file holds another experiment, unless it is to start `afresh`.
    """

    def __init__(
        self, path: Path, plan: Plan, files: Mapping[str, Destination], afresh: bool = False
    ) -> None:
        self.path, self.plan, self._files, self._afresh = path, plan, files, afresh
        header = Header.of(csv_header(plan.column_types).encode())
        self.layout = Layout(header, len(header.line), np.zeros(len(plan), bool))
        self.record: Record | None = None
        self._remade: dict[int, Table] = {}
        if not afresh and path.exists():
            self._adopt_stored()

    @property
    def stored_runs(self) -> int:
        return int(np.count_nonzero(self.layout.whole))

    def _adopt_stored(self) -> None:
        record, size = Record.read(self.path), self.path.stat().st_size
        if record is None:
            if size:
                reason = f"it has no {record_path(self.path).name} to carry on from"
                raise refusal(self.path, reason)
            return
        header = Header.read(self.path)
        if size == len(header.line) and self.layout.header.line.startswith(header.line):
            if not self.plan.seed_was_given:
                self.plan = replace(self.plan, seed=record.seed)
            return
        check_record(self.path, record, header, self.plan)
        self.plan = replace(self.plan, seed=record.seed, lone_run=record.lone_run)
        self._survey()
        check_rows(self.path, record, self.layout, self.plan)
        self.record = record

    def _survey(self) -> None:
        with self.path.open("rb") as file:
            self.layout = survey(file, Header.read(self.path), self.plan, self._files)

    def keep(self, batches: Iterable[Finished]) -> Generator[Finished, None, None]:
        """Store the missing runs, yielding each batch, and leave the file in plan order."""
        if self.record is None:  # What is there stays until a run can take its place.
            batches = iter(batches)
            batches = chain([*islice(batches, 1)], batches)
        try:
            self._prepare()
            if self.stored_runs < len(self.plan):
                yield from self._append_all(batches)
            self._put_in_order()
        except BaseException as stop:
            if isinstance(stop, OSError) and stop.strerror and not stop.filename:
                stop.filename = str(self.path)
            elif self._remade:
                self._put_in_order()
            if isinstance(stop, KeyboardInterrupt | OSError):
                notes.info(
                    "Stopped with %s of %s runs in %s. The same command%s carries on.",
                    *(f"{self.stored_runs:,}", f"{len(self.plan):,}", self.path),
                    f" without {mention('overwrite', True)}" if self._afresh else "",
                )
            raise

    def _prepare(self) -> None:
        if self.record is None:
            # At no moment may old rows lie beside the new record.
            self.path.write_bytes(b"")
            Record.of(self.plan).write(self.path)
            self.path.write_bytes(self.layout.header.line)
            return
        self._cut_unended_line()
        if self.stored_runs < len(self.plan):
            if lacking := [n for n in self.plan.column_types if n not in self.layout.header.names]:
                self._widen(lacking)
            Record.of(self.plan, self.record).write(self.path)

    def _cut_unended_line(self) -> None:
        """Its last number may have been cut short, so it cannot count as a row."""
        with self.path.open("rb") as file:
            file.seek(self.layout.end)
            tail = file.read()
        if tail.count(b",") >= len(self.layout.header.names) - 1:
            line = tail.rstrip(b"\0\r") + self.layout.header.ending.encode()
            self._set_aside([line], "is moved out, as it has no line end and may be cut short")
        if tail:
            os.truncate(self.path, self.layout.end)

    def _widen(self, names: list[str]) -> None:
        """Add columns on the right: a setting with the value that it had, and a measure empty."""
        defaults = self.plan.defaults
        (cells,) = csv_lines(Table({"": [None]} | {name: [defaults.get(name)] for name in names}))
        added, ending = "," + csv_header(names).rstrip("\n"), self.layout.header.ending
        with (
            replacing(self.path, holding_lock=True) as draft,
            self.path.open("rb") as old,
            draft.open("wb") as new,
        ):
            for line in filter(bytes.strip, old):
                new.write(line.rstrip(b"\r\n") + (added + ending).encode())
                added = cells
        self._survey()

    def _append_all(self, batches: Iterable[Finished]) -> Iterator[Finished]:
        with self.path.open("ab") as file:
            synced = time.monotonic()
            for batch in batches:
                now = self.path.stat()
                if now.st_size != self.layout.end or now.st_ino != os.fstat(file.fileno()).st_ino:
                    raise self._disturbed()
                again = np.zeros(len(batch.positions), bool)
                if self.layout.wanting:
                    again[:] = [place in self.layout.wanting for place in batch.positions.tolist()]
                for place in np.flatnonzero(again).tolist():
                    rows = Table.join(batch.part(np.array([place])).tables())
                    self._remade[int(batch.positions[place])] = rows
                if not again.all():
                    self._append(file, batch.part(np.flatnonzero(~again)) if again.any() else batch)
                self.layout.whole[batch.positions] = True
                if time.monotonic() - synced > _SYNC_SECONDS:
                    os.fsync(file.fileno())
                    synced = time.monotonic()
                yield batch
            os.fsync(file.fileno())

    def _disturbed(self) -> InputError:
        """The rows are no longer where the layout says, so none may be moved."""
        self._remade = {}
        return InputError(
            f"another program changed {self.path} while the sweep ran, so it has stopped."
            " Run it again to carry on"
        )

    def _append(self, file: BinaryIO, batch: Finished) -> None:
        layout, sizes = self.layout, []
        for table in batch.tables():
            text = layout.header.text(table)
            file.write(text)
            sizes.append(np.diff(np.flatnonzero(np.frombuffer(text, np.uint8) == 10), prepend=-1))
        file.flush()
        ends = layout.end + np.cumsum(np.concatenate(sizes))[np.cumsum(batch.rows_per_run) - 1]
        layout.add(batch.positions, np.append(layout.end, ends[:-1]), ends)
        layout.end = int(ends[-1])

    def _put_in_order(self) -> None:
        """The plan's runs come first, then any that an earlier sweep left here."""
        layout = self.layout
        reached = self._planned_end = len(layout.header.line)
        for position, start, end in layout.in_order():
            reached = end if start == reached else -1
            if position < len(self.plan):
                self._planned_end = end
        remade, self._remade = self._remade, {}
        if reached == layout.end and not remade:
            return
        with (
            replacing(self.path, holding_lock=True) as draft,
            self.path.open("rb") as old,
            draft.open("wb") as new,
        ):
            texts, displaced = self._reconcile(old, remade)
            new.write(layout.header.line)
            for position, start, end in layout.in_order():
                if position in remade:
                    new.write(texts.pop(position, b""))
                else:
                    old.seek(start)
                    for place in range(start, end, BLOCK_BYTES):
                        new.write(block := old.read(min(BLOCK_BYTES, end - place)))
                    if not block.endswith(b"\n"):
                        raise self._disturbed()
                if position < len(self.plan):
                    self._planned_end = new.tell()
            self._set_aside(
                displaced, "is moved out, as a repeat or as unlike its run when made again"
            )

    def _reconcile(
        self, file: BinaryIO, remade: Mapping[int, Table]
    ) -> tuple[dict[int, bytes], list[bytes]]:
        """The lines of each run that was made again, and the old lines that they do not repeat.

        A row that is repeated hands on its cells in the columns that this sweep does not write.
        """
        header, system = self.layout.header, self.plan.system
        types, texts, displaced = self.plan.column_types, {}, []
        others = [name for name in header.names if name not in types]
        for position, table in remade.items():
            lines = [_read(file, *span) for span in self.layout.wanting[position]]
            readers: dict[str, Kind] = {**types, **dict.fromkeys(others, unescape_cell)}
            old_rows = header.parse(lines, readers, self.plan.defaults)
            rows = [row | dict.fromkeys(others) for row in table]
            unmatched = {_place(row, system.order_column): row for row in rows}
            for line, old in zip(lines, old_rows, strict=True):
                row = unmatched.get(_place(old, system.order_column))
                if row is not None and all(_agree(old[n], row[n]) for n in system.measures):
                    row.update({name: old[name] for name in others})
                    del unmatched[_place(old, system.order_column)]
                else:
                    displaced.append(line)
            texts[position] = header.text(Table.from_rows(rows))
        return texts, displaced

    def _set_aside(self, lines: list[bytes], why: str) -> None:
        if lines:
            aside = self.path.with_name(self.path.name + ".set-aside")
            with aside.open("ab") as file:
                file.writelines([self.layout.header.line, *lines])
                file.flush()
                os.fsync(file.fileno())
            count = "A row" if len(lines) == 1 else f"Each of {len(lines):,} rows"
            notes.warning("%s of %s %s. See %s.", count, self.path, why, aside)

    def stored_rows(self) -> Iterator[Table]:
        """The rows of the plan's whole runs, before `keep`."""
        header, types, lines = self.layout.header, self.plan.column_types, []
        with self.path.open("rb") as file:
            for position, start, end in self.layout.in_order():
                if position < len(self.plan) and self.layout.whole[position]:
                    lines += _read(file, start, end).splitlines()
        for first in range(0, len(lines), CHUNK):
            yield header.parse(lines[first : first + CHUNK], types, self.plan.defaults)

    def tables(self) -> Iterator[Table]:
        """The plan's rows, once `keep` is through."""
        header, types = self.layout.header, self.plan.column_types
        with self.path.open("rb") as file:
            for _, rows in read_blocks(file, header, types, self.plan.defaults, self._planned_end):
                yield rows


def _read(file: BinaryIO, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)


def _place(row: Row, order_column: str | None) -> tuple[Any, Any]:
    return row.get(order_column or ""), row.get("status")


def _agree(old: Any, new: Any) -> bool:
    """An empty cell is a measure that was not yet taken. Other programs alter last digits."""
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-15)
    return old is None or bool(old == new)
