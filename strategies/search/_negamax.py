"""Depth-limited negamax with alpha-beta pruning, which finds every best move of a position."""

from functools import partial
from typing import Any, NamedTuple

from ...kernels.chance import draw
from ...kernels.game import Array
from ...kernels.jit.compiling import in_place_kernel, inlined, routine
from ...kernels.jit.intrinsics import MOST_FRAMES, new_frames, on_stack
from ...kernels.position import Positions
from ..player import Lanes, Policy
from ._memo import Memo, new_memo, recall, remember

_WIN = 1 << 58  # above any evaluation
_SAMPLES = 16  # of the dice and the secrets, over which a move's value is the mean
_MOST_LEAVES = 20_000_000  # seconds for one move
_MEMO_SLOTS = 1 << 16


class _Search(NamedTuple):
    depth: int
    evaluates: bool  # else an unfinished position is worth a draw
    haste: int  # points off a win for each move that it takes
    order: Array  # (moves,) the likeliest first, since that prunes the most


def deepest_search(positions: Positions) -> int:
    """The most moves ahead that can be searched in seconds."""
    most = min(positions.most_turns, MOST_FRAMES - 1)
    limit = _MOST_LEAVES / (_SAMPLES if positions.is_uncertain else 1)
    if (depth := next((d for d in range(most) if positions.leaves(d + 1) > limit), most)) < most:
        return max(depth, 1)
    return positions.most_turns if most == MOST_FRAMES - 1 else most  # every game ends by then


def negamax_policy(
    positions: Positions, depth: int, evaluates: bool, lowest: bool = False
) -> Policy:
    """Plays any of the best moves, each as likely as the next, or else the `lowest` of them.

    One that `evaluates` also prefers the quicker of two wins.
    """
    search = _Search(min(depth, MOST_FRAMES - 1), evaluates, int(evaluates), positions.move_order)
    memo = new_memo(positions, _MEMO_SLOTS) if positions.has_identities else None
    choose = partial(_choose, positions, search, memo, lowest)
    return lambda turn: choose(turn.lanes(positions.arrays(turn.view)))


@in_place_kernel
def _choose(
    positions: Positions, search: _Search, memo: Memo | None, lowest: bool, lanes: Lanes
) -> None:
    arrays, over, keys, turn, moves = lanes
    for i in range(len(moves)):
        if over[i]:
            continue
        position = positions.at(positions.span, arrays, i, on_stack(keys[i]), turn)
        best = position.no_moves()
        if memo is not None:
            best = recall(memo, position)
        if not best:
            best = _best_moves(search, position)
            if memo is not None:
                remember(memo, position, best._bits)
        moves[i] = best.nth(0) if lowest else position.random_move(best)


@routine
def _best_moves(search: _Search, position: Any) -> Any:
    untried, place, key = position.options(), 0, position._key[0]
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
            total += _for_mover(child, _value(search, child, alpha, beta))
        value = total // samples
        if value > best:
            chosen, best = position.no_moves(), value
        if value == best:
            chosen = chosen.adding(move)
    position._key[0] = key
    return chosen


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
def _value(search: _Search, position: Any, alpha: int, beta: int) -> int:
    """For the seat to move, one ply below the root: exact between alpha and beta, else a bound.

    It keeps its own stack, since Numba's cache cannot hold a recursive function.
    """
    ply, place = 1, 0  # in `order`, of the next move to try
    nothing = position.options().emptied()
    frames = new_frames((position, nothing, place, alpha, beta))
    while True:
        untried, place = nothing, 0
        if position.is_over or ply == search.depth:
            value = _at_leaf(search, position, ply)
        elif position.can_win():
            value = _WIN - search.haste * (ply + 1)
        else:
            value, untried = alpha, position.options()
            soonest_win = ply + (3 if position.is_board else 1)
            beta = min(beta, _WIN - search.haste * soonest_win)
            blocks = position.forced_moves()
            if ply + 1 == search.depth:  # most positions are leaves, and they need no frame
                while untried and value < beta:
                    move, place, untried = untried.take(search.order, place)
                    leaf = position.child(move)
                    value = max(value, _for_mover(leaf, _at_leaf(search, leaf, ply + 1)))
            elif blocks:
                untried = blocks  # any other move loses at once, within the horizon
        while not untried or value >= beta:  # this position is settled: go back to its parent
            ply -= 1
            if ply == 0:
                return value
            value = _for_mover(position, value)
            position, untried, place, alpha, beta = frames[ply]
            value = max(alpha, value)
        move, place, untried = untried.take(search.order, place)
        frames[ply] = position, untried, place, value, beta
        position, ply = position.child(move), ply + 1
        alpha, beta = (value, beta) if position.goes_again else (-beta, -value)
