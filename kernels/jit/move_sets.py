"""Sets of moves, one bit a move: picking from one, and `Moves`, the set that a position gives.

`Moves` takes `len`, `in`, `for`, truth, `&`, `|` and `-`. A `span` is a `Span` or a `Board`.
"""

from __future__ import annotations

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from .bits import as_int, count_bits, literal, lowest_bit, nth_bit, resize
from .constants import Span
from .records import Record
from .tracing import Bits, Value, traced

_FEW_MOVES = 16  # loops over this many are unrolled, which vectorises where counting bits does not


@traced
def count_moves(span: Span, moves: Bits) -> int:
    if span.move_count > _FEW_MOVES:
        return count_bits(moves)
    return as_int(sum((moves >> move) & 1 for move in range(span.move_count)))


@traced
def nth_move(span: Span, moves: Bits, n: int) -> int:
    """The move with n others of the set below it: the number of prefixes that hold at most n."""
    if span.move_count > _FEW_MOVES:
        return nth_bit(moves, n)
    wanted = resize(n, span.moves_width)
    seen = move_found = moves & 0
    for move in range(span.move_count - 1):
        seen += (moves >> move) & 1
        move_found += resize(seen <= wanted, span.moves_width)
    return as_int(move_found)


class Moves(Record, types.IterableType):  # type: ignore[misc]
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
    return count_moves(moves._span, moves._bits)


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


@Moves.method
def adding(moves: Any, move: int) -> Any:
    return new_moves((moves._span, moves._bits | only(moves._bits, move)))


@Moves.method
def nth(moves: Any, n: int) -> int:
    return nth_move(moves._span, moves._bits, n)


@Moves.method
def split(moves: Any) -> tuple[int, Any]:
    """The lowest member, and the rest."""
    return lowest_bit(moves._bits), new_moves((moves._span, moves._bits & (moves._bits - 1)))


@Moves.method
def take(moves: Any, order: Any, place: int) -> tuple[int, int, Any]:
    """The first member in `order` from `place` on, the place after it, and the rest."""
    while order[place] not in moves:
        place += 1
    return order[place], place + 1, moves.without(order[place])


@Moves.method
def emptied(moves: Any) -> Any:
    return moves - moves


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
