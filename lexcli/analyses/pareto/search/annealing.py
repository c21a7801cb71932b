"""One annealed walk through partitions, which offers every grammar it looks at to an archive."""

from typing import NamedTuple

import numpy as np

from lexcli.analyses.pareto.search.archive import Archive, Labels, improves, insert
from lexcli.analyses.pareto.search.blocks import (
    ENERGY,
    MASS,
    Blocks,
    add_links,
    close_gap,
    joining,
    mirror,
    resize,
    slots_spanned,
)
from lexcli.analyses.pareto.search.logarithm import FAST, times_log
from lexcli.core.arrays import Bits, Integers
from lexcli.core.generator import below, uniform
from lexcli.core.kernels import kernel, step

CANDIDATES = 4


class Course(NamedTuple):
    """A walk maximises S − slope·E − stiffness·(E − target)², in bits.

    The square holds it near one energy, so that it also reaches the cavities of the front, which no
    straight trade-off selects. Each step shifts the target by `drift` and cools by `cooling`.
    """

    slope: float
    stiffness: float
    target: float
    drift: float
    temperature: float
    cooling: float


@step(inline="always")
def _propose(candidate: int, labels: Labels, home: int, used: int, generator: Bits) -> int:
    """The old class, then an empty one, any one, and some by their size; or all, if they are few.

    Good grammars have one large class among many single symbols, which an even draw would miss.
    """
    if candidate == 0 or used <= CANDIDATES:
        return (home + candidate) % (used + 1)
    if candidate <= 2:
        return used if candidate == 1 else below(generator, used)
    return min(int(labels[below(generator, len(labels))]), used)


@kernel(fastmath=FAST)
def walk(
    blocks: Blocks,
    labels: Labels,
    point: tuple[float, float],
    archive: Archive,
    course: Course,
    steps: tuple[int, int],
    tickets: Integers,
    generator: Bits,
) -> tuple[float, float]:
    """Move symbols, starting from the loaded partition at `point`, and return where that ends.

    Each step draws a symbol from `tickets`, takes it out of its class, and draws a new one from a
    few candidates, by their Boltzmann weights.
    """
    symbols, sums, links, sizes, reciprocals, masses, slots = blocks
    bounds, columns, excess, unseen = symbols
    unseen_mass, unseen_energy = unseen[MASS], unseen[ENERGY]
    archived_energy, archived_entropy, archived = archive.energy, archive.entropy, archive.held
    energy, entropy = point
    used, span = int(np.int64(labels.max())) + 1, slots_spanned(sizes)
    for column in range(links.shape[1]):  # A free slot may lie past the span.
        links[MASS, column] = links[ENERGY, column] = 0
    tried = np.zeros(CANDIDATES + 1, np.int64)
    log_sizes = np.zeros(len(labels) + 2)
    for size in range(1, len(log_sizes)):
        log_sizes[size] = times_log(float(size)) / size
    temperature = course.temperature * course.cooling ** float(steps[0])
    for moment in range(steps[0], steps[1]):
        target = course.target + course.drift * moment
        temperature *= course.cooling
        symbol = tickets[below(generator, len(tickets))]
        home = int(np.int64(labels[symbol]))
        source = slots[home]

        # The symbol's links: those of unseen pairs with every other symbol, then the excess.
        sizes[source] -= 1
        for slot in range(span):
            links[MASS, 2 * slot] = links[MASS, 2 * slot + 1] = unseen_mass * sizes[slot]
            links[ENERGY, 2 * slot] = links[ENERGY, 2 * slot + 1] = unseen_energy * sizes[slot]
        own_mass, own_energy = unseen_mass, unseen_energy
        for entry in range(bounds[symbol], bounds[symbol + 1]):
            # Unsigned indices skip a check for negatives.
            neighbour, side = np.uint64(columns[entry] >> 1), columns[entry] & 1
            if columns[entry] >> 1 != symbol:
                cell = np.uint64(2 * slots[np.uint16(labels[neighbour])] + side)
                links[MASS, cell] += excess[MASS, entry]
                links[ENERGY, cell] += excess[ENERGY, entry]
            elif side == 0:
                own_mass += excess[MASS, entry]
                own_energy += excess[ENERGY, entry]
        mass = 2 * own_mass
        for column in range(2 * span):
            mass += links[MASS, column]

        add_links(sums, links, source, span, -1.0, own_mass, own_energy)
        resize(sizes, reciprocals, source, sizes[source])
        masses[source] -= mass
        if sizes[source] == 0:
            used -= 1
            close_gap(slots, labels, home, used)
            home, masses[source] = used, 0
            for column in range(2 * span):  # Rounding leaves a trace.
                sums[MASS, source, column] = sums[ENERGY, source, column] = 0

        best, chosen, chosen_energy, chosen_entropy = -np.inf, home, energy, entropy
        rest_energy = rest_entropy = 0.0
        for candidate in range(min(CANDIDATES, used) + 1):
            label = _propose(candidate, labels, home, used, generator)
            slot = tried[candidate] = slots[label]
            if candidate and label == home:
                continue
            mirror(sums, source, slot)
            size = sizes[slot] + 1
            new_energy, new_entropy = joining(
                sums, links, reciprocals, slot, span, size, own_mass, own_energy
            )
            new_entropy += (masses[slot] + mass) * log_sizes[size]
            new_entropy -= masses[slot] * log_sizes[size - 1]
            if candidate == 0:
                rest_energy, rest_entropy = energy - new_energy, entropy - new_entropy
            new_energy += rest_energy
            new_entropy += rest_entropy
            if candidate and improves(
                archived_energy, archived_entropy, archived[0], new_energy, new_entropy
            ):
                labels[symbol] = label
                insert(archive, new_energy, new_entropy, labels)
            score = new_entropy - course.slope * new_energy
            score -= course.stiffness * (new_energy - target) ** 2
            # The largest score plus Gumbel noise is a Boltzmann draw; far losers need no noise.
            if score + 12 * temperature > best:
                score -= temperature * np.log(-np.log(uniform(generator)))
                if score > best:
                    best, chosen = score, label
                    chosen_energy, chosen_entropy = new_energy, new_entropy

        slot = slots[chosen]
        used, span = max(used, chosen + 1), max(span, slot + 1)
        add_links(sums, links, slot, span, 1.0, own_mass, own_energy)
        resize(sizes, reciprocals, slot, sizes[slot] + 1)
        masses[slot] += mass
        if chosen == home:
            for candidate in range(len(tried)):
                mirror(sums, source, tried[candidate])
        else:
            mirror(sums, slot, source)
            for other in range(span):
                mirror(sums, source, other)
                mirror(sums, slot, other)
        labels[symbol] = chosen
        energy, entropy = chosen_energy, chosen_entropy
    return energy, entropy
