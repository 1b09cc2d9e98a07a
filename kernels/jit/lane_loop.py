"""A loop over lanes that asks LLVM for wide vectors, where the body allows them.

Left alone, LLVM sizes vectors by a loop's widest value, and often judges four lanes not worth it.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_WIDTH = 32


@intrinsic
def for_each_lane(typing_context: Any, body: Any, lanes: Any, arguments: Any) -> Any:
    """In a kernel: `for i in range(lanes): body(i, *arguments)`."""
    call = typing_context.resolve_function_type(body, (types.intp, *arguments), {})

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        given = cgutils.unpack_tuple(builder, codes[2])
        with cgutils.for_range(builder, codes[1]) as loop:
            context.get_function(body, call)(builder, [loop.index, *given])
            last_block = builder.block
        last_block.terminator.set_metadata("llvm.loop", _width_hint(builder.module))
        return context.get_dummy_value()

    return types.none(body, types.intp, arguments), emit


@contextmanager
def without_remarks() -> Iterator[None]:
    """To compile such a loop in: LLVM writes to standard error when it cannot take the hint."""
    before = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(before, 2)
        os.close(before)


def _width_hint(module: Any) -> Any:
    width = module.add_metadata(["llvm.loop.vectorize.width", ir.IntType(32)(_WIDTH)])
    hint = ir.MDValue(module, [], name=str(len(module.metadata)))
    hint.operands = hint, width  # LLVM knows a loop's metadata by its pointing to itself
    return hint
