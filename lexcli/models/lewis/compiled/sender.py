"""The sender's ends, which both estimators share: from objects to states, and on to logits."""

from typing import NamedTuple

from lexcli.core.arrays import Integers
from lexcli.core.kernels import inlined, routine
from lexcli.models.lewis.compiled.gru import (
    Gru,
    add_node,
    at_depth,
    embed_symbols,
    embed_symbols_backward,
    open_depth,
    step,
    step_backward,
)
from lexcli.models.lewis.compiled.layers import (
    Layer,
    Tensor,
    linear,
    linear_backward,
    refresh,
    rows_of,
    see,
    see_backward,
    zero,
)


class Sender(NamedTuple):
    see: Layer
    folded: Tensor
    """`see` and the GRU's hidden layer as one layer, which both being linear allows."""
    gru: Gru
    """The last row of its embedding is the learnt first input."""
    choose: Layer
    logits: Tensor
    """By node."""
    nodes: Integers
    """The node that chooses each position's symbol, by position and episode."""


class Rules(NamedTuple):
    size: int
    """The number of real symbols, and so the end mark's own number."""
    length: int
    soft: bool
    batch_size: int
    length_cost: float
    entropy_coefficient: float
    temperature: float


@inlined
def _folds(sender: Sender) -> bool:
    """Whether it is cheaper to multiply a row for each feature than one for each root."""
    return bool(sender.gru.tree.starts[1] > 2 * sender.see.inputs)


@inlined
def _folded_layer(sender: Sender) -> Layer:
    value, gradient = sender.folded
    return Layer(value, gradient, sender.see.inputs, sender.gru.hidden_layer.outputs, 0, value)


@routine
def look(sender: Sender, features: Integers, objects: Integers) -> None:
    """Plant a root for each target, with one child. Equal targets should be neighbours."""
    gru, tree = sender.gru, sender.gru.tree
    open_depth(tree, 0)
    for episode in range(len(objects)):
        if episode == 0 or objects[episode, 0] != objects[episode - 1, 0]:
            add_node(tree, 0, -1, objects[episode, 0])  # A root's input is its object.
        sender.nodes[0, episode] = tree.starts[1] - 1
    roots = tree.starts[1]
    see(gru.states.value[:roots], tree.inputs, features, sender.see)
    if _folds(sender):
        whole, inputs = Tensor(sender.see.value, sender.see.gradient), sender.see.inputs
        for first, stop in ((0, inputs), (inputs, inputs + 1)):
            folded, biased = rows_of(sender.folded, first, stop), first == inputs
            linear(folded, rows_of(whole, first, stop), gru.hidden_layer, biased)
        see(gru.hidden_gates.value[:roots], tree.inputs, features, _folded_layer(sender))
    else:
        states = at_depth(gru.states, tree, 0)
        linear(at_depth(gru.hidden_gates, tree, 0), states, gru.hidden_layer, True)
    open_depth(tree, 1)
    for root in range(roots):
        add_node(tree, 1, root, len(gru.embedding.value) - 1)
    for episode in range(len(objects)):
        sender.nodes[0, episode] += roots
    embed_symbols(gru)
    refresh(sender.choose)


@routine
def look_backward(sender: Sender, features: Integers) -> None:
    gru, tree = sender.gru, sender.gru.tree
    gates, states = at_depth(gru.hidden_gates, tree, 0), at_depth(gru.states, tree, 0)
    embed_symbols_backward(gru)
    if _folds(sender):
        whole, inputs = Tensor(sender.see.value, sender.see.gradient), sender.see.inputs
        zero(sender.folded.gradient, inputs + 1)
        see_backward(gates.gradient, tree.inputs, features, _folded_layer(sender))
        for first, stop in ((0, inputs), (inputs, inputs + 1)):
            folded, biased = rows_of(sender.folded, first, stop), first == inputs
            linear_backward(folded, rows_of(whole, first, stop), gru.hidden_layer, biased)
    else:
        linear_backward(gates, states, gru.hidden_layer, True)
    see_backward(states.gradient, tree.inputs, features, sender.see)


@inlined
def think(sender: Sender, depth: int) -> None:
    """Work out the states and logits at `depth`, which choose the symbols at `depth` − 1."""
    gru, tree = sender.gru, sender.gru.tree
    step(gru, depth)
    logits = at_depth(sender.logits, tree, depth)
    linear(logits, at_depth(gru.states, tree, depth), sender.choose, True)


@inlined
def think_backward(sender: Sender, depth: int) -> None:
    gru, tree = sender.gru, sender.gru.tree
    logits = at_depth(sender.logits, tree, depth)
    linear_backward(logits, at_depth(gru.states, tree, depth), sender.choose, True)
    step_backward(gru, depth)
