"""A board game's position: the stones of the side to move, and of the other."""

from typing import Any, ClassVar

import numpy as np

from ...game import Array
from ...jit.bits import as_int, can_deposit, count_bits, literal, load, nth_alone, resize, select
from ...jit.compiling import inlined
from ...jit.move_sets import new_moves
from ...jit.tracing import Bits, traced
from ...playouts import HALF, advanced
from ...position import DRAW, PLAY_ON, WIN, Position, Positions
from .bitboards import (
    cell_of,
    has_line,
    moves_to,
    open_moves,
    playable,
    reach,
    winning_cells,
    with_steal,
)
from .board import Board
from .evaluation import evaluate
from .one_board import cell_of_known, is_in_line, move_at, threats


class BoardPosition(Position):
    fields: ClassVar[Any] = *Position.fields, "_mine", "_theirs"


_new = BoardPosition.maker()


class BoardPositions(Positions):
    @staticmethod
    @inlined
    def at(board: Board, arrays: Any, lane: int, key: Any, turn: int) -> Any:
        mine, theirs, legal = arrays
        return _new((key, turn, board, load(legal, lane), load(mine, lane), load(theirs, lane)))

    def arrays(self, view: Any) -> tuple[Any, ...]:
        return view.mine, view.theirs, view.legal

    @property
    def most_turns(self) -> int:
        return self.span.cells + self.span.steal

    @property
    def identity_width(self) -> int:
        return 2 * self.span.width

    @property
    def move_order(self) -> Array:
        """By how many lines run through each move's cells."""
        reaches = [reach(self.span, move) for move in range(self.span.move_count)]
        totals = [sum((line & cells).bit_count() for line in self.span.lines) for cells in reaches]
        return np.argsort(-np.array(totals), kind="stable")


@BoardPosition.attribute
def seat(position: Any) -> int:
    return position._turn & 1


@BoardPosition.attribute
def is_over(position: Any) -> bool:
    board, theirs = position._span, position._theirs
    return is_in_line(board, theirs) or _is_full(board, position._mine | theirs)


@BoardPosition.attribute
def mover(position: Any) -> int:
    return ~position._turn & 1


@BoardPosition.attribute
def goes_again(position: Any) -> bool:
    return False


@BoardPosition.attribute
def is_uncertain(position: Any) -> bool:
    return False


@BoardPosition.attribute
def is_board(position: Any) -> bool:
    return True


@BoardPosition.attribute
def result(position: Any) -> int:
    is_full = _is_full(position._span, position._mine | position._theirs)
    return WIN if position.is_lost() else DRAW if is_full else PLAY_ON


@BoardPosition.method
def worth(position: Any, seat: int) -> int:
    is_lost = is_in_line(position._span, position._theirs)
    return 0 if not is_lost else -1 if seat == position.seat else 1


@BoardPosition.method
def lead(position: Any, seat: int) -> float:
    return 0.0


@BoardPosition.method
def situation(position: Any) -> np.uint64:
    return np.uint64(0)


def _itself(position: Any) -> Any:
    return position


BoardPosition.method_by_type("sampled", lambda position: _itself)
BoardPosition.method_by_type("imagined", lambda position: _itself)


@BoardPosition.method
def likely_move(position: Any, bits: np.uint64) -> int:
    move = int(np.int64(bits * np.uint64(position._span.move_count) >> np.uint64(32)))
    is_free = cell_of_known(position._span, position._mine | position._theirs, move) != 0
    return move if is_free | (_is_steal(position._span, move) & (position._turn == 1)) else -1


@BoardPosition.method
def play_out(position: Any, state: np.uint64, by_points: bool) -> float:
    """The very game that any position would play, with less to do after a first draw misses."""
    if position.is_over:
        return float(position.worth(position.mover))
    board, state = position._span, advanced(state)  # a draw ahead, so that the second is ready
    if_won = -1
    while True:
        occupied = position._mine | position._theirs
        move, state = position.likely_move(state >> HALF), advanced(state)
        if move >= 0:
            position = position.child(move)
        elif _is_full(board, occupied):
            return 0.0
        else:
            cell = _drawn_cell(board, occupied, position._turn, state >> HALF)
            is_steal = (board.steal != 0) & (cell == 0)
            position, state = position._filled(cell, is_steal), advanced(state)
        if is_in_line(board, position._theirs):
            return float(if_won)
        if_won = -if_won


@BoardPosition.method
def no_moves(position: Any) -> Any:
    return position.legal_moves().emptied()


@BoardPosition.method
def moved(position: Any, move: int) -> Any:
    return position.child(move)


@BoardPosition.method
def options(position: Any) -> Any:
    board = position._span
    placings = open_moves(board, position._mine | position._theirs)
    return new_moves((board, with_steal(board, placings, position._turn == 1)))


@BoardPosition.method
def child(position: Any, move: int) -> Any:
    cell = cell_of_known(position._span, position._mine | position._theirs, move)
    return position._filled(cell, _is_steal(position._span, move))


@BoardPosition.method
def _filled(position: Any, cell: Bits, is_steal: bool) -> Any:
    board, mine, theirs = position._span, position._mine | cell, position._theirs
    if is_steal:
        mine, theirs = theirs, mine
    return _new((position._key, position._turn + 1, board, position._legal, theirs, mine))


@BoardPosition.method
def can_win(position: Any) -> bool:
    board, occupied = position._span, position._mine | position._theirs
    return playable(board, occupied) & threats(board, position._mine, occupied) != 0


@BoardPosition.method
def forced_moves(position: Any) -> Any:
    board, occupied = position._span, position._mine | position._theirs
    return position._blocks(playable(board, occupied) & threats(board, position._theirs, occupied))


@BoardPosition.method
def _blocks(position: Any, cells: Bits) -> Any:
    board = position._span
    blocks = moves_to(board, cells)
    return new_moves((board, with_steal(board, blocks, (position._turn == 1) & (blocks != 0))))


@BoardPosition.method
def evaluation(position: Any) -> int:
    return evaluate(position._span, position._mine, position._theirs)


@BoardPosition.method
def identity(position: Any) -> Bits:
    return _identity(position._span, position._mine, position._theirs, position._turn)


@BoardPosition.attribute
def rows(position: Any) -> int:
    return position._span.rows


@BoardPosition.attribute
def columns(position: Any) -> int:
    return position._span.columns


@BoardPosition.attribute
def in_a_row(position: Any) -> int:
    return position._span.in_a_row


@BoardPosition.method
def winning_moves(position: Any) -> Any:
    cells = _completing(position._span, position._mine, position._theirs)
    return new_moves((position._span, moves_to(position._span, cells) & position._legal))


@BoardPosition.method
def blocking_moves(position: Any) -> Any:
    cells = _completing(position._span, position._theirs, position._mine)
    return position._blocks(cells) & position.legal_moves()


@BoardPosition.method
def would_win(position: Any, move: int) -> bool:
    cell = cell_of(position._span, position._mine | position._theirs, move)
    return (move in position.legal_moves()) & has_line(position._span, position._mine | cell)


@BoardPosition.method
def is_lost(position: Any) -> bool:
    return has_line(position._span, position._theirs)


@BoardPosition.method
def after(position: Any, move: int) -> Any:
    if move not in position.legal_moves():
        raise ValueError("position.after() was given a move that is not legal")
    child = position.child(move)
    legal = select(child.is_lost(), 0, child.options()._bits)
    return _new((child._key, child._turn, child._span, legal, child._mine, child._theirs))


@BoardPosition.method
def cell(position: Any, row: int, column: int) -> int:
    board = position._span
    return _stone(board, position._mine, row, column) - _stone(board, position._theirs, row, column)


@traced
def _completing(board: Board, stones: Bits, others: Bits) -> Bits:
    """The playable cells that would give these stones a line."""
    return playable(board, stones | others) & winning_cells(board, stones, stones | others)


@traced
def _drawn_cell(board: Board, occupied: Bits, turn: int, bits: Bits) -> Bits:
    """The cell that `drawn_move` fills: none, if that is the steal."""
    if board.steal or not can_deposit(occupied):
        return cell_of_known(board, occupied, move_at(board, occupied, turn, bits))
    cells = playable(board, occupied)
    return nth_alone(cells, bits * count_bits(cells) >> 32)


@traced
def _is_full(board: Board, occupied: Bits) -> bool:
    return occupied == board.full


@traced
def _stone(board: Board, stones: Bits, row: int, column: int) -> int:
    inside = (row >= 0) & (row < board.rows) & (column >= 0) & (column < board.columns)
    return as_int(select(inside, stones >> board.bit(row, column) & 1, literal(0, stones)))


@traced
def _is_steal(board: Board, move: int) -> bool:
    """With no steal it compiles to a constant."""
    return move == board.placings if board.steal else resize(move, 8) & 0 != 0


@traced
def _identity(board: Board, mine: Bits, theirs: Bits, turn: int) -> Bits:
    """Side by side. The first column's spare bit says that the steal is open."""
    if board.steal:
        mine |= select(turn == 1, literal(1 << board.rows, mine), 0)
    return resize(mine, 2 * mine.width) | resize(theirs, 2 * mine.width) << mine.width
