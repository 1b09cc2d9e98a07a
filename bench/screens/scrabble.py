"""Scrabble."""

from collections.abc import Sequence
from typing import Any, ClassVar

from rich.text import Text

from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.moves import CENTRE, EXCHANGE, PASS, PREMIUMS, SIZE, Move
from ...kernels.games.scrabble.notation import FREE, Square, board_rows, rack_text, written
from ...kernels.games.scrabble.tiles import SYMBOLS
from ...kernels.single_game import SingleGame
from ...reports.wording.digits import counted
from ._gcg import gcg
from ._scrabble_typing import readings
from ._screen import SEAT_STYLES, Screen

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

    def instructions(self) -> str:
        return (
            "Type 8H WORD (across) or H8 WORD (down), exchange ABC, or pass. Give the whole word, "
            "with any letters already on the board; a small letter among capitals is a blank."
        )

    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        table, board = single.batch.table, board_rows(single.batch.boards)
        new = self._last_squares(single, board)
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

    def read(self, single: SingleGame, typed: str) -> int:
        view = single.batch.view()
        board, rack = board_rows(view.boards), rack_text(view.rack[0])
        moves = [move.code for move in readings(self.game, board, rack, view.in_bag[0], typed)]
        return max(moves, key=lambda move: self._score(single, move))

    def say(self, single: SingleGame, move: int) -> str:
        said = written(board_rows(single.batch.boards), "", move)
        return (
            f"exchange {counted(len(said.tiles), 'tile')}" if said.kind == "exchange" else str(said)
        )

    def say_hint(self, single: SingleGame, move: int) -> str:
        said = written(board_rows(single.batch.boards), "", move)
        points = f", for {counted(self._score(single, move), 'point')}"
        return str(said) + points * (said.kind == "play")

    def effect(self, single: SingleGame) -> str:
        if Move.from_code(single.moves[-1]).kind in (PASS, EXCHANGE):
            return ""
        return counted(single.batch.table.last_score[0], "point")

    def ending(self, single: SingleGame) -> str:
        first, second = single.batch.table.points[:, 0]
        points = f"Points: first player {first}, second {second}."
        if not single.game_finished:
            return points
        racks = [rack_text(rack) for rack in single.batch.table.racks[:, 0]]
        if all(racks):
            return f"After six scoreless turns, each loses the value of their rack. {points}"
        return f"Going out earned twice the value of {''.join(racks)}. {points}"

    def stored_move(self, single: SingleGame, stored: Any) -> int:
        return Move.from_text(stored).code

    def export(self, form: str, single: SingleGame, names: Sequence[str]) -> str:
        return gcg(single, names)

    def _score(self, single: SingleGame, move: int) -> int:
        trial = SingleGame(self.game, single.deals, [*single.moves, move])
        return int(trial.batch.table.last_score[0])

    def _last_squares(self, single: SingleGame, board: Sequence[str]) -> set[Square]:
        before = board_rows(SingleGame(self.game, single.deals, single.moves[:-1]).batch.boards)
        return {(r, c) for r in range(SIZE) for c in range(SIZE) if board[r][c] != before[r][c]}


def _cell(square: Square, mark: str, new: set[Square]) -> tuple[str, str]:
    if mark != FREE:
        return (f"[{mark}]", _NEW_TILE) if square in new else (f" {mark} ", _TILE)
    text, style = _FREE_SQUARES[PREMIUMS[square[0]][square[1]]]
    return " * " if square == divmod(CENTRE, SIZE) else text, style


SCREEN = ScrabbleScreen
