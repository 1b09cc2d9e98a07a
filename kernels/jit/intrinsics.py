"""Asking for memory before it is needed."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def prefetch(typing_context: Any, array: Any, offset: Any) -> Any:
    """In a kernel: starts to load the item this far into the array's memory, and does not wait."""

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        data = context.make_array(array)(context, builder, codes[0]).data
        address = builder.bitcast(builder.gep(data, [codes[1]]), ir.IntType(8).as_pointer())
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, number(0), number(3), number(1)])  # to read, soon, data
        return context.get_dummy_value()

    return types.none(array, types.int64), emit
