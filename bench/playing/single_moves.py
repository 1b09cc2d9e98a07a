"""A strategy's moves in one game that is refereed elsewhere, as at the terminal."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ...kernels.plain_game import IllegalMove
from ...kernels.single_game import plain_games
from ...reports.folder.chunks import Forfeit
from ...strategies.player import Ask, Seating
from ...strategies.strategy import Strategy
from ..supervision.faults import Fault, Forfeited
from ..supervision.guard import Guard
from .lineup import Lineup
from .one_by_one import make_move
from .players import take_players


class Mover:
    """It follows the game on a plain twin of its own."""

    def __init__(self, guard: Guard, strategy: Strategy[Any], seating: Seating) -> None:
        self._guard, self._seating = guard, seating
        [self._player] = take_players(Lineup(seating.game, (strategy,)), guard)
        self.restart()

    def restart(self) -> None:
        [self._plain] = plain_games(self._seating.game, self._seating.deals)
        self._ask: Ask | None = None

    def move(self, codes: Sequence[int]) -> int | Fault:
        """After these moves, which go on from its last. It makes its own."""
        game, plain = self._seating.game, self._plain
        for code in codes[len(plain.moves) :]:
            plain.make_move(game.plain_move(code))
        try:
            self._ask = self._ask or self._player.new_game(self._seating, plain)
            make_move(self._player, plain, self._ask(plain))
        except Forfeited as fault:
            return self._guard.incidents.faults[0, fault.kind]
        except IllegalMove as move:
            return Fault(0, Forfeit.ILLEGAL_MOVE, 0, move.detail)
        return game.move_codes(plain.moves[-1:])[0]


_mover = lru_cache(maxsize=2)(Mover)  # an opponent and an adviser


def move_of(
    guard: Guard, strategy: Strategy[Any], seating: Seating, codes: Sequence[int], anew: bool
) -> int | Fault:
    """With `anew`, it is asked as if it had just sat down."""
    mover = _mover(guard, strategy, seating)
    if anew:
        mover.restart()
    return mover.move(codes)
