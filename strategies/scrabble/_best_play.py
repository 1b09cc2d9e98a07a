"""The player that takes the best play by a simple measure, and passes if there is none."""

from ...kernels.game import Array
from ...kernels.games.scrabble.batch import ScrabbleView
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.plays import find_plays
from ...kernels.games.scrabble.search import Search, list_choices, new_search
from ...kernels.games.scrabble.word_map import WordMap
from ...kernels.jit.compiling import kernel
from ..player import Policy


def best_play(game: Scrabble, per_letter: int) -> Policy:
    words, points, search = game.word_map, game.points, new_search(per_letter=per_letter)
    return lambda turn: _choose(words, points, turn.view, turn.over, search, turn.moves)


@kernel
def _choose(
    words: WordMap, points: Array, view: ScrabbleView, over: Array, search: Search, moves: Array
) -> None:
    for i in range(len(moves)):
        if not over[i]:
            size = list_choices(words, points, view.rack[i], search)
            find_plays(words, points, view.boards, i, size, search)
            moves[i] = search.goal[0]["move"]
