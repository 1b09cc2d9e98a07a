"""Integers of any width for Numba, and a way to write operations on them once.

`Bits` is an unsigned integer of exactly its width: it does not widen to 64 bits, or turn into a
float beside a signed number, and it may be wider than 64. In a kernel it takes
`& | ^ ~ + - * << >> == != < >` and truth tests, and mixes with plain whole numbers.

A `@traced` function is plain Python without branches on its arguments' values. Called from Python
it works on Python integers. Called from a kernel it is run once, at compile time, on values that
emit LLVM code, so its loops unroll and whatever it reads from a `Constant` becomes a literal.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core.imputils import lower_cast
from numba.core.typeconv import Conversion
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

from .cache import source_hash

Bits = Any  # a Python integer, or its stand-in while a kernel compiles
F = TypeVar("F", bound=Callable[..., Any])


class BitsType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"bits{width}")

    def unify(self, context: Any, other: Any) -> BitsType | None:
        return self if isinstance(other, types.Integer) else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None


class ConstantType(types.Type):  # type: ignore[misc]
    """Its name holds a hash of its class's source, so that an edit there reaches the cache."""

    def __init__(self, value: Any) -> None:
        self.value = value
        super().__init__(f"{value!r}#{source_hash(type(value).__module__)}")


@register_model(BitsType)
class _BitsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: BitsType) -> None:
        super().__init__(manager, kind, ir.IntType(kind.width))


register_model(ConstantType)(models.OpaqueModel)


@unbox(ConstantType)
def _unbox_constant(kind: Any, value: Any, c: Any) -> Any:
    return NativeValue(c.context.get_dummy_value())


@infer_getattr
class _ConstantAttributes(AttributeTemplate):  # type: ignore[misc]
    key = ConstantType

    def generic_resolve(self, kind: ConstantType, name: str) -> Any:
        value = getattr(kind.value, name, None)
        return types.int64 if isinstance(value, int) else getattr(value, "_numba_type_", None)


@lower_getattr_generic(ConstantType)
def _constant_attribute(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    if isinstance(attribute := getattr(kind.value, name), int):
        return context.get_constant(types.int64, int(attribute))
    return context.get_dummy_value()


class Value:
    """A value in the function being compiled: `Bits`, an int64 or a boolean, or a vector of one."""

    def __init__(self, builder: Any, kind: Any, code: Any) -> None:
        self.builder, self.kind, self.code = builder, kind, code

    def like(self, other: Any, kind: Any = None) -> Any:
        """The code for `other`, as this value's type or as `kind`."""
        kind = kind or self.kind
        width = getattr(kind, "width", 1 if kind == types.boolean else 64)
        target = ir.IntType(width)
        if isinstance(self.code.type, ir.VectorType):
            target = ir.VectorType(target, self.code.type.count)
        if not isinstance(other, Value):
            return ir.Constant(target, int(other) % (1 << width))
        if other.width == width:
            return other.code
        if other.width > width:
            return self.builder.trunc(other.code, target)
        extend = self.builder.sext if getattr(other.kind, "signed", False) else self.builder.zext
        return extend(other.code, target)

    @property
    def width(self) -> int:
        return int(getattr(self.code.type, "element", self.code.type).width)

    def shared_kind(self, other: Any) -> Any:
        kinds = [self.kind, getattr(other, "kind", types.int64)]
        if bits := [kind for kind in kinds if isinstance(kind, BitsType)]:
            return max(bits, key=lambda kind: kind.width)
        return types.boolean if kinds == [types.boolean] * 2 else types.int64

    def __bool__(self) -> bool:
        raise TypeError("a traced function cannot branch on its arguments: use select()")

    def __invert__(self) -> Value:
        return Value(self.builder, self.kind, self.builder.not_(self.code))

    def __neg__(self) -> Value:
        return Value(self.builder, self.kind, self.builder.neg(self.code))

    def _shift(self, instruction: str, amount: Any) -> Value:
        # LLVM leaves a shift past the width undefined. Here it gives 0, as AVX2 does.
        builder = self.builder
        wider = BitsType(max(self.width, getattr(amount, "width", 64)))
        inside = builder.icmp_unsigned("<", self.like(amount, wider), self.like(self.width, wider))
        shifted = getattr(builder, instruction)(self.code, self.like(amount))
        return Value(builder, self.kind, builder.select(inside, shifted, self.like(0)))

    def __lshift__(self, amount: Any) -> Value:
        return self._shift("shl", amount)

    def __rshift__(self, amount: Any) -> Value:
        return self._shift("lshr", amount)


def _arithmetic(instruction: str, reflected: bool) -> Callable[[Value, Any], Value]:
    def method(self: Value, other: Any) -> Value:
        kind = self.shared_kind(other)
        operands = [self.like(self, kind), self.like(other, kind)][:: -1 if reflected else 1]
        return Value(self.builder, kind, getattr(self.builder, instruction)(*operands))

    return method


def _comparison(symbol: str) -> Callable[[Value, Any], Value]:
    def method(self: Value, other: Any) -> Value:
        kind, builder = self.shared_kind(other), self.builder
        compare = builder.icmp_signed if kind == types.int64 else builder.icmp_unsigned
        code = compare(symbol, self.like(self, kind), self.like(other, kind))
        return Value(builder, types.boolean, code)

    return method


_ARITHMETIC = {"and": "and_", "or": "or_", "xor": "xor", "add": "add", "sub": "sub", "mul": "mul"}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
for _name, _instruction in _ARITHMETIC.items():
    setattr(Value, f"__{_name}__", _arithmetic(_instruction, reflected=False))
    setattr(Value, f"__r{_name}__", _arithmetic(_instruction, reflected=True))
for _name, _symbol in _COMPARISONS.items():
    setattr(Value, f"__{_name}__", _comparison(_symbol))


def _trace(body: Any, builder: Any, kinds: Any, codes: Any) -> Value:
    arguments: list[Any] = []
    for kind, code in zip(kinds, codes, strict=True):
        value = Value(builder, types.unliteral(kind), code)
        if isinstance(kind, ConstantType):
            arguments.append(kind.value)
        elif isinstance(kind, types.Integer):
            arguments.append(Value(builder, types.int64, value.like(value, types.int64)))
        else:
            arguments.append(value)
    result: Value = body(*arguments)
    return result


@cache
def _result_kind(body: Any, kinds: tuple[Any, ...]) -> Any:
    """Found by tracing into a function that is then thrown away."""
    scratch = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), []), "scratch")
    widths = [getattr(kind, "width", None) or getattr(kind, "bitwidth", 1) for kind in kinds]
    codes = [ir.Constant(ir.IntType(width), 0) for width in widths]
    return _trace(body, ir.IRBuilder(scratch.append_basic_block()), kinds, codes).kind


def _teach_numba(function: Any, body: Any, *patterns: tuple[Any, ...]) -> None:
    """Makes calls of `function` compile to `body`, for arguments that fit a pattern."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, kinds: Any, keywords: Any) -> Any:
            kinds = tuple(map(types.unliteral, kinds))
            for pattern in patterns:
                if len(pattern) == len(kinds) and all(map(isinstance, kinds, pattern)):
                    return _result_kind(body, kinds)(*kinds)
            return None

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return _trace(body, builder, signature.args, codes).code

    infer_global(function, types.Function(Typing))
    for pattern in patterns:
        lower_builtin(function, *pattern)(emit)


def traced(function: F) -> F:
    """Lets kernels call a branch-free Python function of `Bits`, whole numbers and `Constant`s."""
    _teach_numba(function, function, (types.Type,) * function.__code__.co_argcount)
    return function


_MIXED = (BitsType, BitsType), (BitsType, types.Integer), (types.Integer, BitsType)
for _name in (*_ARITHMETIC, "lshift", "rshift"):
    _plain = getattr(operator, f"__{_name}__")
    _patterns = _MIXED[1:2] if _name.endswith("shift") else _MIXED
    _teach_numba(_plain, _plain, *_patterns)
    _teach_numba(getattr(operator, f"__i{_name}__"), _plain, *_patterns)
for _plain in (getattr(operator, _name) for _name in _COMPARISONS):
    _teach_numba(_plain, _plain, *_MIXED)
for _plain in operator.invert, operator.neg:
    _teach_numba(_plain, _plain, (BitsType,))
_teach_numba(bool, lambda bits: bits != 0, (BitsType,))
_teach_numba(operator.not_, lambda bits: bits == 0, (BitsType,))


@lower_cast(types.Integer, BitsType)
def _integer_to_bits(context: Any, builder: Any, source: Any, target: Any, code: Any) -> Any:
    value = Value(builder, types.unliteral(source), code)
    return value.like(value, target)
