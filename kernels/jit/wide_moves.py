"""`Moves` for games with too many for `Bits`: the same members, on a sorted array."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.extending import lower_builtin

from .records import Record

WIDEST_BITS = 1024


class WideMoves(Record, types.IterableType):  # type: ignore[misc]
    fields = ("_list",)

    @property
    def iterator_type(self) -> Any:
        return self.members[0].iterator_type


new_wide_moves = WideMoves.maker()


@lower_builtin("getiter", WideMoves)
def _iterate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
    of_array = context.get_function("getiter", signature.return_type(*signature.args[0].members))
    return of_array(builder, [builder.extract_value(codes[0], 0)])


WideMoves.operator(len)(lambda moves: len(moves._list))
WideMoves.operator(bool)(lambda moves: len(moves._list) > 0)
WideMoves.operator(operator.not_)(lambda moves: len(moves._list) == 0)


@WideMoves.operator(operator.contains)
def _contains(moves: Any, move: int) -> bool:
    low, high = 0, len(moves._list)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if moves._list[middle] < move else (low, middle)
    return low < len(moves._list) and moves._list[low] == move


@WideMoves.method
def merged(moves: Any, others: Any, only_own: bool, shared: bool, only_theirs: bool) -> Any:
    """The flags say which members to keep."""
    own, theirs = moves._list, others._list
    kept, count, i, k = np.empty(len(own) + len(theirs), np.int64), 0, 0, 0
    while i < len(own) or k < len(theirs):
        in_own = k == len(theirs) or (i < len(own) and own[i] <= theirs[k])
        in_theirs = i == len(own) or (k < len(theirs) and theirs[k] <= own[i])
        kept[count] = own[i] if in_own else theirs[k]
        count += shared if in_own and in_theirs else only_own if in_own else only_theirs
        i, k = i + in_own, k + in_theirs
    return new_wide_moves((kept[:count],))


for _both, _either, _less in (
    (operator.and_, operator.or_, operator.sub),
    (operator.iand, operator.ior, operator.isub),
):
    WideMoves.operator(_both)(lambda a, b: a.merged(b, False, True, False))
    WideMoves.operator(_either)(lambda a, b: a.merged(b, True, True, True))
    WideMoves.operator(_less)(lambda a, b: a.merged(b, True, False, False))


@WideMoves.method
def without(moves: Any, move: int) -> Any:
    return moves - new_wide_moves((np.full(1, np.int64(move)),))


@WideMoves.method
def nth(moves: Any, n: int) -> int:
    return moves._list[n] if 0 <= n < len(moves._list) else -1
