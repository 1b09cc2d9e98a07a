"""Any guess that could be right."""

from ...kernels.chance import draw, scale
from ...kernels.game import Array
from ...kernels.games.words.batch import REVEAL, WordsView, guess
from ...kernels.games.words.game import Words
from ...kernels.games.words.letters import first, nth_member
from ...kernels.jit.bits import count_bits
from ...kernels.jit.compiling import kernel
from ..player import Policy
from ..strategy import Strategy


class Random(Strategy[Words]):
    """Guesses at any hidden position, any letter that is not ruled out there."""

    def policy(self, game: Words) -> Policy:
        size = len(game.alphabet)
        return lambda turn: _choose(size, turn.view, turn.over, turn.keys, turn.number, turn.moves)


@kernel
def _choose(
    alphabet_size: int, view: WordsView, over: Array, keys: Array, turn: int, moves: Array
) -> None:
    for i in range(len(moves)):
        moves[i] = REVEAL
        if over[i] or not view.attempts[i]:
            continue
        key, hidden = draw(keys[i], turn), 0
        for word in range(view.hidden.shape[1]):
            hidden += count_bits(view.hidden[i, word])
        word, to_skip = 0, scale(draw(key, 0), hidden)
        while to_skip >= count_bits(view.hidden[i, word]):
            to_skip -= count_bits(view.hidden[i, word])
            word += 1
        position = nth_member(view.hidden[i, word], to_skip, view.shown.shape[2])
        letters = first(alphabet_size) & ~view.wrong[i, word, position]
        letters &= ~view.letters_shown[i, word]
        letter = nth_member(letters, scale(draw(key, 1), count_bits(letters)), alphabet_size)
        moves[i] = guess(word, position, letter)
