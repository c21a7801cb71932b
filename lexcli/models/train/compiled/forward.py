"""The networks' forward pass, over the first `rows` observations of a chunk."""

import math

import numpy as np

from lexcli.core.arrays import Bits, Integers, Singles
from lexcli.core.kernels import inlined, kernel, routine
from lexcli.models.train.agents import HIDDEN
from lexcli.models.train.compiled.layout import CHUNK, Network
from lexcli.simd.functions import LOG2_E, draw_gumbel, exp2
from lexcli.simd.lanes import (
    LANES,
    broadcast,
    load,
    load_broadcast,
    maximum,
    reduce_max,
    reduce_sum,
    store,
)
from lexcli.simd.matrices import BIASED, apply_head, apply_tanh_layer, clear, dot, multiply

# A word this many bits less likely than the likeliest gets exactly 0. That is far below float32's
# precision, and keeps out subnormal numbers, which are a hundred times slower on some processors.
_NEGLIGIBLE_BITS = 40


@routine
def _add_noise(logits: Singles, noise: Singles, peaks: Singles, rows: int) -> None:
    """Add Gumbel noise to the logits, change to base 2, and note each row's largest."""
    for row in range(rows):
        peak = broadcast(-np.inf)
        for word in range(0, noise.shape[1], LANES):
            noisy = load(logits, row, word) * LOG2_E + load(noise, row, word)
            store(logits, row, word, noisy)
            peak = maximum(noisy, peak)
        peaks[0, row] = reduce_max(peak)


@routine
def _softmax(logits: Singles, peaks: Singles, rows: int, words: int, temperature: float) -> None:
    sums, sharpness = peaks, broadcast(1 / temperature)
    for row in range(rows):
        peak = load_broadcast(peaks, 0, row)
        for word in range(0, words, LANES):
            power = (load(logits, row, word) - peak) * sharpness
            store(logits, row, word, maximum(power, -_NEGLIGIBLE_BITS))
    for row in range(rows):
        running = broadcast(0.0)
        for word in range(0, words, LANES):
            weight = exp2(load(logits, row, word)) - 2.0**-_NEGLIGIBLE_BITS
            store(logits, row, word, weight)
            running += weight
        sums[0, row] = reduce_sum(running)
    for row in range(rows):
        scale = broadcast(np.float32(1) / sums[0, row])
        for word in range(0, words, LANES):
            store(logits, row, word, load(logits, row, word) * scale)


@routine
def _log_softmax(logits: Singles, rows: int) -> None:
    for row in range(rows):
        peak, weight = logits[row, 0], np.float32(0)
        for choice in range(logits.shape[1]):
            peak = max(peak, logits[row, choice])
        for choice in range(logits.shape[1]):
            weight += np.exp(logits[row, choice] - peak)
        log_weight = np.log(weight)
        for choice in range(logits.shape[1]):
            logits[row, choice] = logits[row, choice] - peak - log_weight


@inlined
def _send(network: Network, rows: int) -> None:
    """Leave the sender's noisy logits in `heard`, and each row's largest in `row_values`."""
    weights, hidden = network.weights, network.sender_hidden
    apply_tanh_layer(hidden, network.observation, weights.sender_hidden, rows, network.sees)
    multiply(network.heard, hidden, weights.sender_words, rows, HIDDEN, network.words, BIASED)
    _add_noise(network.heard, network.noise, network.row_values, rows)


@inlined
def _receive(network: Network, rows: int) -> None:
    weights, features = network.weights, network.heard
    for place in range(network.side):
        for row in range(rows):
            features[row, network.size + place] = network.observation[row, network.sees + place]
    if network.released:
        features, width = network.receiver_hidden, network.size + network.side
        apply_tanh_layer(features, network.heard, weights.receiver_hidden, rows, width)
    apply_head(network.policy, features, weights.action_head, rows, network.features)


@routine
def refresh(network: Network) -> None:
    """Work out what follows from the weights alone. Call it whenever they have changed."""
    weights, words = network.weights, network.words
    for action in range(network.deviation.shape[1]):
        network.deviation[0, action] = math.exp(weights.log_std[0, action])
    if network.released:
        for unit in range(HIDDEN + 1):
            network.critic_head[0, unit] = dot(
                weights.critic_wide, unit, weights.value_head, 0, words
            )
        network.critic_head[0, HIDDEN] += weights.value_head[0, words]


@routine
def forward(network: Network, rows: int, generator: Bits) -> None:
    """Find the policy and the value, through a soft message with fresh noise."""
    weights = network.weights
    draw_gumbel(network.noise, rows, generator)
    _send(network, rows)
    _softmax(network.heard, network.row_values, rows, network.words, network.temperature)
    if network.released:
        hidden = network.critic_hidden
        apply_tanh_layer(hidden, network.observation, weights.critic_hidden, rows, network.sees)
        apply_head(network.value, hidden, network.critic_head, rows, HIDDEN)
    else:
        apply_head(network.value, network.heard, weights.value_head, rows, network.words)
    _receive(network, rows)
    if network.discrete:
        _log_softmax(network.policy, rows)


@kernel(allocates=False)
def respond(
    network: Network,
    observations: Singles,
    generator: Bits,
    sampled: bool,
    words: Integers,
    policies: Singles,
) -> None:
    """Say a word for each observation, sampled or the likeliest, and find the reply to it."""
    for first in range(0, len(observations), CHUNK):
        rows = min(CHUNK, len(observations) - first)
        for row in range(rows):
            for place in range(observations.shape[1]):
                network.observation[row, place] = observations[first + row, place]
        if sampled:
            draw_gumbel(network.noise, rows, generator)
        else:
            clear(network.noise, rows, network.words)
        _send(network, rows)
        for row in range(rows):
            word = 0
            while word < network.size - 1 and network.heard[row, word] < network.row_values[0, row]:
                word += 1
            words[first + row] = word
        clear(network.heard, rows, network.words)
        for row in range(rows):
            network.heard[row, words[first + row]] = 1
        _receive(network, rows)
        for row in range(rows):
            for action in range(policies.shape[1]):
                policies[first + row, action] = network.policy[row, action]
