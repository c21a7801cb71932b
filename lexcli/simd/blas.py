"""SciPy's BLAS inside kernels, for products too large for `matrices.multiply`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import get_cython_function_address

from lexcli.simd.lanes import intrinsic

UNTRANSPOSED, LEFT_TRANSPOSED, RIGHT_TRANSPOSED = 0, 1, 2

_MATRIX = types.float32[:, ::1]


def find_sgemm() -> int:
    """The address that `add_product` calls. It differs in each process, so no cache may hold it."""
    address: int = get_cython_function_address("scipy.linalg.cython_blas", "sgemm")
    return address


@intrinsic
def add_product(
    typing: Any, sgemm: Any, out: Any, left: Any, right: Any, sizes: Any, form: Any
) -> Any:
    """out += left @ right. `sizes` are out's rows, the terms of each sum, and out's columns."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        byte, integer = ir.IntType(8), ir.IntType(32)

        def reference(value: Any) -> Any:
            with builder.goto_entry_block():  # In a loop, each pass would grow the stack.
                slot = builder.alloca(value.type)
            builder.store(value, slot)
            return slot

        def count(value: Any) -> Any:
            return reference(builder.trunc(value, integer))

        def with_stride(matrix: Any) -> list[Any]:
            array = context.make_array(_MATRIX)(context, builder, matrix)
            return [array.data, count(builder.extract_value(array.shape, 1))]

        def letter(transposed_by: int) -> Any:
            transposed = builder.icmp_signed("==", form, form.type(transposed_by))
            return reference(builder.select(transposed, byte(ord("T")), byte(ord("N"))))

        sgemm, out, left, right, sizes, form = given
        rows, inner, columns = (builder.extract_value(sizes, place) for place in range(3))
        one = reference(ir.FloatType()(1.0))
        # Fortran sees each matrix transposed, so it is asked for outᵀ += rightᵀ @ leftᵀ.
        arguments = [letter(RIGHT_TRANSPOSED), letter(LEFT_TRANSPOSED)]
        arguments += [count(columns), count(rows), count(inner)]
        arguments += [one, *with_stride(right), *with_stride(left), one, *with_stride(out)]
        shape = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        builder.call(builder.inttoptr(sgemm, shape.as_pointer()), arguments)

    sizes = types.UniTuple(types.intp, 3)
    return types.void(types.intp, _MATRIX, _MATRIX, _MATRIX, sizes, types.intp), generate
