"""Any legal play."""

import numpy as np

from ...kernels.chance import below
from ...kernels.games.scrabble.batch import ScrabbleView
from ...kernels.games.scrabble.board import empty_boards
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.moves import PASS
from ...kernels.games.scrabble.tiles import EMPTY, RACK_SIZE
from ..player import Policy, Turn
from ..strategy import Strategy


class Random(Strategy[Scrabble]):
    """Makes any legal play, each as likely as the next, and passes if there is none."""

    def policy(self, game: Scrabble) -> Policy:
        def play(turn: Turn[ScrabbleView]) -> None:
            for lane in np.flatnonzero(turn.over == 0).tolist():
                plays = game.legal_plays(turn.view.boards, turn.view.rack[lane], lane)
                chosen = below(int(turn.keys[lane]), turn.number, len(plays))
                turn.moves[lane] = plays[chosen, 0] if len(plays) else PASS

        game.legal_plays(empty_boards(1), np.full(RACK_SIZE, EMPTY, np.int8))  # compiles it
        return play
