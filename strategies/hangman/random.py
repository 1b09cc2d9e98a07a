"""Any untried letter."""

from ...kernels.bits import as_int, literal, load, select, traced
from ...kernels.chance import below
from ...kernels.compiling import kernel
from ...kernels.game import Array
from ...kernels.games.hangman import Hangman
from ..strategy import Player, Strategy

# The lower half of every group of 2, 4, 8, 16 and 32 bits.
_LOWER_HALVES = [(2**64 - 1) // (2**half + 1) for half in (1, 2, 4, 8, 16)]


class Random(Strategy[Hangman]):
    """Guesses any untried letter, each as likely as the next."""

    def player(self, game: Hangman) -> Player:
        size = len(game.alphabet)
        return lambda turn: _choose(size, turn.view.tried, turn.keys, turn.number, turn.moves)


@traced
def _nth_bit(bits: int, n: int) -> int:
    """The index of set bit n, from 0: a binary search on the bit counts of ever smaller groups."""
    counts = [bits]
    for level, lower in enumerate(_LOWER_HALVES):
        counts.append((counts[-1] & lower) + (counts[-1] >> 2**level & lower))
    place = literal(0, bits)
    to_skip = place + n
    for level in reversed(range(len(counts))):
        in_lower_half = counts[level] >> place & (2**2**level - 1)
        beyond = to_skip >= in_lower_half
        to_skip -= select(beyond, in_lower_half, 0)
        place += select(beyond, literal(2**level, bits), 0)
    return as_int(place)


@kernel
def _choose(alphabet_size: int, tried: Array, keys: Array, turn: int, moves: Array) -> None:
    untried = alphabet_size - turn  # in every live lane, since no guess is repeated
    for i in range(len(moves)):
        moves[i] = _nth_bit(~load(tried, i), below(keys[i], turn, untried))
