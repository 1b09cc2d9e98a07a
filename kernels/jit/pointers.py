"""Raw memory, and calls by address.

Kernels that reach a user's rules only by address are compiled once for all games, and cached.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from .tracing import BitsType

WORDS, KEY = types.CPointer(types.int64), types.CPointer(types.uint64)
ENTRY = WORDS, WORDS, types.int64, KEY  # what a function takes to be called by its address


@intrinsic
def call_at(typing_context: Any, address: Any, table: Any, data: Any, number: Any, key: Any) -> Any:
    """What that function raises is raised here."""

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        calls = context.call_conv
        kind = calls.get_function_type(types.int64, ENTRY)
        function = builder.inttoptr(codes[0], kind.as_pointer())
        status, answer = calls.call_function(builder, function, types.int64, ENTRY, codes[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            calls.return_status_propagate(builder, status)
        return answer

    return types.int64(types.int64, *ENTRY), emit


@intrinsic
def read_clock(typing_context: Any, address: Any) -> Any:
    """Calls a C function that takes nothing and returns 64 bits."""

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [])
        return builder.call(builder.inttoptr(codes[0], kind.as_pointer()), [])

    return types.int64(types.int64), emit


@intrinsic
def further(typing_context: Any, pointer: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return builder.gep(codes[0], [codes[1]])

    return pointer(pointer, types.int64), emit


def unowned_array(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    """The code for a contiguous array at a pointer. Nothing counts references to it."""
    array, item = context.make_array(kind)(context, builder), context.get_data_type(kind.dtype)
    strides = [context.get_constant(types.intp, context.get_abi_sizeof(item))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    populate_array(
        array, builder.bitcast(data, item.as_pointer()), shape, strides, strides[-1], None
    )
    return array._getvalue()


@intrinsic
def array_at(typing_context: Any, pointer: Any, length: Any) -> Any:
    kind = types.Array(pointer.dtype, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return unowned_array(context, builder, kind, codes[0], [codes[1]])

    return kind(pointer, types.int64), emit


@intrinsic
def read_only(typing_context: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        if context.enable_nrt:
            context.nrt.incref(builder, array, codes[0])
        return codes[0]

    return array.copy(readonly=True)(array), emit


def flags_on_stack(count: int) -> Any:
    """A function for kernels: it gives that many false flags, with more up to a multiple of 64."""
    kind, room = types.Array(types.boolean, 1, "C"), -(-count // 64) * 64

    @intrinsic
    def make(typing_context: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
            data = cgutils.alloca_once(builder, ir.IntType(8), room)
            cgutils.memset(builder, data, ir.IntType(64)(room), 0)
            return unowned_array(context, builder, kind, data, [ir.IntType(64)(count)])

        return kind(), emit

    return make


@intrinsic
def bits_at(typing_context: Any, pointer: Any, like: Any) -> Any:
    """`Bits` as wide as `like`, from whole words."""

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return builder.load(builder.bitcast(codes[0], codes[1].type.as_pointer()), align=1)

    return BitsType(like.width)(pointer, like), emit


@intrinsic
def recast(typing_context: Any, number: Any) -> Any:
    """A float's bits as a whole number, or the reverse."""
    other = types.int64 if number == types.float64 else types.float64

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return builder.bitcast(codes[0], context.get_value_type(other))

    return other(number), emit
