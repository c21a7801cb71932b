"""The information bottleneck: the most information that each number of classes can keep."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lexcli.analyses.grammar.maxent.counts import mutual_information
from lexcli.analyses.grammar.partitions import Cells, Dendrogram, merged, renumbered
from lexcli.analyses.pareto.search.archive import Labels
from lexcli.analyses.pareto.search.exchange import Classes, Neighbours, exchange
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import derive_seed
from lexcli.core.workers import map_threads
from lexcli.measures.entropy import entropy
from lexcli.measures.shuffling import generator_from

EVERY_LEVEL_TO = 50
LADDER = (60, 70, 80, 100, 125, 150, 200, 250, 300, 400, 500, 750, 1000, 1500)
HOT, COLD = 0.3, 0.01
SWEEPS = 40
LEVEL_CELLS = 1e8
FEWEST_SWEEPS, MOST_SWEEPS = 3, 500
SLICE_CELLS = 2**26


def levels_to_search(size: int, extra: Iterable[int] = ()) -> list[int]:
    """Every number of classes up to 50, round numbers above that, and `extra`."""
    wanted = {*range(1, EVERY_LEVEL_TO + 1), *LADDER, size, *extra}
    return sorted((classes for classes in wanted if classes <= size), reverse=True)


def kept_by(counts: Floats, partitions: Labels | Integers) -> Floats:
    """For each row of class numbers, the mutual information between the classes of neighbours."""
    seen = Cells.where(counts > 0, counts)

    def kept(labels: Integers) -> float:
        cells = seen.merged(labels)
        sides = (np.bincount(side, cells.values[0]) for side in (cells.firsts, cells.seconds))
        return sum(map(entropy, sides)) - entropy(cells.values)

    return np.maximum([kept(labels) for labels in partitions], 0)


def kept_by_levels(counts: Floats, dendrogram: Dendrogram) -> Floats:
    """`kept_by` at every level, from the change in two rows and columns at each merge."""

    def terms(cells: Floats) -> float:
        return float(cells @ np.log2(np.maximum(cells, 1)))

    def share(label: int) -> float:
        row, column = table[label], table[:, label]
        return terms(row) + terms(column) - terms(np.array([row[label], row.sum(), column.sum()]))

    table, changes = counts.copy(), [0.0]
    for kept, absorbed in dendrogram.joins.tolist():
        # The two cells between the classes stand in the shares of both.
        before = share(kept) + share(absorbed) - terms(table[[kept, absorbed], [absorbed, kept]])
        for side in (table, table.T):
            side[kept] += side[absorbed]
            side[absorbed] = 0
        changes.append(share(kept) - before)
    kept_bits: Floats = mutual_information(counts) + np.cumsum(changes) / counts.sum()
    return np.append(kept_bits[:-1].clip(0), 0)


@dataclass(frozen=True, eq=False)
class _Search:
    counts: Floats
    neighbours: Neighbours
    dendrogram: Dendrogram
    seed: int
    effort: float

    def best(self, classes: int, progress: Progress) -> Integers:
        """Anneal the dendrogram's level again and again, keeping the best."""
        size = len(self.counts)
        random = np.random.default_rng(derive_seed(self.seed, "classes", classes))
        best = self.dendrogram.level(classes)
        if classes in (1, size):
            return best
        # Short searches are repeated, and long ones cut down, to spend about as much on each level.
        cost = min(len(self.neighbours.symbols), 2 * size * classes) * (classes + 16)
        sweeps = self.effort * np.clip(LEVEL_CELLS / cost, FEWEST_SWEEPS, MOST_SWEEPS)
        attempts = int(np.ceil(sweeps / (min(SWEEPS, size) * max(self.effort, 1) ** 0.5)))
        most = mutual_information(merged(self.counts, best))
        for attempt in range(attempts):
            hottest = HOT if attempt == 0 else COLD * (3 * HOT / COLD) ** random.uniform(0.5, 1)
            schedule = np.geomspace(hottest, COLD, int(np.ceil(sweeps / attempts)))
            # Every third attempt starts afresh, in case the best so far is in the wrong valley.
            start = random.permutation(size) % classes if attempt % 3 == 2 else best
            labels, kept = self._anneal(start, schedule, random, progress)
            if kept > most:
                best, most = labels, kept
        return renumbered(best)

    def _anneal(
        self, start: Integers, schedule: Floats, random: np.random.Generator, progress: Progress
    ) -> tuple[Integers, float]:
        """A sweep at each temperature, then as many at zero, or until nothing moves."""
        state = Classes.of(start.astype(np.int16), merged(self.counts, start))
        generator = generator_from(random)
        size = len(start)
        per_slice = SLICE_CELLS // len(state.sizes) ** 2 + 1

        def sweep(temperatures: Floats) -> int:
            symbols = np.arange(size * len(temperatures)) % size
            each, moved = temperatures.repeat(size), 0
            for first in range(0, len(symbols), per_slice):
                progress(0, 0)
                span = slice(first, first + per_slice)
                moved += exchange(self.neighbours, state, symbols[span], each[span], generator)
            return moved

        sweep(schedule)
        for _ in range(len(schedule)):
            if not sweep(np.zeros(1)):
                break
        return state.labels.astype(np.int64), mutual_information(state.cells[0])


def search_classes(
    counts: Floats,
    dendrogram: Dendrogram,
    levels: Sequence[int],
    seed: int,
    effort: float = 1,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> Labels:
    """The best partition found for each number of classes, none worse than the dendrogram's."""
    search = _Search(counts, Neighbours.of(counts), dendrogram, seed, effort)
    return np.array(map_threads(search.best, levels, jobs, progress), np.int16)
