"""One game of connect four."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..shapes import _kaggle as kaggle
from ..shapes._connect_four_board import ConnectFourBoard
from .turn_taking import Method, read_choice
from .two_players import TwoPlayers


class ConnectFourGame(TwoPlayers):
    """Two players and a `board`. A person is asked for a seat that has no player."""

    _name = "connect_four"
    _method_names = ("move", *kaggle.AGENT_NAMES)

    def __init__(
        self,
        player1: Any = None,
        player2: Any = None,
        *,
        columns: int = 7,
        rows: int = 6,
        in_a_row: int = 4,
    ) -> None:
        self.board = board = ConnectFourBoard(columns, rows, in_a_row)
        super().__init__((player1, player2), (board.NCOL, board.NROW, board.in_a_row))

    def make_move(self, move: int) -> int | None:
        """Drops a stone in a column, from 0, and gives `winner`."""
        self.winner = self.board.make_move(move)
        self.moves.append(int(move))
        return self.winner

    def __str__(self) -> str:
        return str(self.board)

    @property
    def _seat(self) -> int:
        return self.board.curr_player - 1

    def _own_shape(self, method: Method) -> Callable[[], Any]:
        observes = method.name in kaggle.AGENT_NAMES or any(
            map(kaggle.is_observation, method.parameters[:1])
        )
        if method.required < 2 and (method.name == "move" or not observes):
            return lambda: method.call(self.board.clone())
        ask = kaggle.asker(method.call, len(method.parameters), *self._size)
        return lambda: ask(self._cells(), len(self.board.state_record))

    def _rules(self) -> ConnectFourBoard:
        return ConnectFourBoard(*self._size)

    def _cells(self) -> list[int]:
        return self.board.clone().state.ravel().tolist()

    def _free(self) -> list[bool]:
        return [not cell for cell in self._cells()[: self.board.NCOL]]

    def _prompt(self) -> str:
        return f"Column for {'XO'[self._seat]}: "

    def _read(self, typed: str) -> int:
        return read_choice(typed, self.board.get_move_list(), "column")
