"""Drive the compiled PPO in short slices."""

from collections.abc import Generator, Iterable

import numpy as np

from lexcli.core.progress import Progress
from lexcli.core.seeds import derive_seed, stable_hash
from lexcli.models.train.agents import Agents, Diverged, design_of
from lexcli.models.train.arena import Rules
from lexcli.models.train.compiled.layout import (
    CHUNK,
    named_views,
    new_gradients,
    new_network,
    new_transposes,
)
from lexcli.models.train.compiled.ppo import (
    PLAYED,
    ROLLOUTS,
    UPDATES,
    Buffer,
    Chunk,
    Hyperparameters,
    Learner,
    advance,
)
from lexcli.models.train.compiled.worlds import Worlds
from lexcli.models.train.networks import Design
from lexcli.models.train.settings import TrainSettings
from lexcli.simd.matrices import matrix

_SLICE = 10**9  # Rows × weights between calls to `progress`: a twentieth of a second or so.


def new_learner(settings: TrainSettings, design: Design, worlds: Worlds, seed: int) -> Learner:
    interface, capacity = design.interface, settings.buffer_size
    network = new_network(design, design.initial_weights(derive_seed(seed, "weights")))
    return Learner(
        Hyperparameters(*(getattr(settings, name) for name in Hyperparameters._fields)),
        network,
        new_gradients(design, network),
        new_transposes(network),
        moments=matrix(2, network.weights.flat.size),
        buffer=Buffer(
            observations=matrix(capacity, interface.observed),
            actions=matrix(capacity, interface.parts),
            log_probabilities=np.zeros(capacity, np.float32),
            values=np.zeros(capacity + 1, np.float32),
            rewards=np.zeros(capacity, np.float32),
            done=np.zeros(capacity, np.bool_),
            advantages=np.zeros(capacity, np.float32),
            order=np.zeros(capacity, np.uint64),
        ),
        chunk=Chunk._make([*matrix(4, CHUNK), np.zeros(CHUNK)]),
        worlds=worlds,
        generator=np.array([stable_hash(seed, "training")], np.uint64),
        clock=np.zeros(UPDATES + 1, np.int64),
    )


def learn(
    settings: TrainSettings, rules: Rules, seed: int, stops: Iterable[int], progress: Progress
) -> Generator[Agents, None, None]:
    """Train, and yield the agents after each of these numbers of rollouts."""
    design, capacity = design_of(settings, rules.interface), settings.buffer_size
    clock = np.zeros(UPDATES + 1, np.int64)

    def steps() -> int:
        return int(clock[ROLLOUTS] * capacity + clock[PLAYED])

    def report() -> None:
        progress(steps(), settings.rollouts * capacity)

    with rules.open(report) as arena:
        learner = new_learner(settings, design, arena.worlds, seed)._replace(clock=clock)
        layers = learner.network.weights
        effort = 1 + _SLICE // (layers.flat.size + 1000)
        for stop in stops:
            while clock[ROLLOUTS] < stop:
                if not advance(learner, arena.game.reset, arena.game.step, stop, effort):
                    raise Diverged(steps())
                report()
            weights = {name: view.copy() for name, view in named_views(layers, design).items()}
            yield Agents(settings, seed, stop * capacity, rules.interface, weights)
