"""A GRU, with PyTorch's equations, unrolled over a batch as a tree.

A state depends only on the root and the inputs so far, so episodes that have those in common share
a node. Each node is multiplied by the hidden weights once, however many children it has, and its
gradient is the sum over them. That is exact, and spares most of the rows of a batch.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Integers, Singles
from lexcli.core.kernels import inlined, routine
from lexcli.models.lewis.compiled.layers import (
    NEGLIGIBLE,
    Layer,
    Tensor,
    add_to,
    linear,
    linear_backward,
    refresh,
    rows_of,
    zero,
)
from lexcli.simd.functions import LOG2_E, exp2, tanh
from lexcli.simd.lanes import LANES, flush, load, maximum, minimum, store


class Tree(NamedTuple):
    """Nodes are numbered by depth: those at depth d are starts[d] up to starts[d + 1]."""

    starts: Integers
    parents: Integers
    inputs: Integers
    """Each node's row of `Gru.input_gates`."""
    children: NDArray[np.int32]
    """By parent and symbol. It is never cleared, so an entry counts only if its node agrees."""


class Gru(NamedTuple):
    """Rows of gates hold the reset, update and new gates side by side."""

    tree: Tree
    embedding: Layer
    """A row for each input symbol. It has no biases."""
    input_layer: Layer
    hidden_layer: Layer
    soft_inputs: Tensor
    """The embeddings of soft symbols."""
    input_gates: Tensor
    """The input layer's outputs: for each row of the embedding, and then for each soft symbol."""
    states: Tensor
    hidden_gates: Tensor
    """The hidden layer's outputs for each node's state, which its children use."""
    gates: Singles
    begun: Singles
    """1 once a node's hidden gates have a gradient. It spares a pass to clear the old one."""


@inlined
def add_node(tree: Tree, depth: int, parent: int, input_row: int) -> int:
    """Add a node at the deepest depth, which `open_depth` has begun."""
    node: int = tree.starts[depth + 1]
    tree.starts[depth + 1] = node + 1
    tree.parents[node], tree.inputs[node] = parent, input_row
    return node


@inlined
def child(tree: Tree, depth: int, parent: int, symbol: int) -> int:
    """The node that follows `parent` on `symbol`, which is added if no episode has reached it."""
    known, fresh = np.int64(tree.children[parent, symbol]), tree.starts[depth + 1]
    # No branch could be predicted, so the next node is always filled in, and counted only if used.
    tree.parents[fresh], tree.inputs[fresh] = parent, symbol
    agrees = (tree.parents[known] == parent) & (tree.inputs[known] == symbol)
    is_new = not (agrees & (tree.starts[depth] <= known) & (known < fresh))
    node: int = known + is_new * (fresh - known)
    tree.children[parent, symbol], tree.starts[depth + 1] = node, fresh + is_new
    return node


@inlined
def open_depth(tree: Tree, depth: int) -> None:
    tree.starts[depth + 1] = tree.starts[depth]


@inlined
def at_depth(tensor: Tensor, tree: Tree, depth: int) -> Tensor:
    return rows_of(tensor, tree.starts[depth], tree.starts[depth + 1])


@routine
def embed_symbols(gru: Gru) -> None:
    """Begin a batch: fold the embedding and the input layer into one table."""
    refresh(gru.embedding)
    refresh(gru.input_layer)
    refresh(gru.hidden_layer)
    table = Tensor(gru.embedding.value, gru.embedding.gradient)
    linear(rows_of(gru.input_gates, 0, len(table.value)), table, gru.input_layer, True)


@routine
def embed_symbols_backward(gru: Gru) -> None:
    table = Tensor(gru.embedding.value, gru.embedding.gradient)
    linear_backward(rows_of(gru.input_gates, 0, len(table.value)), table, gru.input_layer, True)


@routine
def embed_soft(gru: Gru, symbols: Tensor, first: int, stop: int) -> int:
    """Pass these rows of soft symbols through the embedding. Returns the first one's input row."""
    table_rows, inputs = len(gru.embedding.value), rows_of(gru.soft_inputs, first, stop)
    linear(inputs, rows_of(symbols, first, stop), gru.embedding, False)
    gates = rows_of(gru.input_gates, table_rows + first, table_rows + stop)
    linear(gates, inputs, gru.input_layer, True)
    return table_rows + first


@routine
def embed_soft_backward(gru: Gru, symbols: Tensor, first: int, stop: int) -> None:
    table_rows, inputs = len(gru.embedding.value), rows_of(gru.soft_inputs, first, stop)
    zero(inputs.gradient, stop - first)
    gates = rows_of(gru.input_gates, table_rows + first, table_rows + stop)
    linear_backward(gates, inputs, gru.input_layer, True)
    linear_backward(inputs, rows_of(symbols, first, stop), gru.embedding, False)


@inlined
def _sigmoid(value: Any) -> Any:
    return 1.0 / (1.0 + exp2(minimum(maximum(value * -LOG2_E, -30.0), 30.0)))


@routine
def step(gru: Gru, depth: int) -> None:
    """Work out the states at `depth`, given all those above it and the roots' hidden gates."""
    tree, states, gates = gru.tree, gru.states.value, gru.gates
    if depth > 1:
        above = at_depth(gru.states, tree, depth - 1)
        linear(at_depth(gru.hidden_gates, tree, depth - 1), above, gru.hidden_layer, True)
    from_input, from_state, width = gru.input_gates.value, gru.hidden_gates.value, states.shape[1]
    for node in range(tree.starts[depth], tree.starts[depth + 1]):
        parent, row = tree.parents[node], tree.inputs[node]
        for unit in range(0, 2 * width, LANES):
            summed = load(from_input, row, unit) + load(from_state, parent, unit)
            store(gates, node, unit, _sigmoid(summed))
        for unit in range(0, width, LANES):
            reset, update = load(gates, node, unit), load(gates, node, width + unit)
            last = 2 * width + unit
            new = tanh(load(from_input, row, last) + reset * load(from_state, parent, last))
            store(gates, node, last, new)
            store(states, node, unit, new + update * (load(states, parent, unit) - new))


@routine
def zero_gradients(gru: Gru, deepest: int, soft_symbols: int) -> None:
    zero(gru.states.gradient, gru.tree.starts[deepest + 1])
    zero(gru.input_gates.gradient, len(gru.embedding.value) + soft_symbols)
    for node in range(gru.tree.starts[deepest]):
        gru.begun[node] = 0


@routine
def step_backward(gru: Gru, depth: int) -> None:
    """Carry the gradient from `depth`, where it must be complete, to the depth above."""
    tree, states, gates = gru.tree, gru.states, gru.gates
    from_input, from_state, width = gru.input_gates, gru.hidden_gates, states.value.shape[1]
    for node in range(tree.starts[depth], tree.starts[depth + 1]):
        parent, row = tree.parents[node], tree.inputs[node]
        begun, gru.begun[parent] = gru.begun[parent], 1
        for unit in range(0, width, LANES):
            middle, last = width + unit, 2 * width + unit
            reset, update = load(gates, node, unit), load(gates, node, middle)
            new = load(gates, node, last)
            d_state = flush(load(states.gradient, node, unit), NEGLIGIBLE)
            # These three are with respect to each gate's sum, before its sigmoid or tanh.
            d_new = d_state * (1.0 - update) * (1.0 - new * new)
            d_update = d_state * (load(states.value, parent, unit) - new) * update * (1.0 - update)
            d_reset = d_new * load(from_state.value, parent, last) * reset * (1.0 - reset)
            add_to(states.gradient, parent, unit, d_state * update)
            add_to(from_input.gradient, row, unit, d_reset)
            add_to(from_input.gradient, row, middle, d_update)
            add_to(from_input.gradient, row, last, d_new)
            _add_or_set(from_state.gradient, parent, unit, d_reset, begun)
            _add_or_set(from_state.gradient, parent, middle, d_update, begun)
            _add_or_set(from_state.gradient, parent, last, d_new * reset, begun)
    if depth > 1:
        for node in range(tree.starts[depth - 1], tree.starts[depth]):
            if not gru.begun[node]:  # Every message through it ended there.
                zero(from_state.gradient[node:], 1)
        above = at_depth(states, tree, depth - 1)
        linear_backward(at_depth(from_state, tree, depth - 1), above, gru.hidden_layer, True)


@inlined
def _add_or_set(matrix: Singles, row: int, column: int, values: Any, begun: float) -> None:
    store(matrix, row, column, load(matrix, row, column) * begun + values)
