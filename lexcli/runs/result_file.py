"""A sweep's CSV file: rows reach it as they finish, and the same sweep carries on from it."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from lexcli.core.errors import InputError
from lexcli.core.outputs import replacing
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.settings import flag, spell
from lexcli.runs.plan import Plan
from lexcli.runs.record import Record, record_path
from lexcli.runs.runner import Finished, run_plan
from lexcli.runs.stored import BLOCK_BYTES, Layout, read_blocks, stretches, survey
from lexcli.tables.table import Table
from lexcli.tables.writing import csv_header, csv_lines

_SYNC_SECONDS = 2


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the only process that writes `path`. The system lets go if this one dies."""
    from filelock import FileLock, Timeout

    lock = path.resolve().with_name(f".{path.resolve().name}.lock")
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(lock, blocking=False))
        except Timeout:
            raise InputError(
                f"another lexcli is writing {path}; wait for it, or choose another name"
            ) from None
        if os.name == "posix":  # filelock removes it on Windows, and here tolerates its removal.
            stack.callback(lock.unlink, missing_ok=True)
        yield


class ResultFile:
    """Hold `locked(path)` while using one. Making one changes nothing on disk.

    Raises InputError if the file holds another experiment, unless it is to start `afresh`.
    """

    def __init__(self, path: Path, plan: Plan, afresh: bool = False) -> None:
        self.path, self.plan = path, plan
        self._header = csv_header(plan.column_types).encode()
        self._record: Record | None = None
        self._layout: Layout | None = None
        if not afresh and path.exists():
            self._adopt_stored()

    @property
    def stored_runs(self) -> int:
        return 0 if self._layout is None else int(np.count_nonzero(self._layout.lengths))

    def _adopt_stored(self) -> None:
        record = Record.read(self.path)
        with self.path.open("rb") as file:
            header = file.readline(BLOCK_BYTES)
            is_empty = self._header.startswith(header) and not file.peek(1)
            if record is None:
                if header:
                    raise self._refusal(f"it has no {record_path(self.path).name} to carry on from")
                return
            if is_empty:
                if not self.plan.seed_was_given:
                    self.plan = replace(self.plan, seed=record.seed)
                return
            self._check_identity(record, header)
            plan = replace(self.plan, seed=record.seed, lone_run=record.lone_run)
            layout = survey(file, plan)
        for name, stored in layout.samples.items():
            if stored.isdisjoint(plan.values[name]):
                theirs = ", ".join(sorted(map(spell, stored))[:3]) + ", …" * (len(stored) > 3)
                ours = spell(plan.values[name][0]) + ", …" * (len(plan.values[name]) > 1)
                raise self._refusal(f"it has {flag(name)} {theirs}, not {ours}")
        self.plan, self._record, self._layout = plan, record, layout

    def _check_identity(self, record: Record, header: bytes) -> None:
        if record.command != self.plan.system.name:
            raise self._refusal(f"it is from lexcli {record.command}")
        if self.plan.seed_was_given and record.seed != self.plan.seed:
            raise self._refusal(f"it has --seed {record.seed}, not {self.plan.seed}")
        if differing := set(record.columns) ^ set(self.plan.column_types):
            raise self._refusal(
                f"only one has the columns {', '.join(sorted(differing))}, which come with options"
                " such as --lexicon, --trace and --exact"
            )
        if header != self._header:
            raise self._refusal("another program has changed it since lexcli wrote it")

    def _refusal(self, reason: str) -> InputError:
        return InputError(
            f"{self.path} does not hold this experiment: {reason}."
            " Choose another name, or add --overwrite to replace it"
        )

    def run(
        self, jobs: object = None, cluster: str | None = None, progress: Progress = unwatched
    ) -> Generator[Finished, None, None]:
        """Make the missing runs, yielding them once stored, and leave the file in plan order."""
        skip = None if self._layout is None else self._layout.lengths > 0
        batches = run_plan(
            self.plan, jobs=jobs, cluster=cluster, progress=progress, skip=skip, in_order=False
        )
        try:
            layout = self._prepare()
            with closing(batches), self.path.open("ab") as file:
                synced = time.monotonic()
                for batch in batches:
                    self._append(file, layout, batch)
                    if time.monotonic() - synced > _SYNC_SECONDS:
                        os.fsync(file.fileno())
                        synced = time.monotonic()
                    yield batch
                os.fsync(file.fileno())
            self._put_in_order(layout)
        except (KeyboardInterrupt, OSError) as stop:
            if isinstance(stop, OSError) and stop.strerror and not stop.filename:
                stop.filename = str(self.path)
            notes.info(
                "Stopped with %s of %s runs in %s. The same command carries on.",
                *(f"{self.stored_runs:,}", f"{len(self.plan):,}", self.path),
            )
            raise

    def _prepare(self) -> Layout:
        if self._layout is None:
            # At no moment may old rows lie beside the new record.
            self.path.write_bytes(b"")
            Record.of(self.plan).write(self.path)
            self.path.write_bytes(self._header)
            self._layout = Layout.empty(self.plan, len(self._header))
            return self._layout
        if self.stored_runs < len(self.plan):
            Record.of(self.plan, self._record).write(self.path)
        if self.path.stat().st_size > self._layout.end:
            os.truncate(self.path, self._layout.end)
        return self._layout

    def _append(self, file: BinaryIO, layout: Layout, batch: Finished) -> None:
        sizes = []
        for table in batch.tables(self.plan.system.measures):
            text = ("\n".join(csv_lines(table)) + "\n").encode()
            file.write(text)
            sizes.append(np.diff(np.flatnonzero(np.frombuffer(text, np.uint8) == 10), prepend=-1))
        file.flush()
        ends = layout.end + np.cumsum(np.concatenate(sizes))[np.cumsum(batch.rows_per_run) - 1]
        starts = np.append(layout.end, ends[:-1])
        layout.starts[batch.positions], layout.lengths[batch.positions] = starts, ends - starts
        layout.end = int(ends[-1])

    def _put_in_order(self, layout: Layout) -> None:
        """The plan's runs come first, then any that an earlier sweep left here."""

        def wanted() -> Iterator[tuple[int, int]]:
            for positions in self.plan.chunks():
                starts = layout.starts[positions]
                yield from stretches(starts, starts + layout.lengths[positions])
            yield from layout.others

        reached = len(self._header)
        for start, end in wanted():
            reached = end if start == reached else -1
        if reached == layout.end:
            return
        with replacing(self.path) as draft, self.path.open("rb") as old, draft.open("wb") as new:
            new.write(self._header)
            for start, end in wanted():
                old.seek(start)
                for place in range(start, end, BLOCK_BYTES):
                    new.write(old.read(min(BLOCK_BYTES, end - place)))

    def tables(self) -> Iterator[Table]:
        """The plan's rows, once `run` is through."""
        types = self.plan.column_types
        size = 0 if self._layout is None else int(self._layout.lengths.sum(dtype=np.int64))
        with self.path.open("rb") as file:
            end = file.seek(len(self._header)) + size
            for _, rows in read_blocks(file, types, len(types), end):
                yield rows


@contextmanager
def open_results(
    path: Path, plan: Plan, overwrite: bool, *, spare: bool = False
) -> Iterator[ResultFile]:
    """Lock and open a result file. With `spare`, `overwrite` replaces only another experiment."""
    with locked(path):
        try:
            results = ResultFile(path, plan, afresh=overwrite and not spare)
        except InputError:
            if not overwrite:
                raise
            results = ResultFile(path, plan, afresh=True)
        yield results
