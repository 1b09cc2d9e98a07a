"""Teaches Numba a function of a block of lanes."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from .arguments import argument


def in_lanes(lanes: int) -> Callable[[Callable[..., Any]], Callable[..., int]]:
    """Lets a kernel call a function of arrays, records and whole numbers on up to 64 lanes at once.

    It is written as a `@traced` function is. Numbers, also those in a record, are the same in every
    lane. If it returns a condition, the kernel gets the set of lanes in which that holds.
    An index counts items in an array's memory, whatever its shape. Nothing checks it, so an array
    needs room for a whole block from any that is used.
    """

    def teach_numba(function: Callable[..., Any]) -> Callable[..., int]:
        class Typing(AbstractTemplate):  # type: ignore[misc]
            key = function

            def generic(self, kinds: Any, keywords: Any) -> Any:
                kept = types.Array, types.Record
                return types.int64(*(k if isinstance(k, kept) else types.int64 for k in kinds))

        @lower_builtin(function, *[types.Type] * function.__code__.co_argcount)
        def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
            given = zip(signature.args, codes, strict=True)
            arguments = (argument(context, builder, *each, lanes) for each in given)
            if (holds := function(*arguments)) is None:
                return ir.IntType(64)(0)
            return builder.zext(builder.bitcast(holds.code, ir.IntType(lanes)), ir.IntType(64))

        infer_global(function, types.Function(Typing))
        return function

    return teach_numba
