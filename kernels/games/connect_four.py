"""Connect four."""

from functools import cached_property
from typing import ClassVar

from ..errors import InputError
from ..parameters import parameter
from .boards.board import MOST_CELLS, Board
from .boards.board_game import BoardGame


class ConnectFour(BoardGame):
    """Drop stones into columns; the first to make a line wins."""

    columns: int = parameter(default=7, help="the board's width", low=1, high=MOST_CELLS)
    rows: int = parameter(default=6, help="its height", low=1, high=MOST_CELLS)
    in_a_row: int = parameter(default=4, help="stones in a line", low=2, high=MOST_CELLS)
    steal: bool = parameter(default=False, help="the second move may take over the first stone")

    families: ClassVar = "connect_four", "boards", "search"

    def check(self) -> None:
        if self.board.cells > MOST_CELLS:
            raise InputError(
                f"connect_four: {self.columns} x {self.rows} is {self.board.cells} cells, "
                f"and the limit is {MOST_CELLS}: use fewer columns or rows."
            )
        if self.in_a_row > max(self.columns, self.rows):
            raise InputError(
                f"connect_four: no line of {self.in_a_row} fits on {self.columns} x {self.rows}: "
                "lower in_a_row, or use a larger board."
            )
        if self.balanced:
            self.board.refuse_steal("connect_four: the solver, which balanced needs,")
        super().check()

    @cached_property
    def board(self) -> Board:
        return Board(self.columns, self.rows, self.in_a_row, gravity=True, steal=self.steal)
