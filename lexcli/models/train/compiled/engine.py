"""Drive the compiled PPO in short slices."""

from collections.abc import Generator, Iterable

import numpy as np

from lexcli.core.progress import Progress
from lexcli.core.seeds import stable_hash
from lexcli.models.train.agents import Agents, Diverged, initial_weights
from lexcli.models.train.compiled.layout import named_views, new_backward, new_network
from lexcli.models.train.compiled.ppo import (
    PLAYED,
    ROLLOUTS,
    UPDATES,
    Buffer,
    Episode,
    Hyperparameters,
    Learner,
    advance,
)
from lexcli.models.train.game import built_in
from lexcli.models.train.settings import TrainSettings
from lexcli.simd.matrices import matrix

_SLICE = 10**7  # Rows × words between calls to `progress`: a twentieth of a second or so.


def new_learner(settings: TrainSettings, seed: int) -> Learner:
    game = built_in(settings.game)
    interface, capacity = game.interface, settings.buffer_size
    parts = 1 if interface.discrete else interface.actions
    network = new_network(settings, interface, initial_weights(settings, interface, seed))
    generator = np.array([stable_hash(seed, "training")], np.uint64)
    episode = Episode(
        np.array(game.state(settings), np.float64),
        np.zeros(interface.observed, np.float32),
        np.zeros(parts, np.float32),
    )
    game.reset(episode.state, episode.observation, generator)
    return Learner(
        Hyperparameters(*(getattr(settings, name) for name in Hyperparameters._fields)),
        network,
        new_backward(settings, interface),
        moments=matrix(2, network.weights.whole.size),
        buffer=Buffer(
            observations=matrix(capacity, interface.observed),
            actions=matrix(capacity, parts),
            log_probabilities=np.zeros(capacity, np.float32),
            values=np.zeros(capacity + 1, np.float32),
            rewards=np.zeros(capacity, np.float32),
            ended=np.zeros(capacity, np.bool_),
            advantages=np.zeros(capacity, np.float32),
            order=np.zeros(capacity, np.int64),
        ),
        episode=episode,
        generator=generator,
        clock=np.zeros(UPDATES + 1, np.int64),
        loss=np.zeros(1),
    )


def learn(
    settings: TrainSettings, seed: int, stops: Iterable[int], progress: Progress
) -> Generator[Agents, None, None]:
    """Train, and yield the agents after each of these numbers of rollouts."""
    game = built_in(settings.game)
    learner = new_learner(settings, seed)
    clock, capacity = learner.clock, settings.buffer_size
    effort = 1 + _SLICE // (settings.size + 16)  # The small layers cost as much as 16 words.
    views = named_views(learner.network.weights, settings, game.interface)
    for stop in stops:
        while clock[ROLLOUTS] < stop:
            finite = advance(learner, game.reset, game.step, stop, effort)
            steps = int(clock[ROLLOUTS] * capacity + clock[PLAYED])
            if not finite:
                raise Diverged(steps)
            progress(steps, settings.rollouts * capacity)
        weights = {name: view.copy() for name, view in views.items()}
        yield Agents(settings, seed, stop * capacity, game.interface, weights)
