"""The energy and entropy of a partition, kept up to date as symbols change class.

With n the class sizes, and P and V the probabilities and energies summed over a pair of classes,
E = Σ P·V / (n n′) and S = −Σ P log₂P + Σ (a class's mass as first and as second) · log₂n.
A move changes two rows and two columns, so it costs one pass over the classes.
"""

from typing import NamedTuple

import numpy as np

from lexcli.analyses.grammar.partitions import seen_pairs
from lexcli.analyses.pareto.search.archive import Labels
from lexcli.analyses.pareto.search.logarithm import FAST, times_log
from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel, step

MASS, ENERGY = 0, 1
"""The first index of `sums`, `links` and `Symbols.excess`."""


class Symbols(NamedTuple):
    """The finest model, as what each seen pair has beyond the mass and energy of an unseen one.

    Entries `bounds[s]` to `bounds[s + 1]` are symbol s's. Its column is 2c where it stands before
    symbol c, and 2c + 1 where it stands after.
    """

    bounds: Integers
    columns: Integers
    excess: Floats
    unseen: Floats

    @classmethod
    def of(cls, probabilities: Floats) -> "Symbols":
        least, seen = seen_pairs(probabilities)
        owners = np.append(seen.firsts, seen.seconds)
        order = np.argsort(owners, kind="stable")
        bounds = np.searchsorted(owners[order], np.arange(len(probabilities) + 1))
        columns = np.append(2 * seen.seconds, 2 * seen.firsts + 1)[order]
        excess = np.tile(seen.values * [[1], [-1]], 2).take(order, axis=1)
        return cls(bounds, columns, excess, np.array([least, -np.log2(least)]))

    @property
    def size(self) -> int:
        return len(self.bounds) - 1


class Blocks(NamedTuple):
    """Slot d's sums with slot c are at [d, 2c] for d first, and at [d, 2c + 1] for d second.

    Each class has a slot, and all else is zero. Writing a column misses the cache at every row, so
    a class keeps its slot when it is renumbered, and columns are written only for a real move.
    """

    symbols: Symbols
    sums: Floats
    links: Floats
    """The sums of the symbol that is moving, with each class."""
    sizes: Integers
    reciprocals: Floats
    """1/size for each column of `sums`."""
    masses: Floats
    slots: Integers
    """The slots of the classes, which are numbered from 0 without gaps, and then the free ones."""

    @classmethod
    def over(cls, symbols: Symbols) -> "Blocks":
        room = symbols.size + 1
        sums, links = np.zeros((2, room, 2 * room)), np.zeros((2, 2 * room))
        sizes = np.zeros(room, np.int64)
        return cls(symbols, sums, links, sizes, np.zeros(2 * room), np.zeros(room), np.arange(room))


@step(inline="always")
def resize(sizes: Integers, reciprocals: Floats, label: int, size: int) -> None:
    sizes[label] = size
    reciprocals[2 * label] = reciprocals[2 * label + 1] = 1 / size if size else 0.0


@step
def slots_spanned(sizes: Integers) -> int:
    """How many slots there are up to the last one in use."""
    span = len(sizes)
    while span and sizes[span - 1] == 0:
        span -= 1
    return span


@kernel(fastmath=FAST)
def load(blocks: Blocks, labels: Labels) -> tuple[float, float]:
    """Set the sums for a partition, and return its energy and entropy."""
    symbols, sums, _, sizes, reciprocals, masses, slots = blocks
    used = slots_spanned(sizes)
    for label in range(len(slots)):
        slots[label] = label
    for label in range(used):
        resize(sizes, reciprocals, label, 0)
        masses[label] = 0
        for column in range(2 * used):
            sums[MASS, label, column] = sums[ENERGY, label, column] = 0
    used = 0
    for symbol in range(len(labels)):
        label = labels[symbol]
        used = max(used, label + 1)
        resize(sizes, reciprocals, label, sizes[label] + 1)
    bounds, columns, excess, unseen = symbols
    for kind in range(2):
        for label in range(used):
            for column in range(2 * used):
                sums[kind, label, column] = unseen[kind] * sizes[label] * sizes[column >> 1]
        for symbol in range(len(labels)):
            for entry in range(bounds[symbol], bounds[symbol + 1]):
                target = 2 * labels[columns[entry] >> 1] + (columns[entry] & 1)
                sums[kind, labels[symbol], target] += excess[kind, entry]
    energy = entropy = 0.0
    for label in range(used):
        total = 0.0
        for column in range(2 * used):
            mass = sums[MASS, label, column]
            total += mass
            # Each pair of classes stands twice in the sums.
            energy += mass * sums[ENERGY, label, column] * reciprocals[column] / (2 * sizes[label])
            entropy -= times_log(mass) / 2
        masses[label] = total
        entropy += total * np.log2(sizes[label])
    return energy, entropy


@step(fastmath=FAST, forceinline=True)
def _cell_changes(
    sums: Floats,
    links: Floats,
    reciprocals: Floats,
    label: int,
    column: int,
    before: float,
    after: float,
) -> tuple[float, float]:
    mass, cost = sums[MASS, label, column], sums[ENERGY, label, column]
    new_mass, new_cost = mass + links[MASS, column], cost + links[ENERGY, column]
    energy = (new_mass * new_cost * after - mass * cost * before) * reciprocals[column]
    return energy, times_log(mass) - times_log(new_mass)


@step(fastmath=FAST, forceinline=True)
def joining(
    sums: Floats,
    links: Floats,
    reciprocals: Floats,
    label: int,
    used: int,
    size: int,
    own_mass: float,
    own_energy: float,
) -> tuple[float, float]:
    """The change in E and in −Σ P log₂P when symbols with these links join a class.

    They number `size` together with the class, and `own_…` are their sums with themselves.
    """
    before, after = reciprocals[2 * label], 1 / size
    energy = entropy = 0.0
    if size == 1:  # An empty class has no terms to take out, which halves the logarithms.
        for column in range(2 * used):
            energy += links[MASS, column] * links[ENERGY, column] * reciprocals[column]
            entropy -= times_log(links[MASS, column])
    else:
        for column in range(2 * used):
            changes = _cell_changes(sums, links, reciprocals, label, column, before, after)
            energy, entropy = energy + changes[0], entropy + changes[1]
        # The class's own two columns are one cell. Skipping them above would slow the loop.
        for column in range(2 * label, 2 * label + 2):
            changes = _cell_changes(sums, links, reciprocals, label, column, before, after)
            energy, entropy = energy - changes[0], entropy - changes[1]
    mass, cost = sums[MASS, label, 2 * label], sums[ENERGY, label, 2 * label]
    new_mass = mass + links[MASS, 2 * label] + links[MASS, 2 * label + 1] + own_mass
    new_cost = cost + links[ENERGY, 2 * label] + links[ENERGY, 2 * label + 1] + own_energy
    energy += new_mass * new_cost * after**2 - mass * cost * before**2
    return energy, entropy + times_log(mass) - times_log(new_mass)


@step(forceinline=True)
def add_links(
    sums: Floats,
    links: Floats,
    label: int,
    used: int,
    sign: float,
    own_mass: float,
    own_energy: float,
) -> None:
    """Add the moving symbol's sums to a slot's row, or with a sign of −1 take them away."""
    for kind in range(2):
        inside = sums[kind, label, 2 * label] + sign * (
            links[kind, 2 * label]
            + links[kind, 2 * label + 1]
            + (own_energy if kind == ENERGY else own_mass)
        )
        for column in range(2 * used):
            sums[kind, label, column] += sign * links[kind, column]
        sums[kind, label, 2 * label] = sums[kind, label, 2 * label + 1] = inside


@step(inline="always")
def mirror(sums: Floats, label: int, other: int) -> None:
    """Copy one slot's sums with another into the row of that other."""
    for kind in range(2):
        sums[kind, other, 2 * label] = sums[kind, label, 2 * other + 1]
        sums[kind, other, 2 * label + 1] = sums[kind, label, 2 * other]


@step
def close_gap(slots: Integers, labels: Labels, gap: int, last: int) -> None:
    """Give the last class the number of one that has emptied."""
    slots[gap], slots[last] = slots[last], slots[gap]
    for symbol in range(len(labels)):
        labels[symbol] = gap if labels[symbol] == last else labels[symbol]
