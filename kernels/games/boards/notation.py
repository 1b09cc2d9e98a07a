"""Board positions as people write them.

With gravity a position is its moves, as columns from 1: `4453`, or `4,10,5` on a wide board.
A steal is `s`. Without gravity, it is its cells, row by row: `-OO/XX-/---`.
"""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ...errors import InputError
from .bitboards import cell_of, has_line
from .board import Board

_STEALS = "s", "S"


class Stones(NamedTuple):
    """A game that is not over, as two bitboards."""

    mine: int  # the stones of the side to move
    theirs: int
    mover: str  # X or O


def move_number(board: Board, move: int) -> int:
    """A move as people number it: columns from 1, cells from 0."""
    return move + 1 if board.gravity else move


def draw_marks(board: Board, marks: dict[str, int]) -> list[str]:
    """Rows from the top, with each mark on its bitboard's cells, and dots on the others."""
    cells = (next((m for m in marks if marks[m] >> bit & 1), ".") for bit in board.cell_bits)
    return textwrap.wrap("".join(cells), board.columns)


def parse_position(board: Board, text: str) -> Stones:
    """Reads a position. One that cannot arise, or where the game is over, is refused."""
    try:
        position = (_from_moves if board.gravity else _from_cells)(board, text.strip())
        if position.mine | position.theirs == board.full:
            raise InputError("the board is full, so the game is drawn: take back a move")
    except InputError as fault:
        shown = text if len(text) <= 240 else f"{text[:240]}..."
        raise InputError(f"Position {shown!r}: {fault}.") from None
    return position


def _from_moves(board: Board, text: str) -> Stones:
    words = _words(board, text)
    columns = {str(move + 1): move for move in range(board.columns)}
    mine = theirs = 0
    for number, word in enumerate(words, 1):
        if board.steal and word in _STEALS:
            if number != 2:
                raise InputError(f"move {number} is a steal, and only move 2 can be: use a column")
            continue
        if word not in columns:
            commas = ", with commas between moves" if board.columns > 9 else ""
            raise InputError(
                f"move {number} is {word[:20]!r}, which is no column: "
                f"use 1 to {board.columns}{commas}"
            )
        if has_line(board, theirs):
            raise InputError(
                f"move {number} comes after the game's end, as move {number - 1} won: "
                f"stop before move {number - 1}"
            )
        if not (cell := cell_of(board, mine | theirs, columns[word])):
            raise InputError(f"move {number} is in column {word}, which is full: choose another")
        mine, theirs = theirs, mine | cell
    if has_line(board, theirs):
        raise InputError(f"the game is over, as move {len(words)} won: leave that move out")
    return Stones(mine, theirs, "XO"[len(words) % 2])


def _from_cells(board: Board, text: str) -> Stones:
    rows = text.upper().replace(".", "-").split("/") if text else ["-" * board.cells]
    marks = "".join(rows)
    if strange := [mark for mark in marks if mark not in "XO-"]:
        raise InputError(f"{strange[0]!r} is no mark: use X, O, and - for an empty cell")
    if len(marks) != board.cells or any(len(row) % board.columns for row in rows):
        raise InputError(f"that is not {board.rows} rows of {board.columns}: write as XO-/---/---")
    bits = [1 << bit for bit in board.cell_bits]
    x, o = (sum(b for b, mark in zip(bits, marks, strict=True) if mark == side) for side in "XO")
    lead = x.bit_count() - o.bit_count()
    if abs(lead) > 1:
        raise InputError(
            f"it is impossible, as X has {x.bit_count()} marks and O has {o.bit_count()}: "
            "the counts may differ by one at most"
        )
    winners = [side for side, stones in (("X", x), ("O", o)) if has_line(board, stones)]
    if len(winners) == 2:
        raise InputError("it is impossible, as both X and O have a line: give one before any line")
    if winners:
        raise InputError(f"the game is over, as {winners[0]} has a line: take back a move")
    return Stones(o, x, "O") if lead == 1 else Stones(x, o, "X")


def moves_in(board: Board, text: str) -> list[int]:
    """Moves that lead from the empty board to a position. Cells are filled in order."""
    mine, theirs, _ = parse_position(board, text)
    if board.gravity:
        words = _words(board, text.strip())
        return [board.placings if word in _STEALS else int(word) - 1 for word in words]
    sides = (mine, theirs) if mine.bit_count() == theirs.bit_count() else (theirs, mine)
    cells = ([k for k, bit in enumerate(board.cell_bits) if side >> bit & 1] for side in sides)
    return [cell for pair in zip_longest(*cells) for cell in pair if cell is not None]


def position_text(board: Board, moves: Sequence[int]) -> str:
    """The reverse."""
    if board.gravity:
        words = [_STEALS[0] if move == board.placings else str(move + 1) for move in moves]
        return ("," * (board.columns > 9)).join(words)
    marks = ["-"] * board.cells
    for turn, cell in enumerate(moves):
        marks[cell] = "XO"[turn % 2]
    return "/".join(
        "".join(marks[k : k + board.columns]) for k in range(0, board.cells, board.columns)
    )


def _words(board: Board, text: str) -> list[str]:
    listed = "," in text or (board.columns > 9 and text)
    return [word.strip() for word in text.split(",")] if listed else list(text)
