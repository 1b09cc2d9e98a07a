"""`playout grade` for tic-tac-toe and connect four."""

from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Deals
from ...kernels.games.boards.bitboards import has_line, playable, reach
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.games.boards.notation import draw_marks, move_number, moves_in, position_text
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.solver.opening_book import BOOK_BOARD
from ...kernels.solver.solver import search_size, solver_for, within_reach
from ._tree import GameTree, Line

Stones = tuple[int, int]  # the mover's bitboard, and the other's

_QUICK_SEARCH = 1e10  # by `search_size`: milliseconds
_MOST_CELLS_WALKED = 20


class BoardTree(GameTree[Stones]):
    def __init__(self, game: BoardGame) -> None:
        super().__init__(game)
        self._board = board = game.board
        board.refuse_steal("The solver, which grade needs,")
        if game.opening or game.openings:
            raise InputError(f"grade sets its own positions: give {game.name} no openings.")
        self._reaches = [reach(board, move) for move in range(board.move_count)]
        self.longest, self.may_be_walked = board.cells, board.cells <= _MOST_CELLS_WALKED

    def starts(self, deals: Deals) -> list[Stones]:
        return [(0, 0)] * deals.count

    def read(self, text: str) -> Line:
        return Line((0, 0), tuple(moves_in(self._board, text)))

    def text(self, line: Line) -> str:
        return position_text(self._board, line.moves)

    def picture(self, node: Stones) -> list[str]:
        board, seat = self._board, self.seat(node)
        rows = [list(row) for row in draw_marks(board, {"X": node[seat], "O": node[1 - seat]})]
        if board.gravity:
            rows.append([self.name(move) for move in range(board.columns)])
        width = max(len(mark) for row in rows for mark in row)
        return [" ".join(mark.rjust(width) for mark in row) for row in rows]

    def seat(self, node: Stones) -> int:
        return (node[0] | node[1]).bit_count() % 2

    def legal(self, node: Stones) -> list[int]:
        free = playable(self._board, node[0] | node[1])
        return [move for move, cells in enumerate(self._reaches) if free & cells]

    def after(self, node: Stones, move: int) -> Stones:
        mine, theirs = node
        return theirs, mine | playable(self._board, mine | theirs) & self._reaches[move]

    def result(self, node: Stones) -> int | None:
        if has_line(self._board, node[1]):
            return 1 if self.seat(node) else -1
        return 0 if node[0] | node[1] == self._board.full else None

    def solve(self, node: Stones) -> int:
        value = solver_for(self._board).score(*node, weak=True)
        assert value is not None
        return -value if self.seat(node) else value

    @staticmethod
    def new_game(game: BoardGame, deals: Deals, start: Any) -> PlainBoard:
        return PlainBoard(game.board)

    def number(self, move: int) -> int:
        return move_number(self._board, move)

    def is_quick_to_solve(self, moves: int) -> bool:
        return self._board == BOOK_BOARD or search_size(self._board, moves) <= _QUICK_SEARCH

    def check_reach(self, moves: int) -> None:
        if not within_reach(board := self._board, moves):
            raise InputError(
                f"On {board.columns} x {board.rows}, a position after {moves} moves is too large "
                "to solve: give later positions, or use a smaller board."
            )


game_tree = BoardTree
