"""Perfect play, by the solver."""

from typing import Any

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Array
from ...kernels.games.boards.board import Board, any_move
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.jit.bits import as_int, bits_dtype, load, resize, store
from ...kernels.jit.compiling import inlined, kernel
from ...kernels.jit.tracing import traced
from ...kernels.solver.solver import Solver, solver_for, within_reach
from ..strategy import Player, Strategy, Turn

_MOST_SLOT_BITS = 20
_SLOTS_TRIED = 4  # with one, two common positions could evict each other all through a batch


class Perfect(Strategy[BoardGame]):
    """Plays at random among the solver's best moves: the quickest wins, or the slowest losses."""

    def player(self, game: BoardGame) -> Player:
        board = game.board
        if not within_reach(board, game.opening):
            raise InputError(
                f"perfect: {board.columns} x {board.rows} with {board.in_a_row} in a row is too "
                "large to solve: use a smaller board, a longer opening, or alphabeta or mcts."
            )
        return _Chooser(solver_for(board))


class _Chooser:
    """Keeps the best moves of recent positions, so that only a new one reaches the solver."""

    def __init__(self, solver: Solver) -> None:
        self._solver, board = solver, solver.board
        slots = 1 << _slot_bits(board)
        self._positions = np.zeros(2 * slots, bits_dtype(board.width))  # mine, theirs
        self._best = np.zeros(slots, bits_dtype(board.moves_width))  # no moves: an unused slot
        solver.score(0, 0, most_nodes=0)  # compiles

    def __call__(self, turn: Turn[Any]) -> None:
        board, mine, theirs = self._solver.board, turn.view.mine, turn.view.theirs
        lanes = mine, theirs, turn.over, turn.keys, turn.number, turn.moves
        lane, answer = 0, np.zeros(1, self._best.dtype)
        while True:
            lane = _choose(board, self._positions, self._best, lane, answer, *lanes)
            if lane == len(turn.moves):
                return
            position = (int.from_bytes(side[lane].tobytes(), "little") for side in (mine, theirs))
            _, moves = self._solver.best_moves(next(position), next(position))
            packed = sum(1 << move for move in moves).to_bytes(answer.itemsize, "little")
            answer.view(np.uint8)[:] = memoryview(packed)


def _slot_bits(board: Board) -> int:
    return min(2 * board.cells, _MOST_SLOT_BITS)


@traced
def _slot(board: Board, mine: int, theirs: int) -> int:
    mixed = resize(mine, 64) & 0
    for shift in range(0, board.width, 64):
        for stones in mine, theirs:
            mixed = (mixed ^ (mixed >> 29) ^ resize(stones >> shift, 64)) * 0x9E3779B97F4A7C15
    return as_int(mixed >> 64 - _slot_bits(board))


@inlined
def _holds(positions: Array, slot: int, mine: int, theirs: int) -> bool:
    return load(positions, 2 * slot) == mine and load(positions, 2 * slot + 1) == theirs


@inlined
def _find(board: Board, positions: Array, best: Array, mine: int, theirs: int) -> int:
    """The position's slot, else a free one for it, else the one that it should replace."""
    home = _slot(board, mine, theirs)
    for step in range(_SLOTS_TRIED):
        if _holds(positions, home ^ step, mine, theirs) or not load(best, home ^ step):
            return home ^ step
    return home


@kernel
def _choose(
    board: Board,
    positions: Array,
    best: Array,
    start: int,
    answer: Array,
    mine: Array,
    theirs: Array,
    over: Array,
    keys: Array,
    turn: int,
    moves: Array,
) -> int:
    """Moves in each lane from `start`, and stops at the first whose position is new.

    `answer` holds the best moves for the lane `start`, if the last call stopped there.
    """
    for i in range(start, len(moves)):
        if over[i]:
            continue
        stones, others = load(mine, i), load(theirs, i)
        slot = _find(board, positions, best, stones, others)
        if i == start and load(answer, 0):
            store(positions, 2 * slot, stones)
            store(positions, 2 * slot + 1, others)
            store(best, slot, load(answer, 0))
        options = load(best, slot)
        if not options or not _holds(positions, slot, stones, others):
            return i
        moves[i] = any_move(board, options, keys[i], turn)
    return len(moves)
