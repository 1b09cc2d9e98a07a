"""The board games in plain Python: quick to move on, and to copy."""

from array import array
from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

from ...plain_game import IllegalMove, PlainGame, game_over
from ...whole_numbers import as_index
from .board import MOST_CELLS, Board
from .tallies import tallies_of


class PlainBoard(PlainGame):
    """Player 1 starts. `cells` has 0 for empty, else the player, row by row from the top left."""

    def __init__(self, grid: Board, opening: Iterable[int] = ()) -> None:
        self.grid, self._tallies = grid, tallies_of(grid)
        self.cells = array("q", [0]) * grid.cells
        self.curr_player = 1
        self.moves: tuple[int, ...] = ()
        self.state_record: list[int] = []  # the board ID after each move
        self._id, self._tally = 0, self._tallies.empty
        self._is_odd = False  # a stone has been set that floats, or is neither player's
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
        free, cells, placings = [], self.cells, self._tallies.columns
        for move in placings:  # quicker than a comprehension, which is a call
            if not cells[move]:
                free.append(move)
        return [*free, len(placings)] if self.grid.steal and len(self.moves) == 1 else free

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
        cells, player, by_move, index = self.cells, self.curr_player, self._tallies.by_move, move
        if type(move) is not int or not 0 <= move < len(by_move):
            index = as_index(move, self.grid.move_count)
            if index == len(by_move):
                self._steal(move)
                return None
        if index < 0 or cells[index] or self._result is not None:
            raise self._refusal(move)
        for place in by_move[index]:
            if not cells[place]:
                break
        change, lines, (drop,), fills = self._tallies.steps[place][player]
        cells[place] = player
        self._tally += change
        self._id += drop[3]
        self.state_record.append(self._id)
        self.moves += (index,)
        self.curr_player = 3 - player
        if self._tally & lines:
            self._result = player
        elif fills and all(cells[: len(by_move)]):
            self._result = 0
        return self._result

    def set_cells(self, cells: Iterable[int]) -> None:
        """Puts these stones on the board, without looking for a line."""
        self.cells[:] = array("q", cells)
        self._recount()

    def _recount(self) -> None:
        """After a write to `cells`."""
        self._id, self._tally, self._is_odd = self._tallies.count(self.cells.tobytes())
        self.moves = self.moves[: MOST_CELLS + 2]  # or a search that undoes would pile them up

    def _copy(self) -> "PlainBoard":
        twin = object.__new__(PlainBoard)
        twin.grid, twin._tallies, twin.cells = self.grid, self._tallies, self.cells[:]
        twin.curr_player, twin.moves = self.curr_player, self.moves
        twin.state_record, twin._id, twin._tally = self.state_record[:], self._id, self._tally
        twin._is_odd, twin._result = self._is_odd, self._result
        return twin

    def in_line(self, player: int) -> int:
        """The player's stones that stand in a line, as a bitboard."""
        cells = zip(self.cells, self.grid.cell_bits, strict=True)
        stones = sum(1 << bit for cell, bit in cells if cell == player)
        return reduce(or_, (line for line in self.grid.lines if stones & line == line), 0)

    def _steal(self, move: Any) -> None:
        if len(self.moves) != 1 or self._result is not None:
            raise self._refusal(move)
        self.set_cells([cell and self.curr_player for cell in self.cells])
        self.state_record.append(self._id)
        self.moves += (self.grid.placings,)
        self.curr_player = 3 - self.curr_player

    def _refusal(self, move: Any) -> IllegalMove:
        if self._result is not None:
            return game_over()
        fix = f"choose from {self.get_move_list()}"
        return IllegalMove(f"{move!r} is not a free {self.grid.move_noun}: {fix}.", move)
