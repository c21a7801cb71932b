"""Make a plan's runs in batches, on every worker, in bounded memory."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace

import numpy as np

from lexcli.core.arrays import Booleans, Integers
from lexcli.core.progress import Progress, unwatched
from lexcli.core.workers import POLL_SECONDS
from lexcli.runs.plan import CHUNK, Plan
from lexcli.runs.pools import Batch, Pool, open_pool
from lexcli.runs.system import Columns, Measured, System
from lexcli.tables.table import Table


@dataclass(frozen=True)
class Finished:
    """A batch of finished runs."""

    positions: Integers
    runs: Columns
    measured: Measured
    files: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    """The name of each run's file, by column, once it is written."""

    @property
    def rows_per_run(self) -> Integers:
        counts = self.measured.rows_per_run
        return np.ones(len(self.positions), np.int64) if counts is None else np.array(counts)

    def tables(self) -> Iterator[Table]:
        """The rows, a few at a time, since one run can have a million."""
        owners = np.arange(len(self.positions)).repeat(self.rows_per_run)
        for first in range(0, len(owners), CHUNK):
            part = slice(first, first + CHUNK)
            columns = {name: cells[owners[part]].tolist() for name, cells in self.runs.items()}
            for name, measured in self.measured.columns.items():
                cells = measured[part]
                columns[name] = cells.tolist() if isinstance(cells, np.ndarray) else list(cells)
            for name, names in self.files.items():
                columns[name] = [names[owner] for owner in owners[part]]
            yield Table(columns)

    def part(self, places: Integers) -> "Finished":
        """The runs at these places in the batch."""
        counts = self.rows_per_run
        rows = np.flatnonzero(np.isin(np.arange(len(counts)), places).repeat(counts))
        columns = {n: np.array(cells, object)[rows] for n, cells in self.measured.columns.items()}
        return Finished(
            self.positions[places],
            {name: cells[places] for name, cells in self.runs.items()},
            Measured(columns, counts[places].tolist()),
            {name: [names[place] for place in places] for name, names in self.files.items()},
        )


def run_plan(
    plan: Plan,
    *,
    jobs: object = None,
    cluster: str | None = None,
    progress: Progress = unwatched,
    skip: Booleans | None = None,
    in_order: bool = True,
) -> Generator[Finished, None, None]:
    """Yield the runs that `skip` does not mark, in plan order or else as they finish.

    Progress counts runs. Closing the generator, or raising from `progress`, stops the workers.
    """
    done = 0 if skip is None else int(skip.sum())
    if done == len(plan):
        return
    processes = len(plan) - done > 1 and plan.system.needs_processes(plan.values)
    with open_pool(jobs, cluster, processes) as pool:
        cores = max(pool.workers() // (len(plan) - done), 1) if cluster is None else 1
        system = replace(plan.system, cores=cores)
        waiting = _batches(plan, system, pool, skip)
        sent: dict[Future[Measured], tuple[Integers, Batch]] = {}  # In plan order.
        while True:
            running = [future for future in sent if not future.done()]
            held_rows = sum(_count_rows(future) for future in sent if future.done())
            # Workers keep one batch in reserve, unless rows are piling up behind a slow run.
            room = 2 * pool.workers() - len(running) if held_rows < 10 * CHUNK else 0
            for _, (positions, batch) in zip(range(room), waiting, strict=False):
                future = pool.submit(batch)
                sent[future] = positions, batch
                running.append(future)
            if not sent:
                return
            ready = _ready(sent, in_order)
            if not ready:
                wait(running, POLL_SECONDS, FIRST_COMPLETED)
            for future in ready:
                positions, batch = sent.pop(future)
                done += len(positions)
                yield Finished(positions, batch.runs, future.result())
            partly = sum(
                len(positions) * (1 if future.done() else batch.share_done)
                for future, (positions, batch) in sent.items()
            )
            progress(done + partly, len(plan))


def _ready(sent: Iterable["Future[Measured]"], in_order: bool) -> list["Future[Measured]"]:
    ready = []
    for future in sent:
        if future.done():
            ready.append(future)
        elif in_order:
            break
    return ready


def _count_rows(future: "Future[Measured]") -> int:
    return len(next(iter(future.result().columns.values())))


def _batches(
    plan: Plan, system: System, pool: Pool, skip: Booleans | None
) -> Iterator[tuple[Integers, Batch]]:
    for positions in plan.chunks():
        if skip is not None:
            positions = positions[~skip[positions]]
        if not len(positions):
            continue
        runs = plan.at(positions)
        seconds = plan.system.estimate_seconds(runs)
        slots = (np.cumsum(seconds) / pool.batch_seconds).astype(int)
        starts = [0, *(np.flatnonzero(np.diff(slots)) + 1).tolist()]
        for part in map(slice, starts, [*starts[1:], len(positions)]):
            share = {name: cells[part] for name, cells in runs.items()}
            yield positions[part], Batch(system, share, seconds[part].sum(), plan.sources)
