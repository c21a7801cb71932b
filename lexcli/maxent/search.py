"""Search all partitions for the energy-entropy front."""

from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import derive_seed
from lexcli.core.workers import map_threads
from lexcli.maxent.annealing import Course, walk
from lexcli.maxent.archive import Archive, Labels, offer
from lexcli.maxent.blocks import Blocks, load, symbol_table
from lexcli.maxent.fronts import place_levels
from lexcli.maxent.partitions import Dendrogram, renumbered

MOST_GRAMMARS = 500
WALKERS = 4
ROUNDS = 8
WALKS = 6
SWEEPS = 40
STIFF = (1.0, 10.0)
HEAT = (0.003, 0.1)
COOL = 0.02
DRIFT = (-0.2, 0.1)
SLICE_CELLS = 2**22


@dataclass(frozen=True, eq=False)
class _Search:
    symbols: Floats
    archive: Archive
    walks: int

    def explore(self, seed: int, progress: Progress) -> Archive:
        """Take some walks, spread along the front, with a copy of the archive."""
        random = np.random.default_rng(seed)
        generator = random.integers(2**63, size=1, dtype=np.uint64)
        archive, blocks = self.archive.copied(), Blocks.over(self.symbols)
        size = len(self.symbols)
        steps, per_slice = SWEEPS * size, SLICE_CELLS // size
        for place in (random.permutation(self.walks) + random.random(self.walks)) / self.walks:
            course, labels = _plan(archive, place, steps, random)
            point = load(blocks, labels)
            for first in range(0, steps, per_slice):
                progress(0, 0)
                span = first, min(first + per_slice, steps)
                point = walk(blocks, labels, point, archive, course, span, generator)
        return archive


def _plan(
    archive: Archive, place: float, steps: int, random: np.random.Generator
) -> tuple[Course, Labels]:
    """A walk that starts from the archive, at `place` between its lowest and highest energy."""
    energy, entropy = archive.energy[: archive.count[0]], archive.entropy[: archive.count[0]]
    width, height = energy[-1] - energy[0], entropy[-1] - entropy[0]
    target = energy[0] + place * width
    low, high = max(target - width / 10, energy[0]), min(target + width / 10, energy[-1])
    slope = (np.interp(high, energy, entropy) - np.interp(low, energy, entropy)) / (high - low)
    stiffness = _log_uniform(STIFF, random) * height / width**2
    temperature = _log_uniform(HEAT, random) * height / archive.labels.shape[1]
    drift = random.uniform(*DRIFT) * width / steps
    start = np.argmax(entropy - slope * energy - 4 * stiffness * (energy - target) ** 2)
    course = Course(
        slope, stiffness, target, drift, temperature, COOL ** (1 / steps), archive.labels.shape[1]
    )
    return course, archive.labels[archive.slots[start]].copy()


def _log_uniform(ends: tuple[float, float], random: np.random.Generator) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** random.random())


def search_front(
    probabilities: Floats,
    dendrogram: Dendrogram,
    seed: int,
    effort: float = 1,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> Labels:
    """The partitions on the best front found, by rising energy.

    The search starts from the levels of the dendrogram. Its time is proportional to `effort`.
    """
    archive = Archive.empty(MOST_GRAMMARS, len(probabilities))
    levels = place_levels(probabilities, dendrogram)
    offer(archive, levels.energy, levels.entropy, dendrogram.levels)
    total_walks = effort * ROUNDS * WALKS
    rounds = int(np.ceil(total_walks / WALKS)) if archive.count[0] > 1 else 0
    search = _Search(
        symbol_table(probabilities), archive, int(np.ceil(total_walks / max(rounds, 1)))
    )
    for done in range(rounds):
        seeds = [derive_seed(seed, "walker", done, walker) for walker in range(WALKERS)]

        def report(finished: float, total: float, done: int = done) -> None:
            progress(done + finished / total, rounds)

        for found in map_threads(search.explore, seeds, jobs, report):
            offer(archive, *found.contents())
    return np.array([renumbered(labels) for labels in archive.contents()[2]], np.int16)
