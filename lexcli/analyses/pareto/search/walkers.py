"""Search all partitions for the energy-entropy front.

Many short annealed walks start from the best grammars so far, all along the front. They go in
rounds, each of a fixed number of walkers, so that the result does not depend on the cores used.
"""

import math
from dataclasses import dataclass

import numpy as np

from lexcli.analyses.grammar.maxent.counts import symbol_shares
from lexcli.analyses.grammar.partitions import Dendrogram, renumbered
from lexcli.analyses.pareto.search.annealing import Course, walk
from lexcli.analyses.pareto.search.archive import Archive, Labels, offer
from lexcli.analyses.pareto.search.blocks import Blocks, Symbols, load
from lexcli.analyses.pareto.search.points import place_levels
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import derive_seed
from lexcli.core.workers import map_threads
from lexcli.measures.shuffling import generator_from

MOST_GRAMMARS = 500
WALKERS = 4
WALKS_PER_ROUND = 12
SLICE_CELLS = 2**22

# Each walk draws its own course from these ranges, on axes where the front spans 0 to 1.
STIFFNESS = (2.0, 20.0)
HEAT = (0.001, 0.1)
"""The first temperature, times the number of symbols."""
COOLING = 0.02
DRIFT = (-0.2, 0.1)
"""Mostly towards lower energy: splitting classes finds better grammars than merging them."""
KICKED_SHARE = 0.3


def _budget(size: int) -> tuple[float, int]:
    """The walks of each walker at an effort of 1, and the steps of a walk."""
    return np.clip(15_000 / size, 48, 192), int(np.clip(10 * size, 400, 5000))


@dataclass(frozen=True, eq=False)
class _Search:
    symbols: Symbols
    frequencies: Floats
    tickets: Integers
    archive: Archive
    walks: int
    steps: int

    def explore(self, seed: int, progress: Progress) -> Archive:
        """Take some walks, spread along the front, with a copy of the archive."""
        random = np.random.default_rng(seed)
        generator = generator_from(random)
        archive, blocks = self.archive.copied(), Blocks.over(self.symbols)
        per_slice = SLICE_CELLS // self.symbols.size
        for place in (random.permutation(self.walks) + random.random(self.walks)) / self.walks:
            course, labels = self._plan(archive, place, random)
            if kicked := random.random() < KICKED_SHARE:
                labels = self._kick(labels, random)
            point = load(blocks, labels)
            if kicked:
                course = course._replace(target=point[0])
            for first in range(0, self.steps, per_slice):
                progress(0, 0)
                span = first, min(first + per_slice, self.steps)
                point = walk(blocks, labels, point, archive, course, span, self.tickets, generator)
        return archive

    def _plan(
        self, archive: Archive, place: float, random: np.random.Generator
    ) -> tuple[Course, Labels]:
        """A walk that starts from the archive, at `place` between its least and greatest energy."""
        energy, entropy = archive.energy[: archive.held[0]], archive.entropy[: archive.held[0]]
        width, height = energy[-1] - energy[0], entropy[-1] - entropy[0]
        target = energy[0] + place * width
        low, high = max(target - width / 10, energy[0]), min(target + width / 10, energy[-1])
        below, above = np.interp([low, high], energy, entropy)
        course = Course(
            slope=(above - below) / (high - low),
            stiffness=_log_uniform(STIFFNESS, random) * height / width**2,
            target=target,
            drift=random.uniform(*DRIFT) * width / self.steps,
            temperature=_log_uniform(HEAT, random) * height / self.symbols.size,
            cooling=COOLING ** (1 / self.steps),
        )
        scores = entropy - course.slope * energy - 4 * course.stiffness * (energy - target) ** 2
        return course, archive.labels[archive.slots[scores.argmax()]].copy()

    def _kick(self, labels: Labels, random: np.random.Generator) -> Labels:
        """Change a frequent symbol's class, a leap in energy that no cold walk would take."""
        symbol = random.choice(len(labels), p=self.frequencies)
        if random.random() < 0.5:
            labels[random.integers(len(labels))] = labels[symbol]
        else:
            labels[symbol] = random.integers(labels.max() + 2)
        return renumbered(labels).astype(np.int16)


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
    """The partitions on the best front found, by rising energy, and `MOST_GRAMMARS` at most.

    The search starts from the levels of the dendrogram. Its time is proportional to `effort`.
    """
    size = len(probabilities)
    archive, levels = Archive.empty(MOST_GRAMMARS, size), place_levels(probabilities, dendrogram)
    offer(archive, levels.energy, levels.entropy, dendrogram.levels)

    walks, steps = _budget(size)
    rounds = math.ceil(effort * walks / WALKS_PER_ROUND)
    frequencies = symbol_shares(probabilities)
    # Frequent symbols matter more, so they hold more tickets in the draw of the next to move.
    tickets = np.arange(size).repeat(np.ceil(8 * np.sqrt(size * frequencies)).astype(int))
    per_round = math.ceil(effort * walks / rounds)
    search = _Search(Symbols.of(probabilities), frequencies, tickets, archive, per_round, steps)
    for done in range(rounds if archive.held[0] > 1 else 0):
        seeds = [derive_seed(seed, "walker", done, walker) for walker in range(WALKERS)]

        def report(finished: float, total: float, done: int = done) -> None:
            progress(done + finished / total, rounds)

        for found in map_threads(search.explore, seeds, jobs, report):
            offer(archive, *found.contents())
    return np.array([renumbered(labels) for labels in archive.contents()[2]], np.int16)
