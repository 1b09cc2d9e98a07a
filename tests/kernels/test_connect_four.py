import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference_boards import Grid

from playout.bench.playing.referee import Referee
from playout.kernels import InputError
from playout.kernels.game import DRAWN, ILLEGAL, LIVE, LOST, WON, Deals
from playout.kernels.games.connect_four import ConnectFour
from playout.strategies.boards.tactical import Tactical
from playout.strategies.player import Player
from playout.strategies.search.random import Random

# 32, 64, 128 and 256 bits, and boards one cell thin.
SIZES = [(4, 4, 3), (7, 6, 4), (8, 7, 5), (10, 7, 4), (79, 1, 3), (1, 6, 2)]
STATUS = {None: LIVE, 0: DRAWN, 1: WON, 2: LOST}


def sized(columns, rows, in_a_row):
    return ConnectFour(columns=columns, rows=rows, in_a_row=in_a_row)


def self_play(game, strategy, games, keep_moves=True):
    seats = [Player(strategy.policy(game)) for _ in range(2)]
    return Referee(game, seats).play(Deals(1, 0, games), keep_moves)


@pytest.mark.parametrize("size", SIZES)
@given(data=st.data())
def test_any_moves_give_what_the_plain_reference_gives(size, data):
    wild = st.sampled_from([-1, size[0], 37, 64, 127, -128])
    grid, batch = Grid(*size), sized(*size).start(Deals(0, 0, 1))
    while batch.status[0] == LIVE:
        careless = data.draw(st.integers(0, 30)) == 30
        move = data.draw(
            wild | st.integers(0, size[0]) if careless else st.sampled_from(grid.legal())
        )
        live = batch.step(np.array([move], np.int8))
        if move in grid.legal():
            grid.play(move)
            assert batch.status[0] == STATUS[grid.winner]
            assert int.from_bytes(batch.legal.tobytes(), "little") == sum(
                1 << m for m in grid.legal()
            )
        else:
            assert batch.status[0] == ILLEGAL + grid.turn % 2
        assert live == (batch.status[0] == LIVE)
        batch.turn += 1
    assert batch.columns()["turns"][0] == grid.turn


def test_random_games_agree_with_open_spiel_move_for_move():
    pyspiel = pytest.importorskip("pyspiel", reason="needs the open_spiel package")
    played = self_play(ConnectFour(), Random(), 5000)
    theirs = pyspiel.load_game("connect_four")
    for moves, turns, status in zip(
        played.moves, *map(played.columns.get, ("turns", "status")), strict=True
    ):
        state = theirs.new_initial_state()
        for move in moves[:turns].tolist():
            assert move in state.legal_actions()
            state.apply_action(move)
        assert state.is_terminal()
        assert state.returns()[0] == {WON: 1, LOST: -1, DRAWN: 0}[status]


def test_random_play_has_the_known_results():
    columns = self_play(ConnectFour(), Random(), 1_000_000, keep_moves=False).columns
    assert np.mean(columns["status"] == WON) == pytest.approx(0.556, abs=0.002)
    assert np.mean(columns["status"] == DRAWN) == pytest.approx(0.0026, abs=0.0002)
    assert columns["turns"].mean() == pytest.approx(21.3, abs=0.05)


def positions_by_move(game):
    """Yields (positions, move sequences) after each move, found by the step kernel."""
    batch, paths = game.start(Deals(0, 0, 1)), np.ones(1, np.int64)
    while len(paths):
        legal = batch.legal[:, None] >> np.arange(game.columns, dtype=np.uint32) & 1
        lanes, moves = (index.astype(np.int32) for index in np.nonzero(legal))
        batch, moves = batch.select(lanes), moves.astype(np.int8)
        batch.step(moves)
        batch.turn += 1
        first, second = (stones.astype(np.uint64) for stones in batch.stones)
        _, one, which = np.unique(first + (first | second), return_index=True, return_inverse=True)
        paths = np.bincount(which, paths[lanes]).astype(np.int64)
        yield len(one), int(paths.sum())
        live = batch.status[one] == LIVE
        batch, paths = batch.select(one[live].astype(np.int32)), paths[live]


def test_the_counts_of_positions_and_of_move_sequences_are_the_known_ones():
    counts = positions_by_move(ConnectFour())
    positions, sequences = zip(*(next(counts) for _ in range(10)), strict=True)
    assert positions == (7, 49, 238, 1120, 4263, 16422, 54859, 184275, 558186, 1662623)
    assert sequences[:9] == (7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572)


@pytest.mark.parametrize(
    ("columns", "rows", "known"), [(4, 4, 161_029), (5, 4, 3_945_711), (4, 5, 1_706_255)]
)
def test_small_boards_have_the_known_number_of_positions(columns, rows, known):
    assert 1 + sum(count for count, _ in positions_by_move(sized(columns, rows, 4))) == known


@pytest.mark.parametrize("size", SIZES)
def test_tactical_wins_if_it_can_and_else_blocks(size):
    played = self_play(sized(*size), Tactical(), 60)
    for moves, turns in zip(played.moves.tolist(), played.columns["turns"], strict=True):
        grid = Grid(*size)
        for move in moves[:turns]:
            wins, blocks = (
                [m for m in grid.legal() if grid.would_win(m, player)]
                for player in (grid.mover, 3 - grid.mover)
            )
            assert move in (wins or blocks or grid.legal())
            grid.play(move)
        assert grid.winner is not None


def test_dropping_finished_lanes_changes_no_game():
    shrunk, whole = (self_play(ConnectFour(), Random(), 20_000, keep) for keep in (False, True))
    for name, values in whole.columns.items():
        assert np.array_equal(shrunk.columns[name], values)


@pytest.mark.parametrize(
    ("size", "fault"), [((10, 8, 4), "limit is 79"), ((3, 3, 4), "no line of 4")]
)
def test_a_board_that_cannot_be_played_is_refused(size, fault):
    with pytest.raises(InputError, match=fault):
        sized(*size)
