"""Proximal policy optimisation (Schulman et al., 2017), step for step as in Stable-Baselines3."""

import math
from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Bits, Booleans, Floats, Integers, Singles
from lexcli.core.generator import below
from lexcli.core.kernels import inlined, kernel, routine
from lexcli.models.train.compiled.backward import backward, begin_backward, end_backward
from lexcli.models.train.compiled.forward import forward, refresh
from lexcli.models.train.compiled.layout import CHUNK, Gradients, Network, Transposes
from lexcli.models.train.compiled.policy import log_probability, policy_backward, sample
from lexcli.models.train.compiled.worlds import Worlds, act, begin
from lexcli.models.train.game import PLAYING, TRUNCATED, Reset, Step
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
    done: Booleans
    advantages: Singles
    order: Integers
    ratios: Singles
    """For the rows of one chunk: an action's probability now, over that when it was drawn."""


class Learner(NamedTuple):
    hyperparameters: Hyperparameters
    network: Network
    gradients: Gradients
    transposes: Transposes
    moments: Singles
    buffer: Buffer
    worlds: Worlds
    generator: Bits
    clock: Integers
    loss: Floats
    """That of the latest minibatch."""


@inlined
def _look(learner: Learner) -> float:
    """Pass the game's observation through the networks, and return its value."""
    network, observations = learner.network, learner.worlds.observations
    for place in range(observations.shape[1]):
        network.observation[0, place] = observations[0, place]
    forward(network, 1, learner.generator)
    value: float = network.value[0, 0]
    return value


@inlined
def _estimate_advantages(buffer: Buffer, gamma: float, gae_lambda: float) -> None:
    advantage = 0.0
    for step in range(len(buffer.rewards) - 1, -1, -1):
        later = 0.0 if buffer.done[step] else buffer.values[step + 1] + gae_lambda * advantage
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
    """The shift and scale of a minibatch's advantages. A lone one has no deviation, and stays."""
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
    settings, network, gradients, transposes, _, buffer = learner[:6]
    shift, scale = _standardisation(buffer, first, end)
    share, loss = 1 / (end - first), 0.0
    d_entropy = np.float32(-settings.entropy_coefficient * share)
    begin_backward(network, gradients, transposes)
    for start in range(first, end, CHUNK):
        rows = min(CHUNK, end - start)
        for place in range(buffer.observations.shape[1]):
            for row in range(rows):
                step = buffer.order[start + row]
                network.observation[row, place] = buffer.observations[step, place]
        forward(network, rows, learner.generator)
        ratios = buffer.ratios
        for row in range(rows):
            step = buffer.order[start + row]
            now = log_probability(network, row, buffer.actions, step)
            ratios[row] = now - buffer.log_probabilities[step]
        for row in range(rows):
            ratios[row] = np.exp(ratios[row])
        for row in range(rows):
            step, ratio = buffer.order[start + row], ratios[row]
            advantage = (buffer.advantages[step] - shift) * scale
            surrogate = advantage * ratio
            clipped = advantage * min(max(ratio, 1 - settings.clip_range), 1 + settings.clip_range)
            d_log_probability = np.float32(-share * surrogate * (surrogate <= clipped))
            entropy = policy_backward(
                network, gradients, row, buffer.actions, step, d_log_probability, d_entropy
            )
            error = network.value[row, 0] - (buffer.advantages[step] + buffer.values[step])
            gradients.value[row, 0] = 2 * settings.value_coefficient * share * error
            loss += (
                settings.value_coefficient * error * error
                - min(surrogate, clipped)
                - settings.entropy_coefficient * entropy
            )
        backward(network, gradients, transposes, rows)
    end_backward(network, gradients)
    return loss * share


@inlined
def _collect(learner: Learner, reset: Reset, play: Step, step: int) -> None:
    """Play one step into the buffer. An episode runs on from one rollout into the next."""
    network, buffer, worlds = learner.network, learner.buffer, learner.worlds
    buffer.values[step] = _look(learner)
    for place in range(worlds.observations.shape[1]):
        buffer.observations[step, place] = worlds.observations[0, place]
    sample(network, buffer.actions, step, learner.generator)
    buffer.log_probabilities[step] = log_probability(network, 0, buffer.actions, step)
    reward, outcome = act(play, worlds, 0, buffer.actions[step], learner.generator)
    if outcome & TRUNCATED:
        reward += learner.hyperparameters.gamma * _look(learner)
    buffer.rewards[step], buffer.done[step] = reward, outcome != PLAYING
    if outcome != PLAYING:
        begin(reset, worlds, 0, learner.generator)


@kernel(allocates=False)
def advance(learner: Learner, reset: Reset, play: Step, rollouts: int, effort: int) -> bool:
    """Train until `rollouts` are done, or until the work of about `effort` rows is spent.

    Returns False if training diverged.
    """
    settings, network, gradients, _, moments, buffer, worlds, generator, clock, loss = learner
    capacity = len(buffer.rewards)
    refresh(network)
    while effort > 0 and clock[ROLLOUTS] < rollouts:
        if clock[PLAYED] < capacity:
            if clock[ROLLOUTS] == clock[PLAYED] == 0:
                begin(reset, worlds, 0, generator)
            _collect(learner, reset, play, clock[PLAYED])
            effort -= _ROWS_PER_STEP
            clock[PLAYED] += 1
            if clock[PLAYED] == capacity:
                buffer.values[capacity] = _look(learner)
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
            network.weights.flat,
            gradients.weights.flat,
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
