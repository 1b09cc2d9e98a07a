"""Depth-limited negamax with alpha-beta pruning, which finds every best move of a position."""

from typing import Any, NamedTuple

import numpy as np

from ...kernels.chance import draw
from ...kernels.game import Array
from ...kernels.jit.compiling import in_place_kernel, inlined, routine
from ...kernels.jit.intrinsics import MOST_FRAMES, new_frames, on_stack, start_of
from ...kernels.position import Positions
from ..player import Lanes, Policy
from ._budget import Budget, begin, is_spent, is_timed
from ._memo import Memo, new_memo, recall, remember

_WIN = 1 << 58  # above any evaluation
_SPENT = 2 * _WIN  # in place of a value
_SAMPLES = 16  # of the dice and the secrets, over which a move's value is the mean
_MOST_LEAVES = 20_000_000  # seconds for one move
_MEMO_SLOTS = 1 << 16


class _Search(NamedTuple):
    first_depth: int  # it deepens from here, for as long as its budget lasts
    depth: int
    evaluates: bool  # else an unfinished position is worth a draw
    haste: int  # points off a win for each move that it takes
    order: Array  # (moves,) the likeliest first, since that prunes the most
    budget: Array
    tally: Array  # positions visited, and whether a line has been cut off at the depth


def deepest_search(positions: Positions) -> int:
    """The most moves ahead that can be searched in seconds."""
    most = min(positions.most_turns, MOST_FRAMES - 1)
    limit = _MOST_LEAVES / (_SAMPLES if positions.is_uncertain else 1)
    if (depth := next((d for d in range(most) if positions.leaves(d + 1) > limit), most)) < most:
        return max(depth, 1)
    return positions.most_turns if most == MOST_FRAMES - 1 else most  # every game ends by then


def negamax_policy(
    positions: Positions,
    depth: int,
    evaluates: bool,
    lowest: bool = False,
    budget: Budget | None = None,
) -> Policy:
    """Plays any of the best moves, each as likely as the next, or else the `lowest` of them.

    One that `evaluates` also prefers the quicker of two wins.
    """
    depth, limit = min(depth, MOST_FRAMES - 1), budget or Budget(None, False)
    fixed = 1 if budget else depth, depth, evaluates, int(evaluates), positions.move_order
    search = _Search(*fixed, limit.of(0), np.zeros(2, np.int64))
    memo = new_memo(positions, _MEMO_SLOTS) if positions.has_identities else None

    def play(turn: Any) -> None:
        if budget:
            budget.of(turn.seconds)
        _choose(positions, search, memo, lowest, turn.lanes(positions.arrays(turn.view)))

    return play


@in_place_kernel
def _choose(
    positions: Positions, search: _Search, memo: Memo | None, lowest: bool, lanes: Lanes
) -> None:
    arrays, over, keys, turn, moves = lanes
    for i in range(len(moves)):
        if over[i]:
            continue
        position = positions.at(positions.span, arrays, i, on_stack(keys[i]), turn)
        if memo is not None:
            best = recall(memo, position)
            if best:
                moves[i] = best.nth(0) if lowest else position.random_move(best)
                continue
        begin(search.budget)
        search.tally[0], key = 0, keys[i]
        for depth in range(search.first_depth, search.depth + 1):
            search.tally[1] = False
            best, value = _best_moves(search, position, depth, key)
            if value == _SPENT:
                break
            position._key[0] = key
            moves[i] = best.nth(0) if lowest else position.random_move(best)
            if memo is not None:  # noqa: SIM102  (Numba drops this branch only if it stands alone)
                if not is_timed(search.budget):
                    remember(memo, position, best._bits)
            is_known = not search.tally[1] or abs(value) >= _WIN - MOST_FRAMES
            if is_known or len(position.options()) == 1:
                break


@routine
def _best_moves(search: _Search, position: Any, depth: int, key: Any) -> tuple[Any, int]:
    untried, place = position.options(), 0
    chosen, best = position.no_moves(), -_WIN
    samples = _SAMPLES if position.is_uncertain else 1
    while untried:
        move, place, untried = untried.take(search.order, place)
        # The window opens just below the best so far, to tell a tie from a worse move.
        total, least = 0, -_WIN if position.is_uncertain else best - 1
        for sample in range(samples):
            position._key[0] = draw(key, position.turn * samples + sample)  # alike for each move
            child = position.sampled().moved(move)
            alpha, beta = (least, _WIN) if child.goes_again else (-_WIN, -least)
            value = _value(search, child, depth, alpha, beta)
            if value == _SPENT:
                return chosen, value
            total += _for_mover(child, value)
        value = total // samples
        if value > best:
            chosen, best = position.no_moves(), value
        if value == best:
            chosen = chosen.adding(move)
    return chosen, best


@inlined
def _for_mover(position: Any, value: int) -> int:
    """A position's value, for whoever has just moved."""
    return value if position.goes_again else -value


@inlined
def _at_leaf(search: _Search, position: Any, ply: int) -> int:
    if position.is_over:
        return position.worth(position.seat) * (_WIN - search.haste * ply)
    return position.evaluation() if search.evaluates else 0


@inlined
def _value(search: _Search, position: Any, depth: int, alpha: int, beta: int) -> int:
    """For the seat to move, one ply below the root: exact between alpha and beta, else a bound.

    It keeps its own stack, since Numba's cache cannot hold a recursive function.
    """
    order = start_of(search.order)  # a pointer has no test for a negative index
    ply, place = 1, 0  # in `order`, of the next move to try
    nothing, visited, is_cut_off = position.options().emptied(), search.tally[0], False
    frames = new_frames((position, nothing, place, alpha, beta))
    while True:
        untried, place, visited = nothing, 0, visited + 1
        if position.is_over or ply == depth:
            value, is_cut_off = _at_leaf(search, position, ply), is_cut_off or ply == depth
        elif is_spent(search.budget, visited):
            return _SPENT
        elif position.can_win():
            value = _WIN - search.haste * (ply + 1)
        else:
            value, untried = alpha, position.options()
            soonest_win = ply + (3 if position.is_board else 1)
            beta = min(beta, _WIN - search.haste * soonest_win)
            if ply + 1 == depth:  # most positions are leaves, and they need no frame
                is_cut_off = True
                while untried and value < beta:
                    move, place, untried = untried.take(order, place)
                    leaf, visited = position.child(move), visited + 1
                    value = max(value, _for_mover(leaf, _at_leaf(search, leaf, ply + 1)))
            else:
                blocks = position.forced_moves()
                untried = blocks if blocks else untried  # others lose at once, within the horizon
        while not untried or value >= beta:  # this position is settled: go back to its parent
            ply -= 1
            if ply == 0:
                search.tally[0], search.tally[1] = visited, search.tally[1] | is_cut_off
                return value
            value = _for_mover(position, value)
            position, untried, place, alpha, beta = frames[ply]
            value = max(alpha, value)
        move, place, untried = untried.take(order, place)
        frames[ply] = position, untried, place, value, beta
        position, ply = position.child(move), ply + 1
        alpha, beta = (value, beta) if position.goes_again else (-beta, -value)
