"""`move_batch(boards, legal)`: many positions at once, for neural networks."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...kernels.game import LIVE, Array
from ...kernels.games.boards.batch import BoardView
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.whole_numbers import as_index
from ..game_objects.two_players import is_batched
from ..strategy import Player, Turn
from . import Bot, Candidate, Shape
from ._parameter_names import asked_for


class MoveBatch(Shape[BoardGame]):
    games = ("boards",)
    usage = "move_batch(boards, legal)"
    names = ("move_batch",)
    block = 128
    priority = 3

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(2) and is_batched(candidate.name, asked_for(candidate))

    def start(self, game: BoardGame, bot: Bot, seat: int) -> Player:
        board = game.board
        cell_bits = np.array([board.bit(*cell) for cell in np.ndindex(board.rows, board.columns)])

        def play(turn: Turn[BoardView]) -> None:
            live = np.flatnonzero(turn.over == LIVE)
            if not len(live):
                return
            arrays = turn.view.mine, turn.view.theirs, turn.view.legal
            mine, theirs, legal = (_unpacked(bits[live]) for bits in arrays)
            boards = (mine - theirs).take(cell_bits, axis=1).reshape(-1, board.rows, board.columns)
            given = bot.call(boards, legal[:, : board.move_count].astype(bool))
            turn.moves[live] = _as_moves(given, len(live), board.move_count)

        return play


def _unpacked(bits: Array) -> Array:
    """(lanes, width) of 0 and 1, lowest bit first."""
    as_bytes = bits.view(np.uint8).reshape(len(bits), -1)
    return np.unpackbits(as_bytes, axis=1, bitorder="little").view(np.int8)


def _as_moves(given: Any, boards: int, move_count: int) -> list[int]:
    """From an array, a tensor or a list. An answer of the wrong length is no move on any board."""
    values = given.tolist() if hasattr(given, "tolist") else given
    if not isinstance(values, list | tuple) or len(values) != boards:
        return [-1] * boards
    return [as_index(value, move_count) for value in values]


SHAPES = [MoveBatch()]
