"""`self`, for a user's compiled methods: a pointer to a block of words that holds its values.

Numbers and arrays are read from the block, so that a new setting is not compiled again.
"""

import itertools
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    models,
    overload_method,
    register_model,
)

from ..pointers import WORDS, unowned_array

_IN_A_WORD = {bool: types.boolean, int: types.int64, float: types.float64}
_serials = itertools.count()


class SelfType(types.Type):  # type: ignore[misc]
    methods: tuple[tuple[str, Any], ...] = ()

    def __init__(self, places: dict[str, tuple[Any, int]], fixed: dict[str, Any]) -> None:
        self.places, self.fixed, self._serial = places, fixed, next(_serials)
        super().__init__("self")

        @intrinsic
        def from_block(typing_context: Any, block: Any) -> Any:
            return self(WORDS), lambda context, builder, signature, codes: codes[0]

        self.from_block = from_block  # for kernels

    @property
    def key(self) -> Any:
        return self._serial

    @property
    def mangling_args(self) -> Any:
        return "self", (self._serial,)


def can_hold(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(can_hold, value))
    if isinstance(value, np.ndarray):
        return value.ndim > 0 and value.dtype.kind in "biufU"
    is_number = isinstance(value, float | np.number | np.bool_)
    return is_number or isinstance(value, str | None) or (isinstance(value, int) and _fits(value))


def own_self(
    values: dict[str, Any], fixed: set[str], methods: dict[str, Any], start: int
) -> tuple[SelfType, list[int]]:
    """Its type, and its words from `start` on. Arrays must be contiguous, and be kept alive.

    Those that are `fixed`, and all text and tuples, become part of the compiled code.
    """
    places, constants, words = [], [], list[int]()
    for name, value in values.items():
        place = start + len(words)
        if isinstance(value, np.ndarray):
            places.append((name, (numba.typeof(value).copy(layout="C", readonly=True), place)))
            words += [value.ctypes.data, *value.shape]
        elif type(value) in _IN_A_WORD and name not in fixed:
            places.append((name, (_IN_A_WORD[type(value)], place)))
            words.append(int(np.float64(value).view(np.int64) if type(value) is float else value))
        else:
            constants.append((name, _Exactly(value)))
    return _type_for(tuple(places), tuple(constants), tuple(methods.items())), words


def _fits(number: int) -> bool:
    return -(2**63) <= number < 2**63


class _Exactly:
    """As a key it tells 1 from 1.0, and may hold arrays."""

    def __init__(self, value: Any) -> None:
        self.value, self._key = value, self._key_of(value)

    @classmethod
    def _key_of(cls, value: Any) -> Any:
        if isinstance(value, tuple):
            return type(value), *map(cls._key_of, value)
        if isinstance(value, np.ndarray):
            return value.dtype, value.shape, value.tobytes()
        return type(value), repr(value)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: Any) -> bool:
        return bool(self._key == other._key)


@lru_cache(maxsize=64)
def _type_for(places: Any, constants: Any, methods: Any) -> SelfType:
    fixed = {name: each.value for name, each in constants}
    return _class_with(methods)(dict(places), fixed)


@lru_cache(maxsize=64)
def _class_with(methods: tuple[tuple[str, Any], ...]) -> type[SelfType]:
    """A class of its own, since Numba finds methods by the class."""
    kind: Any = type("Self", (SelfType,), {"methods": methods})
    register_model(kind)(_Model)
    for name, method in methods:
        _add_method(kind, name, method)
    return kind


def _add_method(kind: Any, name: str, method: Any) -> None:
    def choose(*arguments: Any, **named: Any) -> Any:
        return method.py_func

    choose.__wrapped__ = method.py_func  # type: ignore[attr-defined]  # Numba reads its signature
    options = {"forceinline": True, "no_cfunc_wrapper": True}
    options["boundscheck"] = method.targetoptions.get("boundscheck")
    overload_method(kind, name, jit_options=options, strict=False)(choose)


class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: SelfType) -> None:
        super().__init__(manager, kind, ir.IntType(64).as_pointer())


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = SelfType

    def generic_resolve(self, kind: SelfType, name: str) -> Any:
        if name in kind.fixed:
            return numba.typeof(kind.fixed[name])
        return kind.places[name][0] if name in kind.places else None


@lower_getattr_generic(SelfType)
def _attribute(context: Any, builder: Any, kind: SelfType, block: Any, name: str) -> Any:
    if name in kind.fixed:
        value = kind.fixed[name]
        return context.get_constant_generic(builder, numba.typeof(value), value)
    wanted, place = kind.places[name]

    def word(offset: int = 0) -> Any:
        code = builder.load(builder.gep(block, [ir.IntType(64)(place + offset)]))
        code.set_metadata("invariant.load", builder.module.add_metadata([]))
        return code

    if isinstance(wanted, types.Array):
        shape = [word(1 + axis) for axis in range(wanted.ndim)]
        data = builder.inttoptr(word(), ir.IntType(8).as_pointer())
        return unowned_array(context, builder, wanted, data, shape)
    if wanted == types.float64:
        return builder.bitcast(word(), ir.DoubleType())
    return context.cast(builder, word(), types.int64, wanted)


@intrinsic
def block_of(typing_context: Any, own: Any) -> Any:
    return WORDS(own), lambda context, builder, signature, codes: codes[0]
