"""Tic-tac-toe and connect four."""

from __future__ import annotations

from typing import Any, ClassVar

from rich.text import Text

from ...kernels.errors import InputError
from ...kernels.games.boards.bitboards import cell_of
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.games.boards.notation import draw_board, move_number
from ...reports.folder.pictures import Picture
from ...strategies.strategy import Strategy
from ..playing.single_game import SingleGame
from ._screen import SEAT_STYLES, Screen

_DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)


class BoardScreen(Screen[BoardGame]):
    adviser: ClassVar = "mcts(simulations=20000)"

    def instructions(self) -> str:
        return f"Type {self._choices}. A line of {self.game.board.in_a_row} wins."

    def mark(self, seat: int) -> str:
        return "XO"[seat]

    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        board, rows = self.game.board, self._rows(single)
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

    def read(self, single: SingleGame, typed: str) -> int:
        board = self.game.board
        moves = {str(move_number(board, move)): move for move in range(board.move_count)}
        if typed not in moves:
            raise InputError(f"{typed[:40]!r} is not a move: type {self._choices}.")
        first, second = self._stones(single)[:2]
        if not cell_of(board, first | second, moves[typed]):
            state = "full" if board.gravity else "taken"
            raise InputError(f"{self._noun.capitalize()} {typed} is {state}: choose another.")
        return moves[typed]

    def say(self, single: SingleGame, move: int) -> str:
        return f"{self._noun} {move_number(self.game.board, move)}"

    def hint(self, single: SingleGame, strategy: Strategy[Any]) -> int:
        return single.ask(self.player(strategy), single.new_turn())

    def picture(self, single: SingleGame, caption: str) -> Picture:
        return Picture(tuple(self._rows(single)), caption)

    @property
    def _noun(self) -> str:
        return "column" if self.game.board.gravity else "cell"

    @property
    def _choices(self) -> str:
        board = self.game.board
        first, last = move_number(board, 0), move_number(board, board.move_count - 1)
        return f"a {self._noun} from {first} to {last}"

    def _stones(self, single: SingleGame) -> tuple[int, int, int]:
        """The first player's, the second's, and the last one placed."""
        stones, last = [0, 0], 0
        for turn, move in enumerate(single.moves):
            last = cell_of(self.game.board, stones[0] | stones[1], move)
            stones[turn % 2] |= last
        return stones[0], stones[1], last

    def _rows(self, single: SingleGame) -> list[str]:
        """With the last stone in lower case."""
        first, second, last = self._stones(single)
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
