"""Proximal policy optimisation (Schulman et al., 2017), step for step as in Stable-Baselines3."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Bits, Booleans, Floats, Integers, Singles
from lexcli.core.generator import below
from lexcli.core.kernels import inlined, kernel, routine
from lexcli.models.train.compiled.backward import begin_gradient, end_gradient, propagate
from lexcli.models.train.compiled.forward import forward, refresh
from lexcli.models.train.compiled.layout import CHUNK, Backward, Network
from lexcli.models.train.compiled.policy import log_probability, policy_backward, sample
from lexcli.models.train.game import PLAYING
from lexcli.simd.adam import adam_step

ROLLOUTS, PLAYED, EPOCH, LEARNT, UPDATES = range(5)
"""The clock: buffers done with; steps in this one; its epoch; rows of that epoch; Adam's steps."""

_ADAM_EPSILON = 1e-5
_ROWS_PER_STEP, _ROWS_PER_UPDATE = 2, 10  # What play and Adam cost, in rows of a minibatch.


class Hyperparameters(NamedTuple):
    learning_rate: float
    batch_size: int
    epochs: int
    gamma: float
    gae_lambda: float
    clip_range: float
    entropy_coefficient: float
    value_coefficient: float
    max_grad_norm: float


class Buffer(NamedTuple):
    """One rollout. It keeps actions as they were drawn; only the game sees them clipped."""

    observations: Singles
    actions: Singles
    log_probabilities: Singles
    values: Singles
    """With one more at the end, for where the rollout stopped."""
    rewards: Singles
    ended: Booleans
    advantages: Singles
    order: Integers


class Episode(NamedTuple):
    """The episode in play, which runs on from one rollout into the next."""

    state: Floats
    observation: Singles
    action: Singles


class Learner(NamedTuple):
    hyperparameters: Hyperparameters
    network: Network
    slopes: Backward
    moments: Singles
    buffer: Buffer
    episode: Episode
    generator: Bits
    clock: Integers
    loss: Floats
    """That of the latest minibatch."""


@inlined
def _look(network: Network, episode: Episode, generator: Bits) -> None:
    for place in range(len(episode.observation)):
        network.observation[0, place] = episode.observation[place]
    forward(network, 1, generator)


@inlined
def _estimate_advantages(buffer: Buffer, gamma: float, gae_lambda: float) -> None:
    advantage = 0.0
    for step in range(len(buffer.rewards) - 1, -1, -1):
        later = 0.0 if buffer.ended[step] else buffer.values[step + 1] + gae_lambda * advantage
        advantage = buffer.rewards[step] + gamma * later - buffer.values[step]
        buffer.advantages[step] = advantage


@inlined
def _shuffle(order: Integers, generator: Bits) -> None:
    for place in range(len(order)):
        other = below(generator, place + 1)
        order[place] = order[other]
        order[other] = place


@inlined
def _standardisation(buffer: Buffer, first: int, end: int) -> tuple[float, float]:
    """The shift and scale of a minibatch's advantages. A lone one has no spread, and stays."""
    if end - first == 1:
        return 0.0, 1.0
    mean = squares = 0.0
    for place in range(first, end):
        mean += buffer.advantages[buffer.order[place]]
    mean /= end - first
    for place in range(first, end):
        squares += (buffer.advantages[buffer.order[place]] - mean) ** 2
    return mean, 1 / (math.sqrt(squares / (end - first - 1)) + 1e-8)


@routine
def _learn(learner: Learner, first: int, end: int) -> float:
    """Find the gradient of the loss on the steps order[first:end], and return the loss."""
    settings, network, slopes, _, buffer = learner[:5]
    shift, scale = _standardisation(buffer, first, end)
    share, loss = 1 / (end - first), 0.0
    entropy_slope = np.float32(-settings.entropy_coefficient * share)
    begin_gradient(network, slopes)
    for start in range(first, end, CHUNK):
        rows = min(CHUNK, end - start)
        for place in range(buffer.observations.shape[1]):
            for row in range(rows):
                step = buffer.order[start + row]
                network.observation[row, place] = buffer.observations[step, place]
        forward(network, rows, learner.generator)
        ratios = network.row_values
        for row in range(rows):
            step = buffer.order[start + row]
            now = log_probability(network, row, buffer.actions, step)
            ratios[0, row] = now - buffer.log_probabilities[step]
        for row in range(rows):
            ratios[0, row] = np.exp(ratios[0, row])
        for row in range(rows):
            step, ratio = buffer.order[start + row], ratios[0, row]
            advantage = (buffer.advantages[step] - shift) * scale
            gain = advantage * ratio
            clipped = advantage * min(max(ratio, 1 - settings.clip_range), 1 + settings.clip_range)
            slope = np.float32(-share * gain * (gain <= clipped))
            entropy = policy_backward(
                network, slopes, row, buffer.actions, step, slope, entropy_slope
            )
            error = network.value[row, 0] - (buffer.advantages[step] + buffer.values[step])
            slopes.value[row, 0] = 2 * settings.value_coefficient * share * error
            loss += (
                settings.value_coefficient * error * error
                - min(gain, clipped)
                - settings.entropy_coefficient * entropy
            )
        propagate(network, slopes, rows)
    end_gradient(network, slopes)
    return loss * share


@kernel(allocates=False)
def advance(
    learner: Learner,
    reset: Callable[[Floats, Singles, Bits], None],
    play: Callable[[Floats, Singles, Singles], tuple[float, int]],
    rollouts: int,
    effort: int,
) -> bool:
    """Train until `rollouts` are done, or until the work of about `effort` rows is spent.

    The game's rules come as function pointers, so that numba caches one kernel for all games.
    Returns False if training diverged.
    """
    settings, network, slopes, moments, buffer, episode, generator, clock, loss = learner
    capacity = len(buffer.rewards)
    refresh(network)
    while effort > 0 and clock[ROLLOUTS] < rollouts:
        step = clock[PLAYED]
        if step < capacity:
            _look(network, episode, generator)
            for place in range(len(episode.observation)):
                buffer.observations[step, place] = episode.observation[place]
            sample(network, buffer.actions, step, generator)
            buffer.log_probabilities[step] = log_probability(network, 0, buffer.actions, step)
            buffer.values[step] = network.value[0, 0]
            for part in range(len(episode.action)):
                action = buffer.actions[step, part]
                episode.action[part] = action if network.discrete else min(max(action, -1), 1)
            reward, standing = play(episode.state, episode.observation, episode.action)
            buffer.rewards[step], buffer.ended[step] = reward, standing != PLAYING
            if standing != PLAYING:
                reset(episode.state, episode.observation, generator)
            effort -= _ROWS_PER_STEP
            clock[PLAYED] += 1
            if clock[PLAYED] == capacity:
                _look(network, episode, generator)
                buffer.values[capacity] = network.value[0, 0]
                _estimate_advantages(buffer, settings.gamma, settings.gae_lambda)
            continue

        first = clock[LEARNT]
        if first == 0:
            _shuffle(buffer.order, generator)
        end = min(first + settings.batch_size, capacity)
        loss[0] = _learn(learner, first, end)
        effort -= end - first + _ROWS_PER_UPDATE
        clock[UPDATES] += 1
        if not adam_step(
            network.weights.whole,
            slopes.gradient.whole,
            moments,
            clock[UPDATES],
            settings.learning_rate,
            _ADAM_EPSILON,
            settings.max_grad_norm,
        ):
            return False
        refresh(network)
        clock[LEARNT] = end % capacity
        clock[EPOCH] += end == capacity
        if clock[EPOCH] == settings.epochs:
            clock[ROLLOUTS] += 1
            clock[PLAYED] = clock[EPOCH] = 0
    return True
