"""What agents say of every object when they take their likeliest symbols, and its measures."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.seeds import derive_seed
from lexcli.corpus.series import Unpadded
from lexcli.measures.disentanglement import bosdis, posdis
from lexcli.measures.distinct import number_rows
from lexcli.measures.entropy import entropy
from lexcli.measures.topsim import topsim
from lexcli.models.lewis.batches import Urn
from lexcli.models.lewis.engines import Engine
from lexcli.models.lewis.objects import Objects
from lexcli.models.lewis.settings import LewisSettings

LEAST_TRIALS = 2000
"""Each object is a target as many times as it takes to make this many trials of discrimination."""
MOST_TOPSIM_OBJECTS = 10_000
"""Past this, topsim is that of a random sample. Its cost grows with the square."""


@dataclass(frozen=True, eq=False)
class World:
    """What stays the same throughout a run."""

    settings: LewisSettings
    seed: int
    objects: Objects
    held_out: Booleans

    @cached_property
    def frequencies(self) -> Floats:
        return self.objects.frequencies(self.settings)

    @cached_property
    def training_urn(self) -> Urn:
        return Urn(np.flatnonzero(~self.held_out), self.frequencies)


@dataclass(frozen=True, eq=False)
class Language:
    """The agents' play at one moment of training."""

    world: World
    updates_taken: int
    symbols: NDArray[np.int16]
    """By object and position, with −1 after a message's end."""
    understood: Floats
    """The share of each object's trials that the receiver got right."""

    def __repr__(self) -> str:
        return f"<Language of {len(self.symbols):,} objects, after {self.updates_taken:,} updates>"

    @cached_property
    def lengths(self) -> Integers:
        return (self.symbols >= 0).sum(1)  # type: ignore[no-any-return]

    @property
    def messages(self) -> list[list[int]]:
        said = zip(self.symbols.tolist(), self.lengths.tolist(), strict=True)
        return Unpadded(symbols[:length] for symbols, length in said)

    def _mean(self, values: NDArray[Any], among: Booleans | slice = slice(None)) -> float | None:
        weights = self.world.frequencies[among]
        if not len(weights):
            return None
        # Put so, equal weights give plain fractions, and equal values give themselves.
        least = values[among].min()
        return float(least + np.average(values[among] - least, weights=weights / weights.max()))

    @property
    def accuracy(self) -> float | None:
        return self._mean(self.understood, ~self.world.held_out)

    @property
    def accuracy_held_out(self) -> float | None:
        return self._mean(self.understood, self.world.held_out)

    @property
    def mean_length(self) -> float | None:
        return self._mean(self.lengths)

    @cached_property
    def lexicon(self) -> Floats | None:
        """Each symbol's share of those that are said. None if nothing is."""
        uses = self.world.frequencies.repeat(self.lengths)
        totals = np.bincount(self.symbols[self.symbols >= 0], uses, self.world.settings.size)
        return totals / totals.sum() if len(uses) else None

    @property
    def entropy(self) -> float | None:
        return None if self.lexicon is None else entropy(self.lexicon)

    @cached_property
    def message_entropy(self) -> float:
        kinds, _ = number_rows(self.symbols.astype(np.int64))
        return entropy(np.bincount(kinds, self.world.frequencies))

    @cached_property
    def topsim(self) -> float | None:
        random = np.random.default_rng(derive_seed(self.world.seed, "topsim"))
        sample = np.sort(random.permutation(len(self.symbols))[:MOST_TOPSIM_OBJECTS])
        return topsim(self.symbols[sample].astype(np.int64), self.world.objects.meanings[sample])

    @cached_property
    def posdis(self) -> float | None:
        return posdis(self.symbols.astype(np.int64), self.world.objects.meanings)

    @cached_property
    def bosdis(self) -> float | None:
        return bosdis(self.symbols.astype(np.int64), self.world.objects.meanings)


def evaluate(engine: Engine, world: World, updates: int, pulse: Callable[[], None]) -> Language:
    """Play every object. Each moment of a run meets the same distractors.

    Those of a training object are drawn as in training, and a held-out one's from all the objects.
    """
    settings, count = world.settings, len(world.objects)
    random = np.random.default_rng(derive_seed(world.seed, "evaluation"))
    trials = -(-LEAST_TRIALS // count) if settings.task == "discriminate" else 1
    symbols, wins = np.empty((count, settings.length), np.int16), np.zeros(count)
    everything = Urn(np.arange(count), world.frequencies)
    for among, urn in ((~world.held_out, world.training_urn), (world.held_out, everything)):
        members = np.flatnonzero(among).repeat(trials)
        for first in range(0, len(members), engine.episodes_at_once):
            targets = members[first : first + engine.episodes_at_once]
            uniforms = random.random((len(targets), settings.candidates - 1))
            said, lengths, correct = engine.play(urn.add_distractors(targets, uniforms))
            symbols[targets] = np.where(np.arange(settings.length) < lengths[:, None], said, -1)
            np.add.at(wins, targets, correct)
            pulse()
    return Language(world, updates, symbols, wins / trials)
