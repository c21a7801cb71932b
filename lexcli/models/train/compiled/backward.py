"""Back-propagation, from the gradients at the policy and the value to those of the weights.

A minibatch is `begin_backward`, `backward` after each chunk's forward pass, then `end_backward`.
"""

from lexcli.core.kernels import inlined, routine
from lexcli.models.train.compiled.layout import Gradients, Network, Transposes
from lexcli.simd.lanes import LANES, broadcast, load, load_broadcast, store
from lexcli.simd.matrices import (
    PLAIN,
    TRANSPOSED_ADD,
    clear,
    dot,
    head_backward,
    multiply,
    tanh_layer_backward,
    transpose,
)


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
    for row in range(rows):
        d.message_means[0, row] = dot(d.message, row, message, row, network.words)
    for word in range(0, network.words, LANES):
        d_bias = load(d.weights.sender_words, network.hidden, word)
        for row in range(rows):
            excess = load(d.message, row, word) - load_broadcast(d.message_means, 0, row)
            d_logit = load(message, row, word) * sharpness * excess
            store(d.logits, row, word, d_logit)
            d_bias += d_logit
        store(d.weights.sender_words, network.hidden, word, d_bias)


@inlined
def _sender_backward(network: Network, d: Gradients, transposes: Transposes, rows: int) -> None:
    features, seen = network.sender_hidden, network.observation
    words, hidden = network.words, network.hidden
    multiply(d.weights.sender_words, features, d.logits, hidden, rows, words, TRANSPOSED_ADD)
    multiply(d.hidden, d.logits, transposes.sender_words, rows, words, hidden, PLAIN)
    tanh_layer_backward(d.weights.sender_hidden, d.hidden, features, seen, rows, network.sees)


@routine
def backward(network: Network, gradients: Gradients, transposes: Transposes, rows: int) -> None:
    """Add one chunk's share to the gradients of the weights."""
    _receiver_backward(network, gradients, transposes, rows)
    _critic_backward(network, gradients, rows)
    _softmax_backward(network, gradients, rows)
    _sender_backward(network, gradients, transposes, rows)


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
