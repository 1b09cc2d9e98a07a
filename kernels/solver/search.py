"""The solver's search: alpha-beta with null windows, compiled for each board.

A *threat* is an empty cell that would give a player a line. The search never makes a move that
lets the opponent win at once, so below the root the side to move has no playable threat.
"""

from typing import NamedTuple

import numpy as np

from ..game import Array
from ..games.boards.bitboards import playable, winning_cells
from ..games.boards.board import Board
from ..jit.bits import bits_dtype, count_bits, load, lowest_bit, select, store
from ..jit.compiling import inlined, kernel, routine
from ..jit.tracing import Bits, traced
from .move_order import cell_weights, move_worth, threats_worth
from .opening_book import BOOK_STONES, NOT_IN_BOOK, book_score
from .parity import follow_up_bound, odd_threats, win_score
from .transpositions import bounds, expect, key_of, mirrored, new_table, record

OUT_OF_NODES = 1000

# The search keeps its own stack, since Numba cannot cache recursion. It has a frame for each
# number of stones in two arrays, `cells` and `notes`: these fields, then each move's.
_MINE, _OCCUPIED = range(2)  # a move has its cell, and the mover's threats after it
_LOWER, _UPPER, _BEST, _LEFT, _BEGAN = range(5)  # a move has its rank
_FIELDS = 5
_FORCED = 0  # in place of the node at which a position's search began


class Memory(NamedTuple):
    table: Array
    book: Array
    weights: Array
    cells: Array
    notes: Array
    counter: Array  # of the nodes, as they are searched


def new_memory(board: Board, book: Array) -> Memory:
    size = (board.cells + 1) * _frame_size(board)
    stack = np.zeros(size, bits_dtype(board.width)), np.zeros(size, np.int64)
    return Memory(new_table(board), book, cell_weights(board), *stack, np.zeros(1, np.int64))


def _frame_size(board: Board) -> int:
    return _FIELDS + 2 * board.move_count


@traced
def _frame(board: Board, stones: int) -> int:
    return stones * _frame_size(board)


@traced
def _safe_cells(board: Board, occupied: Bits, threats: Bits) -> Bits:
    """The playable cells after which the opponent, who has these threats, cannot win at once."""
    cells = playable(board, occupied)
    forced = cells & threats
    cells = select(forced != 0, select((forced & (forced - 1)) != 0, forced & 0, forced), cells)
    return cells & ~(threats >> 1) if board.gravity else cells


@inlined
def _key(board: Board, mine: Bits, occupied: Bits, stones: int) -> Bits:
    """Mirror images share a key while the board is empty enough for a search to meet both."""
    key = key_of(board, mine, occupied)
    if 3 * stones <= board.cells:
        other = key_of(board, mirrored(board, mine), mirrored(board, occupied))
        return select(other < key, other, key)
    return key


@routine
def _test(
    board: Board, mine: Bits, occupied: Bits, goal: int, memory: Memory, last_node: int
) -> int:
    """A lower bound on the score that is at least `goal`, or an upper bound that is below it."""
    table, book, weights, cells, notes, counter = memory
    root = stones = count_bits(occupied)
    threats = winning_cells(board, occupied ^ mine, occupied)
    nodes = counter[0]
    horizon = board.cells - 2 * max(goal - 1, -goal)  # about how many stones settle any line
    near = horizon - 10  # from here on, positions go to the small part of the table
    while True:
        # Enter a position, and either settle it or list its moves.
        nodes += 1
        counter[0] = nodes
        if nodes > last_node:
            return OUT_OF_NODES
        frame = _frame(board, stones)
        safe = _safe_cells(board, occupied, threats)
        lower, upper = -win_score(board, stones + 3), win_score(board, stones + 2)
        if not safe:
            lower = upper = -win_score(board, stones + 1)
        elif stones >= board.cells - 2:
            lower = upper = 0
        at_book = stones == BOOK_STONES and len(book) > 0
        # A position with one safe move stays out of the table, which has the position after it.
        if lower < goal <= upper and (safe & (safe - 1) or at_book):
            key = _key(board, mine, occupied, stones)
            low, high = bounds(board, table, key, stones >= near)
            lower, upper = max(lower, low), min(upper, high)
            if at_book and lower < goal <= upper:
                known = book_score(book, mine, occupied)
                if known != NOT_IN_BOOK:
                    lower = upper = known
                    record(board, table, key, stones >= near, known, known, 16)
        count = 0
        if lower < goal <= upper:
            theirs, rest = occupied ^ mine, safe
            even = (board.cells - stones) & 1 == 1  # of the cells left empty by a move
            while rest:
                cell = rest & -rest
                rest ^= cell
                after = occupied | cell
                expect(board, table, _key(board, theirs, after, stones + 1), stones + 1 >= near)
                made = winning_cells(board, mine | cell, after)
                replies = _safe_cells(board, after, made)
                if not replies:
                    lower = upper = win_score(board, stones + 2)
                    break
                odd = select(even, made & 0, odd_threats(board, after, made))
                if board.gravity and (even or odd):
                    lower = max(lower, -follow_up_bound(board, theirs, after, made, odd))
                    if lower >= goal:
                        break
                rank = weights[lowest_bit(cell)] + move_worth(board, theirs, cell, replies)
                rank += threats_worth(board, after, made, threats, goal > 0)
                store(cells, frame + _FIELDS + 2 * count, cell)
                store(cells, frame + _FIELDS + 2 * count + 1, made)
                notes[frame + _FIELDS + count] = rank << 8 | count
                count += 1
            else:  # no move forces a win with the mover's next stone
                upper = min(upper, win_score(board, stones + 4))
            # A move that the table already knows to be good enough spares the search of any.
            if count > 1 and lower < goal <= upper and stones < horizon - 4:
                for i in range(count):
                    after = occupied | load(cells, frame + _FIELDS + 2 * i)
                    key = _key(board, theirs, after, stones + 1)
                    _, high = bounds(board, table, key, stones + 1 >= near)
                    lower = max(lower, -high)
        if lower < goal <= upper:
            store(cells, frame + _MINE, mine)
            store(cells, frame + _OCCUPIED, occupied)
            notes[frame + _LOWER], notes[frame + _UPPER] = lower, upper
            notes[frame + _BEST], notes[frame + _LEFT] = lower, count
            notes[frame + _BEGAN] = nodes if count > 1 else _FORCED
        else:
            # Climb back to the nearest position that is still open.
            value = lower if lower >= goal else upper
            while True:
                if stones == root:
                    return value
                stones, goal = stones - 1, 1 - goal
                frame = _frame(board, stones)
                mine, occupied = load(cells, frame + _MINE), load(cells, frame + _OCCUPIED)
                value = notes[frame + _BEST] = max(notes[frame + _BEST], -value)
                count = notes[frame + _LEFT]
                if value < goal and count:
                    break
                if notes[frame + _BEGAN] != _FORCED:
                    lower = value if value >= goal else notes[frame + _LOWER]
                    upper = notes[frame + _UPPER] if value >= goal else value
                    key, work = _key(board, mine, occupied, stones), nodes - notes[frame + _BEGAN]
                    record(board, table, key, stones >= near, lower, upper, work)
        # Make the best of the moves that are left, and close the gap in their ranks.
        best = place = 0
        for i in range(count):
            rank = notes[frame + _FIELDS + i]
            place, best = select(rank > best, i, place), max(rank, best)
        notes[frame + _FIELDS + place] = notes[frame + _FIELDS + count - 1]
        notes[frame + _LEFT] = count - 1
        move = frame + _FIELDS + 2 * (best & 255)
        mine, occupied = occupied ^ mine, occupied | load(cells, move)
        threats = load(cells, move + 1)
        stones, goal = stones + 1, 1 - goal


@kernel
def search(
    board: Board, position: Array, floor: int, ceiling: int, memory: Memory, last_node: int
) -> int:
    """The score of `position` (the mover's stones, then the others), kept within two limits.

    Past `last_node` the result is OUT_OF_NODES.
    """
    mine = load(position, 0)
    occupied = mine | load(position, 1)
    stones = count_bits(occupied)
    lower, upper = -win_score(board, stones + 1), win_score(board, stones)
    if stones == board.cells:
        lower = upper = 0
    elif winning_cells(board, mine, occupied) & playable(board, occupied):
        lower = upper
    while max(lower, floor) < min(upper, ceiling):
        # A test far from 0 looks only a few moves ahead, so the search closes in from both ends.
        low, high = max(lower, floor), min(upper, ceiling)
        middle = (low + high) >> 1
        middle = min(middle, -(-low >> 1)) if middle <= 0 else max(middle, high >> 1)
        goal = max(middle, low) + 1
        value = _test(board, mine, occupied, goal, memory, last_node)
        if value == OUT_OF_NODES:
            return OUT_OF_NODES
        lower, upper = (value, upper) if value >= goal else (lower, value)
    return min(max(lower, floor), ceiling)
