"""Turns a traced function of one lane into vector code for all lanes.

LLVM's own vectoriser moves as many lanes at a time as suit a loop's widest value: four, for 64-bit
boards on AVX2, even in the arithmetic on bytes. Here each step takes `BLOCK` lanes, and LLVM splits
each operation into as few instructions as its width needs. Without it, a run of 50M random
games of connect four takes 1.3 times as long, and so does one of 100M of hangman.

A search has one position and no lanes, so `union_over` and its kin make lanes of a few constants.
A loop over lanes must not use those: LLVM does not vectorise a loop that has vectors in it already.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from .bits import item_width
from .tracing import Bits, BitsType, ConstantType, Value

BLOCK = 32


class Stack:
    """One step's lanes of an array, or of each row of one that is (rows, at least the lanes)."""

    def __init__(self, builder: Any, array: Any, width: int, index: Any, lanes: int) -> None:
        self._builder, self._array, self._index = builder, array, index
        self._kind, self._item = BitsType(width), ir.IntType(width)
        self._items = ir.VectorType(self._item, lanes) if lanes > 1 else self._item

    def first(self, rows: int) -> list[Bits]:
        codes = (self._builder.load(self._place(row), align=1) for row in range(rows))
        return [Value(self._builder, self._kind, code) for code in codes]

    def store(self, rows: list[Value]) -> None:
        for row, value in enumerate(rows):
            self._builder.store(value.like(value, self._kind), self._place(row), align=1)

    def _place(self, row: int) -> Any:
        builder, index = self._builder, self._index
        if row:
            row_length = builder.extract_value(self._array.shape, 1)
            index = builder.add(index, builder.mul(row_length, index.type(row)))
        place = builder.gep(builder.bitcast(self._array.data, self._item.as_pointer()), [index])
        return builder.bitcast(place, self._items.as_pointer())


def lanewise(function: Callable[..., dict[str, Any]]) -> Callable[..., None]:
    """Lets a kernel call `function` on whole arrays, of which the first has one item a lane.

    It is written as a `@traced` function is. It gets each array's item as `Bits`, or a `Stack` for
    an array of rows, and returns the new items of those that change, by their parameters' names.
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
            name: (context.make_array(kind)(context, builder, code), item_width(kind.copy(ndim=1)))
            for name, (kind, code) in given.items()
            if isinstance(kind, types.Array)
        }
        total = next(iter(arrays.values()))[0].nitems
        block = BLOCK if max(width for _, width in arrays.values()) <= 64 else 1
        in_blocks = builder.and_(total, total.type(-block))
        for start, stop, lanes in (total.type(0), in_blocks, block), (in_blocks, total, 1):
            with cgutils.for_range_slice(builder, start, stop, total.type(lanes)) as (index, _):
                stacks = {
                    name: Stack(builder, *each, index, lanes) for name, each in arrays.items()
                }
                _emit_step(function, builder, given, stacks, lanes)
        return context.get_dummy_value()

    infer_global(function, types.Function(Typing))
    return function  # type: ignore[return-value]


def _emit_step(function: Any, builder: Any, given: Any, stacks: Any, lanes: int) -> None:
    arguments: dict[str, Any] = {}
    for name, (kind, code) in given.items():
        if name in stacks:
            arguments[name] = stacks[name] if kind.ndim > 1 else stacks[name].first(1)[0]
        elif isinstance(kind, ConstantType):
            arguments[name] = kind.value
        else:
            number = Value(builder, kind, code)
            code = _repeated(builder, number.like(number, types.int64), lanes)
            arguments[name] = Value(builder, types.int64, code)
    for name, new in function(**arguments).items():
        stacks[name].store(new if isinstance(new, list) else [new])


def union_over(numbers: Sequence[int], body: Callable[..., Bits], *values: Bits) -> Bits:
    """In a traced function: the `|` of `body(number, *values)` for all the numbers, at once."""
    return _reduced("or", _each(numbers, body, values))


def sum_over(numbers: Sequence[int], body: Callable[..., Any], *values: Bits) -> Any:
    """The same, with `+`."""
    return _reduced("add", _each(numbers, body, values))


def any_over(numbers: Sequence[int], body: Callable[..., Bits], *values: Bits) -> Any:
    """Whether that union has a member."""
    if isinstance(results := _each(numbers, body, values), list):
        return _reduced("or", results) != 0
    whole = BitsType(results.width * len(numbers))  # one instruction tests it all
    code = results.builder.bitcast(results.code, ir.IntType(whole.width))
    union: Bits = Value(results.builder, whole, code)
    return union != 0


def _each(numbers: Sequence[int], body: Callable[..., Any], values: Any) -> Any:
    """The results as a vector, or where that does not pay as a list."""
    first = values[0]
    if not (isinstance(first, Value) and first.width <= 64 and _has_avx2()):
        return [body(number, *values) for number in numbers]
    builder, count = first.builder, len(numbers)
    constants = ir.VectorType(first.code.type, count)(list(numbers))
    repeated = (Value(builder, each.kind, _repeated(builder, each.code, count)) for each in values)
    return body(Value(builder, first.kind, constants), *repeated)


def _reduced(how: str, results: Any) -> Any:
    if isinstance(results, list):
        return reduce(getattr(operator, f"__{how}__"), results)
    builder, vector = results.builder, results.code.type
    name = f"llvm.vector.reduce.{how}.v{vector.count}i{results.width}"
    kind = ir.FunctionType(vector.element, [vector])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return Value(builder, results.kind, builder.call(function, [results.code]))


@cache
def _has_avx2() -> bool:
    """Without it, shifting each item by its own amount may be slower than plain code."""
    return "+avx2" in cpu_target.target_context.codegen().magic_tuple()[2]


def _repeated(builder: Any, code: Any, lanes: int) -> Any:
    if lanes == 1:
        return code
    blank = ir.Constant(ir.VectorType(code.type, lanes), None)
    first = builder.insert_element(blank, code, ir.IntType(32)(0))
    return builder.shuffle_vector(
        first, blank, ir.Constant(ir.VectorType(ir.IntType(32), lanes), None)
    )
