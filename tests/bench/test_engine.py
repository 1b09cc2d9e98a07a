import pytest

from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.kernels.game import Deals
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.games.hangman.game import Hangman
from playout.reports.folder.chunks import Forfeit
from playout.strategies.strategy import Strategy


class Always(Strategy):
    move: int

    def policy(self, game):
        return lambda turn: turn.moves.fill(self.move)


def play(game, *moves, deals=1):
    match = Match(Lineup(game, tuple(Always(move=move) for move in moves)))
    columns = match.settled(match.play(Deals(0, 0, deals)).columns)
    return {name: values.tolist() for name, values in columns.items()}


def test_a_pair_swaps_seats():
    rows = play(ConnectFour(), 0, 1)
    assert rows == {
        "outcome": [1, -1],
        "turns": [7, 7],
        "forfeit": [0, 0],
        "strategy_first": [True, False],
    }


@pytest.mark.parametrize(("moves", "sign"), [((9, 0), 1), ((0, 9), -1)])
def test_an_illegal_move_forfeits_in_either_seat(moves, sign):
    rows = play(ConnectFour(), *moves)
    assert rows["outcome"] == [-sign, -sign]
    assert rows["forfeit"] == [sign * Forfeit.ILLEGAL_MOVE] * 2


def test_a_hundred_moves_that_change_nothing_forfeit():
    rows = play(Hangman(), 4, deals=50)
    assert set(zip(rows["outcome"], rows["forfeit"], rows["turns"], strict=True)) == {
        (-1, Forfeit.STALLED, 101),  # the word has an e
        (-1, 0, 10),
    }
