from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference_boards import Grid

from playout.bench.playing.referee import Referee
from playout.kernels.game import DRAWN, ILLEGAL, LIVE, LOST, WON, Deals
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.strategies.player import Player
from playout.strategies.search.random import Random

STATUS = {None: LIVE, 0: DRAWN, 1: WON, 2: LOST}
RANDOM_PLAY = {WON: Fraction(737, 1260), LOST: Fraction(121, 420), DRAWN: Fraction(8, 63)}


@pytest.fixture(scope="module")
def every_sequence():
    """For each depth, a batch with one lane for each sequence of moves, and the moves made."""
    batch, made = TicTacToe().start(Deals(0, 0, 1)), np.zeros((1, 0), np.int32)
    levels = []
    for _ in range(9):
        legal = batch.legal[:, None] >> np.arange(9, dtype=np.uint32) & 1
        legal[batch.status != LIVE] = 0
        lanes, moves = (index.astype(np.int32) for index in np.nonzero(legal))
        batch, made = batch.select(lanes), np.column_stack([made[lanes], moves])
        batch.step(moves)
        batch.turn += 1
        levels.append((batch, made))
    return levels


@given(data=st.data())
def test_any_moves_give_what_the_plain_reference_gives(data):
    wild = st.sampled_from([-1, 9, 10, 32, 2**31 - 1, -(2**31)]) | st.integers(0, 8)
    grid, batch = Grid(3, 3, 3, gravity=False), TicTacToe().start(Deals(0, 0, 1))
    while batch.status[0] == LIVE:
        careless = data.draw(st.integers(0, 10)) == 10
        move = data.draw(wild if careless else st.sampled_from(grid.legal()))
        live = batch.step(np.array([move], np.int32))
        if move in grid.legal():
            grid.play(move)
            assert batch.status[0] == STATUS[grid.winner]
            assert batch.legal[0] == sum(1 << cell for cell in grid.legal())
        else:
            assert batch.status[0] == ILLEGAL + grid.turn % 2
        assert live == (batch.status[0] == LIVE)
        batch.turn += 1
    assert batch.columns()["turns"][0] == grid.turn


def test_the_counts_of_move_sequences_are_the_known_ones(every_sequence):
    counts = [len(made) for _, made in every_sequence]
    assert counts == [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]


def test_the_counts_of_games_are_the_known_ones(every_sequence):
    ends = Counter(np.concatenate([batch.status for batch, _ in every_sequence]).tolist())
    del ends[LIVE]
    assert ends == {WON: 131_184, LOST: 77_904, DRAWN: 46_080}
    assert ends.total() == 255_168


def test_the_counts_of_positions_are_the_known_ones(every_sequence):
    board = TicTacToe().board
    bits = np.array([[board.bit(row, column) for column in range(3)] for row in range(3)])
    pairs = np.concatenate([np.column_stack(batch.stones) for batch, _ in every_sequence])
    x, o = np.array([*{(0, 0), *map(tuple, pairs.tolist())}]).T[:, :, None, None]
    grids = (x >> bits & 1) + 2 * (o >> bits & 1)
    images = [np.rot90(side, k, (1, 2)) for side in (grids, grids[:, ::-1]) for k in range(4)]
    least = np.min([image.reshape(-1, 9) @ 3 ** np.arange(9) for image in images], axis=0)
    assert (len(grids), len(set(least))) == (5478, 765)


def test_the_chances_of_random_play_are_the_known_fractions(every_sequence):
    chances, each = Counter(), Fraction(1)
    for depth, (batch, _) in enumerate(every_sequence):
        each /= 9 - depth
        for status in RANDOM_PLAY:
            chances[status] += each * int(np.sum(batch.status == status))
    assert chances == RANDOM_PLAY


def test_random_plays_with_those_chances():
    game = TicTacToe()
    seats = [Player(Random().policy(game)) for _ in range(2)]
    status = Referee(game, seats).play(Deals(1, 0, 2_000_000)).columns["status"]
    for result, chance in RANDOM_PLAY.items():
        assert np.mean(status == result) == pytest.approx(float(chance), abs=0.0012)
