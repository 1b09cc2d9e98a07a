"""Tic-tac-toe and connect four."""

from __future__ import annotations

from typing import Any, ClassVar

from rich.text import Text

from ...kernels.boards.board import cell_of
from ...kernels.boards.board_game import BoardGame
from ...kernels.boards.positions import draw_board, move_number
from ...kernels.errors import InputError
from ...reports.pictures import Picture
from ...strategies.strategy import Strategy
from ._screen import SEAT_STYLES, Screen
from ._sitting import Sitting

_DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)


class BoardScreen(Screen[BoardGame]):
    adviser: ClassVar = "mcts(simulations=20000)"

    def instructions(self) -> str:
        return f"Type {self._choices}. A line of {self.game.board.in_a_row} wins."

    def mark(self, seat: int) -> str:
        return "XO"[seat]

    def draw(self, sitting: Sitting, seat: int | None) -> list[Text]:
        board, rows = self.game.board, self._rows(sitting)
        line = self._winning_line([row.upper() for row in rows])

        def cell(row: int, column: int) -> Text:
            mark = rows[row][column]
            if mark == ".":
                return Text(" . " if board.gravity else f" {row * board.columns + column} ", "dim")
            style = SEAT_STYLES[mark in "Oo"] + " reverse" * ((row, column) in line)
            return Text(f"({mark.upper()})" if mark.islower() else f" {mark} ", style)

        cells = [[cell(r, c) for c in range(board.columns)] for r in range(board.rows)]
        if board.gravity:
            wall = "|", "blue"
            return [
                *(Text.assemble(wall, *row, wall) for row in cells),
                Text(f"+{'---' * board.columns}+", "blue"),
                Text(" " + "".join(f"{c + 1:^3}" for c in range(board.columns)), "bold"),
            ]
        rule = Text("+".join(["---"] * board.columns), "blue")
        drawn = [Text("").join(p for c in row for p in (Text("|", "blue"), c))[1:] for row in cells]
        return [part for row in drawn for part in (rule, row)][1:]

    def read(self, sitting: Sitting, typed: str) -> int:
        board = self.game.board
        moves = {str(move_number(board, move)): move for move in range(board.move_count)}
        if typed not in moves:
            raise InputError(f"{typed[:40]!r} is not a move: type {self._choices}.")
        first, second = self._stones(sitting)[:2]
        if not cell_of(board, first | second, moves[typed]):
            state = "full" if board.gravity else "taken"
            raise InputError(f"{self._noun.capitalize()} {typed} is {state}: choose another.")
        return moves[typed]

    def say(self, sitting: Sitting, move: int) -> str:
        return f"{self._noun} {move_number(self.game.board, move)}"

    def hint(self, sitting: Sitting, strategy: Strategy[Any]) -> int:
        return sitting.ask(self.player(strategy), sitting.new_turn())

    def picture(self, sitting: Sitting, caption: str) -> Picture:
        return Picture(tuple(self._rows(sitting)), caption)

    @property
    def _noun(self) -> str:
        return "column" if self.game.board.gravity else "cell"

    @property
    def _choices(self) -> str:
        board = self.game.board
        first, last = move_number(board, 0), move_number(board, board.move_count - 1)
        return f"a {self._noun} from {first} to {last}"

    def _stones(self, sitting: Sitting) -> tuple[int, int, int]:
        """The first player's, the second's, and the last one placed."""
        stones, last = [0, 0], 0
        for turn, move in enumerate(sitting.moves):
            last = cell_of(self.game.board, stones[0] | stones[1], move)
            stones[turn % 2] |= last
        return stones[0], stones[1], last

    def _rows(self, sitting: Sitting) -> list[str]:
        """With the last stone in lower case."""
        first, second, last = self._stones(sitting)
        now = draw_board(self.game.board, first, second)
        before = draw_board(self.game.board, first & ~last, second & ~last)
        return [
            "".join(a if a == b else a.lower() for a, b in zip(new, old, strict=True))
            for new, old in zip(now, before, strict=True)
        ]

    def _winning_line(self, rows: list[str]) -> set[tuple[int, int]]:
        marks = {(r, c): m for r, row in enumerate(rows) for c, m in enumerate(row) if m != "."}
        runs = (
            [(r + k * down, c + k * across) for k in range(self.game.board.in_a_row)]
            for r, c in marks
            for down, across in _DIRECTIONS
        )
        return {cell for run in runs if len({marks.get(c) for c in run}) == 1 for cell in run}


SCREEN = BoardScreen
