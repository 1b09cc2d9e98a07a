"""One move of foresight. The board games have a quicker form, in `boards/tactical.py`."""

from typing import Any, ClassVar

from ...kernels.game import Game
from ...kernels.jit.compiling import in_place_kernel
from ...kernels.jit.intrinsics import on_stack
from ...kernels.position import Positions
from ..player import Lanes, Policy
from ..strategy import Strategy


class Tactical(Strategy[Game[Any]]):
    """Plays a winning move, else one that stops the opponent's, else plays at random."""

    searches: ClassVar = True

    def policy(self, game: Game[Any]) -> Policy:
        positions = game.searched
        return lambda turn: _choose(positions, turn.lanes(positions.arrays(turn.view)))


@in_place_kernel
def _choose(positions: Positions, lanes: Lanes) -> None:
    arrays, over, keys, turn, moves = lanes
    for i in range(len(moves)):
        if not over[i]:
            position = positions.at(positions.span, arrays, i, on_stack(keys[i]), turn).sampled()
            best = position.winning_moves()
            if not best:
                best = position.blocking_moves()
            moves[i] = position.random_move(best if best else position.options())
