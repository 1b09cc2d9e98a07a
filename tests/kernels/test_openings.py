from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from reference_boards import Grid

from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.kernels import InputError
from playout.kernels.game import DRAWN, LIVE, LOST, WON, Deals
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.strategies.boards.tactical import Tactical
from playout.strategies.search.random import Random

each_game = pytest.mark.parametrize(
    "game", [TicTacToe(opening=1), TicTacToe(opening=8), ConnectFour(opening=15)], ids=repr
)


def replay(board, moves):
    """The grid after these moves, or where they end the game."""
    grid = Grid(board.columns, board.rows, board.in_a_row, board.gravity)
    for move in moves:
        if grid.winner is None:
            grid.play(move)
    return grid


def played(game, strategy, deals):
    return Match(Lineup(game, (strategy, Random()))).play(deals, keep_moves=True)


@each_game
def test_a_pair_of_games_shares_its_opening_whoever_plays(game):
    one, other = (played(game, kind(), Deals(3, 0, 50)).moves for kind in (Random, Tactical))
    openings = one[0::2, : game.opening]
    assert np.array_equal(openings, one[1::2, : game.opening])
    assert np.array_equal(openings, other[0::2, : game.opening])
    assert len(np.unique(openings, axis=0)) > 5


@each_game
def test_an_opening_depends_on_the_seed_and_the_deal_alone(game):
    together = game.start(Deals(3, 0, 50)).opening
    assert np.array_equal(together[20:], game.start(Deals(3, 20, 30)).opening)
    assert not np.array_equal(together, game.start(Deals(4, 0, 50)).opening)


@each_game
def test_the_opening_is_recorded_in_moves_and_counted_in_turns(game):
    rows = played(game, Random(), Deals(3, 0, 100))
    assert np.array_equal(rows.moves[::2, : game.opening], game.start(Deals(3, 0, 100)).opening)
    for moves, turns, status in zip(
        rows.moves.tolist(), rows.columns["turns"], rows.columns["status"], strict=True
    ):
        grid = replay(game.board, moves[:turns])
        assert grid.turn == turns > game.opening
        assert status == {0: DRAWN, 1: WON, 2: LOST}[grid.winner]


@each_game
def test_no_opening_ends_the_game(game):
    batch = game.start(Deals(0, 0, 500))
    assert np.all(batch.status == LIVE)
    assert all(replay(game.board, moves).winner is None for moves in batch.opening.tolist())


def test_every_opening_that_leaves_the_game_open_is_as_likely_as_the_next():
    game, each = TicTacToe(opening=5), 20
    still_open = {m for m in permutations(range(9), 5) if replay(game.board, m).winner is None}
    drawn = Counter(map(tuple, game.start(Deals(0, 0, each * len(still_open))).opening.tolist()))
    assert set(drawn) == still_open
    chi_squared = sum((count - each) ** 2 / each for count in drawn.values())
    assert chi_squared == pytest.approx(len(drawn), abs=4 * (2 * len(drawn)) ** 0.5)


@pytest.mark.parametrize(
    ("kind", "settings", "fault"),
    [
        (TicTacToe, {"opening": 9}, "fills the board: use at most 8"),
        (ConnectFour, {"opening": 42}, "fills the board: use at most 41"),
        (TicTacToe, {"opening": -1}, "at least 0"),
        (ConnectFour, {"in_a_row": 2, "opening": 30}, "lower opening"),
    ],
)
def test_an_opening_that_cannot_be_drawn_is_refused_before_play(kind, settings, fault):
    with pytest.raises(InputError, match=fault):
        kind(**settings).start(Deals(0, 0, 0))
