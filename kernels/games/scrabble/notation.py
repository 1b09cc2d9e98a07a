"""Scrabble's boards, racks and moves as players write them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, overload

from ...game import Array
from .moves import ACROSS, AS_BLANK, DOWN, EXCHANGE, PASS, SIZE, Move, tile_symbol
from .tiles import EMPTY, SYMBOLS

if TYPE_CHECKING:
    from .board import Boards

FREE = "."
Square = tuple[int, int]  # row and column, from 0

_MARKS = bytes(
    ord(tile_symbol(code) if code and code & ~AS_BLANK < len(SYMBOLS) else FREE)
    for code in range(256)
)


@dataclass(frozen=True, slots=True)
class ScrabbleMove:
    """A legal move: a play, an exchange or a pass."""

    kind: str  # "play", "exchange" or "pass"
    word: str  # with the letters already on the board; a blank is a small letter
    place: str  # where the word starts: "8H" across, "H8" down
    score: int
    tiles: str  # those that leave the rack; a blank is "?"
    leave: str  # those that stay, sorted
    _code: int

    def __repr__(self) -> str:
        return f"<{self}>"

    def __str__(self) -> str:
        if self.kind == "play":
            return f"{self.place} {self.word}"
        return f"{self.kind} {self.tiles}".rstrip()


@dataclass(frozen=True)
class ScrabbleState:
    """What the player to move may see."""

    board: tuple[str, ...]
    rack: str
    in_bag: int
    points: int
    opponent_points: int
    scoreless: int  # turns in a row


class LegalMoves(Sequence[ScrabbleMove]):
    """Plays from the highest score down, exchanges, then the pass. Each is made when it is read."""

    def __init__(self, board: Sequence[str], rack: str, plays: Array, may_exchange: bool) -> None:
        self._board, self._rack, self._plays = board, rack, plays
        self._may_exchange = may_exchange

    def __len__(self) -> int:
        return len(self._plays) + len(self._others)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<{len(self):,} moves, from {self[0]}>"

    @overload
    def __getitem__(self, index: int) -> ScrabbleMove: ...

    @overload
    def __getitem__(self, index: slice) -> list[ScrabbleMove]: ...

    def __getitem__(self, index: int | slice) -> ScrabbleMove | list[ScrabbleMove]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        if not 0 <= index < len(self._plays):
            index = range(len(self))[index]
        if index < len(self._plays):
            code, score = self._plays[index].tolist()
            return written(self._board, self._rack, code, score)
        other = self._others[index - len(self._plays)]
        return written(self._board, self._rack, Move(EXCHANGE if other else PASS, tiles=other).code)

    def has_code(self, code: int) -> bool:
        move = Move.from_code(code)
        if move.kind in (PASS, EXCHANGE):
            return move.tiles in self._others
        return code in self._plays[:, 0]

    @cached_property
    def _others(self) -> list[str]:
        """The tiles given back."""
        sizes = range(1, len(self._rack) + 1 if self._may_exchange else 0)
        choices = ("".join(tiles) for size in sizes for tiles in combinations(self._rack, size))
        return [*dict.fromkeys(choices), ""]


def board_rows(boards: Boards) -> tuple[str, ...]:
    """Of the first lane."""
    marks = boards.tiles[0, 0].tobytes().translate(_MARKS).decode()
    return tuple(marks[start : start + SIZE] for start in range(0, len(marks), SIZE))


def rack_text(rack: Array) -> str:
    return "".join(SYMBOLS[tile] for tile in sorted(rack.tolist()) if tile != EMPTY)


def written(board: Sequence[str], rack: str, code: int, score: int = 0) -> ScrabbleMove:
    """A move that is about to be made on this board."""
    move = Move.from_code(code)
    tiles, leave = "".join("?" if tile.islower() else tile for tile in move.tiles), rack
    for tile in tiles:
        leave = leave.replace(tile, "", 1)
    if move.kind in (PASS, EXCHANGE):
        return ScrabbleMove("exchange" if tiles else "pass", "", "", 0, tiles, leave, code)
    place, word, _ = main_word(board, move)
    return ScrabbleMove("play", word, place, score, tiles, leave, code)


def main_word(board: Sequence[str], move: Move) -> tuple[str, str, str]:
    """A play's place, its word, and the word with a dot for each tile already on the board."""
    found = word_along(board, move)
    return word_along(board, crosswise(move)) if len(found[1]) == 1 else found


def crosswise(move: Move) -> Move:
    return move._replace(kind=ACROSS + DOWN - move.kind)


def word_along(board: Sequence[str], move: Move) -> tuple[str, str, str]:
    """As `main_word`, but strictly in the move's own direction, where it may be one letter."""
    if across := move.kind == ACROSS:
        line, first = board[move.row], move.column
    else:
        line, first = "".join([row[move.column] for row in board]), move.row
    start = line.rfind(FREE, 0, first) + 1
    runs = line[start:].split(FREE)
    word, dotted = runs[0], FREE * len(runs[0])
    for tile, run in zip(move.tiles, runs[1:], strict=False):
        word, dotted = word + tile + run, dotted + tile + FREE * len(run)
    if across:
        return f"{move.row + 1}{SYMBOLS[start + 1]}", word, dotted
    return square_name((start, move.column)), word, dotted


def square_name(square: Square) -> str:
    return f"{SYMBOLS[square[1] + 1]}{square[0] + 1}"
