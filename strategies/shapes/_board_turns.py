"""Between a turn on a batch of one board, and a bot that sees a plain position."""

from __future__ import annotations

from typing import Any

from ...kernels.boards.board import Board
from ...kernels.boards.board_game import BoardView
from ..plain.whole_numbers import as_index
from ..strategy import Turn
from . import IllegalMove


def moves_since(turn: Turn[BoardView], seen: int) -> list[int]:
    """The game's moves after the first `seen`, those of its opening included."""
    assert turn.history is not None
    return [moves.item(0) for moves in turn.history[seen:]]


def answer(turn: Turn[BoardView], board: Board, given: Any) -> None:
    """Makes what a bot returned its move, or raises `IllegalMove`."""
    move = as_index(given, board.move_count)
    if move < 0 or not turn.view.legal.tobytes()[move >> 3] >> (move & 7) & 1:
        raise IllegalMove(given)
    turn.moves[0] = move
