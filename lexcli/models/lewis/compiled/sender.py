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
    see,
    see_backward,
)


class Sender(NamedTuple):
    see: Layer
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
    open_depth(tree, 1)
    for root in range(roots):
        add_node(tree, 1, root, len(gru.embedding.value) - 1)
    for episode in range(len(objects)):
        sender.nodes[0, episode] += roots
    embed_symbols(gru)


@inlined
def look_backward(sender: Sender, features: Integers) -> None:
    gru, tree = sender.gru, sender.gru.tree
    embed_symbols_backward(gru)
    see_backward(gru.states.gradient[: tree.starts[1]], tree.inputs, features, sender.see)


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
