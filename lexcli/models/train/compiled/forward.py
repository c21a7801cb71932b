"""The networks' forward pass, over the first `rows` observations of a chunk.

Rows pass in bands of a `height`: ONE for a step of play, and else FOUR. What the last band holds
beyond `rows` is never used.
"""

import math
from typing import Any

import numpy as np

from lexcli.core.arrays import Bits, Integers, Singles
from lexcli.core.kernels import inlined, routine
from lexcli.models.train.compiled.layout import Network
from lexcli.simd.functions import LOG2_E, draw_gumbel, exp2
from lexcli.simd.lanes import (
    FOUR,
    LANES,
    band,
    broadcast,
    load,
    load_broadcast,
    maximum,
    repeat,
    store,
    store_maxima,
    store_sums,
)
from lexcli.simd.matrices import apply_head, apply_layer, apply_tanh_layer, dot

# A word this many bits less likely than the likeliest gets exactly 0. That is far below float32's
# precision, and keeps out subnormal numbers, which are a hundred times slower on some processors.
_NEGLIGIBLE_BITS = 40


@inlined
def _add_noise(logits: Singles, noise: Singles, peaks: Singles, rows: int, height: Any) -> None:
    """Change the logits to base 2, add Gumbel noise, and note each row's largest."""
    for row in range(0, rows, len(height)):
        lines, peak = band(height, row, 1), repeat(-np.inf, height)
        for word in range(0, noise.shape[1], LANES):
            noisy = load(logits, lines, word) * LOG2_E + load(noise, lines, word)
            store(logits, lines, word, noisy)
            peak = maximum(noisy, peak)
        store_maxima(peaks, 0, row, peak)


@inlined
def _softmax(network: Network, rows: int, height: Any) -> None:
    """In short loops, as the processor overlaps more of their iterations than of a long one's."""
    message, words, sharpness = network.message, network.words, broadcast(1 / network.temperature)
    for row in range(0, rows, len(height)):
        lines = band(height, row, 1)
        peak = load_broadcast(network.peaks, 0, lines)
        for word in range(0, words, LANES):
            power = (load(network.logits, lines, word) - peak) * sharpness
            store(message, lines, word, maximum(power, -_NEGLIGIBLE_BITS))
    for row in range(rows):
        for word in range(0, words, LANES):
            store(message, row, word, exp2(load(message, row, word)) - 2.0**-_NEGLIGIBLE_BITS)
    scales = network.scales
    for row in range(0, rows, len(height)):
        partition = repeat(0.0, height)
        for word in range(0, words, LANES):
            partition += load(message, band(height, row, 1), word)
        store_sums(scales, 0, row, partition)
    for row in range(rows):
        scales[0, row] = np.float32(1) / scales[0, row]
    for row in range(0, rows, len(height)):
        lines = band(height, row, 1)
        scale = load_broadcast(scales, 0, lines)
        for word in range(0, words, LANES):
            store(message, lines, word, load(message, lines, word) * scale)


@routine
def _log_softmax(logits: Singles, offsets: Integers, rows: int) -> None:
    for part in range(len(offsets) - 1):
        start, end = offsets[part], offsets[part + 1]
        for row in range(rows):
            peak, partition = logits[start, row], np.float32(0)
            for choice in range(start, end):
                peak = max(peak, logits[choice, row])
            for choice in range(start, end):
                partition += np.exp(logits[choice, row] - peak)
            log_partition = np.log(partition)
            for choice in range(start, end):
                logits[choice, row] = logits[choice, row] - peak - log_partition


@inlined
def send(network: Network, rows: int, height: Any) -> None:
    """From the observation and the noise to the logits and their peaks."""
    weights, features, logits = network.weights, network.sender_hidden, network.logits
    seen, hidden = network.observation, network.hidden
    apply_tanh_layer(features, seen, weights.sender_hidden, rows, network.sees, height)
    apply_layer(logits, features, weights.sender_words, rows, hidden, network.words, height)
    _add_noise(logits, network.noise, network.peaks, rows, height)


@inlined
def receive(network: Network, rows: int, height: Any) -> None:
    """From the message and the receiver's own view to the action head's outputs."""
    weights, inputs = network.weights, network.receiver_input
    for place in range(network.side):
        for row in range(rows):
            inputs[row, network.size + place] = network.observation[row, network.sees + place]
    features = inputs
    if network.released:
        features, width = network.receiver_hidden, network.size + network.side
        apply_tanh_layer(features, inputs, weights.receiver_hidden, rows, width, height)
    apply_head(network.policy, features, weights.action_head, rows, network.features, height)


@inlined
def _criticise(network: Network, rows: int, height: Any) -> None:
    """The released critic's value. Summed in any other order, it would change seeds' rows."""
    features, head, width = network.critic_hidden, network.critic_head, network.hidden
    layer = network.weights.critic_hidden
    apply_tanh_layer(features, network.observation, layer, rows, network.sees, height)
    for row in range(0, rows, len(height)):
        sums = repeat(0.0, height)
        for unit in range(width - LANES, -1, -LANES):
            sums += load(features, band(height, row, 1), unit) * load(head, 0, unit)
        store_sums(network.value, 0, row, sums)
    bias = head[0, width]
    for row in range(rows):
        network.value[0, row] += bias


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


@inlined
def forward_in_bands(network: Network, rows: int, height: Any, generator: Bits) -> None:
    """Find the policy and the value, through a soft message with fresh noise."""
    weights, message = network.weights, network.message
    draw_gumbel(network.noise, rows, generator)
    send(network, rows, height)
    _softmax(network, rows, height)
    if not network.released:
        apply_head(network.value, message, weights.value_head, rows, network.words, height)
    receive(network, rows, height)
    if network.released:
        _criticise(network, rows, height)
    if network.discrete:
        _log_softmax(network.policy, network.offsets, rows)


@routine
def forward(network: Network, rows: int, generator: Bits) -> None:
    forward_in_bands(network, rows, FOUR, generator)
