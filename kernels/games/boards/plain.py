"""The board games in plain Python: quick to move on, and to copy."""

from array import array
from collections.abc import Iterable
from functools import cache, reduce
from itertools import chain
from operator import or_
from typing import Any

from ...plain_game import IllegalMove, PlainGame, game_over
from ...whole_numbers import as_index
from .board import Board


class Lines(dict[int, tuple[int, ...]]):
    """Those through a cell that may be complete, by which of its neighbours a player holds."""

    def __init__(self, board: Board, place: int) -> None:
        row, column = divmod(place, board.columns)
        self._all = [line for line in board.lines if line >> board.cell_bits[place] & 1]
        self.neighbours = sum(
            1 << bit
            for other, bit in enumerate(board.cell_bits)
            if max(abs(other // board.columns - row), abs(other % board.columns - column)) == 1
        )

    def __missing__(self, held: int) -> tuple[int, ...]:
        self[held] = tuple(line for line in self._all if not line & self.neighbours & ~held)
        return self[held]


# Its place, row by row from the top left; its bit; the value of a first player's stone there in a
# board ID; the bits of its neighbours; and its lines. A plain tuple is the quickest to unpack.
Cell = tuple[int, int, int, int, Lines]


@cache
def cells_by_move(board: Board) -> tuple[tuple[Cell, ...], ...]:
    """The cells that each move fills, in the order in which it does."""
    cells = []
    for place, bit in enumerate(board.cell_bits):
        lines = Lines(board, place)
        cells.append((place, 1 << bit, 3 ** (board.cells - 1 - place), lines.neighbours, lines))
    return tuple(tuple(cells[move :: board.placings][::-1]) for move in range(board.placings))


class PlainBoard(PlainGame):
    """Player 1 starts. `cells` has 0 for empty, else the player, row by row from the top left."""

    def __init__(self, grid: Board, opening: Iterable[int] = ()) -> None:
        self.grid, self._by_move = grid, cells_by_move(grid)
        self.cells = array("q", [0]) * grid.cells
        self.curr_player = 1
        self.moves: tuple[int, ...] = ()
        self.state_record: list[int] = []  # the board ID after each move
        self._stones = [0, 0, 0]  # the board ID, then each player's bitboard
        self._result: int | None = None
        for move in opening:
            self.make_move(move)

    @property
    def seat_to_move(self) -> int:
        return self.curr_player - 1

    @property
    def game_finished(self) -> bool:
        return self._result is not None

    def seat_to_ask(self) -> int | None:
        return self.curr_player - 1 if self._result is None else None

    def get_move_list(self) -> list[int]:
        """The legal moves: none, once the game is over."""
        if self._result is not None:
            return []
        cells = self.cells
        free = [move for move in range(len(self._by_move)) if not cells[move]]
        return [*free, len(self._by_move)] if self.grid.steal and len(self.moves) == 1 else free

    @property
    def was_stolen(self) -> bool:
        return self.grid.steal and self.moves[1:2] == (self.grid.placings,)

    def without_steal(self) -> "PlainBoard":
        """The same stones in a game that has no steal. After one, the thief is its first player."""
        moves = self.moves
        return PlainBoard(
            self.grid.without_steal, moves[:1] + moves[2:] if self.was_stolen else moves
        )

    def make_move(self, move: int) -> int | None:
        """Places the current player's stone. Gives the winner, 0 for a draw, or else None."""
        cells, player, by_move, index = self.cells, self.curr_player, self._by_move, move
        if type(move) is not int or not 0 <= move < len(by_move):
            index = as_index(move, self.grid.move_count)
            if index == len(by_move):
                self._steal(move)
                return None
        if index < 0 or cells[index] or self._result is not None:
            raise self._refusal(move)
        for cell in by_move[index]:
            if not cells[cell[0]]:
                break
        place, stone, id_value, neighbours, lines = cell
        cells[place], stones = player, self._stones
        stones[0] += id_value * player
        stones[player] = mine = stones[player] | stone
        self.state_record.append(stones[0])
        self.moves += (index,)
        self.curr_player = 3 - player
        for line in lines[mine & neighbours]:
            if mine & line == line:
                self._result = player
                return player
        if place == index and all(cells[: len(by_move)]):
            self._result = 0
        return self._result

    def set_cells(self, cells: Iterable[int]) -> None:
        """Puts these stones on the board, without looking for a line."""
        self.cells[:] = own = array("q", cells)
        self._stones = stones = [0, 0, 0]
        for place, stone, id_value, _, _ in chain(*self._by_move):
            if player := own[place]:
                stones[0] += id_value * player
                if 0 < player < 3:
                    stones[player] |= stone

    def in_line(self, player: int) -> int:
        """The player's stones that stand in a line, as a bitboard."""
        stones = self._stones[player]
        return reduce(or_, (line for line in self.grid.lines if stones & line == line), 0)

    def _steal(self, move: Any) -> None:
        if len(self.moves) != 1 or self._result is not None:
            raise self._refusal(move)
        self.set_cells([cell and self.curr_player for cell in self.cells])
        self.state_record.append(self._stones[0])
        self.moves += (self.grid.placings,)
        self.curr_player = 3 - self.curr_player

    def _refusal(self, move: Any) -> IllegalMove:
        if self._result is not None:
            return game_over()
        fix = f"choose from {self.get_move_list()}"
        return IllegalMove(f"{move!r} is not a free {self.grid.move_noun}: {fix}.", move)
