"""The solver's transposition table: bounds on the scores of positions that it has searched.

A position's key is multiplied by an odd number, which loses nothing. The product's top bits choose
a bucket and the entry keeps all the others, so two positions are never confused. An entry:

    | rest of the product | work: 6 bits | 64 + lower bound: 7 bits | 64 - upper bound: 7 bits |

All zeros therefore says nothing. A bucket has two entries: the costliest so far, and the latest.

Most positions are *near* the end of a search, and cost less to search again than to fetch from
memory. They have a small part of the table to themselves, which stays in the processor's cache.
"""

import numpy as np

from ..game import Array
from ..games.boards.board import Board
from ..jit.bits import as_int, bits_dtype, load, resize, select, store
from ..jit.compiling import inlined
from ..jit.constants import width_for
from ..jit.intrinsics import bit_length, prefetch
from ..jit.tracing import Bits, traced

_NOTE_BITS = 20  # of an entry, below the key
_NEAR_BITS = 15  # of the small part's index
_ODD = 0x9E3779B97F4A7C15F39CC0605CEDC8341082276BF3A27251F86C6A11D0C18E95


def _key_bits(board: Board) -> int:
    return board.stride * (board.columns if board.gravity else 2 * board.rows)


def _index_bits(board: Board) -> int:
    return min(board.cells + 3, _key_bits(board), 22 if board.width <= 128 else 21)


def _entry_width(board: Board) -> int:
    return max(64, board.width, width_for(_key_bits(board) - _index_bits(board) + _NOTE_BITS))


def _near_bits(board: Board) -> int:
    fewest = _key_bits(board) + _NOTE_BITS - _entry_width(board)  # that leave room for the rest
    return min(_index_bits(board), max(fewest, _NEAR_BITS))


def new_table(board: Board) -> Array:
    """About 128 MB at most, and 64 MB for a board that fits 64 bits."""
    buckets = (1 << _index_bits(board)) + (1 << _near_bits(board))
    return np.zeros(2 * buckets, bits_dtype(_entry_width(board)))


@traced
def mirrored(board: Board, stones: Bits) -> Bits:
    """Left for right."""
    flipped = stones & 0
    for column in range(board.columns):
        if board.gravity:  # with the spare bit, which a key may use
            cells = ((1 << board.stride) - 1) << column * board.stride
        else:
            cells = sum(1 << board.bit(row, column) for row in range(board.rows))
        shift = board.bit(0, board.columns - 1 - column) - board.bit(0, column)
        flipped |= (stones & cells) << shift if shift >= 0 else (stones & cells) >> -shift
    return flipped


@traced
def key_of(board: Board, mine: Bits, occupied: Bits) -> Bits:
    """A number that no other position has."""
    width, bits = _entry_width(board), _key_bits(board)
    if board.gravity:  # a column of height h sums to between 2^h - 1 and 2^(h + 1) - 2
        key = resize(mine + occupied, width)
    else:
        key = resize(mine, width) | resize(occupied, width) << bits // 2
    return (key * ((_ODD >> 256 - bits) | 1)) & ((1 << bits) - 1)


@traced
def _bucket(board: Board, key: Bits, near: bool) -> int:
    far = as_int(key >> _key_bits(board) - _index_bits(board))
    small = (1 << _index_bits(board)) + (far >> _index_bits(board) - _near_bits(board))
    return 2 * select(near, small, far)


@traced
def _holds(entry: Bits, key: Bits) -> bool:
    return (entry ^ (key << _NOTE_BITS)) < (1 << _NOTE_BITS)


@inlined
def bounds(board: Board, table: Array, key: Bits, near: bool) -> tuple[int, int]:
    """The lowest and the highest that the position's score can be."""
    at = _bucket(board, key, near)
    costly, latest = load(table, at), load(table, at + 1)
    note = select(_holds(latest, key), as_int(latest), 0)
    note = select(_holds(costly, key), as_int(costly), note)
    return ((note >> 7) & 127) - 64, 64 - (note & 127)


@inlined
def record(
    board: Board, table: Array, key: Bits, near: bool, lower: int, upper: int, nodes: int
) -> None:
    at = _bucket(board, key, near)
    costly, work = load(table, at), bit_length(nodes)
    entry = (key << _NOTE_BITS) | (work << 14 | (64 + lower) << 7 | (64 - upper))
    takes_first = _holds(costly, key) | (work >= (as_int(costly) >> 14) & 63)
    second = select(_holds(costly, key), load(table, at + 1), costly)
    store(table, at + 1, select(takes_first, second, entry))
    store(table, at, select(takes_first, entry, costly))


@inlined
def expect(board: Board, table: Array, key: Bits, near: bool) -> None:
    """Starts to fetch a position's bucket from memory."""
    prefetch(table, _bucket(board, key, near))
