"""A set of moves as users' compiled code sees it: `len`, `in`, `for`, truth, `&`, `|` and `-`."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from ..game import Array
from .bits import count_bits, literal, lowest_bit, width_for
from .records import Opaque
from .tracing import Bits, Constant, Value, traced


@dataclass(frozen=True)
class Span(Constant):
    """The moves of a game with no `Board`, which has the same two attributes."""

    move_count: int

    @property
    def moves_width(self) -> int:
        return width_for(self.move_count, least=8)


def as_flags(sets: Array, move_count: int) -> Array:
    """An array of sets as booleans: (lanes, moves)."""
    octets = sets.view(np.uint8).reshape(len(sets), sets.itemsize)
    return np.unpackbits(octets, axis=1, count=move_count, bitorder="little").view(np.bool_)


class Moves(Opaque, types.IterableType):  # type: ignore[misc]
    fields = "_span", "_bits"

    @property
    def iterator_type(self) -> _MovesIterator:
        return _MovesIterator(self.members[1])


new_moves = Moves.maker()


@traced
def only(like: Bits, move: Any) -> Bits:
    """The set of this one move: empty if it is out of range."""
    return literal(1, like) << move


@Moves.operator(len)
def _length(moves: Any) -> int:
    return count_bits(moves._bits)


@Moves.operator(bool)
def _truth(moves: Any) -> bool:
    return moves._bits != 0


@Moves.operator(operator.not_)
def _is_empty(moves: Any) -> bool:
    return moves._bits == 0


@Moves.operator(operator.contains)
def _contains(moves: Any, move: int) -> bool:
    return moves._bits & only(moves._bits, move) != 0


for _both, _either, _less in (
    (operator.and_, operator.or_, operator.sub),
    (operator.iand, operator.ior, operator.isub),
):
    Moves.operator(_both)(lambda a, b: new_moves((a._span, a._bits & b._bits)))
    Moves.operator(_either)(lambda a, b: new_moves((a._span, a._bits | b._bits)))
    Moves.operator(_less)(lambda a, b: new_moves((a._span, a._bits & ~b._bits)))


@Moves.method
def without(moves: Any, move: int) -> Any:
    return new_moves((moves._span, moves._bits & ~only(moves._bits, move)))


class _MovesIterator(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, bits: Any) -> None:
        self.bits = bits
        super().__init__(f"moves_in_{bits}", types.int64)


@register_model(_MovesIterator)
class _IteratorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _MovesIterator) -> None:
        super().__init__(manager, kind, [("left", types.EphemeralPointer(kind.bits))])


@lower_builtin("getiter", Moves)
def _iterate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.left = cgutils.alloca_once_value(builder, builder.extract_value(codes[0], 1))
    return iterator._getvalue()


@lower_builtin("iternext", _MovesIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, codes: Any, result: Any) -> None:
    place = context.make_helper(builder, signature.args[0], codes[0]).left
    left: Any = Value(builder, signature.args[0].bits, builder.load(place))
    move: Any = lowest_bit(left)
    result.set_valid((left != 0).code)
    result.yield_(move.code)
    builder.store((left & (left - 1)).code, place)
