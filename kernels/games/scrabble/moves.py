"""Scrabble's board, and its moves as numbers and as text.

A move is `square << 44 | kind << 42 | tiles`. The square (row * 15 + column) takes the first tile,
and the others go on the next free squares. Each tile has six bits, the first lowest: its letter,
from 1 to 26, plus `AS_BLANK` for a blank, as on the board. An exchanged blank is `AS_BLANK` alone.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .tiles import RACK_SIZE, SYMBOLS

SIZE = 15
SQUARES = SIZE * SIZE
CENTRE = SQUARES // 2
BINGO = 50
PASS, EXCHANGE, ACROSS, DOWN = range(4)
SQUARE_SHIFT, KIND_SHIFT, TILE_BITS = 44, 42, 6
AS_BLANK, LETTER = 32, 31  # a flag, and the mask for the rest of a tile

# The top left quarter. Capitals multiply the word, and small letters the tile: D by 2, T by 3.
_QUARTER = [
    "T..d...T",
    ".D...t..",
    "..D...d.",
    "d..D...d",
    "....D...",
    ".t...t..",
    "..d...d.",
    "T..d...D",
]
PREMIUMS = [row + row[-2::-1] for row in _QUARTER + _QUARTER[-2::-1]]
LETTER_FACTORS = np.array([{"d": 2, "t": 3}.get(mark, 1) for mark in "".join(PREMIUMS)])
WORD_FACTORS = np.array([{"D": 2, "T": 3}.get(mark, 1) for mark in "".join(PREMIUMS)])


class Move(NamedTuple):
    kind: int
    row: int = 0  # of the first tile laid, from 0
    column: int = 0
    tiles: str = ""  # capitals; a blank is a small letter, or ? in an exchange

    @classmethod
    def from_code(cls, code: int) -> Move:
        fields = (code >> TILE_BITS * place & 63 for place in range(RACK_SIZE))
        tiles = "".join(tile_symbol(field) for field in fields if field)
        return cls(code >> KIND_SHIFT & 3, *divmod(code >> SQUARE_SHIFT, SIZE), tiles)

    @property
    def code(self) -> int:
        tiles = sum(tile_code(s) << TILE_BITS * place for place, s in enumerate(self.tiles))
        return (self.row * SIZE + self.column) << SQUARE_SHIFT | self.kind << KIND_SHIFT | tiles

    @property
    def text(self) -> str:
        """`8H CAT` across, `H8 CAT` down, with just the tiles laid. `-QU` exchanges; `-` passes."""
        if self.kind in (PASS, EXCHANGE):
            return f"-{self.tiles}"
        row, column = self.row + 1, SYMBOLS[self.column + 1]
        return (
            f"{row}{column} {self.tiles}" if self.kind == ACROSS else f"{column}{row} {self.tiles}"
        )

    @classmethod
    def from_text(cls, text: str) -> Move:
        """The inverse of `text`, for text that it wrote."""
        if text.startswith("-"):
            return cls(EXCHANGE if text[1:] else PASS, tiles=text[1:])
        place, tiles = text.split()
        row, column = (place[:-1], place[-1]) if place[0].isdigit() else (place[1:], place[0])
        kind = ACROSS if place[0].isdigit() else DOWN
        return cls(kind, int(row) - 1, SYMBOLS.index(column) - 1, tiles)


def tile_symbol(code: int) -> str:
    """For a tile as a move or the board holds it."""
    return SYMBOLS[code & LETTER].lower() if code & AS_BLANK else SYMBOLS[code]


def tile_code(symbol: str) -> int:
    return SYMBOLS.index(symbol.upper()) | (0 if symbol.isupper() else AS_BLANK)
