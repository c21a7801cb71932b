"""Messages of discrete symbols, and the REINFORCE gradient of the sender that chose them."""

from typing import NamedTuple

from lexcli.core.arrays import Floats, Integers, Singles
from lexcli.core.kernels import inlined, routine
from lexcli.models.lewis.compiled.gru import (
    Gru,
    child,
    open_depth,
    step,
    zero_gradients,
)
from lexcli.models.lewis.compiled.layers import NORMALISER, softmax, zero
from lexcli.models.lewis.compiled.sender import Rules, Sender, think, think_backward
from lexcli.simd.lanes import LANES, broadcast, load, reduce_sum, store

LOSS, COST, OBJECTIVE = 0, 1, 2
"""The places in `means` of the task's loss, the length's cost and all that is minimised. The first
two are places in `baselines` too."""


class Messages(NamedTuple):
    symbols: Integers
    """By episode and position. What follows a message's end means nothing."""
    lengths: Integers
    """Without the end mark."""
    probabilities: Singles
    """Like the arrays below, by the sender's node."""
    scales: Singles
    bonuses: Floats
    """What the node's entropy counts for."""


@inlined
def _sample(probabilities: Singles, node: int, choices: int, uniform: float) -> int:
    """Invert the cumulative distribution, with no branch to mispredict."""
    symbol, below = 0, probabilities[node, 0]
    for choice in range(1, choices):
        symbol += below <= uniform
        below += probabilities[node, choice]
    return symbol


@inlined
def _likeliest(logits: Singles, node: int, choices: int) -> int:
    symbol = 0
    for choice in range(1, choices):
        if logits[node, choice] > logits[node, symbol]:
            symbol = choice
    return symbol


@routine
def speak(
    sender: Sender, rules: Rules, messages: Messages, noise: Singles, episodes: int, sampling: bool
) -> None:
    """Choose each symbol by its uniform `noise` if `sampling`, and else take the likeliest."""
    tree, logits, choices = sender.gru.tree, sender.logits.value, sender.choose.outputs
    probabilities, lengths = messages.probabilities, messages.lengths
    for episode in range(episodes):
        lengths[episode] = 0
    for position in range(rules.length):
        depth = position + 1
        think(sender, depth)
        first, stop = tree.starts[depth], tree.starts[depth + 1]
        softmax(probabilities[first:], logits[first:stop], 0, choices, messages.scales[first:])
        open_depth(tree, depth + 1)
        for episode in range(episodes):
            if lengths[episode] < position:
                continue
            node = sender.nodes[position, episode]
            if sampling:
                symbol = _sample(probabilities, node, choices, noise[episode, position])
            else:
                symbol = _likeliest(logits, node, choices)
            messages.symbols[episode, position] = symbol
            if symbol != rules.size:
                lengths[episode] = depth
                if depth < rules.length:
                    sender.nodes[depth, episode] = child(tree, depth + 1, node, symbol)


@routine
def listen(receiver: Gru, rules: Rules, messages: Messages, nodes: Integers, episodes: int) -> None:
    """Put in `nodes` the state after each message's end mark. All of those count as deepest."""
    tree = receiver.tree
    for episode in range(episodes):
        nodes[episode] = 0
    for position in range(rules.length + 1):
        depth = position + 1
        open_depth(tree, depth)
        for episode in range(episodes):
            if position == rules.length:
                nodes[episode] = child(tree, depth, nodes[episode], rules.size)
            elif position < messages.lengths[episode]:
                symbol = messages.symbols[episode, position]
                nodes[episode] = child(tree, depth, nodes[episode], symbol)
        step(receiver, depth)


@routine
def reinforce(
    sender: Sender,
    rules: Rules,
    messages: Messages,
    losses: Floats,
    baselines: Floats,
    means: Floats,
) -> None:
    """Carry advantage × log p − λ × entropy / n back to the sender's roots, and add to `means`."""
    logits, probabilities, bonuses = sender.logits, messages.probabilities, messages.bonuses
    first, stop = sender.gru.tree.starts[1], sender.gru.tree.starts[rules.length + 1]
    share = 1 / rules.batch_size
    zero(logits.gradient, stop)
    for node in range(first, stop):
        bonuses[node] = 0
    objective = 0.0
    for episode in range(len(losses)):
        loss, with_end = losses[episode], messages.lengths[episode] + 1
        cost = rules.length_cost * with_end
        advantage = share * (loss - baselines[LOSS] + cost - baselines[COST])
        bonus = share * rules.entropy_coefficient / with_end
        for position in range(min(with_end, rules.length)):
            node, symbol = sender.nodes[position, episode], messages.symbols[episode, position]
            logits.gradient[node, symbol] += advantage
            bonuses[node] += bonus
            objective += advantage * (
                logits.value[node, symbol] - messages.scales[node, NORMALISER]
            )
        means[LOSS] += share * loss
        means[COST] += share * cost
        objective += share * loss
    # By logit k, log p(s) has the gradient [k = s] − p(k), and −entropy p(k) × (logit k − mean).
    for node in range(first, stop):
        advantages = weighted = broadcast(0.0)
        for column in range(0, logits.value.shape[1], LANES):
            advantages += load(logits.gradient, node, column)
            weighted += load(probabilities, node, column) * load(logits.value, node, column)
        advantage, mean_logit = reduce_sum(advantages), reduce_sum(weighted)
        for column in range(0, logits.value.shape[1], LANES):
            pull = (load(logits.value, node, column) - mean_logit) * bonuses[node] - advantage
            gradient = load(logits.gradient, node, column)
            store(
                logits.gradient, node, column, gradient + load(probabilities, node, column) * pull
            )
        objective -= bonuses[node] * (messages.scales[node, NORMALISER] - mean_logit)
    means[OBJECTIVE] += objective
    zero_gradients(sender.gru, rules.length, 0)
    for depth in range(rules.length, 0, -1):
        think_backward(sender, depth)
