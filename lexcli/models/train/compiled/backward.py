"""Back-propagation, from the gradients at the policy and the value to those of the weights.

A minibatch is `begin_backward`, `backward` after each chunk's forward pass, then `end_backward`.
"""

from lexcli.core.arrays import Bits, Singles
from lexcli.core.kernels import HAS_AVX512, inlined, routine
from lexcli.models.train.compiled.layout import Gradients, Network, Transposes
from lexcli.simd.lanes import FOUR, LANES, band, broadcast, load, load_broadcast, store, store_sums
from lexcli.simd.matrices import (
    PLAIN,
    TRANSPOSED_ADD,
    clear,
    head_backward,
    multiply,
    pair_of_columns,
    products,
    tanh_layer_backward,
    transpose,
)

_TILE = 8 if HAS_AVX512 else 2  # Rows in multiples of this are multiplied at full speed.


@inlined
def begin_backward(network: Network, gradients: Gradients, transposes: Transposes) -> None:
    weights, words, hidden = network.weights, network.words, network.hidden
    clear(gradients.weights.flat, 1, weights.flat.shape[1])
    transpose(transposes.sender_words, weights.sender_words, hidden, words)
    if network.released:
        clear(gradients.critic_head, 1, hidden + LANES)
        transpose(transposes.receiver_hidden, weights.receiver_hidden, words, hidden)


@inlined
def _receiver_backward(network: Network, d: Gradients, transposes: Transposes, rows: int) -> None:
    inputs, words = network.receiver_input, network.words
    features = network.receiver_hidden if network.released else inputs
    d_features = d.hidden if network.released else d.message
    head, width = network.weights.action_head, network.features
    head_backward(d.weights.action_head, d_features, head, d.policy, features, rows, width, True)
    if network.released:
        width = network.size + network.side
        tanh_layer_backward(d.weights.receiver_hidden, d.hidden, features, inputs, rows, width)
        multiply(
            d.message, d.hidden, transposes.receiver_hidden, rows, network.hidden, words, PLAIN
        )
    # The receiver's own view may lie in the message's padding, which must be zero from here on.
    for word in range(network.size, min(words, network.size + network.side)):
        for row in range(rows):
            network.message[row, word] = 0


@inlined
def _critic_backward(network: Network, d: Gradients, rows: int) -> None:
    if network.released:
        features, head, seen = network.critic_hidden, network.critic_head, network.observation
        head_backward(d.critic_head, d.hidden, head, d.value, features, rows, network.hidden, True)
        tanh_layer_backward(d.weights.critic_hidden, d.hidden, features, seen, rows, network.sees)
    else:
        message, head, words = network.message, network.weights.value_head, network.words
        head_backward(d.weights.value_head, d.message, head, d.value, message, rows, words, False)


@inlined
def _softmax_backward(network: Network, d: Gradients, rows: int) -> None:
    """A gradient g at a message p is p (g − p·g) / temperature at its logits and their biases."""
    message, sharpness = network.message, broadcast(1 / network.temperature)
    for row in range(0, rows, 4):
        four = band(FOUR, row, 1)
        store_sums(d.message_means, 0, row, products(d.message, four, message, four, network.words))
    for word in range(0, network.words, LANES):
        d_bias = load(d.weights.sender_words, network.hidden, word)
        for row in range(rows):
            excess = load(d.message, row, word) - load_broadcast(d.message_means, 0, row)
            d_logit = load(message, row, word) * sharpness * excess
            store(d.logits, row, word, d_logit)
            d_bias += d_logit
        store(d.weights.sender_words, network.hidden, word, d_bias)


@inlined
def _find_live_rows(network: Network, d: Gradients, rows: int) -> int:
    """List the rows that have any gradient at the policy, and return how many.

    Clipping leaves a third of a typical minibatch with none. Skipping those changes no sum by a
    bit, if the critic is a network apart and `multiply` meets no lone row, whose order differs.
    """
    inputs, live = network.size + network.side, 0
    may_skip = network.released and rows % _TILE == inputs % 2 == 0 and min(rows, inputs) >= 4
    for row in range(rows):
        is_live = not may_skip
        for output in range(len(d.policy)):
            is_live |= d.policy[output, row] != 0
        d.live_rows[live] = row
        live += is_live
    return live


@routine
def _gather(target: Singles, source: Singles, rows: Bits, count: int) -> None:
    for first in range(0, source.shape[1], 2 * LANES):
        columns = pair_of_columns(first, source.shape[1])
        for place in range(count):
            store(target, place, columns, load(source, rows[place], columns))


@inlined
def _move_live_rows_up(network: Network, d: Gradients, live: int, tiled: int) -> None:
    """The rows from `live` to `tiled` only fill a tile, and get no gradient."""
    for output in range(len(d.policy)):
        for place in range(live):
            d.policy[output, place] = d.policy[output, d.live_rows[place]]
        for place in range(live, tiled):
            d.policy[output, place] = 0
    _gather(network.receiver_hidden, network.receiver_hidden, d.live_rows, live)
    _gather(network.receiver_input, network.receiver_input, d.live_rows, live)
    _gather(d.live_sender_hidden, network.sender_hidden, d.live_rows, live)


@inlined
def _sender_backward(
    network: Network, d: Gradients, transposes: Transposes, rows: int, live: int, tiled: int
) -> None:
    words, hidden, features = network.words, network.hidden, network.sender_hidden
    inputs = d.live_sender_hidden if live < rows else features
    multiply(d.weights.sender_words, inputs, d.logits, hidden, tiled, words, TRANSPOSED_ADD)
    multiply(d.live_hidden, d.logits, transposes.sender_words, tiled, words, hidden, PLAIN)
    # The first layer has lone rows, so its terms go back to their places.
    clear(d.hidden, rows, hidden)
    for unit in range(0, hidden, LANES):
        for place in range(live):
            store(d.hidden, d.live_rows[place], unit, load(d.live_hidden, place, unit))
    seen = network.observation
    tanh_layer_backward(d.weights.sender_hidden, d.hidden, features, seen, rows, network.sees)


@inlined
def backward(network: Network, gradients: Gradients, transposes: Transposes, rows: int) -> None:
    """Add one chunk's share to the gradients of the weights."""
    tiled = live = _find_live_rows(network, gradients, rows)
    if live < rows:
        tiled = max(4, -(-live // _TILE) * _TILE)
        _move_live_rows_up(network, gradients, live, tiled)
    _receiver_backward(network, gradients, transposes, tiled)
    _critic_backward(network, gradients, rows)
    _softmax_backward(network, gradients, tiled)
    _sender_backward(network, gradients, transposes, rows, live, tiled)


@inlined
def end_backward(network: Network, gradients: Gradients) -> None:
    """Share the gradient of `critic_head` between the two layers whose product it is."""
    if network.released:
        weights, d_weights, d_joint = network.weights, gradients.weights, gradients.critic_head
        words, units = network.words, network.hidden + 1
        multiply(
            d_weights.critic_wide, d_joint, weights.value_head, units, 1, words, TRANSPOSED_ADD
        )
        multiply(d_weights.value_head, d_joint, weights.critic_wide, 1, units, words, PLAIN)
        d_weights.value_head[0, words] = d_joint[0, network.hidden]
