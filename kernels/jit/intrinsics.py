"""Single instructions, and pointers, that Numba has no word for."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .tracing import BitsType

MOST_FRAMES = 128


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


@intrinsic
def equal_bytes(typing_context: Any, text: Any, start: Any, byte: Any, like: Any) -> Any:
    """In a kernel: `Bits` as wide as `like`, with bit k set where `text[start + k] == byte`.

    It reads that many bytes from the array's memory, whatever its shape, so that needs a spare end.
    """
    width = getattr(like, "width", None) or like.bitwidth
    block, indexes = ir.VectorType(ir.IntType(8), width), ir.VectorType(ir.IntType(32), width)

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        data = context.make_array(text)(context, builder, codes[0]).data
        address = builder.bitcast(builder.gep(data, [codes[1]]), block.as_pointer())
        wanted = builder.insert_element(block(None), codes[2], ir.IntType(32)(0))
        wanted = builder.shuffle_vector(wanted, wanted, indexes(None))
        equal = builder.icmp_unsigned("==", builder.load(address, align=1), wanted)
        return builder.bitcast(equal, ir.IntType(width))

    return BitsType(width)(text, types.int64, types.int8, like), emit


@intrinsic
def bit_length(typing_context: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return builder.sub(codes[0].type(64), builder.ctlz(codes[0], cgutils.false_bit))

    return types.int64(types.int64), emit


@intrinsic
def on_stack(typing_context: Any, value: Any) -> Any:
    """A pointer to a copy of the value, good until the calling function returns."""

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return cgutils.alloca_once_value(builder, codes[0])

    return types.CPointer(value)(value), emit


@intrinsic
def start_of(typing_context: Any, array: Any) -> Any:
    """A pointer to an array's items, which unlike the array costs no reference counting."""

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return context.make_array(array)(context, builder, codes[0]).data

    return types.CPointer(array.dtype)(array), emit


@intrinsic
def new_frames(typing_context: Any, like: Any) -> Any:
    """In a kernel: room for MOST_FRAMES values of this type, until the calling function returns."""

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(like), MOST_FRAMES)

    return types.CPointer(like)(like), emit
