"""A numba type for sixteen numbers that are worked on at once.

It lowers to LLVM's generic vectors, which become one AVX-512 register, two AVX2 ones, or four of
SSE or NEON. Arithmetic operators work on it, and broadcast a scalar operand to every lane. Loads
and stores check no bounds: matrices are C-ordered float32, with rows padded to whole vectors.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic as numba_intrinsic
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 16
BLOCK = 8  # The side of the squares that `transpose_block` turns.

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba_intrinsic


def padded(count: int) -> int:
    """`count` rounded up to whole vectors."""
    return -(-count // LANES) * LANES


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(name=f"Lanes({element})")


def _lanes_model(manager: Any, lanes: _LanesType) -> Any:
    element = manager.lookup(lanes.element).get_value_type()
    return models.PrimitiveModel(manager, lanes, ir.VectorType(element, LANES))


register_model(_LanesType)(_lanes_model)
_FLOATS, _BITS = _LanesType(types.float32), _LanesType(types.uint32)
_INDEX = ir.IntType(32)


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(_INDEX, len(picks)), picks)
    return builder.shuffle_vector(first, second, mask)


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, lanes: _LanesType) -> Any:
    if given == lanes:
        return value
    scalar = context.cast(builder, value, given, lanes.element)
    single = builder.insert_element(context.get_constant_undef(lanes), scalar, _INDEX(0))
    return _shuffle(builder, single, single, [0] * LANES)


def _lanewise(emit: Callable[..., Any], result: _LanesType, *operands: Any) -> Any:
    """The signature and code of an operation on operands of one kind, or scalars."""
    lanes = next((kind for kind in operands if isinstance(kind, _LanesType)), result)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_lanes(context, builder, *pair, lanes) for pair in pairs))

    return result(*operands), generate


def _define_operator(name: str, on_floats: str = "", on_bits: str = "") -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        if left.type.element == _INDEX:
            return getattr(builder, on_bits)(left, right)
        # "contract" lets a product and a sum fuse, and assumes nothing about NaN.
        return getattr(builder, on_floats)(left, right, flags=("contract",))

    def result_type(left: Any, right: Any) -> Any:
        return next((kind for kind in (left, right) if isinstance(kind, _LanesType)), None)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _, code = _lanewise(emit, signature.return_type, *signature.args)
        return code(context, builder, signature, values)

    for function in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
        type_callable(function)(lambda context: result_type)
        for pair in [(_LanesType,) * 2, (_LanesType, types.Number), (types.Number, _LanesType)]:
            lower_builtin(function, *pair)(generate)


_define_operator("add", "fadd", "add")
_define_operator("sub", "fsub", "sub")
_define_operator("mul", "fmul", "mul")
_define_operator("truediv", on_floats="fdiv")
_define_operator("xor", on_bits="xor")
_define_operator("and", on_bits="and_")
_define_operator("lshift", on_bits="shl")
_define_operator("rshift", on_bits="lshr")


def _call(builder: Any, name: str, value: Any) -> Any:
    signature = ir.FunctionType(value.type, [value.type])
    function = builder.module.declare_intrinsic(f"llvm.{name}.v{LANES}f32", fnty=signature)
    return builder.call(function, [value])


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", second, first), second, first)


def _smaller(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", second, first), second, first)


def _fold(combine: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (rest,) = values
        while (half := rest.type.count // 2) > 0:
            low, high = (list(range(start, start + half)) for start in (0, half))
            halves = _shuffle(builder, rest, rest, low), _shuffle(builder, rest, rest, high)
            rest = combine(builder, *halves)
        return builder.extract_element(rest, _INDEX(0))

    return types.float32(_FLOATS), generate


@intrinsic
def broadcast(typing: Any, value: Any) -> Any:
    """One number in every lane."""
    return _lanewise(lambda builder, lanes: lanes, _FLOATS, value)


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """The integers 0 … 15."""
    numbers = ir.Constant(ir.VectorType(_INDEX, LANES), list(range(LANES)))
    return _lanewise(lambda builder: numbers, _BITS)


@intrinsic
def maximum(typing: Any, first: Any, second: Any) -> Any:
    """The larger in each lane. A NaN in `first` stays."""
    return _lanewise(_larger, _FLOATS, first, second)


@intrinsic
def minimum(typing: Any, first: Any, second: Any) -> Any:
    """The smaller in each lane. A NaN in `first` stays."""
    return _lanewise(_smaller, _FLOATS, first, second)


@intrinsic
def flush(typing: Any, values: Any, limit: Any) -> Any:
    """Zero in place of each value that is smaller in size than `limit`."""

    def emit(builder: Any, values: Any, limit: Any) -> Any:
        tiny = builder.fcmp_ordered("<", _call(builder, "fabs", values), limit)
        return builder.select(tiny, values.type(None), values)

    return _lanewise(emit, _FLOATS, values, limit)


@intrinsic
def sqrt(typing: Any, values: Any) -> Any:
    return _lanewise(lambda builder, lanes: _call(builder, "sqrt", lanes), _FLOATS, values)


@intrinsic
def reinterpret(typing: Any, values: Any) -> Any:
    """The bits of floats, or the floats that bits spell."""
    result, element = (_BITS, _INDEX) if values == _FLOATS else (_FLOATS, ir.FloatType())
    vector = ir.VectorType(element, LANES)
    return _lanewise(lambda builder, lanes: builder.bitcast(lanes, vector), result, values)


@intrinsic
def to_floats(typing: Any, values: Any) -> Any:
    """Signed integers as floats."""
    vector = ir.VectorType(ir.FloatType(), LANES)
    return _lanewise(lambda builder, lanes: builder.sitofp(lanes, vector), _FLOATS, values)


@intrinsic
def reduce_sum(typing: Any, values: Any) -> Any:
    """The sum over the lanes, in the same order on every processor."""
    return _fold(lambda builder, low, high: builder.fadd(low, high))


@intrinsic
def reduce_max(typing: Any, values: Any) -> Any:
    return _fold(_larger)


def _address(context: Any, builder: Any, kind: Any, cell: Any, count: int) -> Any:
    """A pointer to `count` numbers, from a cell given as (matrix, row, column)."""
    matrix, row, column = cell
    array = context.make_array(kind)(context, builder, matrix)
    offset = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)
    vector = ir.VectorType(ir.FloatType(), count)
    return builder.bitcast(builder.gep(array.data, [offset]), vector.as_pointer())


_MATRIX = types.float32[:, ::1]
_CELL = (_MATRIX, types.intp, types.intp)


@intrinsic
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """The vector that starts at matrix[row, column]."""

    def generate(context: Any, builder: Any, signature: Any, cell: Any) -> Any:
        return builder.load(_address(context, builder, _MATRIX, cell, LANES), align=4)

    return _FLOATS(*_CELL), generate


@intrinsic
def load_broadcast(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column] in every lane."""

    def generate(context: Any, builder: Any, signature: Any, cell: Any) -> Any:
        single = builder.load(_address(context, builder, _MATRIX, cell, 1), align=4)
        return _shuffle(builder, single, single, [0] * LANES)

    return _FLOATS(*_CELL), generate


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        builder.store(given[3], _address(context, builder, _MATRIX, given[:3], LANES), align=4)

    return types.void(*_CELL, _FLOATS), generate


@intrinsic
def transpose_block(typing: Any, target: Any, source: Any, row: Any, column: Any) -> Any:
    """Copy the square at source[row, column], transposed, to target[column, row]."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        target, source, row, column = given

        def line(matrix: Any, top: Any, down: int, left: Any) -> Any:
            cell = matrix, builder.add(top, top.type(down)), left
            return _address(context, builder, _MATRIX, cell, BLOCK)

        places = range(BLOCK)
        lines = [builder.load(line(source, row, down, column), align=4) for down in places]
        # Swap the off-diagonal quarters of every square of side 2, then 4, then 8.
        for half in (1, 2, 4):
            upper = [BLOCK + place - half if place & half else place for place in places]
            lower = [BLOCK + place if place & half else place + half for place in places]
            lines = [
                _shuffle(builder, lines[i & ~half], lines[i | half], lower if i & half else upper)
                for i in places
            ]
        for down in places:
            builder.store(lines[down], line(target, column, down, row), align=4)

    return types.void(_MATRIX, *_CELL), generate
