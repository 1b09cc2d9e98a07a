"""Depth-limited negamax with alpha-beta pruning, which finds every best move of a position."""

import math
from functools import partial
from typing import Any, NamedTuple

from ...kernels.game import Array
from ...kernels.jit.compiling import in_place_kernel, inlined, routine
from ...kernels.jit.intrinsics import MOST_FRAMES, new_frames, on_stack
from ...kernels.position import Positions
from ..player import Lanes, Policy
from ._memo import Memo, new_memo, recall, remember

_WIN = 1_000_000  # above any evaluation
_MOST_LEAVES = 20_000_000  # of a perfectly pruned search: seconds for one move
_MEMO_SLOTS = 1 << 16


class _Search(NamedTuple):
    depth: int
    evaluates: bool  # else an unfinished position is worth a draw
    haste: int  # points off a win for each move that it takes
    order: Array  # (moves,) the likeliest first, since that prunes the most


def deepest_search(positions: Positions) -> int:
    """The most moves ahead that can be searched in seconds."""
    leaves, most = 1.0, min(positions.most_turns, MOST_FRAMES - 1)
    for depth in range(most):
        leaves *= math.sqrt(min(positions.span.move_count, positions.most_turns - depth))
        if leaves > _MOST_LEAVES:
            return depth
    return most


def negamax_policy(
    positions: Positions, depth: int, evaluates: bool, lowest: bool = False
) -> Policy:
    """Plays any of the best moves, each as likely as the next, or else the `lowest` of them.

    One that `evaluates` also prefers the quicker of two wins.
    """
    search = _Search(depth, evaluates, int(evaluates), positions.move_order)
    memo = new_memo(positions, _MEMO_SLOTS)
    choose = partial(_choose, positions, search, memo, lowest)
    return lambda turn: choose(turn.lanes(positions.arrays(turn.view)))


@in_place_kernel
def _choose(positions: Positions, search: _Search, memo: Memo, lowest: bool, lanes: Lanes) -> None:
    arrays, over, keys, turn, moves = lanes
    for i in range(len(moves)):
        if over[i]:
            continue
        position = positions.at(positions.span, arrays, i, on_stack(keys[i]), turn)
        best = recall(memo, position)
        if not best:
            best = _best_moves(search, position)
            remember(memo, position, best._bits)
        moves[i] = best.nth(0) if lowest else position.random_move(best)


@routine
def _best_moves(search: _Search, position: Any) -> Any:
    legal, best = position.options(), -_WIN
    chosen = legal - legal
    for move in search.order:
        if move in legal:
            # The window opens just below the best so far, to tell a tie from a worse move.
            value = -_value(search, position.child(move), -_WIN, 1 - best)
            if value > best:
                chosen, best = legal - legal, value
            if value == best:
                chosen = chosen.adding(move)
    return chosen


@inlined
def _at_leaf(search: _Search, position: Any, ply: int) -> int:
    if position.is_over:
        return position.result * (_WIN - search.haste * ply)
    return position.evaluation() if search.evaluates else 0


@inlined
def _value(search: _Search, position: Any, alpha: int, beta: int) -> int:
    """The mover's value, one ply below the root: exact between alpha and beta, else a bound.

    It keeps its own stack, since Numba's cache cannot hold a recursive function.
    """
    ply, place = 1, 0  # in `order`, of the next move to try
    nothing = position.options() - position.options()
    frames = new_frames((position, nothing, place, alpha, beta))
    while True:
        untried, place = nothing, 0
        if position.is_over or ply == search.depth:
            value = _at_leaf(search, position, ply)
        elif position.can_win():
            value = _WIN - search.haste * (ply + 1)
        else:
            value, untried = alpha, position.options()
            beta = min(beta, _WIN - search.haste * (ply + 3))  # no win can come sooner
            blocks = position.forced_moves()
            if ply + 1 == search.depth:  # most positions are leaves, and they need no frame
                for move in search.order:
                    if value < beta and move in untried:
                        value = max(value, -_at_leaf(search, position.child(move), ply + 1))
                untried = nothing
            elif blocks:
                untried = blocks  # any other move loses at once, within the horizon
        while not untried or value >= beta:  # this position is settled: go back to its parent
            ply -= 1
            if ply == 0:
                return value
            position, untried, place, alpha, beta = frames[ply]
            value = max(alpha, -value)
        while search.order[place] not in untried:
            place += 1
        move = search.order[place]
        frames[ply] = position, untried.without(move), place + 1, value, beta
        position, alpha, beta, ply = position.child(move), -beta, -value, ply + 1
