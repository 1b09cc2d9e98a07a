"""Tic-tac-toe and connect four."""

import textwrap
from typing import ClassVar

from rich.text import Text

from ...kernels.errors import InputError
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.games.boards.notation import move_number
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.single_game import SingleGame
from ._screen import SEAT_STYLES, Screen


class BoardScreen(Screen[BoardGame]):
    adviser: ClassVar = "mcts(simulations=20000)"

    def instructions(self) -> str:
        steal = " As the game's second move, steal takes over the first stone."
        board = self.game.board
        return f"Type {self._choices}. A line of {board.in_a_row} wins.{steal * board.steal}"

    def mark(self, seat: int) -> str:
        return "XO"[seat]

    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        board, rows = self.game.board, self._rows(single)
        line = PlainBoard(board, single.moves).in_line(2 - single.seat_to_move)

        def cell(row: int, column: int) -> Text:
            mark = rows[row][column]
            if mark == ".":
                return Text(" . " if board.gravity else f" {row * board.columns + column} ", "dim")
            style = SEAT_STYLES[mark in "Oo"] + " reverse" * (line >> board.bit(row, column) & 1)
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
        if board.steal and typed.lower() == "steal":
            if len(single.moves) != 1:
                raise InputError(f"Only the second move can be a steal: type {self._choices}.")
            return board.placings
        moves = {str(move_number(board, move)): move for move in range(board.placings)}
        if typed not in moves:
            raise InputError(f"{typed[:40]!r} is not a move: type {self._choices}.")
        if moves[typed] not in PlainBoard(board, single.moves).get_move_list():
            state = "full" if board.gravity else "taken"
            raise InputError(
                f"{self.game.board.move_noun.capitalize()} {typed} is {state}: choose another."
            )
        return moves[typed]

    def say(self, single: SingleGame, move: int) -> str:
        if move == self.game.board.placings:
            return "steal"
        return f"{self.game.board.move_noun} {move_number(self.game.board, move)}"

    @property
    def _choices(self) -> str:
        board = self.game.board
        first, last = move_number(board, 0), move_number(board, board.placings - 1)
        return f"a {self.game.board.move_noun} from {first} to {last}"

    def _rows(self, single: SingleGame) -> list[str]:
        """With the last stone in lower case."""
        board = self.game.board
        now, before = (
            PlainBoard(board, moves).cells for moves in (single.moves, single.moves[:-1])
        )
        marks = "".join((".XO" if a == b else ".xo")[a] for a, b in zip(now, before, strict=True))
        return textwrap.wrap(marks, board.columns)


SCREEN = BoardScreen
