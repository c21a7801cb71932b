"""Proximal policy optimisation (Schulman et al., 2017), step for step as in Stable-Baselines3."""

import math
from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Bits, Booleans, Floats, Integers, Singles
from lexcli.core.generator import below
from lexcli.core.kernels import inlined, kernel
from lexcli.models.train.compiled.backward import backward, begin_backward, end_backward
from lexcli.models.train.compiled.forward import forward, forward_in_bands, refresh
from lexcli.models.train.compiled.layout import CHUNK, Gradients, Network, Transposes
from lexcli.models.train.compiled.policy import find_log_probabilities, policy_backward, sample
from lexcli.models.train.compiled.worlds import Worlds, act, begin
from lexcli.models.train.game import PLAYING, TRUNCATED, Reset, Step
from lexcli.simd.adam import adam_step
from lexcli.simd.lanes import ONE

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
    order: Bits
    """The steps, shuffled. Unsigned, as numba then need not check for negative indices."""


class Chunk(NamedTuple):
    """What the loss needs of the steps in the networks."""

    log_probabilities: Singles
    """Those of the actions when they were drawn."""
    ratios: Singles
    """An action's probability now, over that."""
    advantages: Singles
    returns: Singles
    losses: Floats
    """Their sum is the loss of the latest minibatch."""


class Learner(NamedTuple):
    hyperparameters: Hyperparameters
    network: Network
    gradients: Gradients
    transposes: Transposes
    moments: Singles
    buffer: Buffer
    chunk: Chunk
    worlds: Worlds
    generator: Bits
    clock: Integers


@inlined
def _show(network: Network, worlds: Worlds) -> None:
    for place in range(worlds.observations.shape[1]):
        network.observation[0, place] = worlds.observations[0, place]


@inlined
def _bootstrap(learner: Learner) -> float:
    """The value of where play was cut off."""
    _show(learner.network, learner.worlds)
    forward(learner.network, 1, learner.generator)
    value: float = learner.network.value[0, 0]
    return value


@inlined
def _estimate_advantages(buffer: Buffer, gamma: float, gae_lambda: float) -> None:
    advantage = 0.0
    for step in range(len(buffer.rewards) - 1, -1, -1):
        later = 0.0 if buffer.done[step] else buffer.values[step + 1] + gae_lambda * advantage
        advantage = buffer.rewards[step] + gamma * later - buffer.values[step]
        buffer.advantages[step] = advantage


@inlined
def _shuffle(order: Bits, generator: Bits) -> None:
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


@inlined
def _recall(network: Network, buffer: Buffer, chunk: Chunk, order: Bits) -> None:
    """Copy these steps side by side, so that the loops over them can use vectors."""
    for place in range(buffer.observations.shape[1]):
        for row in range(len(order)):
            network.observation[row, place] = buffer.observations[order[row], place]
    for part in range(buffer.actions.shape[1]):
        for row in range(len(order)):
            network.actions[part, row] = buffer.actions[order[row], part]
    for row in range(len(order)):
        step = order[row]
        chunk.log_probabilities[row] = buffer.log_probabilities[step]
        chunk.advantages[row] = buffer.advantages[step]
        chunk.returns[row] = buffer.advantages[step] + buffer.values[step]


@inlined
def _learn(learner: Learner, first: int, end: int) -> None:
    """Find the gradient of the loss on the steps order[first:end]."""
    settings, network, gradients, transposes, _, buffer, chunk = learner[:7]
    old_log_probabilities, ratios, advantages, returns, losses = chunk
    shift, scale = _standardisation(buffer, first, end)
    share, low, high = 1 / (end - first), 1 - settings.clip_range, 1 + settings.clip_range
    d_entropy = -settings.entropy_coefficient * share
    for row in range(CHUNK):
        losses[row] = 0
    begin_backward(network, gradients, transposes)
    for start in range(first, end, CHUNK):
        rows = min(CHUNK, end - start)
        _recall(network, buffer, chunk, buffer.order[start : start + rows])
        forward(network, rows, learner.generator)
        find_log_probabilities(network, rows)
        for row in range(rows):
            ratios[row] = np.exp(network.log_probabilities[0, row] - old_log_probabilities[row])
        for row in range(rows):
            advantage = (advantages[row] - shift) * scale
            surrogate = advantage * ratios[row]
            clipped = advantage * min(max(ratios[row], low), high)
            gradients.log_probabilities[0, row] = -share * surrogate * (surrogate <= clipped)
            losses[row] -= share * min(surrogate, clipped)
        for row in range(rows):
            error = network.value[0, row] - returns[row]
            gradients.value[0, row] = 2 * settings.value_coefficient * share * error
            losses[row] += share * settings.value_coefficient * error * error
        losses[0] += d_entropy * policy_backward(network, gradients, rows, np.float32(d_entropy))
        backward(network, gradients, transposes, rows)
    end_backward(network, gradients)


@inlined
def _collect(learner: Learner, reset: Reset, play: Step, step: int) -> None:
    """Play one step into the buffer. An episode runs on from one rollout into the next."""
    network, buffer, worlds = learner.network, learner.buffer, learner.worlds
    _show(network, worlds)
    forward_in_bands(network, 1, ONE, learner.generator)
    sample(network, learner.generator)
    find_log_probabilities(network, 1)
    for place in range(worlds.observations.shape[1]):
        buffer.observations[step, place] = worlds.observations[0, place]
    for part in range(len(network.actions)):
        buffer.actions[step, part] = network.actions[part, 0]
    buffer.values[step] = network.value[0, 0]
    buffer.log_probabilities[step] = network.log_probabilities[0, 0]
    reward, outcome = act(play, worlds, 0, buffer.actions[step], learner.generator)
    if outcome & TRUNCATED:
        reward += learner.hyperparameters.gamma * _bootstrap(learner)
    buffer.rewards[step], buffer.done[step] = reward, outcome != PLAYING
    if outcome != PLAYING:
        begin(reset, worlds, 0, learner.generator)


@kernel(allocates=False)
def advance(learner: Learner, reset: Reset, play: Step, rollouts: int, effort: int) -> bool:
    """Train until `rollouts` are done, or until the work of about `effort` rows is spent.

    Returns False if training diverged.
    """
    settings, network, gradients, _, moments, buffer, _, worlds, generator, clock = learner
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
                buffer.values[capacity] = _bootstrap(learner)
                _estimate_advantages(buffer, settings.gamma, settings.gae_lambda)
            continue

        first = clock[LEARNT]
        if first == 0:
            _shuffle(buffer.order, generator)
        end = min(first + settings.batch_size, capacity)
        _learn(learner, first, end)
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
