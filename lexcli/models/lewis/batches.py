"""The episodes of training and their noise, which are the same for both engines."""

from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Floats, Integers, Singles
from lexcli.core.seeds import derive_seed
from lexcli.models.lewis.settings import LewisSettings

_TINY = np.float32(1e-20)  # It keeps a draw of exactly 0 from becoming infinite noise.


class Batch(NamedTuple):
    """Episodes, a row each. They can be those of several updates, one batch after another."""

    objects: Integers
    """The target, and then any distractors."""
    noise: Singles
    """A uniform draw for each position, or Gumbel noise for each position and choice."""

    def rows(self, first: int, count: int) -> "Batch":
        return Batch(self.objects[first : first + count], self.noise[first : first + count])


class Urn:
    """Draws from some of the objects, in proportion to their frequencies."""

    def __init__(self, members: Integers, frequencies: Floats) -> None:
        self._members, weights = members, frequencies[members]
        self._even = bool((weights == weights[0]).all())
        self._weights = np.ones(len(members)) if self._even else weights
        self._ends = self._weights.cumsum()

    def _place(self, points: Floats) -> Integers:
        places = points.astype(np.int64) if self._even else self._ends.searchsorted(points, "right")
        return places.clip(max=len(self._members) - 1)

    def draw(self, uniforms: Floats) -> Integers:
        return self._members[self._place(uniforms * self._ends[-1])]

    def add_distractors(self, targets: Integers, uniforms: Floats) -> Integers:
        """A row for each target, which must be a member, and then another for each uniform."""
        if not uniforms.size:
            return targets[:, None]
        own = self._members.searchsorted(targets)[:, None]
        weight = self._weights[own]
        points = uniforms * (self._ends[-1] - weight)
        places = self._place(points + weight * (points >= self._ends[own] - weight))
        places[places == own] += 1  # Rounding can land on the edge of the target's own stretch.
        return np.column_stack([targets, self._members[places % len(self._members)]])


class Batches:
    """A run's episodes. They do not depend on how many batches are drawn at a time."""

    def __init__(self, settings: LewisSettings, urn: Urn, seed: int) -> None:
        self._settings, self._urn = settings, urn
        self._targets, self._distractors, self._noise = (
            np.random.default_rng(derive_seed(seed, purpose))
            for purpose in ("targets", "distractors", "noise")
        )

    def draw(self, updates: int) -> Batch:
        settings, episodes = self._settings, updates * self._settings.batch_size
        # In order, the episodes of one object are neighbours, and can share their work.
        uniforms = np.sort(self._targets.random((updates, settings.batch_size)))
        others = self._distractors.random((episodes, settings.candidates - 1))
        objects = self._urn.add_distractors(self._urn.draw(uniforms.ravel()), others)
        noise = self._noise.random((episodes, settings.draws), np.float32)
        if settings.estimator == "gumbel":
            noise = -np.log(-np.log(noise + _TINY))
        return Batch(np.ascontiguousarray(objects), noise)
