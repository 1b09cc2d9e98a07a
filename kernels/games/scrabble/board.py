"""A Scrabble board: laying a move on it, and what each free square will take.

Each array comes twice, by rows and then by columns, so a play down is a play across the second.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...game import Array
from ...jit.bits import lowest_member
from ...jit.compiling import inlined, kernel, routine
from .moves import (
    ACROSS,
    AS_BLANK,
    BINGO,
    CENTRE,
    KIND_SHIFT,
    LETTER,
    LETTER_FACTORS,
    SIZE,
    SQUARE_SHIFT,
    SQUARES,
    TILE_BITS,
    WORD_FACTORS,
)
from .tiles import RACK_SIZE, SYMBOLS
from .word_map import WordMap, completing, is_word, may_hold

LETTERS = len(SYMBOLS) - 1
ANY_LETTER = (1 << LETTERS + 1) - 2
NO_WORD = -1


class Boards(NamedTuple):
    """Each (lanes, 2, 225)."""

    tiles: NDArray[np.int8]  # 0 where free
    allowed: NDArray[np.int32]  # the set of letters that suit the word crossing a free square
    crossing: NDArray[np.int16]  # the points of that word's other tiles, or NO_WORD


def empty_boards(lanes: int) -> Boards:
    shape = lanes, 2, SQUARES
    return Boards(
        np.zeros(shape, np.int8),
        np.full(shape, ANY_LETTER, np.int32),
        np.full(shape, NO_WORD, np.int16),
    )


@inlined
def turned(square: int) -> int:
    """The same square in the other array."""
    return square % SIZE * SIZE + square // SIZE


@inlined
def tile_at(move: int, place: int) -> int:
    return move >> TILE_BITS * place & 63 if place < RACK_SIZE else 0


@inlined
def worth(points: Array, tile: int) -> int:
    return 0 if tile & AS_BLANK else points[tile]


@inlined
def _start_of(move: int) -> tuple[int, int]:
    way, square = (move >> KIND_SHIFT & 3) - ACROSS, move >> SQUARE_SHIFT
    return way, turned(square) if way else square


@routine
def score_of(words: WordMap, points: Array, boards: Boards, i: int, move: int, spelt: Array) -> int:
    """A play's score, or -1 if the board does not allow it. `spelt` is room for a word."""
    way, first = _start_of(move)
    tiles, line = boards.tiles[i, way], first - first % SIZE
    if tiles[first]:
        return -1
    square = first
    while square > line and tiles[square - 1]:
        square -= 1
    laid = length = main = crosses = 0
    factor, key, connects, crosses_word = 1, np.uint64(0), False, False
    while square < line + SIZE and (tiles[square] or tile_at(move, laid)):
        tile = tiles[square] or tile_at(move, laid)
        if tiles[square]:
            main, connects = main + worth(points, tile), True
        elif not boards.allowed[i, way, square] >> (tile & LETTER) & 1:
            return -1
        else:
            value = worth(points, tile) * LETTER_FACTORS[square]
            main, factor, laid = main + value, factor * WORD_FACTORS[square], laid + 1
            connects |= square == CENTRE
            if boards.crossing[i, way, square] != NO_WORD:
                crosses += (boards.crossing[i, way, square] + value) * WORD_FACTORS[square]
                connects = crosses_word = True
        spelt[length] = tile & LETTER
        key += words.letter_keys[tile & LETTER]
        square, length = square + 1, length + 1
    left_over = (move & (1 << KIND_SHIFT) - 1) >> TILE_BITS * laid
    if left_over or not (laid and connects):
        return -1
    if length == 1:
        return crosses if crosses_word else -1
    if not is_word(words, spelt, length, key):
        return -1
    return main * factor + crosses + BINGO * (laid == RACK_SIZE)


@routine
def lay(boards: Boards, i: int, move: int, runs: Array) -> int:
    """Puts a legal play on the board. Lists the `runs` for `refresh_ends`, and counts them."""
    way, first = _start_of(move)
    square, laid = first, 0
    while tile_at(move, laid):
        if not boards.tiles[i, way, square]:
            tile = tile_at(move, laid)
            boards.tiles[i, way, square] = boards.tiles[i, 1 - way, turned(square)] = tile
            runs[laid] = (1 - way) * SQUARES + turned(square)
            laid += 1
        square += 1
    runs[laid] = way * SQUARES + first
    return laid + 1


@kernel
def refresh_all(words: WordMap, points: Array, boards: Boards, i: int) -> None:
    """After tiles have been put straight on a board."""
    spelt = np.empty(SIZE, np.uint8)
    for run in range(2 * SQUARES):
        if boards.tiles[i, run // SQUARES, run % SQUARES]:
            refresh_ends(words, points, boards, i, run, spelt)


@routine
def refresh_ends(
    words: WordMap, points: Array, boards: Boards, i: int, run: int, spelt: Array
) -> None:
    """Works out again the free squares at each end of a run of tiles.

    A run is named by any of its squares, plus SQUARES if it goes down.
    """
    way, square = run // SQUARES, run % SQUARES
    tiles, line = boards.tiles[i, way], square - square % SIZE
    for step in range(-1, 2, 2):
        gap = square
        while line <= gap < line + SIZE and tiles[gap]:
            gap += step
        if not line <= gap < line + SIZE:
            continue
        start, stop = gap, gap + 1
        while start > line and tiles[start - 1]:
            start -= 1
        while stop < line + SIZE and tiles[stop]:
            stop += 1
        key, total, allowed = np.uint64(0), 0, 0
        for place in range(start, stop):
            spelt[place - start] = tiles[place] & LETTER
            key += words.letter_keys[tiles[place] & LETTER]
            total += worth(points, tiles[place])
        letters = 0
        if stop - start == 2:  # most are beside a single tile
            allowed = words.hooks[gap - start, spelt[stop - 1 - gap]]
        elif may_hold(words.one_short, key):
            letters = completing(words.letter_keys, words.spelling, key)
        while letters:
            letter, letters = lowest_member(letters), letters & letters - 1
            spelt[gap - start] = letter
            whole = key + words.letter_keys[letter]
            allowed |= is_word(words, spelt, stop - start, whole) << letter
        boards.allowed[i, 1 - way, turned(gap)] = allowed
        boards.crossing[i, 1 - way, turned(gap)] = total
