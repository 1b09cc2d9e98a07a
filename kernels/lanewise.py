"""Turns a traced function of one lane into vector code for all lanes.

LLVM's own vectoriser moves as many lanes at a time as suit a loop's widest value: four, for 64-bit
boards on AVX2, even in the arithmetic on bytes. Here each step takes `BLOCK` lanes, and LLVM splits
each operation into as few instructions as its width needs. That halves the time of a turn.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from .bits import BitsType, ConstantType, Value, item_width

BLOCK = 32


def lanewise(function: Callable[..., dict[str, Any]]) -> Callable[..., None]:
    """Lets a kernel call `function` on whole arrays, all of one length.

    It is written as a `@traced` function is, and gets each array's item as `Bits`. It returns the
    new items of the arrays that change, by their parameters' names.
    """
    names = function.__code__.co_varnames[: function.__code__.co_argcount]

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return types.none(*map(types.unliteral, kinds))

    @lower_builtin(function, *[types.Type] * len(names))
    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        given = dict(zip(names, zip(signature.args, codes, strict=True), strict=True))
        arrays = {
            name: (context.make_array(kind)(context, builder, code), item_width(kind))
            for name, (kind, code) in given.items()
            if isinstance(kind, types.Array)
        }
        total = next(iter(arrays.values()))[0].nitems
        block = BLOCK if max(width for _, width in arrays.values()) <= 64 else 1
        in_blocks = builder.and_(total, total.type(-block))
        for start, stop, lanes in (total.type(0), in_blocks, block), (in_blocks, total, 1):
            with cgutils.for_range_slice(builder, start, stop, total.type(lanes)) as (index, _):
                _emit_step(function, builder, given, arrays, index, lanes)
        return context.get_dummy_value()

    infer_global(function, types.Function(Typing))
    return function  # type: ignore[return-value]


def _emit_step(
    function: Any, builder: Any, given: Any, arrays: Any, index: Any, lanes: int
) -> None:
    arguments: dict[str, Any] = {}
    places = {}
    for name, (kind, code) in given.items():
        if name in arrays:
            array, width = arrays[name]
            item = ir.IntType(width)
            place = builder.gep(builder.bitcast(array.data, item.as_pointer()), [index])
            items = ir.VectorType(item, lanes) if lanes > 1 else item
            places[name] = builder.bitcast(place, items.as_pointer())
            arguments[name] = Value(builder, BitsType(width), builder.load(places[name], align=1))
        elif isinstance(kind, ConstantType):
            arguments[name] = kind.value
        else:
            number = Value(builder, kind, code)
            code = _repeated(builder, number.like(number, types.int64), lanes)
            arguments[name] = Value(builder, types.int64, code)
    for name, value in function(**arguments).items():
        builder.store(arguments[name].like(value), places[name], align=1)


def _repeated(builder: Any, code: Any, lanes: int) -> Any:
    if lanes == 1:
        return code
    blank = ir.Constant(ir.VectorType(code.type, lanes), None)
    first = builder.insert_element(blank, code, ir.IntType(32)(0))
    return builder.shuffle_vector(
        first, blank, ir.Constant(ir.VectorType(ir.IntType(32), lanes), None)
    )
