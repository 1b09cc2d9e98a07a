"""Finds a letter in a word with one vector comparison, which spares a table of every answer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ..jit.tracing import BitsType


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
