"""The networks' forward pass, over the first `rows` observations of a chunk."""

import math

import numpy as np

from lexcli.core.arrays import Bits, Integers, Singles
from lexcli.core.kernels import inlined, routine
from lexcli.models.train.compiled.layout import Network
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
from lexcli.simd.matrices import BIASED, apply_head, apply_tanh_layer, dot, multiply

# A word this many bits less likely than the likeliest gets exactly 0. That is far below float32's
# precision, and keeps out subnormal numbers, which are a hundred times slower on some processors.
_NEGLIGIBLE_BITS = 40


@routine
def _add_noise(logits: Singles, noise: Singles, peaks: Singles, rows: int) -> None:
    """Change the logits to base 2, add Gumbel noise, and note each row's largest."""
    for row in range(rows):
        peak = broadcast(-np.inf)
        for word in range(0, noise.shape[1], LANES):
            noisy = load(logits, row, word) * LOG2_E + load(noise, row, word)
            store(logits, row, word, noisy)
            peak = maximum(noisy, peak)
        peaks[0, row] = reduce_max(peak)


@inlined
def _softmax(network: Network, rows: int) -> None:
    message, words, sharpness = network.message, network.words, broadcast(1 / network.temperature)
    for row in range(rows):
        peak = load_broadcast(network.peaks, 0, row)
        for word in range(0, words, LANES):
            power = (load(network.logits, row, word) - peak) * sharpness
            store(message, row, word, maximum(power, -_NEGLIGIBLE_BITS))
    for row in range(rows):
        partition = broadcast(0.0)
        for word in range(0, words, LANES):
            weight = exp2(load(message, row, word)) - 2.0**-_NEGLIGIBLE_BITS
            store(message, row, word, weight)
            partition += weight
        network.partitions[0, row] = reduce_sum(partition)
    for row in range(rows):
        scale = broadcast(np.float32(1) / network.partitions[0, row])
        for word in range(0, words, LANES):
            store(message, row, word, load(message, row, word) * scale)


@routine
def _log_softmax(logits: Singles, offsets: Integers, rows: int) -> None:
    for part in range(len(offsets) - 1):
        start, end = offsets[part], offsets[part + 1]
        for row in range(rows):
            peak, partition = logits[row, start], np.float32(0)
            for choice in range(start, end):
                peak = max(peak, logits[row, choice])
            for choice in range(start, end):
                partition += np.exp(logits[row, choice] - peak)
            log_partition = np.log(partition)
            for choice in range(start, end):
                logits[row, choice] = logits[row, choice] - peak - log_partition


@inlined
def send(network: Network, rows: int) -> None:
    """From the observation and the noise to the logits and their peaks."""
    weights, features, logits = network.weights, network.sender_hidden, network.logits
    apply_tanh_layer(features, network.observation, weights.sender_hidden, rows, network.sees)
    multiply(logits, features, weights.sender_words, rows, network.hidden, network.words, BIASED)
    _add_noise(logits, network.noise, network.peaks, rows)


@inlined
def receive(network: Network, rows: int) -> None:
    """From the message and the receiver's own view to the action head's outputs."""
    weights, inputs = network.weights, network.receiver_input
    for place in range(network.side):
        for row in range(rows):
            inputs[row, network.size + place] = network.observation[row, network.sees + place]
    features = inputs
    if network.released:
        features, width = network.receiver_hidden, network.size + network.side
        apply_tanh_layer(features, inputs, weights.receiver_hidden, rows, width)
    apply_head(network.policy, features, weights.action_head, rows, network.features)


@inlined
def _criticise(network: Network, rows: int) -> None:
    """The released critic's value. Summed in any other order, it would change seeds' rows."""
    features, head, width = network.critic_hidden, network.critic_head, network.hidden
    layer = network.weights.critic_hidden
    apply_tanh_layer(features, network.observation, layer, rows, network.sees)
    for row in range(rows):
        sums = broadcast(0.0)
        for unit in range(width - LANES, -1, -LANES):
            sums += load(features, row, unit) * load(head, 0, unit)
        network.value[row, 0] = reduce_sum(sums) + head[0, width]


@routine
def refresh(network: Network) -> None:
    """Work out what follows from the weights alone. Call it whenever they have changed."""
    weights, words, head = network.weights, network.words, network.critic_head
    for part in range(network.std.shape[1]):
        network.std[0, part] = math.exp(weights.log_std[0, part])
    if network.released:
        for unit in range(network.hidden + 1):
            head[0, unit] = dot(weights.critic_wide, unit, weights.value_head, 0, words)
        head[0, network.hidden] += weights.value_head[0, words]


@routine
def forward(network: Network, rows: int, generator: Bits) -> None:
    """Find the policy and the value, through a soft message with fresh noise."""
    weights = network.weights
    draw_gumbel(network.noise, rows, generator)
    send(network, rows)
    _softmax(network, rows)
    if network.released:
        _criticise(network, rows)
    else:
        apply_head(network.value, network.message, weights.value_head, rows, network.words)
    receive(network, rows)
    if network.discrete:
        _log_softmax(network.policy, network.offsets, rows)
