"""Linear layers and the softmax, forward and back. Rows are padded with zeros to whole vectors."""

import math
from typing import Any, NamedTuple

import numpy as np

from lexcli.core.arrays import Integers, Singles
from lexcli.core.kernels import inlined, routine
from lexcli.simd.blas import LEFT_TRANSPOSED, RIGHT_TRANSPOSED, UNTRANSPOSED, add_product
from lexcli.simd.functions import LOG2_E, exp2
from lexcli.simd.lanes import (
    BLOCK,
    LANES,
    broadcast,
    flush,
    lane_numbers,
    load,
    maximum,
    minimum,
    reduce_max,
    reduce_sum,
    store,
    to_floats,
)
from lexcli.simd.matrices import ADD, BIASED, PLAIN, TRANSPOSED_ADD, multiply, transpose

_STRIP = 96  # Rows that are multiplied together, and stay in the nearest caches meanwhile.

NEGLIGIBLE = 1e-18
"""Smaller chances and gradients count as 0. They would only decay into slow subnormal numbers."""

PEAK, NORMALISER = 0, 1
"""What `softmax` notes of a row: its greatest logit, and log Σ exp(logit)."""


class Tensor(NamedTuple):
    """A matrix, and the loss's gradient with respect to it."""

    value: Singles
    gradient: Singles


class Layer(NamedTuple):
    """Weights, with a row for each input and then one of biases, and their gradient."""

    value: Singles
    gradient: Singles
    inputs: int
    outputs: int
    sgemm: int
    """BLAS's product for a large layer. It is 0 for a small one, which ours multiplies faster."""
    transposed: Singles
    """A small layer's weights, as of its last `refresh`."""


@inlined
def rows_of(tensor: Tensor, first: int, stop: int) -> Tensor:
    return Tensor(tensor.value[first:stop], tensor.gradient[first:stop])


@inlined
def add_to(matrix: Singles, row: int, column: int, values: Any) -> None:
    store(matrix, row, column, load(matrix, row, column) + values)


@routine
def zero(matrix: Singles, rows: int) -> None:
    for place in range(0, rows * matrix.shape[1], LANES):
        store(matrix, 0, place, broadcast(0.0))


@routine
def set_to_biases(out: Singles, layer: Layer) -> None:
    for row in range(len(out)):
        for column in range(0, layer.outputs, LANES):
            store(out, row, column, load(layer.value, layer.inputs, column))


@routine
def biases_backward(out_gradient: Singles, layer: Layer) -> None:
    for row in range(len(out_gradient)):
        for column in range(0, layer.outputs, LANES):
            add_to(layer.gradient, layer.inputs, column, load(out_gradient, row, column))


@routine
def linear(out: Tensor, inputs: Tensor, layer: Layer, biased: bool) -> None:
    rows, width, outputs = len(out.value), layer.inputs, layer.outputs
    if layer.sgemm:
        if biased:
            set_to_biases(out.value, layer)
        else:
            zero(out.value, rows)
        sizes = rows, width, outputs
        add_product(layer.sgemm, out.value, inputs.value, layer.value, sizes, UNTRANSPOSED)
        return
    for first in range(0, rows, _STRIP):
        count, kind = min(_STRIP, rows - first), BIASED if biased else PLAIN
        multiply(out.value[first:], inputs.value[first:], layer.value, count, width, outputs, kind)


@routine
def refresh(layer: Layer) -> None:
    """Make ready for `linear_backward`, whenever the weights have changed."""
    if not layer.sgemm:
        transpose(layer.transposed, layer.value, layer.inputs, layer.outputs)
        for output in range(layer.outputs):
            for beyond in range(layer.inputs, -(-layer.inputs // BLOCK) * BLOCK):
                layer.transposed[output, beyond] = 0  # Whole blocks are turned, with the biases.


@routine
def linear_backward(out: Tensor, inputs: Tensor, layer: Layer, biased: bool) -> None:
    """Add to the gradients of the inputs and the layer."""
    rows, width, outputs, sgemm = len(out.value), layer.inputs, layer.outputs, layer.sgemm
    if sgemm:
        if biased:
            biases_backward(out.gradient, layer)
        sizes = rows, outputs, width
        add_product(sgemm, inputs.gradient, out.gradient, layer.value, sizes, RIGHT_TRANSPOSED)
        sizes = width, rows, outputs
        add_product(sgemm, layer.gradient, inputs.value, out.gradient, sizes, LEFT_TRANSPOSED)
        return
    for first in range(0, rows, _STRIP):
        count = min(_STRIP, rows - first)
        d_out = out.gradient[first : first + count]
        if biased:
            biases_backward(d_out, layer)
        multiply(inputs.gradient[first:], d_out, layer.transposed, count, outputs, width, ADD)
        multiply(layer.gradient, inputs.value[first:], d_out, width, count, outputs, TRANSPOSED_ADD)


@routine
def see(out: Singles, shown: Integers, features: Integers, layer: Layer) -> None:
    """A linear layer on the objects `shown`, which are one-hot with ones at their `features`."""
    set_to_biases(out, layer)
    for row in range(len(out)):
        for attribute in range(features.shape[1]):
            feature = features[shown[row], attribute]
            for column in range(0, layer.outputs, LANES):
                add_to(out, row, column, load(layer.value, feature, column))


@routine
def see_backward(out_gradient: Singles, shown: Integers, features: Integers, layer: Layer) -> None:
    biases_backward(out_gradient, layer)
    for row in range(len(out_gradient)):
        for attribute in range(features.shape[1]):
            feature = features[shown[row], attribute]
            for column in range(0, layer.outputs, LANES):
                add_to(layer.gradient, feature, column, load(out_gradient, row, column))


@inlined
def _load_before(logits: Singles, row: int, column: int, stop: int) -> Any:
    """A vector of logits in which those from `stop` on are as good as −∞."""
    ceiling = ((stop - column - 0.5) - to_floats(lane_numbers())) * 1e33
    return minimum(load(logits, row, column), ceiling)


@routine
def softmax(out: Singles, logits: Singles, first: int, stop: int, scales: Singles) -> None:
    """Put the softmax of each row of logits[:, first:stop] in the same cells of `out`.

    Zeros fill up the last vector, and each row of `scales` gets its PEAK and NORMALISER. Short
    passes over all the rows let the processor overlap them.
    """
    for row in range(len(logits)):
        peaks = _load_before(logits, row, first, stop)
        for column in range(first + LANES, stop, LANES):
            peaks = maximum(peaks, _load_before(logits, row, column, stop))
        scales[row, PEAK] = reduce_max(peaks)
    for row in range(len(logits)):
        for column in range(first, stop, LANES):
            power = (_load_before(logits, row, column, stop) - scales[row, PEAK]) * LOG2_E
            store(out, row, column, flush(exp2(maximum(power, -100.0)), NEGLIGIBLE))
    for row in range(len(logits)):
        sums = broadcast(0.0)
        for column in range(first, stop, LANES):
            sums += load(out, row, column)
        scales[row, NORMALISER] = reduce_sum(sums)
    for row in range(len(logits)):
        share = np.float32(1) / scales[row, NORMALISER]
        for column in range(first, stop, LANES):
            store(out, row, column, load(out, row, column) * share)
        scales[row, NORMALISER] = scales[row, PEAK] + math.log(scales[row, NORMALISER])
