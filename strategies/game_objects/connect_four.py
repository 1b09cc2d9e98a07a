"""One game of connect four."""

from typing import Any

from .connect_four_board import ConnectFourBoard
from .turn_taking import TwoPlayers


class ConnectFourGame(TwoPlayers):
    """Two players and a `board`. A person is asked for a seat that has no player."""

    _families = "connect_four", "boards"

    def __init__(
        self,
        player1: Any = None,
        player2: Any = None,
        *,
        columns: int = 7,
        rows: int = 6,
        in_a_row: int = 4,
        seed: int | None = None,
    ) -> None:
        self.board = ConnectFourBoard(columns, rows, in_a_row)
        super().__init__(player1, player2, seed)

    def make_move(self, move: int) -> int | None:
        """Drops a stone in a column, from 0, and gives `winner`."""
        self.winner = self.board.make_move(move)
        self.moves.append(int(move))
        return self.winner

    def __str__(self) -> str:
        return str(self.board)

    @property
    def _plain(self) -> ConnectFourBoard:
        return self.board
