"""Back-propagation: from the loss's slopes against the policy and the value, to its gradient.

A minibatch is `begin_gradient`, `propagate` after each chunk's forward pass, then `end_gradient`.
"""

from lexcli.core.arrays import Singles
from lexcli.core.kernels import routine
from lexcli.models.train.agents import HIDDEN
from lexcli.models.train.compiled.layout import Backward, Network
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


@routine
def begin_gradient(network: Network, slopes: Backward) -> None:
    weights = network.weights
    clear(slopes.gradient.whole, 1, weights.whole.shape[1])
    transpose(slopes.sender_words_transposed, weights.sender_words, HIDDEN, network.words)
    if network.released:
        clear(slopes.critic_head, 1, HIDDEN + LANES)
        transpose(slopes.receiver_hidden_transposed, weights.receiver_hidden, network.words, HIDDEN)


@routine
def _softmax_backward(
    gradient: Singles,
    slopes: Singles,
    message: Singles,
    means: Singles,
    rows: int,
    words: int,
    temperature: float,
) -> None:
    """Turn slopes s against a message p into p (s − p·s) / temperature, and add to the biases'."""
    sharpness = broadcast(1 / temperature)
    for row in range(rows):
        means[0, row] = dot(slopes, row, message, row, words)
    for word in range(0, words, LANES):
        bias = load(gradient, HIDDEN, word)
        for row in range(rows):
            excess = load(slopes, row, word) - load_broadcast(means, 0, row)
            slope = load(message, row, word) * sharpness * excess
            store(slopes, row, word, slope)
            bias += slope
        store(gradient, HIDDEN, word, bias)


@routine
def propagate(network: Network, slopes: Backward, rows: int) -> None:
    """Add one chunk's share to the gradient."""
    weights, gradient, words = network.weights, slopes.gradient, network.words
    heard, seen, hidden, message = network.heard, network.observation, slopes.hidden, slopes.message

    # The receiver.
    features, into = (network.receiver_hidden, hidden) if network.released else (heard, message)
    head, width = weights.action_head, network.features
    head_backward(gradient.action_head, into, head, slopes.policy, features, rows, width, True)
    if network.released:
        width = network.size + network.side
        tanh_layer_backward(gradient.receiver_hidden, hidden, features, heard, rows, width)
        multiply(message, hidden, slopes.receiver_hidden_transposed, rows, HIDDEN, words, PLAIN)
    # Side input may lie in the message's padding, which must be zero from here on.
    for word in range(network.size, min(words, network.size + network.side)):
        for row in range(rows):
            heard[row, word] = 0

    # The critic.
    if network.released:
        features, head = network.critic_hidden, network.critic_head
        head_backward(slopes.critic_head, hidden, head, slopes.value, features, rows, HIDDEN, True)
        tanh_layer_backward(gradient.critic_hidden, hidden, features, seen, rows, network.sees)
    else:
        head = weights.value_head
        head_backward(gradient.value_head, message, head, slopes.value, heard, rows, words, False)

    # The sender.
    features, layer = network.sender_hidden, gradient.sender_words
    _softmax_backward(layer, message, heard, network.row_values, rows, words, network.temperature)
    multiply(layer, features, message, HIDDEN, rows, words, TRANSPOSED_ADD)
    multiply(hidden, message, slopes.sender_words_transposed, rows, words, HIDDEN, PLAIN)
    tanh_layer_backward(gradient.sender_hidden, hidden, features, seen, rows, network.sees)


@routine
def end_gradient(network: Network, slopes: Backward) -> None:
    """Share the gradient of `critic_head` between the two layers whose product it is."""
    if network.released:
        weights, gradient, words = network.weights, slopes.gradient, network.words
        joint = slopes.critic_head
        multiply(
            gradient.critic_wide, joint, weights.value_head, HIDDEN + 1, 1, words, TRANSPOSED_ADD
        )
        multiply(gradient.value_head, joint, weights.critic_wide, 1, HIDDEN + 1, words, PLAIN)
        gradient.value_head[0, words] = joint[0, HIDDEN]
