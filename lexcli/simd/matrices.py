"""Operations on small matrices, where a call to BLAS would cost more than the work.

A layer is a matrix with a row for each input and then a row of biases. A head has few outputs, so
it is kept the other way round: a row for each output, with the bias after the weights. What it
gives has a row for each output too.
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
    EIGHT,
    FOUR,
    LANES,
    SIX,
    TWO,
    band,
    broadcast,
    load,
    load_broadcast,
    reduce_sum,
    repeat,
    store,
    store_sums,
    transpose_block,
)

PLAIN, BIASED, TRANSPOSED_ADD, ADD = range(4)
"""out = left @ right; that plus right's biases; out += leftᵀ @ right; out += left @ right."""

_SMALL = 4096  # Numbers in half of the nearest cache.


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
def pair_of_columns(first: int, width: int) -> Any:
    """A band of two vectors side by side. Where a row has one left, it is taken twice."""
    return band(TWO, first, min(LANES, width - LANES - first))


@inlined
def _start(out: Singles, right: Singles, rows: Any, inner: int, column: int, kind: int) -> Any:
    if kind == PLAIN:
        return repeat(0.0, rows)
    return repeat(load(right, inner, column), rows) if kind == BIASED else load(out, rows, column)


@inlined
def _strides(left: Singles, kind: int) -> tuple[int, int]:
    """Down and along `left`. It is read as one long row, which makes its transpose free."""
    return (1, left.shape[1]) if kind == TRANSPOSED_ADD else (left.shape[1], 1)


@inlined
def _multiply_tile(
    out: Singles, left: Singles, right: Singles, rows: Any, inner: int, column: int, kind: int
) -> None:
    down, along = _strides(left, kind)
    sums = _start(out, right, rows, inner, column, kind)
    for term in range(inner):
        places = band(rows, rows[0] * down + term * along, down)
        sums += load_broadcast(left, 0, places) * load(right, term, column)
    store(out, rows, column, sums)


@routine
def _multiply_bands(
    out: Singles, left: Singles, right: Singles, shape: Any, kind: int, first: int, height: Any
) -> None:
    """The rows from `first` on, in tiles whose sums stay in registers."""
    rows, inner, columns = shape
    down, along = _strides(left, kind)
    paired = columns - columns % (2 * LANES) if HAS_AVX512 else 0
    for column in range(0, paired, 2 * LANES):
        for row in range(first, rows, len(height)):
            tile, beside = band(height, row, 1), column + LANES
            sums = _start(out, right, tile, inner, column, kind)
            sums_beside = _start(out, right, tile, inner, beside, kind)
            for term in range(inner):
                factors = load_broadcast(left, 0, band(height, row * down + term * along, down))
                sums += factors * load(right, term, column)
                sums_beside += factors * load(right, term, beside)
            store(out, tile, column, sums)
            store(out, tile, beside, sums_beside)
    if len(height) == 4:  # For a small `right`, which stays in the nearest cache.
        for row in range(first, rows, 4):
            for column in range(paired, columns, LANES):
                _multiply_tile(out, left, right, band(height, row, 1), inner, column, kind)
    else:
        for column in range(paired, columns, LANES):
            for row in range(first, rows, len(height)):
                _multiply_tile(out, left, right, band(height, row, 1), inner, column, kind)


@inlined
def multiply_row(
    out: Singles, left: Singles, right: Singles, row: int, inner: int, columns: int, kind: int
) -> None:
    """A lone row of a product, as at each step of play. It shares its terms among four sums."""
    down, along = _strides(left, kind)
    for column in range(0, columns, LANES):
        first = _start(out, right, (row,), inner, column, kind)
        second = third = fourth = broadcast(0.0)
        for term in range(0, inner - 3, 4):
            place = row * down + term * along
            first += load_broadcast(left, 0, place) * load(right, term, column)
            second += load_broadcast(left, 0, place + along) * load(right, term + 1, column)
            third += load_broadcast(left, 0, place + 2 * along) * load(right, term + 2, column)
            fourth += load_broadcast(left, 0, place + 3 * along) * load(right, term + 3, column)
        for term in range(inner & ~3, inner):
            first += load_broadcast(left, 0, row * down + term * along) * load(right, term, column)
        store(out, row, column, (first + second) + (third + fourth))


@routine
def _multiply_rows(
    out: Singles, left: Singles, right: Singles, shape: Any, kind: int, first: int
) -> None:
    rows, inner, columns = shape
    for row in range(first, rows):
        multiply_row(out, left, right, row, inner, columns, kind)


@inlined
def multiply(
    out: Singles, left: Singles, right: Singles, rows: int, inner: int, columns: int, kind: int
) -> None:
    """A product of `rows` × `inner` by `inner` × `columns`.

    AVX-512 has room for tiles of eight rows. Six fill AVX2's registers and load the least, but four
    are quicker to store. Any tile adds a cell's terms in the same order. A lone row does not, so
    seeds' rows depend on which are lone: none of an even number from four up.
    """
    tiled = 0 if rows < 4 else rows - (3 if rows % 6 == 3 else rows % 2)
    if HAS_AVX512 and tiled % 8 == 0:
        _multiply_bands(out, left, right, (tiled, inner, columns), kind, 0, EIGHT)
    else:
        prefers_four = not HAS_AVX512 and inner * columns <= _SMALL
        sixes = tiled % 4 * 3 if prefers_four else tiled - (0, 8, 4)[tiled % 6 // 2]
        if sixes:
            _multiply_bands(out, left, right, (sixes, inner, columns), kind, 0, SIX)
        if sixes < tiled:
            _multiply_bands(out, left, right, (tiled, inner, columns), kind, sixes, FOUR)
    if tiled < rows:
        _multiply_rows(out, left, right, (rows, inner, columns), kind, tiled)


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
    return reduce_sum(products(left, (left_row,), right, right_row, columns))


@inlined
def products(left: Singles, rows: Any, right: Singles, right_rows: Any, columns: int) -> Any:
    """For each row of a band, a vector whose sum is its dot product with a row of `right`."""
    sums = repeat(0.0, rows)
    for column in range(0, columns, LANES):
        sums += load(left, rows, column) * load(right, right_rows, column)
    return sums


@inlined
def apply_layer(
    out: Singles, inputs: Singles, layer: Singles, rows: int, width: int, columns: int, height: Any
) -> None:
    """On the first `width` inputs. With a `height` of ONE, there is one row."""
    if len(height) == 1:
        multiply_row(out, inputs, layer, 0, width, columns, BIASED)
    else:
        multiply(out, inputs, layer, rows, width, columns, BIASED)


@routine
def _apply_tanh(values: Singles, rows: int) -> None:
    """In place. It may run one vector into the next row, if there is an odd number of rows."""
    for place in range(0, rows * values.shape[1], 2 * LANES):
        places = band(TWO, place, LANES)
        store(values, 0, places, tanh(load(values, 0, places)))


@inlined
def apply_tanh_layer(
    out: Singles, inputs: Singles, layer: Singles, rows: int, width: int, height: Any
) -> None:
    apply_layer(out, inputs, layer, rows, width, out.shape[1], height)
    _apply_tanh(out, rows)


@routine
def tanh_layer_backward(
    d_layer: Singles, d_outputs: Singles, outputs: Singles, inputs: Singles, rows: int, width: int
) -> None:
    """Carry `d_outputs` back through the tanh, in place, and add to the layer's gradient."""
    for first in range(0, outputs.shape[1], 2 * LANES):
        column = pair_of_columns(first, outputs.shape[1])
        bias = load(d_layer, width, column)
        for row in range(rows):
            output = load(outputs, row, column)
            delta = load(d_outputs, row, column) * (1.0 - output * output)
            store(d_outputs, row, column, delta)
            bias += delta
        store(d_layer, width, column, bias)
    multiply(d_layer, inputs, d_outputs, width, rows, outputs.shape[1], TRANSPOSED_ADD)


@inlined
def apply_head(
    out: Singles, inputs: Singles, head: Singles, rows: int, width: int, height: Any
) -> None:
    for output in range(head.shape[0]):
        for row in range(0, rows, len(height)):
            lines = band(height, row, 1)
            store_sums(out, output, row, products(inputs, lines, head, output, width))
        bias = head[output, width]
        for row in range(rows):
            out[output, row] += bias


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
        for first in range(0, width, 2 * LANES):
            column = pair_of_columns(first, width)
            weights, sums = load(head, output, column), load(d_head, output, column)
            bias = broadcast(0.0)
            for row in range(rows):
                delta = load_broadcast(d_outputs, output, row)
                sums += delta * load(inputs, row, column)
                bias += delta
                before = repeat(0.0, TWO) if fresh and output == 0 else load(d_inputs, row, column)
                store(d_inputs, row, column, before + delta * weights)
            store(d_head, output, column, sums)
        d_head[output, width] += reduce_sum(bias) / LANES
