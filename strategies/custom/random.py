"""Any legal move."""

from ...kernels.chance import below
from ...kernels.game import Array
from ...kernels.games.custom.custom_game import CustomGame
from ...kernels.jit.bits import count_bits, load, nth_bit
from ...kernels.jit.compiling import kernel
from ..strategy import Player, Strategy


class Random(Strategy[CustomGame]):
    """Plays any legal move, each as likely as the next."""

    def player(self, game: CustomGame) -> Player:
        return lambda turn: _choose(turn.view.legal, turn.keys, turn.number, turn.moves)


@kernel
def _choose(legal: Array, keys: Array, turn: int, moves: Array) -> None:
    for i in range(len(moves)):
        allowed = load(legal, i)
        moves[i] = nth_bit(allowed, below(keys[i], turn, count_bits(allowed)))
