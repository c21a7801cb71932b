"""Sixteen numbers that are worked on at once, with the usual operators.

Loads and stores check no bounds: matrices are C-ordered float32, with rows padded to whole vectors.
Where a `band` of rows stands for one row, a value holds a vector for each of them. They share a
loop's overhead, and keep the processor busy while each waits for its own results.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import pack_array, unpack_tuple
from numba.extending import intrinsic as numba_intrinsic

from lexcli.simd.lanes_type import BITS, FLOATS, INDEX, LanesType, as_vectors, lanewise, shuffle
from lexcli.simd.lanes_type import LANES as LANES

ONE, TWO, FOUR, SIX, EIGHT = ((0,) * rows for rows in (1, 2, 4, 6, 8))
"""The heights of bands, as tuples of that length: a compiler knows a tuple's length."""

BLOCK = 8  # The side of the squares that `transpose_block` turns.

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba_intrinsic


def padded(count: int) -> int:
    """`count` rounded up to whole vectors."""
    return -(-count // LANES) * LANES


def _call(name: str, builder: Any, *values: Any) -> Any:
    signature = ir.FunctionType(values[0].type, [value.type for value in values])
    function = builder.module.declare_intrinsic(f"llvm.{name}.v{LANES}f32", fnty=signature)
    return builder.call(function, values)


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", second, first), second, first)


def _smaller(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", second, first), second, first)


def _fold(builder: Any, values: Any, combine: Callable[..., Any]) -> Any:
    """A number for each row, from its halves, then their halves. Rows come in a power of two."""
    vectors = unpack_tuple(builder, values)
    while len(vectors) > 1:
        both = list(range(2 * vectors[0].type.count))
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [shuffle(builder, *pair, both) for pair in pairs]
    (rest,) = vectors
    for half in (8, 4, 2, 1):
        low = [place for place in range(rest.type.count) if not place & half]
        halves = (shuffle(builder, rest, rest, [i + shift for i in low]) for shift in (0, half))
        rest = combine(builder, *halves)
    return rest


def _reduction(combine: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(_fold(builder, values[0], combine), INDEX(0))

    return types.float32(FLOATS), generate


def _added(builder: Any, first: Any, second: Any) -> Any:
    return builder.fadd(first, second)


@intrinsic
def band(typing: Any, height: Any, first: Any, stride: Any) -> Any:
    """As many rows or columns as the tuple `height` is long: `first`, `first + stride` and on."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        _, first, stride = given
        offsets = (builder.mul(stride, stride.type(row)) for row in range(len(height)))
        return pack_array(builder, [builder.add(first, offset) for offset in offsets])

    return types.UniTuple(types.intp, len(height))(height, types.intp, types.intp), generate


@intrinsic
def broadcast(typing: Any, value: Any) -> Any:
    """One number in every lane."""
    return lanewise(lambda builder, lanes: lanes, FLOATS, value)


@intrinsic
def repeat(typing: Any, values: Any, height: Any) -> Any:
    """A number or a vector, for each row of a band."""
    lanes = LanesType(types.float32, len(height))

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return pack_array(builder, as_vectors(context, builder, given[0], values, lanes))

    return lanes(values, height), generate


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """The integers 0 … 15."""
    numbers = ir.Constant(ir.VectorType(INDEX, LANES), list(range(LANES)))
    return lanewise(lambda builder: numbers, BITS)


@intrinsic
def maximum(typing: Any, first: Any, second: Any) -> Any:
    """The larger in each lane. A NaN in `first` stays."""
    return lanewise(_larger, FLOATS, first, second)


@intrinsic
def minimum(typing: Any, first: Any, second: Any) -> Any:
    """The smaller in each lane. A NaN in `first` stays."""
    return lanewise(_smaller, FLOATS, first, second)


@intrinsic
def multiply_add(typing: Any, first: Any, second: Any, addend: Any) -> Any:
    """`first * second + addend`, where it matters which of two products is left unrounded."""
    return lanewise(partial(_call, "fmuladd"), FLOATS, first, second, addend)


@intrinsic
def flush(typing: Any, values: Any, limit: Any) -> Any:
    """Zero in place of each value that is smaller in size than `limit`."""

    def emit(builder: Any, values: Any, limit: Any) -> Any:
        tiny = builder.fcmp_ordered("<", _call("fabs", builder, values), limit)
        return builder.select(tiny, values.type(None), values)

    return lanewise(emit, FLOATS, values, limit)


@intrinsic
def sqrt(typing: Any, values: Any) -> Any:
    return lanewise(partial(_call, "sqrt"), FLOATS, values)


@intrinsic
def reinterpret(typing: Any, values: Any) -> Any:
    """The bits of floats, or the floats that bits spell."""
    is_float = values.element == types.float32
    result, element = (BITS, INDEX) if is_float else (FLOATS, ir.FloatType())
    vector = ir.VectorType(element, LANES)
    return lanewise(lambda builder, lanes: builder.bitcast(lanes, vector), result, values)


@intrinsic
def to_floats(typing: Any, values: Any) -> Any:
    """Signed integers as floats."""
    vector = ir.VectorType(ir.FloatType(), LANES)
    return lanewise(lambda builder, lanes: builder.sitofp(lanes, vector), FLOATS, values)


@intrinsic
def reduce_sum(typing: Any, values: Any) -> Any:
    """The sum over the lanes, in the same order on every processor."""
    return _reduction(_added)


@intrinsic
def reduce_max(typing: Any, values: Any) -> Any:
    return _reduction(_larger)


_MATRIX = types.float32[:, ::1]


def _address(context: Any, builder: Any, cell: Any, count: int) -> Any:
    """A pointer to `count` numbers, from a cell given as (matrix, row, column)."""
    matrix, row, column = cell
    array = context.make_array(_MATRIX)(context, builder, matrix)
    offset = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)
    vector = ir.VectorType(ir.FloatType(), count)
    return builder.bitcast(builder.gep(array.data, [offset]), vector.as_pointer())


def _cells(row: Any, column: Any) -> tuple[tuple[Any, ...], LanesType]:
    """The types of a cell, whose row or column may be a band, and of what is found there."""
    places = [kind if isinstance(kind, types.UniTuple) else types.intp for kind in (row, column)]
    height = max(getattr(kind, "count", 1) for kind in places)
    return (_MATRIX, *places), LanesType(types.float32, height)


def _addresses(context: Any, builder: Any, given: Any, count: int) -> list[Any]:
    rows, columns = (
        unpack_tuple(builder, place) if isinstance(place.type, ir.ArrayType) else [place]
        for place in given[1:3]
    )
    return [_address(context, builder, cell, count) for cell in product(given[:1], rows, columns)]


@intrinsic
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """The vector that starts at matrix[row, column]."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        starts = _addresses(context, builder, given, LANES)
        return pack_array(builder, [builder.load(start, align=4) for start in starts])

    cell, lanes = _cells(row, column)
    return lanes(*cell), generate


@intrinsic
def load_broadcast(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column] in every lane."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        singles = [builder.load(at, align=4) for at in _addresses(context, builder, given, 1)]
        return pack_array(builder, [shuffle(builder, one, one, [0] * LANES) for one in singles])

    cell, lanes = _cells(row, column)
    return lanes(*cell), generate


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        starts = _addresses(context, builder, given, LANES)
        for vector, start in zip(unpack_tuple(builder, given[3]), starts, strict=True):
            builder.store(vector, start, align=4)

    cell, lanes = _cells(row, column)
    return types.void(*cell, lanes), generate


def _store_folded(values: LanesType, combine: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        start = _address(context, builder, given[:3], values.height)
        builder.store(_fold(builder, given[3], combine), start, align=4)

    return types.void(_MATRIX, types.intp, types.intp, values), generate


@intrinsic
def store_sums(typing: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    """Store `reduce_sum` of each row of a band side by side, from matrix[row, column] on."""
    return _store_folded(values, _added)


@intrinsic
def store_maxima(typing: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    return _store_folded(values, _larger)


@intrinsic
def transpose_block(typing: Any, target: Any, source: Any, row: Any, column: Any) -> Any:
    """Copy the square at source[row, column], transposed, to target[column, row]."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        target, source, row, column = given

        def line(matrix: Any, top: Any, down: int, left: Any) -> Any:
            cell = matrix, builder.add(top, top.type(down)), left
            return _address(context, builder, cell, BLOCK)

        places = range(BLOCK)
        lines = [builder.load(line(source, row, down, column), align=4) for down in places]
        # Swap the off-diagonal quarters of every square of side 2, then 4, then 8.
        for half in (1, 2, 4):
            upper = [BLOCK + place - half if place & half else place for place in places]
            lower = [BLOCK + place if place & half else place + half for place in places]
            lines = [
                shuffle(builder, lines[i & ~half], lines[i | half], lower if i & half else upper)
                for i in places
            ]
        for down in places:
            builder.store(lines[down], line(target, column, down, row), align=4)

    return types.void(_MATRIX, _MATRIX, types.intp, types.intp), generate
