"""One run of the Lewis game, on either engine: a function of its settings, objects and seed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexcli.charts.view import View
from lexcli.core.errors import InputError, require_extra
from lexcli.core.progress import Progress, unwatched
from lexcli.models.lewis.batches import Batches
from lexcli.models.lewis.engines import Engine
from lexcli.models.lewis.language import Language, World, evaluate
from lexcli.models.lewis.objects import Objects
from lexcli.models.lewis.settings import MEASURES, LewisSettings
from lexcli.models.lewis.storage import pack_agents
from lexcli.models.lewis.weights import Weights, initial_weights
from lexcli.runs.trainer import Run, final, moments
from lexcli.tables.table import Row, Table


@dataclass(frozen=True, eq=False, repr=False)
class LewisRun(Run):
    """A finished run. If it diverged, its weights and measures are None."""

    reports = MEASURES

    settings: LewisSettings
    snapshots: Sequence[Language]
    updates_taken: int
    world: World
    weights: Weights | None
    """As the `state_dict` of the PyTorch model names them."""

    accuracy = final("accuracy")
    accuracy_held_out = final("accuracy_held_out")
    entropy = final("entropy")
    message_entropy = final("message_entropy")
    mean_length = final("mean_length")
    topsim = final("topsim")
    posdis = final("posdis")
    bosdis = final("bosdis")
    lexicon = final("lexicon")

    @property
    def evaluations(self) -> dict[int, Language]:
        return {each.updates_taken: each for each in self.snapshots}

    @property
    def language(self) -> Language:
        if self.diverged:
            raise InputError("training diverged, so there is no language; lower the learning rate")
        return self.snapshots[-1]

    def messages(self) -> list[list[int]]:
        """Each object's message. The analyses know that these hold no padding."""
        return self.language.messages

    def archive(self) -> bytes:
        return pack_agents(self.world, self.weights or {})

    def message_lines(self) -> Iterator[Row]:
        return ({"message": each, "padded": False} for each in self.messages())

    def meanings(self) -> Table:
        """A row for each object: its message and meaning, and how it fared."""
        objects = self.world.objects
        values = map(objects.meaning, range(len(objects)))
        return Table(
            {
                "message": self.messages(),
                "padded": [False] * len(objects),  # Readers look before any nesting.
                "meaning": [dict(zip(objects.names, each, strict=True)) for each in values],
                "probability": self.world.frequencies.tolist(),
                "held_out": self.world.held_out.tolist(),
                "accuracy": self.language.understood.tolist(),
            }
        )

    def view(self, list_words: bool = False) -> View:
        from lexcli.models.lewis.view import run_view

        return run_view(self, list_words)


def _ended(world: World, updates: int, taken: list[Language], weights: Weights | None) -> LewisRun:
    return LewisRun(world.settings, world.seed, taken, weights is None, updates, world, weights)


def run_lewis(
    settings: LewisSettings,
    objects: Objects,
    seed: int,
    progress: Progress = unwatched,
    *,
    snapshots: int = 0,
    watch: Callable[[Language], None] | None = None,
    cores: int = 1,
    model: Any = None,
) -> LewisRun:
    """Train and evaluate. `progress` counts updates; block in it to pause, or raise to cancel.

    Up to `snapshots` are taken before the final one, and `watch` gets each at once. Neither
    they nor `cores` change the result. `model` is a version of the torch engine's `Game`.
    """
    world = World(settings, seed, objects, objects.held_out(settings, seed))
    batches, taken = Batches(settings, world.training_urn, seed), list[Language]()

    def pulse(under_way: float = 0) -> None:
        progress(engine.updates + under_way, settings.updates)

    with _open_engine(world, cores, model) as engine:
        for stop in moments(settings.updates, snapshots):
            while (left := stop - engine.updates) > 0:
                if not engine.train(batches.draw(min(left, engine.updates_at_once)), pulse):
                    return _ended(world, engine.updates, taken, None)
                pulse()
            weights = engine.weights()
            if not all(np.isfinite(values).all() for values in weights.values()):
                return _ended(world, engine.updates, taken, None)
            taken.append(evaluate(engine, world, stop, pulse))
            if watch is not None:
                watch(taken[-1])
    return _ended(world, settings.updates, taken, weights)


def replay(world: World, weights: Weights, progress: Progress = unwatched) -> LewisRun:
    """The run that ended with these weights, evaluated again. That needs no PyTorch."""
    from lexcli.models.lewis.compiled.engine import open_engine

    updates = world.settings.updates
    with open_engine(world.settings, world.objects, weights) as engine:
        language = evaluate(engine, world, updates, lambda: progress(0, 0))
    return _ended(world, updates, [language], weights)


def _open_engine(world: World, cores: int, model: Any) -> AbstractContextManager[Engine]:
    settings, objects = world.settings, world.objects
    weights = initial_weights(settings, sum(objects.values), world.seed)
    if settings.engine == "torch":
        require_extra("torch", "torch", "the torch engine")
        from lexcli.models.lewis.pytorch import engine as plain

        return plain.open_engine(settings, objects, weights, world.seed, model)
    from lexcli.models.lewis.compiled import engine as compiled

    return compiled.open_engine(settings, objects, weights, cores)
