"""The player that takes the best play by a simple measure, and passes if there is none."""

from ...kernels.games.scrabble.batch import ScrabbleView
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.search import Search, in_order, passes
from ..player import Policy, Turn


def best_play(game: Scrabble, per_letter: int) -> Policy:
    search = Search(game.word_map, game.points, per_letter=per_letter)

    def play(turn: Turn[ScrabbleView]) -> None:
        best = passes(len(turn.moves))
        search.improve(best, turn.view.boards, in_order(turn.view.rack), turn.over)
        turn.moves[:] = best["move"]

    return play
