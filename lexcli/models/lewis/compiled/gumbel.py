"""Messages of soft symbols, drawn by the Gumbel-Softmax, which the gradient passes through.

Soft symbols are all different, so after the sender's first step each episode has nodes of its own.
The row of `symbols` for a position and an episode is position × episodes + episode.
"""

from lexcli.core.arrays import Singles
from lexcli.core.kernels import routine
from lexcli.models.lewis.compiled.gru import (
    Gru,
    add_node,
    embed_soft,
    embed_soft_backward,
    open_depth,
    step,
    zero_gradients,
)
from lexcli.models.lewis.compiled.layers import Tensor, add_to, softmax, zero
from lexcli.models.lewis.compiled.sender import Rules, Sender, think, think_backward
from lexcli.models.lewis.compiled.tasks import Answers
from lexcli.simd.lanes import LANES, load
from lexcli.simd.matrices import dot


@routine
def speak_softly(
    sender: Sender, rules: Rules, symbols: Tensor, noise: Singles, scales: Singles
) -> None:
    tree, choices, episodes = sender.gru.tree, sender.choose.outputs, len(noise)
    sharpness = 1 / rules.temperature
    for position in range(rules.length):
        depth, first = position + 1, position * episodes
        think(sender, depth)
        for episode in range(episodes):
            node = sender.nodes[position, episode]
            for choice in range(choices):
                gumbel = noise[episode, position * choices + choice]
                logit = sender.logits.value[node, choice] + gumbel
                symbols.value[first + episode, choice] = logit * sharpness
        soft = symbols.value[first : first + episodes]
        softmax(soft, soft, 0, choices, scales)
        if depth < rules.length:
            inputs = embed_soft(sender.gru, symbols, first, first + episodes)
            open_depth(tree, depth + 1)
            for episode in range(episodes):
                parent = sender.nodes[position, episode]
                sender.nodes[depth, episode] = add_node(tree, depth + 1, parent, inputs + episode)


@routine
def listen_softly(
    receiver: Gru, rules: Rules, symbols: Tensor, answers: Answers, episodes: int
) -> None:
    """Read the symbols and the end mark. Weigh each answer by the chance of ending there."""
    tree, last = receiver.tree, len(answers.nodes) - 1
    inputs = embed_soft(receiver, symbols, 0, rules.length * episodes)
    for episode in range(episodes):
        answers.nodes[last, episode], answers.weights[last, episode] = 0, 1 / rules.batch_size
    for position in range(rules.length + 1):
        open_depth(tree, position + 1)
        for episode in range(episodes):
            row, parent = position * episodes + episode, answers.nodes[last, episode]
            heard = inputs + row if position < rules.length else rules.size
            answers.nodes[last, episode] = node = add_node(tree, position + 1, parent, heard)
            if position < last:
                ending = answers.weights[last, episode] * symbols.value[row, rules.size]
                answers.nodes[position, episode], answers.weights[position, episode] = node, ending
                answers.weights[last, episode] -= ending
        step(receiver, position + 1)


@routine
def ending_backward(rules: Rules, symbols: Tensor, answers: Answers, episodes: int) -> float:
    """Begin the symbols' gradient with that of the answers' weights. Returns the weighted loss."""
    zero(symbols.gradient, rules.length * episodes)
    objective, last = 0.0, len(answers.nodes) - 1
    for episode in range(episodes):
        # `later` is the expected loss of going past a position, and `reach` its chance.
        later = answers.losses[last, episode] + rules.length_cost * (rules.length + 1)
        reach = answers.weights[last, episode]
        for position in range(last - 1, -1, -1):
            row = position * episodes + episode
            here = answers.losses[position, episode] + rules.length_cost * (position + 1)
            reach += answers.weights[position, episode]
            symbols.gradient[row, rules.size] = reach * (here - later)
            later += symbols.value[row, rules.size] * (here - later)
        objective += later / rules.batch_size
    return objective


@routine
def speak_softly_backward(sender: Sender, rules: Rules, symbols: Tensor, episodes: int) -> None:
    logits, width, sharpness = sender.logits, symbols.value.shape[1], 1 / rules.temperature
    zero(logits.gradient, sender.gru.tree.starts[rules.length + 1])
    zero_gradients(sender.gru, rules.length, (rules.length - 1) * episodes)
    for position in range(rules.length - 1, -1, -1):
        first = position * episodes
        if position + 1 < rules.length:
            embed_soft_backward(sender.gru, symbols, first, first + episodes)
        for episode in range(episodes):
            row, node = first + episode, sender.nodes[position, episode]
            mean = dot(symbols.value, row, symbols.gradient, row, width)
            for column in range(0, width, LANES):
                centred = (load(symbols.gradient, row, column) - mean) * sharpness
                add_to(logits.gradient, node, column, load(symbols.value, row, column) * centred)
        think_backward(sender, position + 1)
