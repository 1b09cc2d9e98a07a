"""A game's second face: the *position*, one state as compiled code sees it.

Users' `@njit` bots get one (docs/compiled.md has the members that are promised), and so do the
searchers in `strategies/search`. A position is a value: a move gives a new one. Each game's
`position.py` adds its members. A game that can be searched has these:

    seat, mover     whose move it is, and who made the last. `goes_again` if that is the same
    is_over         whether the game has ended. Then `worth(seat)` is 1, 0 or -1
    lead(seat)      in points
    options()       the set of legal moves, in a game that is not over
    no_moves()      an empty set to add to. It may spoil the last such set
    likely_move(r)  from 32 random bits: any move if that is legal, else -1
    drawn_move(r)   from 32 random bits: any legal move
    play_out(r, by_points)  the mover's reward after random play: see playouts.py
    child(move)     the position after a legal move. It may spoil this one's other descendants
    moved(move)     the same, and it may spoil this position too
    is_uncertain    whether the game has dice or secrets. A move rolls the searcher's own dice
    sampled()       a copy, with the secrets filled in at random
    situation()     a hash of all that the seat to move can see
    evaluation()    a guess at an unfinished position's worth, for `seat`
    winning_moves(), blocking_moves()

Where `is_board`, seats alternate and these are quick. Elsewhere the first two find nothing:

    can_win()       whether a move wins at once
    forced_moves()  the moves, if any, without one of which the opponent wins at once
    identity()      `Bits` that no other position has

`child` checks nothing, and has only these members: a user's `after` also lists the legal moves,
which would cost a search on a board a fifth of its time.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .chance import any_move, below
from .jit.bits import select
from .jit.constants import Constant
from .jit.move_sets import new_moves
from .jit.records import Record

PLAY_ON, WIN, LOSS, DRAW = range(4)  # a `result`, for whoever moved last, as `Rules` names them
_KEY_STEP = np.uint64(0xD1342543DE82EF95)  # odd, so the keys of one turn's draws never repeat


class Chance(Record):
    """`_key` points to the lane's key, so positions that come from one another share a stream."""

    fields: ClassVar[Any] = "_key", "_turn"


class AnyPosition(Chance):
    """With `random_move` and `turn`."""


class Position(AnyPosition):
    """One that holds its legal moves as `Bits`."""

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
    is_uncertain: ClassVar[Any] = False
    has_identities: ClassVar[bool] = True
    identity_width: ClassVar[Any]
    move_order: ClassVar[Any]  # an array of all the moves, the likeliest to be good first

    def leaves(self, depth: int) -> float:
        """About how many an alpha-beta search of this depth visits."""
        choices = (min(self.span.move_count, self.most_turns - turn) for turn in range(depth))
        return math.prod(map(math.sqrt, choices))


@Chance.method
def _next_key(chance: Any) -> Any:
    key = chance._key[0]
    chance._key[0] = key + _KEY_STEP
    return key


@Chance.method
def random(chance: Any, n: int) -> int:
    return below(chance._next_key(), chance._turn, max(n, 0))


@AnyPosition.method
def random_move(position: Any, moves: Any) -> int:
    move = moves.nth(position.random(len(moves)))
    return select(bool(moves), move, -1)


@Position.method  # type: ignore[no-redef]
def random_move(position: Any, moves: Any) -> int:  # noqa: F811
    """The same move, by the draw that is quicker in vector code."""
    move = any_move(moves._span, moves._bits, position._next_key(), position._turn)
    return select(bool(moves), move, -1)


@AnyPosition.method
def drawn_move(position: Any, bits: np.uint64) -> int:
    legal = position.options()
    return legal.nth(np.int64(bits * np.uint64(len(legal)) >> np.uint64(32)))


@Position.method
def legal_moves(position: Any) -> Any:
    return new_moves((position._span, position._legal))


@Position.attribute
def _has_moves(position: Any) -> bool:
    return position._legal != 0


@AnyPosition.attribute
def turn(position: Any) -> int:
    return position._turn
