"""Scrabble."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from rich.text import Text

from ...kernels.games.scrabble import Scrabble
from ...kernels.scrabble.moves import CENTRE, EXCHANGE, PASS, PREMIUMS, SIZE, Move
from ...kernels.scrabble.tiles import SYMBOLS
from ...reports.digits import counted
from ...reports.pictures import Picture
from ...strategies.plain.scrabble import FREE, Square, board_rows, rack_text, written
from ...strategies.strategy import Strategy
from ._gcg import gcg
from ._scrabble_typing import readings
from ._screen import SEAT_STYLES, Screen
from ._sitting import Sitting

_FREE_SQUARES = {
    ".": (" . ", "grey50 on grey15"),
    "d": ("2L ", "grey85 on deep_sky_blue4"),
    "t": ("3L ", "grey85 on blue3"),
    "D": ("2W ", "grey85 on deep_pink4"),
    "T": ("3W ", "grey85 on red3"),
}
_TILE, _NEW_TILE = "bold grey0 on wheat1", "bold grey0 on gold1"
_SEATS = "First player", "Second player"


class ScrabbleScreen(Screen[Scrabble]):
    adviser: ClassVar = "equity"
    formats: ClassVar = ("gcg",)
    _hinted: tuple[int, int] | None = None  # the turn and the move

    def instructions(self) -> str:
        return (
            "Type 8H WORD (across) or H8 WORD (down), exchange ABC, or pass. Give the whole word, "
            "with any letters already on the board; a small letter among capitals is a blank."
        )

    def draw(self, sitting: Sitting, seat: int | None) -> list[Text]:
        table, board = sitting.batch.table, board_rows(sitting.batch.boards)
        new = self._last_squares(sitting, board)
        lines = [Text("   " + "".join(f" {name} " for name in SYMBOLS[1 : SIZE + 1]), "cyan")]
        for row, marks in enumerate(board):
            cells = (_cell((row, column), mark, new) for column, mark in enumerate(marks))
            lines.append(Text.assemble((f"{row + 1:>2} ", "cyan"), *cells))
        lines.append(Text())
        for each, name in enumerate(_SEATS):
            label = name if seat is None else "You" if each == seat else "Opponent"
            line = Text.assemble((f"{label:<14}", SEAT_STYLES[each]))
            line.append(f"{table.points[each, 0]:>4}   ", "bold")
            rack = rack_text(table.racks[each, 0])
            if seat in (None, each):
                for tile in rack:
                    line.append(f" {tile}", _TILE)
                    line.append(f"{self.game.points[SYMBOLS.index(tile)]} ", "grey42 on wheat1")
            else:
                line.append(counted(len(rack), "tile"), "dim")
            lines.append(line)
        scoreless = int(table.scoreless[0])
        warning = f"; {counted(scoreless, 'scoreless turn')} in a row" * (scoreless > 1)
        return [*lines, Text(f"{counted(table.in_bag[0], 'tile')} in the bag{warning}")]

    def read(self, sitting: Sitting, typed: str) -> int:
        view = sitting.batch.view()
        board, rack = board_rows(view.boards), rack_text(view.rack[0])
        moves = [move.code for move in readings(self.game, board, rack, view.in_bag[0], typed)]
        return max(moves, key=lambda move: self._score(sitting, move))

    def say(self, sitting: Sitting, move: int) -> str:
        """Only a hint names the tiles of an exchange."""
        said = written(board_rows(sitting.batch.boards), "", move)
        is_hint, self._hinted = self._hinted == (len(sitting.moves), move), None
        if said.kind == "exchange" and not is_hint:
            return f"exchange {counted(len(said.tiles), 'tile')}"
        if said.kind == "play" and is_hint:
            return f"{said}, for {counted(self._score(sitting, move), 'point')}"
        return str(said)

    def effect(self, sitting: Sitting) -> str:
        if Move.from_code(sitting.moves[-1]).kind in (PASS, EXCHANGE):
            return ""
        return counted(sitting.batch.table.last_score[0], "point")

    def ending(self, sitting: Sitting) -> str:
        first, second = sitting.batch.table.points[:, 0]
        points = f"Points: first player {first}, second {second}."
        if not sitting.is_over:
            return points
        racks = [rack_text(rack) for rack in sitting.batch.table.racks[:, 0]]
        if all(racks):
            return f"After six scoreless turns, each loses the value of their rack. {points}"
        return f"Going out earned twice the value of {''.join(racks)}. {points}"

    def hint(self, sitting: Sitting, strategy: Strategy[Any]) -> int:
        move = super().hint(sitting, strategy)
        self._hinted = len(sitting.moves), move
        return move

    def stored_move(self, sitting: Sitting, stored: Any) -> int:
        return Move.from_text(stored).code

    def picture(self, sitting: Sitting, caption: str) -> Picture:
        rows = tuple(" ".join(row) for row in board_rows(sitting.batch.boards))
        return Picture(rows, caption, is_board=False)

    def export(self, form: str, sitting: Sitting, names: Sequence[str]) -> str:
        return gcg(sitting, names)

    def _score(self, sitting: Sitting, move: int) -> int:
        trial = self._after(sitting, [*sitting.moves, move])
        return int(trial.batch.table.last_score[0])

    def _last_squares(self, sitting: Sitting, board: Sequence[str]) -> set[Square]:
        before = board_rows(self._after(sitting, sitting.moves[:-1]).batch.boards)
        return {(r, c) for r in range(SIZE) for c in range(SIZE) if board[r][c] != before[r][c]}

    def _after(self, sitting: Sitting, moves: list[int]) -> Sitting:
        again = Sitting(self.game, sitting.deals)
        for move in moves:
            again.make(move)
        return again


def _cell(square: Square, mark: str, new: set[Square]) -> tuple[str, str]:
    if mark != FREE:
        return (f"[{mark}]", _NEW_TILE) if square in new else (f" {mark} ", _TILE)
    text, style = _FREE_SQUARES[PREMIUMS[square[0]][square[1]]]
    return " * " if square == divmod(CENTRE, SIZE) else text, style


SCREEN = ScrabbleScreen
