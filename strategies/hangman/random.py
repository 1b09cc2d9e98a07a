"""Any untried letter."""

from ...kernels.chance import below
from ...kernels.game import Array
from ...kernels.games.hangman.game import Hangman
from ...kernels.jit.bits import load, nth_bit
from ...kernels.jit.compiling import kernel
from ..player import Policy
from ..strategy import Strategy


class Random(Strategy[Hangman]):
    """Guesses any untried letter, each as likely as the next."""

    def policy(self, game: Hangman) -> Policy:
        size = len(game.alphabet)
        return lambda turn: _choose(size, turn.view.tried, turn.keys, turn.number, turn.moves)


@kernel
def _choose(alphabet_size: int, tried: Array, keys: Array, turn: int, moves: Array) -> None:
    untried = alphabet_size - turn  # in every live lane, since no guess is repeated
    for i in range(len(moves)):
        moves[i] = nth_bit(~load(tried, i), below(keys[i], turn, untried))
