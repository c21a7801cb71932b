"""The best grammars that a search has met: none has both more energy and less entropy than another.

The archive is a few plain arrays, so that kernels can add to it. When it is full it drops the
grammar that adds least to the dominated area.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel, step

Labels = NDArray[np.int16]

TIE = 1e-10
"""Energies or entropies this close are equal but for rounding."""


class Archive(NamedTuple):
    """The first `held[0]` entries, by rising energy. Entry i's partition is `labels[slots[i]]`."""

    energy: Floats
    entropy: Floats
    slots: Integers
    labels: Labels
    held: Integers

    @classmethod
    def empty(cls, capacity: int, size: int) -> "Archive":
        room = capacity + 1
        labels = np.zeros((room, size), np.int16)
        return cls(np.zeros(room), np.zeros(room), np.arange(room), labels, np.zeros(1, np.int64))

    def copied(self) -> "Archive":
        energy, entropy, slots, labels, held = self
        return Archive(energy.copy(), entropy.copy(), slots.copy(), labels.copy(), held.copy())

    def contents(self) -> tuple[Floats, Floats, Labels]:
        held = self.held[0]
        return self.energy[:held], self.entropy[:held], self.labels[self.slots[:held]]


@step(inline="always")
def improves(energies: Floats, entropies: Floats, held: int, energy: float, entropy: float) -> bool:
    """Whether no archived grammar is as good on both counts."""
    low = 0
    while held > 1:
        half = held // 2
        low += half * (energies[low + half] <= energy + TIE)
        held -= half
    return bool(held == 0 or energies[low] > energy + TIE or entropies[low] < entropy - TIE)


@step
def _move(archive: Archive, source: int, target: int) -> None:
    """Move one entry, shifting those between."""
    energies, entropies, slots = archive.energy, archive.entropy, archive.slots
    moved = energies[source], entropies[source], slots[source]
    direction = 1 if target > source else -1
    for place in range(source, target, direction):
        energies[place] = energies[place + direction]
        entropies[place] = entropies[place + direction]
        slots[place] = slots[place + direction]
    energies[target], entropies[target], slots[target] = moved


@step
def insert(archive: Archive, energy: float, entropy: float, labels: Labels) -> None:
    """Add a grammar that `improves` the archive, and drop those that it dominates."""
    energies, entropies, held = archive.energy, archive.entropy, archive.held[0]
    place = 0
    while place < held and energies[place] < energy - TIE:
        place += 1
    if place == held or entropies[place] > entropy + TIE:
        _move(archive, held, place)
        held += 1
    energies[place], entropies[place] = energy, entropy
    stored = archive.labels[archive.slots[place]]
    for symbol in range(len(labels)):
        stored[symbol] = labels[symbol]
    while place + 1 < held and entropies[place + 1] <= entropy + TIE:
        held -= 1
        _move(archive, place + 1, held)
    if held == len(energies):
        least, weakest = np.inf, 1
        for entry in range(1, held - 1):
            area = (energies[entry + 1] - energies[entry]) * (
                entropies[entry] - entropies[entry - 1]
            )
            if area < least:
                least, weakest = area, entry
        held -= 1
        _move(archive, weakest, held)
    archive.held[0] = held


@kernel
def offer(archive: Archive, energies: Floats, entropies: Floats, labels: Labels) -> None:
    """Add those of the grammars that improve the archive."""
    for row in range(len(energies)):
        held = archive.held[0]
        if improves(archive.energy, archive.entropy, held, energies[row], entropies[row]):
            insert(archive, energies[row], entropies[row], labels[row])
