"""Operations on small matrices, where a call to BLAS would cost more than the work.

A layer is a matrix with a row for each input and then a row of biases. A head has few outputs, so
it is kept the other way round: a row for each output, with the bias after the weights.
`d_x` is the gradient of the loss with respect to x.
"""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import numpy as np

from lexcli.core.arrays import Singles
from lexcli.core.kernels import HAS_AVX512, inlined, routine
from lexcli.simd.functions import tanh
from lexcli.simd.lanes import (
    BLOCK,
    LANES,
    broadcast,
    load,
    load_broadcast,
    reduce_sum,
    store,
    transpose_block,
)

PLAIN, BIASED, TRANSPOSED_ADD, ADD = range(4)
"""out = left @ right; that plus right's biases; out += leftᵀ @ right; out += left @ right."""


def matrix(rows: int, columns: int) -> Singles:
    """Zeros that start on a cache line."""
    memory = np.zeros(rows * columns + LANES, np.float32)
    skip = -memory.ctypes.data // memory.itemsize % LANES
    return memory[skip : skip + rows * columns].reshape(rows, columns)


def packed(shapes: Mapping[str, tuple[int, int]]) -> tuple[Singles, dict[str, Singles]]:
    """One row of zeros, as Adam takes weights, and matrices of these shapes that are its parts."""
    ends = list(accumulate(rows * columns for rows, columns in shapes.values()))
    flat = matrix(1, ends[-1])
    parts = zip(shapes.items(), np.split(flat[0], ends[:-1]), strict=True)
    return flat, {name: part.reshape(shape) for (name, shape), part in parts}


def staggered(columns: int) -> int:
    """A row length at which a column's cells do not all compete for the same cache sets."""
    return columns + LANES if columns % 128 == 0 else columns


@inlined
def _start(out: Singles, right: Singles, row: int, inner: int, column: int, kind: int) -> Any:
    if kind == PLAIN:
        return broadcast(0.0)
    return load(right, inner, column) if kind == BIASED else load(out, row, column)


@inlined
def _start_four(out: Singles, right: Singles, row: int, inner: int, column: int, kind: int) -> Any:
    return (
        _start(out, right, row, inner, column, kind),
        _start(out, right, row + 1, inner, column, kind),
        _start(out, right, row + 2, inner, column, kind),
        _start(out, right, row + 3, inner, column, kind),
    )


@inlined
def _add_to_four(sums: Any, left: Singles, place: int, down: int, factor: Any) -> Any:
    return (
        sums[0] + load_broadcast(left, 0, place) * factor,
        sums[1] + load_broadcast(left, 0, place + down) * factor,
        sums[2] + load_broadcast(left, 0, place + 2 * down) * factor,
        sums[3] + load_broadcast(left, 0, place + 3 * down) * factor,
    )


@inlined
def _store_four(out: Singles, row: int, column: int, sums: Any) -> None:
    store(out, row, column, sums[0])
    store(out, row + 1, column, sums[1])
    store(out, row + 2, column, sums[2])
    store(out, row + 3, column, sums[3])


@routine
def multiply(
    out: Singles, left: Singles, right: Singles, rows: int, inner: int, columns: int, kind: int
) -> None:
    """A product of `rows` × `inner` by `inner` × `columns`, in tiles of sums held in registers.

    AVX-512 has room for eight rows of two vectors. Six rows of one fill AVX2's registers, and four
    are the fewest that keep its multipliers busy. Any tile adds a cell's terms in the same order.
    """
    # `left` is read as one long row, in which these strides make the transpose free.
    down, along = (1, left.shape[1]) if kind == TRANSPOSED_ADD else (left.shape[1], 1)
    fours = 0 if rows < 4 else (0, 0, 2, 0, 1, 1)[rows % 6]
    sixes_end = (rows - 4 * fours) // 6 * 6
    fours_end = sixes_end + 4 * fours
    wide_end = columns // (2 * LANES) * 2 * LANES if HAS_AVX512 and rows % 8 == 0 else 0
    for column in range(0, wide_end, 2 * LANES):
        beside = column + LANES
        for row in range(0, rows, 8):
            upper = _start_four(out, right, row, inner, column, kind)
            upper_beside = _start_four(out, right, row, inner, beside, kind)
            lower = _start_four(out, right, row + 4, inner, column, kind)
            lower_beside = _start_four(out, right, row + 4, inner, beside, kind)
            for term in range(inner):
                factor, factor_beside = load(right, term, column), load(right, term, beside)
                place = row * down + term * along
                upper = _add_to_four(upper, left, place, down, factor)
                upper_beside = _add_to_four(upper_beside, left, place, down, factor_beside)
                place += 4 * down
                lower = _add_to_four(lower, left, place, down, factor)
                lower_beside = _add_to_four(lower_beside, left, place, down, factor_beside)
            _store_four(out, row, column, upper)
            _store_four(out, row, beside, upper_beside)
            _store_four(out, row + 4, column, lower)
            _store_four(out, row + 4, beside, lower_beside)
    for column in range(wide_end, columns, LANES):
        for row in range(0, sixes_end, 6):
            sums = _start_four(out, right, row, inner, column, kind)
            fifth = _start(out, right, row + 4, inner, column, kind)
            sixth = _start(out, right, row + 5, inner, column, kind)
            for term in range(inner):
                factor, place = load(right, term, column), row * down + term * along
                sums = _add_to_four(sums, left, place, down, factor)
                fifth += load_broadcast(left, 0, place + 4 * down) * factor
                sixth += load_broadcast(left, 0, place + 5 * down) * factor
            _store_four(out, row, column, sums)
            store(out, row + 4, column, fifth)
            store(out, row + 5, column, sixth)
        for row in range(sixes_end, fours_end, 4):
            sums = _start_four(out, right, row, inner, column, kind)
            for term in range(inner):
                factor, place = load(right, term, column), row * down + term * along
                sums = _add_to_four(sums, left, place, down, factor)
            _store_four(out, row, column, sums)
        # A lone row, as at each step of play, shares its terms among four sums instead.
        for row in range(fours_end, rows):
            first = _start(out, right, row, inner, column, kind)
            second = third = fourth = broadcast(0.0)
            for term in range(0, inner - 3, 4):
                place = row * down + term * along
                first += load_broadcast(left, 0, place) * load(right, term, column)
                second += load_broadcast(left, 0, place + along) * load(right, term + 1, column)
                third += load_broadcast(left, 0, place + 2 * along) * load(right, term + 2, column)
                fourth += load_broadcast(left, 0, place + 3 * along) * load(right, term + 3, column)
            for term in range(inner & ~3, inner):
                first += load_broadcast(left, 0, row * down + term * along) * load(
                    right, term, column
                )
            store(out, row, column, (first + second) + (third + fourth))


@routine
def transpose(target: Singles, source: Singles, rows: int, columns: int) -> None:
    for row in range(0, rows, BLOCK):
        for column in range(0, columns, BLOCK):
            transpose_block(target, source, row, column)


@routine
def clear(matrix: Singles, rows: int, columns: int) -> None:
    for row in range(rows):
        for column in range(0, columns, LANES):
            store(matrix, row, column, broadcast(0.0))


@inlined
def dot(left: Singles, left_row: int, right: Singles, right_row: int, columns: int) -> Any:
    sums = load(left, left_row, 0) * load(right, right_row, 0)
    for column in range(LANES, columns, LANES):
        sums += load(left, left_row, column) * load(right, right_row, column)
    return reduce_sum(sums)


@routine
def apply_tanh_layer(out: Singles, inputs: Singles, layer: Singles, rows: int, width: int) -> None:
    """out = tanh(layer(inputs)), on the first `width` inputs."""
    multiply(out, inputs, layer, rows, width, out.shape[1], BIASED)
    for place in range(0, rows * out.shape[1], LANES):
        store(out, 0, place, tanh(load(out, 0, place)))


@routine
def tanh_layer_backward(
    d_layer: Singles, d_outputs: Singles, outputs: Singles, inputs: Singles, rows: int, width: int
) -> None:
    """Carry `d_outputs` back through the tanh, in place, and add to the layer's gradient."""
    for column in range(0, outputs.shape[1], LANES):
        bias = load(d_layer, width, column)
        for row in range(rows):
            output = load(outputs, row, column)
            delta = load(d_outputs, row, column) * (1.0 - output * output)
            store(d_outputs, row, column, delta)
            bias += delta
        store(d_layer, width, column, bias)
    multiply(d_layer, inputs, d_outputs, width, rows, outputs.shape[1], TRANSPOSED_ADD)


@routine
def apply_head(out: Singles, inputs: Singles, head: Singles, rows: int, width: int) -> None:
    for output in range(head.shape[0]):
        bias = head[output, width]
        for row in range(rows):
            out[row, output] = dot(inputs, row, head, output, width) + bias


@routine
def head_backward(
    d_head: Singles,
    d_inputs: Singles,
    head: Singles,
    d_outputs: Singles,
    inputs: Singles,
    rows: int,
    width: int,
    fresh: bool,
) -> None:
    """Add to a head's gradient and to its inputs', which start at 0 if `fresh`."""
    for output in range(head.shape[0]):
        for column in range(0, width, LANES):
            weights, sums = load(head, output, column), load(d_head, output, column)
            bias = broadcast(0.0)
            for row in range(rows):
                delta = load_broadcast(d_outputs, row, output)
                sums += delta * load(inputs, row, column)
                bias += delta
                before = broadcast(0.0) if fresh and output == 0 else load(d_inputs, row, column)
                store(d_inputs, row, column, before + delta * weights)
            store(d_head, output, column, sums)
        d_head[output, width] += reduce_sum(bias) / LANES
