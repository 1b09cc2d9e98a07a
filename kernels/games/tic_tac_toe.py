"""Tic-tac-toe. A move is a cell, from 0 to 8, row by row."""

from typing import ClassVar

from .boards.board import TIC_TAC_TOE, Board
from .boards.board_game import BoardGame


class TicTacToe(BoardGame):
    """Mark cells of a 3 x 3 grid in turn; the first to make a line wins. X starts."""

    families: ClassVar = "tic_tac_toe", "boards", "search"

    @property
    def board(self) -> Board:
        return TIC_TAC_TOE
