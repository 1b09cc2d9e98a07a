"""A player's stones as layers: the form in which a batch moves fastest.

Layer h is the set of moves, one bit each, whose stone number h from the bottom is the player's. So
connect four has a layer for each row, and tic-tac-toe has one. A row of up to eight columns is a
byte, and one AVX2 instruction handles it for 32 boards, against four as a bitboard. On bitboards
alone, a run of 50M random games of connect four takes 1.6 times as long.

These functions take a list of layers, from the bottom up. Read `Bits` as an unsigned integer.
"""

from functools import reduce
from itertools import product
from operator import or_

from ...jit.bits import literal, resize, select
from ...jit.tracing import Bits
from .board import Board

_RISING = (1, 0), (1, 1), (1, -1)  # (up, across)


def with_stone(mine: list[Bits], theirs: list[Bits], move: Bits) -> list[Bits]:
    """`mine` after the move in this set of one, or of none. It rises to the first free layer."""
    after = []
    for own, other in zip(mine, theirs, strict=True):
        after.append(own | move & ~(own | other))
        move &= own | other
    return after


def open_moves(board: Board, mine: list[Bits], theirs: list[Bits]) -> Bits:
    return ~(mine[-1] | theirs[-1]) & (1 << board.placings) - 1


def makes_line(board: Board, before: list[Bits], layers: list[Bits]) -> bool:
    """After one more stone. Only the layer that has changed can have a new level line."""
    if not board.gravity:
        return reduce(or_, (~layers[0] & line == 0 for line in _lines(board)))
    changed = layers[0]
    for old, new in zip(before[1:], layers[1:], strict=True):
        changed = select(old == new, changed, new)
    runs = _runs([changed], 0, 1, board.in_a_row)
    runs += (run for step in _RISING for run in _runs(layers, *step, board.in_a_row))
    return reduce(or_, runs) != 0


def _runs(layers: list[Bits], up: int, across: int, length: int) -> list[Bits]:
    """By lowest layer: the runs of `length` stones, each marked at its last column.

    Shorter runs are doubled, with shifts only to the left: for bytes, those are additions.
    """
    run = 1
    while run < length:
        more = min(run, length - run)
        lower, upper = more * (across > 0), more * (across < 0)
        pairs = zip(layers, layers[more * up :], strict=False)
        layers = [low << lower & high << upper for low, high in pairs]
        run += more
    return layers


def _lines(board: Board) -> list[int]:
    """Without gravity: each line, as a set of moves."""
    bits = board.cell_bits
    return [sum((line >> bit & 1) << move for move, bit in enumerate(bits)) for line in board.lines]


def as_bitboard(board: Board, layers: list[Bits]) -> Bits:
    stones = literal(0, resize(layers[0], board.width))
    for (height, layer), move in product(enumerate(layers), range(board.placings)):
        cell = (board.rows - 1 - height, move) if board.gravity else divmod(move, board.columns)
        stones |= (resize(layer, board.width) >> move & 1) << board.bit(*cell)
    return stones
