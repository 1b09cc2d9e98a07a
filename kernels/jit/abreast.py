"""Vector code within one position, for a search, which has no lanes to spread its work over.

A loop over lanes must not use it: LLVM does not vectorise a loop that has vectors in it already.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

from .tracing import Bits, BitsType, Value


@cache
def _has_avx2() -> bool:
    """Without it, shifting each item by its own amount may be slower than plain code."""
    return "+avx2" in cpu_target.target_context.codegen().magic_tuple()[2]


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


def _repeated(builder: Any, code: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(code.type, count)(None), code, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), count)(None))
