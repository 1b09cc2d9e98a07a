"""A game's second face: the *position*, one state as compiled code sees it.

Users' `@njit` bots get one (docs/compiled.md has the members that are promised), and so do the
searchers in `strategies/search`. A position is a value: a move gives a new one. Each game's
`position.py` adds its members. A game that can be searched has these:

    seat            whose move it is
    is_over         whether the game has ended
    result          then: 1, 0 or -1, for `seat`
    options()       the set of legal moves, in a game that is not over. `allows(move)` tests one
    child(move)     the position after a legal move
    can_win()       whether a move wins at once
    forced_moves()  the moves, if any, without one of which the opponent wins at once
    evaluation()    a guess at an unfinished position's worth, for `seat`
    identity()      `Bits` that no other position has

`child` checks nothing, and has only these members: a user's `after` also lists the legal moves,
which would cost a search a fifth of its time.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .chance import below
from .jit.bits import select
from .jit.constants import Constant
from .jit.move_sets import new_moves
from .jit.records import Record

_KEY_STEP = np.uint64(0xD1342543DE82EF95)  # odd, so the keys of one turn's draws never repeat


class Chance(Record):
    """`_key` points to the lane's key, so positions that come from one another share a stream."""

    fields: ClassVar[Any] = "_key", "_turn"


class Position(Chance):
    fields: ClassVar[Any] = *Chance.fields, "_span", "_legal"


new_chance = Chance.maker()


@dataclass(frozen=True)
class Positions(Constant):
    """How a game's lanes become positions. A kernel that takes it is compiled for that game."""

    span: Any  # a `Board` or a `Span`
    at: ClassVar[Any]  # compiled: (span, arrays, lane, a pointer to its key, turn) -> a position

    def arrays(self, view: Any) -> tuple[Any, ...]:
        """What `at` reads."""
        return tuple(view)

    # Searchers need these too.
    most_turns: ClassVar[Any]
    identity_width: ClassVar[Any]
    move_order: ClassVar[Any]  # an array of all the moves, the likeliest to be good first


@Chance.method
def random(chance: Any, n: int) -> int:
    key = chance._key[0]
    chance._key[0] = key + _KEY_STEP
    return below(key, chance._turn, max(n, 0))


@Position.method
def random_move(position: Any, moves: Any) -> int:
    move = moves.nth(position.random(len(moves)))
    return select(moves._bits != 0, move, -1)


@Position.method
def legal_moves(position: Any) -> Any:
    return new_moves((position._span, position._legal))


@Position.attribute
def turn(position: Any) -> int:
    return position._turn
