"""Perfect play, by the solver."""

from typing import Any

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Array
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.jit.bits import load
from ...kernels.jit.compiling import in_place_kernel
from ...kernels.jit.intrinsics import on_stack
from ...kernels.position import Positions
from ...kernels.solver.solver import Solver, solver_for, within_reach
from ..player import Lanes, Policy, Turn
from ..search._memo import Memo, new_memo, recall, remember
from ..strategy import Strategy

_MOST_SLOT_BITS = 20


class Perfect(Strategy[BoardGame]):
    """Plays at random among the solver's best moves: the quickest wins, or the slowest losses."""

    def policy(self, game: BoardGame) -> Policy:
        board = game.board
        board.refuse_steal("perfect")
        if not within_reach(board, game.shortest_opening):
            raise InputError(
                f"perfect: {board.columns} x {board.rows} with {board.in_a_row} in a row is too "
                "large to solve: use a smaller board, a longer opening, or alphabeta or mcts."
            )
        return _Chooser(solver_for(board), game.positions)


class _Chooser:
    """Keeps the best moves of recent positions, so that only a new one reaches the solver."""

    def __init__(self, solver: Solver, positions: Positions) -> None:
        self._solver, self._positions = solver, positions
        self._memo = new_memo(positions, 1 << min(2 * solver.board.cells, _MOST_SLOT_BITS))
        solver.score(0, 0, most_nodes=0)  # compiles

    def __call__(self, turn: Turn[Any]) -> None:
        lanes = turn.lanes(self._positions.arrays(turn.view))
        lane, answer = 0, np.zeros(1, self._memo.best.dtype)
        while (lane := _choose(self._positions, self._memo, lane, answer, lanes)) < len(turn.moves):
            sides = turn.view.mine, turn.view.theirs
            mine, theirs = (int.from_bytes(side[lane].tobytes(), "little") for side in sides)
            best = sum(1 << move for move in self._solver.best_moves(mine, theirs)[1])
            answer.view(np.uint8)[:] = memoryview(best.to_bytes(answer.itemsize, "little"))


@in_place_kernel
def _choose(positions: Positions, memo: Memo, start: int, answer: Array, lanes: Lanes) -> int:
    """Moves in each lane from `start`, and stops at the first whose position is new.

    `answer` holds the best moves for the lane `start`, if the last call stopped there.
    """
    arrays, over, keys, turn, moves = lanes
    for i in range(start, len(moves)):
        if over[i]:
            continue
        position = positions.at(positions.span, arrays, i, on_stack(keys[i]), turn)
        if i == start and load(answer, 0):
            remember(memo, position, load(answer, 0))
        best = recall(memo, position)
        if not best:
            return i
        moves[i] = position.random_move(best)
    return len(moves)
