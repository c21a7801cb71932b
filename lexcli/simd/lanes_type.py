"""The numba type of `lanes`, and its arithmetic.

It lowers to LLVM's generic vectors, which become one AVX-512 register, two AVX2 ones, or four of
SSE or NEON. Operators broadcast a scalar to every lane, and one vector to every row of a band.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import pack_array, unpack_tuple
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 16


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, height: int = 1) -> None:
        self.element, self.height = element, height
        super().__init__(name=f"Lanes({element}, {height})")


def _lanes_model(manager: Any, lanes: LanesType) -> Any:
    vector = ir.VectorType(manager.lookup(lanes.element).get_value_type(), LANES)
    return models.PrimitiveModel(manager, lanes, ir.ArrayType(vector, lanes.height))


register_model(LanesType)(_lanes_model)
FLOATS, BITS = LanesType(types.float32), LanesType(types.uint32)
INDEX = ir.IntType(32)


def shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(INDEX, len(picks)), picks)
    return builder.shuffle_vector(first, second, mask)


def as_vectors(context: Any, builder: Any, value: Any, given: Any, lanes: LanesType) -> list[Any]:
    """A vector for each row of `lanes`, from a number, one vector, or as many."""
    if isinstance(given, LanesType):
        return list(unpack_tuple(builder, value) * (lanes.height // given.height))
    scalar = context.cast(builder, value, given, lanes.element)
    single = builder.insert_element(ir.VectorType(scalar.type, 1)(None), scalar, INDEX(0))
    return [shuffle(builder, single, single, [0] * LANES)] * lanes.height


def _tallest(*operands: Any) -> LanesType | None:
    lanes = (kind for kind in operands if isinstance(kind, LanesType))
    return max(lanes, key=lambda kind: kind.height, default=None)


def lanewise(emit: Callable[..., Any], result: LanesType, *operands: Any) -> Any:
    """The signature and code of an operation on operands of one kind, or scalars."""
    lanes = _tallest(*operands) or result

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        vectors = [as_vectors(context, builder, *pair, lanes) for pair in pairs]
        rows = range(lanes.height)
        return pack_array(builder, [emit(builder, *(v[row] for v in vectors)) for row in rows])

    return LanesType(result.element, lanes.height)(*operands), generate


def _define_operator(name: str, on_floats: str = "", on_bits: str = "") -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        if left.type.element == INDEX:
            return getattr(builder, on_bits)(left, right)
        # "contract" lets a product and a sum fuse, and assumes nothing about NaN.
        return getattr(builder, on_floats)(left, right, flags=("contract",))

    def result_type(left: Any, right: Any) -> Any:
        return _tallest(left, right)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _, code = lanewise(emit, signature.return_type, *signature.args)
        return code(context, builder, signature, values)

    for function in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
        type_callable(function)(lambda context: result_type)
        for pair in [(LanesType,) * 2, (LanesType, types.Number), (types.Number, LanesType)]:
            lower_builtin(function, *pair)(generate)


_define_operator("add", "fadd", "add")
_define_operator("sub", "fsub", "sub")
_define_operator("mul", "fmul", "mul")
_define_operator("truediv", on_floats="fdiv")
_define_operator("xor", on_bits="xor")
_define_operator("and", on_bits="and_")
_define_operator("lshift", on_bits="shl")
_define_operator("rshift", on_bits="lshr")
