"""The solver's search: alpha-beta with null windows, compiled for each board.

A *threat* is an empty cell that would give a player a line. The search never makes a move that
lets the opponent win at once, so below the root the side to move has no playable threat.
"""

from typing import NamedTuple

import numpy as np

from ..game import Array
from ..games.boards.bitboards import has_line, playable, winning_cells
from ..games.boards.board import Board
from ..jit.bits import bits_dtype, count_bits, load, lowest_bit, select, store
from ..jit.compiling import inlined, kernel, routine
from ..jit.tracing import Bits, traced
from .opening_book import BOOK_STONES, NOT_IN_BOOK, book_score
from .transpositions import bounds, expect, key_of, mirrored, new_table, record

OUT_OF_NODES = 1000
_UNBOUNDED = 63

# The search keeps its own stack, since Numba cannot cache recursion. It has a frame for each
# number of stones in two arrays, `cells` and `notes`: these fields, then each move's.
_MINE, _OCCUPIED = range(2)  # a move has its cell, and the mover's threats after it
_LOWER, _UPPER, _BEST, _LEFT, _BEGAN = range(5)  # a move has its rank
_FIELDS = 5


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
    return Memory(new_table(board), book, centrality(board), *stack, np.zeros(1, np.int64))


def _frame_size(board: Board) -> int:
    return _FIELDS + 2 * board.move_count


def centrality(board: Board) -> Array:
    """For each cell's bit, a number below 256 that is larger towards the middle."""
    weights = np.zeros(board.width, np.uint8)
    for row, column in np.ndindex(board.rows, board.columns):
        across, up = min(column, board.columns - 1 - column), min(row, board.rows - 1 - row)
        weights[board.bit(row, column)] = min(255, 4 * across + up)
    return weights


@traced
def win_score(board: Board, stones: int) -> int:
    """The score for making a line with the next stone, when the board holds this many."""
    return (board.cells + 1) // 2 - (stones >> 1)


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


@traced
def _under(board: Board, cells: Bits) -> Bits:
    """With gravity, the cells that lie below all of these in their column."""
    stops = cells | board.row_mask(0) << 1
    return (stops - board.row_mask(board.rows - 1)) & ~stops & board.full


@traced
def _follow_up_bound(board: Board, mine: Bits, occupied: Bits, threats: Bits) -> int:
    """The most that the mover can score, with gravity and an even number of empty cells.

    The opponent can answer each move directly above it, and so claim the top row and every second
    row below. Columns with an odd number of empty cells pair off: a move in one is answered in
    another, so their playable cells may go to either side. Play ends at a threat that is claimed.
    """
    rows = sum(board.row_mask(row) for row in range(0, board.rows, 2))
    claimed = ~occupied & ~playable(board, occupied) & rows
    theirs, reached = (occupied ^ mine) | claimed, _under(board, threats & claimed)
    stones = count_bits(reached)
    latest = select(stones < board.cells, stones, board.cells - 1)
    bound = select(has_line(board, theirs), -win_score(board, latest), 0)
    return select(has_line(board, reached & ~theirs), _UNBOUNDED, bound)


@traced
def _promise(board: Board, occupied: Bits, threats: Bits, their_threats: Bits) -> int:
    """How good a move looks, from the position and the mover's threats after it."""
    if not board.gravity:
        return count_bits(threats) * 256
    useful = threats & ~(their_threats << 1)
    wins = _safe_cells(board, occupied, threats) == 0
    return count_bits(useful) * 256 + select(wins, 1 << 16, 0)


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
    while True:
        # Enter a position, and either settle it or list its moves.
        nodes += 1
        counter[0] = nodes
        if nodes > last_node:
            return OUT_OF_NODES
        frame = _frame(board, stones)
        safe = _safe_cells(board, occupied, threats)
        lower, upper = -win_score(board, stones + 3), win_score(board, stones + 2)
        even = (board.cells - stones) & 1 == 0
        if not safe:
            lower = upper = -win_score(board, stones + 1)
        elif stones >= board.cells - 2:
            lower = upper = 0
        elif board.gravity and even:
            upper = min(upper, _follow_up_bound(board, mine, occupied, threats))
        if lower < goal <= upper:
            low, high = bounds(board, table, _key(board, mine, occupied, stones))
            lower, upper = max(lower, low), min(upper, high)
            if stones == BOOK_STONES and len(book) and lower < goal <= upper:
                known = book_score(book, mine, occupied)
                if known != NOT_IN_BOOK:
                    lower = upper = known
                    record(board, table, _key(board, mine, occupied, stones), known, known, 16)
        count = 0
        if lower < goal <= upper:
            theirs, rest = occupied ^ mine, safe
            while rest:
                cell = rest & -rest
                rest ^= cell
                after = occupied | cell
                expect(board, table, _key(board, theirs, after, stones + 1))
                made = winning_cells(board, mine | cell, after)
                rank = _promise(board, after, made, threats) + weights[lowest_bit(cell)]
                store(cells, frame + _FIELDS + 2 * count, cell)
                store(cells, frame + _FIELDS + 2 * count + 1, made)
                notes[frame + _FIELDS + count] = rank << 8 | count
                count += 1
                if board.gravity and not even:
                    lower = max(lower, -_follow_up_bound(board, theirs, after, made))
            # A move that the table already knows to be good enough spares the search of any.
            if count > 1 and lower < goal and stones < board.cells - 12:
                for i in range(count):
                    after = occupied | load(cells, frame + _FIELDS + 2 * i)
                    _, high = bounds(board, table, _key(board, theirs, after, stones + 1))
                    lower = max(lower, -high)
        if lower < goal <= upper:
            store(cells, frame + _MINE, mine)
            store(cells, frame + _OCCUPIED, occupied)
            notes[frame + _LOWER], notes[frame + _UPPER] = lower, upper
            notes[frame + _BEST], notes[frame + _LEFT] = lower, count
            notes[frame + _BEGAN] = nodes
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
                lower = value if value >= goal else notes[frame + _LOWER]
                upper = notes[frame + _UPPER] if value >= goal else value
                key = _key(board, mine, occupied, stones)
                record(board, table, key, lower, upper, nodes - notes[frame + _BEGAN])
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
