"""A board's playouts, against the same draws on a plain grid."""

import random

import numba
import numpy as np
import pytest
from reference_boards import Grid, StealGrid

from playout.kernels.games.boards.bitboards import stones_from
from playout.kernels.games.boards.board import TIC_TAC_TOE, Board
from playout.kernels.games.boards.position import BoardPosition

new_position = BoardPosition.maker()


@numba.njit
def reward(board, state):
    empty = stones_from(board, 0)
    return new_position((0, 0, board, 0, empty, empty)).play_out(state, False)


def draws(state):
    while True:
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        yield state >> 32


@pytest.mark.parametrize(
    "board",
    [TIC_TAC_TOE, Board(7, 6, 4, True), Board(4, 4, 4, True, steal=True), Board(10, 7, 6, True)],
    ids=lambda board: f"{board.columns}x{board.rows}",
)
def test_a_draw_that_misses_is_followed_by_one_among_the_legal_moves(board):
    chance, kind = random.Random(0), StealGrid if board.steal else Grid
    for state in (chance.getrandbits(64) for _ in range(200)):
        grid, bits = kind(board.columns, board.rows, board.in_a_row, board.gravity), draws(state)
        while grid.winner is None:
            legal, move = grid.legal(), next(bits) * board.move_count >> 32
            grid.play(move if move in legal else legal[next(bits) * len(legal) >> 32])
        assert reward(board, np.uint64(state)) == (0, -1, 1)[grid.winner]  # for the second seat
