"""One run of the Lewis game, on either engine: a function of its settings, objects and seed."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.errors import InputError, require_extra
from lexcli.core.progress import Progress, unwatched
from lexcli.models.lewis.batches import Batches
from lexcli.models.lewis.engines import Engine
from lexcli.models.lewis.language import Language, World, evaluate
from lexcli.models.lewis.objects import Objects
from lexcli.models.lewis.settings import MEASURES, LewisSettings
from lexcli.models.lewis.weights import Weights, initial_weights
from lexcli.runs.system import DIVERGED
from lexcli.tables.table import Row, Table


def _measure(name: str) -> Any:
    return property(lambda run: None if run.diverged else getattr(run.language, name))


@dataclass(frozen=True, eq=False, repr=False)
class LewisRun(Result):
    """A finished run. If it diverged, its weights and measures are None."""

    world: World
    updates_made: int
    snapshots: Sequence[Language]
    """In order of time. The last is the result, unless the run diverged."""
    weights: Weights | None
    """As the `state_dict` of the PyTorch model names them."""

    accuracy = _measure("accuracy")
    accuracy_held_out = _measure("accuracy_held_out")
    entropy = _measure("entropy")
    message_entropy = _measure("message_entropy")
    mean_length = _measure("mean_length")
    topsim = _measure("topsim")
    posdis = _measure("posdis")
    bosdis = _measure("bosdis")
    lexicon = _measure("lexicon")

    @property
    def settings(self) -> LewisSettings:
        return self.world.settings

    @property
    def seed(self) -> int:
        return self.world.seed

    @property
    def diverged(self) -> bool:
        return self.weights is None

    @property
    def status(self) -> str:
        return DIVERGED if self.diverged else "ok"

    @property
    def language(self) -> Language:
        if self.diverged:
            raise InputError("training diverged, so there is no language; lower the learning rate")
        return self.snapshots[-1]

    def messages(self) -> list[list[int]]:
        """Each object's message. The analyses know that these hold no padding."""
        return self.language.messages

    def meanings(self) -> list[Row]:
        """Each object's attributes, by name."""
        objects = self.world.objects
        values = map(objects.meaning, range(len(objects)))
        return [dict(zip(objects.names, meaning, strict=True)) for meaning in values]

    def utterances(self) -> Table:
        """A row for each object: its meaning and message, and how it fared."""
        return Table(
            {
                "message": self.messages(),
                "padded": [False] * len(self.world.objects),  # Readers look before any nesting.
                "meaning": self.meanings(),
                "probability": self.world.frequencies.tolist(),
                "held_out": self.world.held_out.tolist(),
                "accuracy": self.language.understood.tolist(),
            }
        )

    def row(self) -> Row:
        """The run as `lexcli lewis` reports it."""
        measures = {name: getattr(self, name) for name in MEASURES}
        return {**self.settings.columns(), "seed": self.seed, **measures}

    def view(self) -> View:
        from lexcli.models.lewis.view import run_view

        return run_view(self)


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
        for stop in settings.moments(snapshots):
            while (left := stop - engine.updates) > 0:
                if not engine.train(batches.draw(min(left, engine.updates_at_once)), pulse):
                    return LewisRun(world, engine.updates, taken, None)
                pulse()
            weights = engine.weights()
            if not all(np.isfinite(values).all() for values in weights.values()):
                return LewisRun(world, engine.updates, taken, None)
            taken.append(evaluate(engine, world, stop, pulse))
            if watch is not None:
                watch(taken[-1])
    return LewisRun(world, settings.updates, taken, weights)


def replay(world: World, weights: Weights, progress: Progress = unwatched) -> LewisRun:
    """The run that ended with these weights, evaluated again. That needs no PyTorch."""
    from lexcli.models.lewis.compiled.engine import open_engine

    updates = world.settings.updates
    with open_engine(world.settings, world.objects, weights) as engine:
        language = evaluate(engine, world, updates, lambda: progress(0, 0))
    return LewisRun(world, updates, [language], weights)


def _open_engine(world: World, cores: int, model: Any) -> AbstractContextManager[Engine]:
    settings, objects = world.settings, world.objects
    weights = initial_weights(settings, sum(objects.values), world.seed)
    if settings.engine == "torch":
        require_extra("torch", "torch", "the torch engine")
        from lexcli.models.lewis.pytorch import engine as plain

        return plain.open_engine(settings, objects, weights, world.seed, model)
    from lexcli.models.lewis.compiled import engine as compiled

    return compiled.open_engine(settings, objects, weights, cores)
