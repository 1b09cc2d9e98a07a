import numpy as np
import pytest

from playout.bench.planning.bot_finder import make_strategy
from playout.bench.planning.catalog import make_game
from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.kernels.errors import InputError
from playout.kernels.game import Deals
from playout.kernels.spec import parse_spec


def play(game_spec, opponent, pairs):
    """The outcomes for `perfect`, which starts the even games, and the moves."""
    game = make_game(parse_spec(game_spec))
    strategies = tuple(make_strategy(game, parse_spec(name)) for name in ("perfect", opponent))
    match = Match(Lineup(game, strategies))
    rows = match.play(Deals(0, 0, pairs), keep_moves=True)
    columns = match.settled(rows.columns)
    assert not columns["forfeit"].any()
    return columns["outcome"], rows.moves


@pytest.mark.parametrize("opponent", ["random", "tactical"])
def test_it_never_loses_tic_tac_toe(opponent):
    outcomes, _ = play("tic_tac_toe", opponent, 16_000)
    assert set(outcomes) == {0, 1}


def test_it_draws_with_itself_and_picks_evenly_among_equal_moves():
    outcomes, moves = play("tic_tac_toe", "perfect", 9000)
    assert not outcomes.any()
    assert np.bincount(moves[:, 0]) == pytest.approx([2000] * 9, abs=200)


@pytest.mark.parametrize(("opponent", "pairs"), [("tactical", 10), ("perfect", 2)])
def test_it_wins_connect_four_whenever_it_starts(opponent, pairs):
    outcomes, moves = play("connect_four", opponent, pairs)
    assert set(outcomes[::2]) == {1} and set(moves[::2, 0]) == {3}


def test_a_board_too_large_to_solve_is_refused():
    with pytest.raises(InputError, match=r"11 x 7 .* too large to solve"):
        play("connect_four(columns=11, rows=7, in_a_row=6)", "random", 1)
