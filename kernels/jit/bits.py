"""Operations on `Bits`, the unsigned integers of any width that `tracing.py` gives Numba."""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from .constants import width_for
from .tracing import Bits, BitsType, Value, traced


def resize(value: Any, width: int) -> Bits:
    """In a traced function: a number or `Bits`, cut or widened to `Bits` of this width."""
    if not isinstance(value, Value):
        return int(value) % (1 << width)
    return Value(value.builder, BitsType(width), value.like(value, BitsType(width)))


def literal(number: int, like: Bits) -> Bits:
    """In a traced function: a number as `Bits` as wide as `like`."""
    return Value(like.builder, like.kind, like.like(number)) if isinstance(like, Value) else number


@traced
def select(condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false`, without a branch."""
    if not isinstance(condition, Value):
        return if_true if condition else if_false
    values = [value for value in (if_true, if_false) if isinstance(value, Value)]
    kind = values[0].shared_kind(values[-1]) if values else types.int64
    choices = condition.like(if_true, kind), condition.like(if_false, kind)
    return Value(condition.builder, kind, condition.builder.select(condition.code, *choices))


@traced
def as_int(bits: Bits) -> int:
    """The low 64 bits, as a plain whole number."""
    if not isinstance(bits, Value):
        return bits
    return Value(bits.builder, types.int64, bits.like(bits, types.int64))  # type: ignore[return-value]


@traced
def count_bits(bits: Bits) -> int:
    if not isinstance(bits, Value):
        return int(bits).bit_count()
    builder, kind = bits.builder, bits.code.type  # `builder.ctpop` takes no vectors
    name = f"llvm.ctpop.{f'v{kind.count}' if isinstance(kind, ir.VectorType) else ''}i{bits.width}"
    count = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), name)
    return as_int(Value(builder, bits.kind, builder.call(count, [bits.code])))


@traced
def lowest_bit(bits: Bits) -> int:
    """The index of the lowest set bit, of which there must be one."""
    if not isinstance(bits, Value):
        return (int(bits) & -int(bits)).bit_length() - 1
    return as_int(Value(bits.builder, bits.kind, bits.builder.cttz(bits.code, cgutils.false_bit)))


@traced
def lowest_member(members: int) -> int:
    """`lowest_bit` of a plain whole number."""
    return lowest_bit(resize(members, 64))


@traced
def nth_bit(bits: Bits, n: int) -> int:
    """In a kernel: the index of the set bit with n others below it, by halving the set.

    In the narrowest numbers that will do, since vector code moves more of those at once.
    """
    narrow = width_for(bits.width.bit_length(), least=8)
    to_skip = resize(n, narrow)
    place, half = to_skip & 0, bits.width // 2
    while half:
        lower, upper = (resize(part, max(half, 8)) for part in (bits & 2**half - 1, bits >> half))
        in_lower = resize(count_bits(lower), narrow)
        beyond = to_skip >= in_lower
        bits = select(beyond, upper, lower)
        to_skip -= select(beyond, in_lower, 0)
        place |= select(beyond, literal(half, place), 0)
        half //= 2
    return as_int(place)


def can_deposit(bits: Bits) -> bool:
    """In a traced function: whether `nth_alone` may be used on these."""
    return isinstance(bits, Value) and bits.width <= 64 and _has_quick_pdep()


def nth_alone(bits: Bits, n: int) -> Bits:
    """In a traced function: the set bit with n others below it, by x86's `pdep`. No vectors."""
    wide = resize(bits, 64)
    kind = ir.FunctionType(wide.code.type, [wide.code.type] * 2)
    pdep = cgutils.get_or_insert_function(wide.builder.module, kind, "llvm.x86.bmi.pdep.64")
    code = wide.builder.call(pdep, [(literal(1, wide) << (n & 63)).code, wide.code])
    return resize(Value(wide.builder, wide.kind, code), bits.width)


@cache
def _has_quick_pdep() -> bool:
    """AMD's processors before Zen 3 run `pdep` in microcode, as an unknown one may."""
    _, name, features = cpu_target.target_context.codegen().magic_tuple()
    return "+bmi2" in features and name not in ("bdver4", "znver1", "znver2", "generic")


def bits_dtype(width: int) -> np.dtype[Any]:
    """The type of an array of `Bits`, for `load` and `store`."""
    if width <= 64:
        return np.dtype(f"uint{width}")
    return np.dtype([(f"word{i}", np.uint64) for i in range(width // 64)])


def _address(context: Any, builder: Any, kinds: Any, codes: Any) -> Any:
    data = context.make_array(kinds[0])(context, builder, codes[0]).data
    index = context.cast(builder, codes[1], kinds[1], types.intp)
    items = builder.bitcast(data, ir.IntType(item_width(kinds[0])).as_pointer())
    return builder.gep(items, [index], inbounds=True)


def item_width(array: Any) -> int:
    if array.ndim != 1 or array.layout != "C":
        raise TypeError("Bits live in contiguous arrays of one dimension")
    return getattr(array.dtype, "bitwidth", None) or 8 * array.dtype.size


@intrinsic
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """In a kernel: `array[index]` as `Bits`."""
    width = item_width(array)

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        address = _address(context, builder, signature.args, codes)
        return builder.load(address, align=min(width // 8, 8))

    return BitsType(width)(array, index), emit


@intrinsic
def store(typing_context: Any, array: Any, index: Any, bits: Any) -> Any:
    """In a kernel: `array[index] = bits`."""
    width = item_width(array)

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        address = _address(context, builder, signature.args, codes)
        builder.store(codes[2], address, align=min(width // 8, 8))
        return context.get_dummy_value()

    return types.none(array, index, BitsType(width)), emit
