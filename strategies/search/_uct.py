"""UCT with random playouts, which also backs up the results that it has proved.

It uses only arithmetic that IEEE 754 rounds exactly, so every processor grows the same tree.
"""

from typing import Any

import numpy as np

from ...kernels.chance import draw
from ...kernels.game import Array
from ...kernels.jit.compiling import inlined, kernel, routine
from ...kernels.jit.intrinsics import on_stack
from ..player import Lanes

MOST_NODES = 9_000_000

# The tree is an array of nodes, the root first and each node's children side by side.
# Rewards run from -1 to 1, and are for the player who made the node's move.
_NODE = np.dtype(
    [
        ("mean", np.float32),  # total / visits, or _UNTRIED or _SHUNNED
        ("doubt", np.float32),  # 1 / sqrt(visits)
        ("visits", np.int32),
        ("total", np.int32),
        ("first", np.int32),  # its first child
        ("children", np.int8),  # 0 until its second visit
        ("move", np.int8),
        ("proof", np.int8),  # the reward under best play, or _OPEN
    ],
    align=True,
)
_OPEN = 2
_UNTRIED, _SHUNNED = np.float32(1e9), np.float32(-1e9)
_ONE = np.float32(1)
# Knuth's 64-bit linear congruential generator: one multiply a move. Only its top half is used.
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
_HALF = np.uint64(32)


def exploration_bonuses(simulations: int, exploration: float) -> Array:
    """`exploration * sqrt(log(visits))`, for each count of visits below `simulations`."""
    # Libraries round logarithms differently, so sum log(n / (n - 1)) = 2 atanh(1 / (2n - 1)).
    x = 1 / (2 * np.arange(2, simulations) - 1)
    series = np.zeros_like(x)
    for odd in range(21, 0, -2):
        series = series * x * x + 1 / odd
    logs = np.concatenate([[0, 0], np.cumsum(2 * x * series)])[:simulations]
    return np.asarray(exploration * np.sqrt(logs), np.float32)


@kernel
def search_lanes(positions: Any, bonuses: Array, lanes: Lanes) -> None:
    """Fills in the moves, with up to `len(bonuses)` simulations each."""
    arrays, over, keys, turn, moves = lanes
    tree = np.empty(1 + len(bonuses) * positions.span.move_count, _NODE)
    path = np.empty(positions.most_turns + 1, np.int64)
    for i in range(len(moves)):
        if over[i]:
            continue
        root = positions.at(positions.span, arrays, i, on_stack(keys[i]), turn)
        best = root.winning_moves()
        if not best:
            _grow(tree, path, bonuses, root, draw(keys[i], turn))
            best = _best_moves(tree, best)
        moves[i] = root.random_move(best)


@inlined
def _next_below(state: np.uint64, n: int) -> tuple[np.uint64, int]:
    state = state * _MULTIPLIER + _INCREMENT
    return state, int(np.int64(((state >> _HALF) * np.uint64(n)) >> _HALF))


@inlined
def _clear(tree: Array, node: int) -> None:
    new = tree[node]
    new["mean"], new["doubt"], new["visits"], new["total"] = _UNTRIED, 0, 0, 0
    new["children"], new["move"], new["proof"] = 0, 0, _OPEN


@routine
def _grow(tree: Array, path: Array, bonuses: Array, root: Any, key: np.uint64) -> None:
    """Simulates until the root is proved or the budget is spent."""
    _clear(tree, 0)
    size, path[0] = 1, 0
    for simulation in range(len(bonuses)):
        state = draw(key, simulation)
        position, node, depth = root, 0, 0
        while depth == 0 or (tree[node]["visits"] and tree[node]["proof"] == _OPEN):
            if not tree[node]["children"]:
                state = _expand(tree, node, size, position, state)
                size += tree[node]["children"]
            node = _most_promising(tree, node, bonuses[tree[node]["visits"]])
            position = position.child(tree[node]["move"])
            depth += 1
            path[depth] = node
        if position.is_over:
            tree[node]["proof"] = -position.result
        elif position.can_win():
            tree[node]["proof"] = -1
        reward = int(tree[node]["proof"])
        _back_up(tree, path, depth, _play_out(position, state) if reward == _OPEN else reward)
        if tree[0]["proof"] != _OPEN:
            break


@inlined
def _expand(tree: Array, node: int, first: int, position: Any, state: np.uint64) -> np.uint64:
    """Adds the children shuffled, so that the first of several equals is a random one."""
    count = 0
    for move in range(position._span.move_count):
        if position.allows(move):
            _clear(tree, first + count)
            state, place = _next_below(state, count + 1)
            tree[first + count]["move"] = tree[first + place]["move"]
            tree[first + place]["move"] = move
            count += 1
    tree[node]["first"], tree[node]["children"] = first, count
    return state


@inlined
def _most_promising(tree: Array, node: int, bonus: np.float32) -> int:
    # Unsigned, which spares Numba's test for a negative index.
    child = chosen = np.uint64(tree[node]["first"])
    highest = _SHUNNED
    for _ in range(tree[node]["children"]):
        score = tree[child]["mean"] + bonus * tree[child]["doubt"]
        chosen = child if score > highest else chosen
        highest = max(highest, score)
        child += np.uint64(1)
    return int(np.int64(chosen))


@inlined
def _play_out(position: Any, state: np.uint64) -> int:
    """The reward of uniformly random play from here, for the player who has just moved."""
    seat = position.seat
    while True:
        # Any move is usually legal. If not, a second draw among the legal ones keeps it uniform.
        state, move = _next_below(state, position._span.move_count)
        if not position.allows(move):
            legal = position.options()
            state, pick = _next_below(state, len(legal))
            move = legal.nth(pick)
        position = position.child(move)
        if position.is_over:
            return -position.result if position.seat == seat else position.result


@inlined
def _back_up(tree: Array, path: Array, depth: int, reward: int) -> None:
    proved = tree[path[depth]]["proof"] != _OPEN
    for step in range(depth, -1, -1):
        node = tree[path[step]]
        node["visits"] += 1
        node["total"] += reward
        share = _ONE / np.float32(node["visits"])
        node["mean"], node["doubt"] = np.float32(node["total"]) * share, np.sqrt(share)
        if proved:
            if step < depth:
                node["proof"] = _proof_from_children(tree, path[step])
                proved = node["proof"] != _OPEN
            if node["proof"] == -1:
                node["mean"] = _SHUNNED
        reward = -reward


@inlined
def _proof_from_children(tree: Array, node: int) -> int:
    first, best = tree[node]["first"], -1
    for child in range(first, first + tree[node]["children"]):
        if tree[child]["proof"] == 1:
            return -1
        best = max(best, tree[child]["proof"])
    return _OPEN if best == _OPEN else -best


@routine
def _best_moves(tree: Array, nothing: Any) -> Any:
    """A proved win before all, a proved loss after all; then by visits, then by reward."""
    chosen, best = nothing, (np.int64(-2), np.int64(0), np.int64(0))
    for child in tree[1 : 1 + tree[0]["children"]]:
        proof = 0 if child["proof"] == _OPEN else int(child["proof"])
        rank = np.int64(proof), np.int64(child["visits"]), np.int64(child["total"])
        if rank > best:
            chosen, best = nothing, rank
        if rank == best:
            chosen = chosen.adding(child["move"])
    return chosen
