"""UCT with random playouts, which also backs up the results that it has proved.

With dice or secrets, each simulation has its own, and nothing is proved. A move then leads to one
of several *situations*, each a node that is found by what its mover can see.

It uses only arithmetic that IEEE 754 rounds exactly, so every processor grows the same tree.
"""

from typing import Any, NamedTuple

import numpy as np

from ...kernels.chance import draw
from ...kernels.game import Array
from ...kernels.jit.compiling import in_place_kernel, inlined, routine
from ...kernels.jit.intrinsics import on_stack, start_of
from ...kernels.playouts import HALF, advanced
from ..player import Lanes, Policy
from ._budget import Budget, begin, is_spent

MOST_NODES = 9_000_000
_MOST_SIMULATIONS = 1 << 24  # under a clock: a float32 counts exactly up to here


def _node_type(count: Any, total: Any) -> np.dtype[Any]:
    """The tree is an array of nodes, the root first and each node's children side by side.

    Rewards are for the player who made the node's move: a result from -1 to 1, or a lead in points.
    Indexes are unsigned, which spares Numba's test for negative ones.
    """
    fields = [
        ("total", total),
        ("mean", np.float32),  # total / visits, or _UNTRIED or _SHUNNED
        ("doubt", np.float32),  # 1 / sqrt(visits)
        ("visits", np.uint32),
        ("first", np.uint32),  # its first child
        ("children", count),  # 0 until its second visit
        ("move", count),
        ("next", np.uint8),  # on a board, the place of the child that it will visit next
        ("proof", np.int8),  # the reward under best play, or _OPEN
    ]
    return np.dtype(fields, align=True)


_BOARD_NODE, _ANY_NODE = _node_type(np.uint8, np.float32), _node_type(np.uint32, np.float64)
_OPEN = 2
_UNTRIED, _SHUNNED = np.float32(1e30), np.float32(-1e30)
_ONE = np.float32(1)


class _Search(NamedTuple):
    tree: Array
    bonuses: Array  # for each count of visits. The last serves for any more
    path: Array  # the nodes of this simulation
    stays: Array  # for each of those, whether the next one's reward is for the same player
    # A hash table. A row has a hash, its node, and the search that it is from, which row 0 counts.
    situations: Array
    by_points: bool


def uct_policy(
    positions: Any, simulations: int | None, exploration: float, by_points: bool
) -> Policy:
    """With no number of simulations, it takes the turn's time."""
    budget, usual = (
        Budget(simulations or _MOST_SIMULATIONS, not simulations),
        simulations or 1 << 20,
    )
    bonuses = exploration_bonuses(usual, exploration)
    nodes = min(usual * positions.span.move_count, MOST_NODES) + usual + 1
    kind = _BOARD_NODE if positions.has_identities else _ANY_NODE
    longest, slots = 2 * positions.most_turns + 1, 2 << (usual - 1).bit_length()
    path, stays = np.empty(longest, np.uint32), np.empty(longest, np.int8)
    situations = np.zeros((1 + slots * positions.is_uncertain, 3), np.uint64)
    kept = None if simulations else np.empty(nodes, kind)  # new pages would cost it time

    def play(turn: Any) -> None:
        tree = np.empty(nodes, kind) if kept is None else kept
        search = _Search(tree, bonuses, path, stays, situations, by_points)
        lanes = turn.lanes(positions.arrays(turn.view))
        search_lanes(positions, search, budget.of(turn.seconds), lanes)

    return play


def exploration_bonuses(simulations: int, exploration: float) -> Array:
    """`exploration * sqrt(log(visits))`, for each count of visits below `simulations`."""
    # Libraries round logarithms differently, so sum log(n / (n - 1)) = 2 atanh(1 / (2n - 1)).
    x = 1 / (2 * np.arange(2, simulations) - 1)
    series = np.zeros_like(x)
    for odd in range(21, 0, -2):
        series = series * x * x + 1 / odd
    logs = np.concatenate([[0, 0], np.cumsum(2 * x * series)])[:simulations]
    return np.asarray(exploration * np.sqrt(logs), np.float32)


@in_place_kernel
def search_lanes(positions: Any, search: _Search, budget: Array, lanes: Lanes) -> None:
    arrays, over, keys, turn, moves = lanes
    for i in range(len(moves)):
        if over[i]:
            continue
        root = positions.at(positions.span, arrays, i, on_stack(keys[i]), turn)
        best = root.options()
        begin(budget)
        if len(best) > 1:
            best = root.winning_moves() if _can_prove(search, root) else best.emptied()
        if not best:
            _grow(search, budget, root, draw(keys[i], turn))
            best = _best_moves(search.tree, root)
        moves[i] = root.random_move(best)


@inlined
def _can_prove(search: _Search, position: Any) -> bool:
    return position.is_board or not (position.is_uncertain or search.by_points)


@inlined
def _next_below(state: np.uint64, n: int) -> tuple[np.uint64, int]:
    state = advanced(state)
    return state, int(np.int64(((state >> HALF) * np.uint64(n)) >> HALF))


@inlined
def _clear(tree: Array, node: int) -> None:
    new = tree[np.uint64(node)]
    new["mean"], new["doubt"], new["visits"], new["total"] = _UNTRIED, 0, 0, 0
    new["children"], new["move"], new["proof"] = 0, 0, _OPEN


@routine
def _grow(search: _Search, budget: Array, root: Any, key: np.uint64) -> None:
    """Simulates until the root is proved or the budget is spent."""
    tree, _, _, _, situations, by_points = search
    path, stays = start_of(search.path), start_of(search.stays)
    by_points = by_points and not root.is_board
    _clear(tree, 0)
    situations[0, 2] += np.uint64(1)
    size, known, path[0], stays[0] = 1, 0, 0, False  # nodes, and situations among them
    least, most, scale = np.inf, -np.inf, _ONE  # points are explored on the scale that they show
    for simulation in range(_MOST_SIMULATIONS):
        state = draw(key, simulation)
        position, node, depth, visits = root.sampled(), np.uint64(0), 0, simulation
        tree[0]["visits"] = visits + 1
        while True:
            if not tree[node]["children"]:
                if size + len(position.options()) > len(tree):
                    break
                state = _expand(tree, node, size, position, state)
                size += tree[node]["children"]
            tried = visits - (depth > 0)  # its first visit went to no child
            if tried < tree[node]["children"] and not root.is_uncertain:
                node, visits = np.uint64(tree[node]["first"] + tried), 0  # untried ones score alike
            else:
                if root.is_board:
                    node = np.uint64(tree[node]["first"] + tree[node]["next"])
                else:
                    node = _most_promising(search, node, visits, scale)
                visits = tree[node]["visits"]
            if root.is_board:  # it divides while the playout runs. A call of rules would wait
                _visit(tree[node], visits)
            position = position.moved(tree[node]["move"])
            depth += 1
            path[depth] = node
            if not root.is_board:
                stays[depth] = position.goes_again
            if not _can_prove(search, root) and position.is_over:
                break
            if root.is_uncertain and visits:
                has_room = size < len(tree) and 2 * known < len(situations)
                found = _node_for(situations, position.situation(), size * has_room)
                if not found:
                    break
                if found == size:
                    _clear(tree, found)
                    size, known = size + 1, known + 1
                node, depth, visits = np.uint64(found), depth + 1, tree[found]["visits"]
                path[depth], stays[depth], stays[depth - 1] = node, position.goes_again, True
            if not visits or tree[node]["proof"] != _OPEN:
                break
        mover = position.mover
        if position.is_over and _can_prove(search, root):
            tree[node]["proof"] = position.worth(mover)
        elif position.can_win():
            tree[node]["proof"] = -1
        reward = float(tree[node]["proof"])
        if reward == _OPEN:
            reward = position.play_out(state, by_points)
        if by_points:
            own = reward if mover == root.seat else -reward
            least, most = min(least, own), max(most, own)
            scale = np.float32((most - least) / 2 if most > least else 1)
        _back_up(search, root, depth, reward)
        if root.is_board:
            _choose_ahead(search, depth)
        if tree[0]["proof"] != _OPEN or is_spent(budget, simulation + 1):
            break


@inlined
def _node_for(situations: Array, situation: np.uint64, new: int) -> int:
    """If it is not known, it gets the node `new`, unless that is 0."""
    slots, search = len(situations) - 1, situations[0, 2]
    slot = 1 + (np.int64(situation >> HALF) & slots - 1)
    while situations[slot, 2] == search:
        if situations[slot, 0] == situation:
            return int(np.int64(situations[slot, 1]))
        slot = 1 + (slot & slots - 1)
    if new:
        situations[slot, 0], situations[slot, 1], situations[slot, 2] = situation, new, search
    return new


@inlined
def _expand(tree: Array, node: Any, first: int, position: Any, state: np.uint64) -> np.uint64:
    """Adds the children shuffled, so that the first of several equals is a random one."""
    untried = position.options()
    tree[node]["first"], tree[node]["children"] = first, len(untried)
    for count in range(len(untried)):
        move, untried = untried.split()
        _clear(tree, first + count)
        state, place = _next_below(state, count + 1)
        last, other = tree[np.uint64(first + count)], tree[np.uint64(first + place)]
        last["move"] = other["move"]
        other["move"] = move
    return state


@inlined
def _choose_ahead(search: _Search, depth: int) -> None:
    """Picks the `next` child of each node on the path that has tried them all.

    The processor overlaps these choices. On the way down, each would wait for the one above it.
    """
    tree, path = search.tree, start_of(search.path)
    last = tree[path[max(depth - 1, 0)]]
    has_untried = last["visits"] < last["children"] + (depth > 1)
    for step in range(depth - has_untried):
        node = np.uint64(path[step])
        child = _most_promising(search, node, tree[node]["visits"], _ONE)
        tree[node]["next"] = child - tree[node]["first"]


@inlined
def _most_promising(search: _Search, node: np.uint64, visits: int, scale: np.float32) -> np.uint64:
    tree, bonuses = search.tree, search.bonuses
    bonus = scale * bonuses[np.uint64(min(visits, len(bonuses) - 1))]
    child = chosen = np.uint64(tree[node]["first"])
    highest = _SHUNNED
    for _ in range(tree[node]["children"]):
        score = tree[child]["mean"] + bonus * tree[child]["doubt"]
        chosen = child if score > highest else chosen
        highest = max(highest, score)
        child += np.uint64(1)
    return chosen


@inlined
def _visit(node: Any, earlier: int) -> None:
    """Counts a visit. It leaves the mean for `_back_up` to multiply by the new total."""
    share = _ONE / np.float32(np.int32(earlier + 1))
    node["visits"], node["mean"], node["doubt"] = earlier + 1, share, np.sqrt(share)


@inlined
def _back_up(search: _Search, root: Any, depth: int, reward: float) -> None:
    tree, path = search.tree, start_of(search.path)
    gain = type(tree[0]["total"])(reward)
    for step in range(depth, 0, -1):
        node = tree[path[step]]
        if not root.is_board:
            _visit(node, node["visits"])
        node["total"] += gain
        node["mean"] *= np.float32(node["total"])
        gain = gain if _stays(search, root, step - 1) else -gain
    for step in range(depth, 0, -1):  # and its proof, as far as that settles each parent
        node = tree[path[step]]
        if node["proof"] == _OPEN:
            break
        if node["proof"] == -1:
            node["mean"] = _SHUNNED
        best = _best_proof(tree, path[step - 1])
        if best == _OPEN:
            break
        tree[path[step - 1]]["proof"] = best if _stays(search, root, step - 1) else -best


@inlined
def _stays(search: _Search, root: Any, step: int) -> bool:
    return not root.is_board and start_of(search.stays)[step] != 0


@inlined
def _best_proof(tree: Array, node: int) -> int:
    """Among its children."""
    first, best = tree[node]["first"], -1
    for child in range(first, first + tree[node]["children"]):
        if tree[child]["proof"] == 1:
            return 1
        best = max(best, tree[child]["proof"])
    return best


@routine
def _best_moves(tree: Array, root: Any) -> Any:
    """A proved win before all, a proved loss after all; then by visits, then by reward."""
    chosen, best = root.no_moves(), (np.int64(-2), np.int64(0), np.float64(0))
    for child in tree[1 : 1 + tree[0]["children"]]:
        proof = 0 if child["proof"] == _OPEN else int(child["proof"])
        rank = np.int64(proof), np.int64(child["visits"]), np.float64(child["total"])
        if rank > best:
            chosen, best = root.no_moves(), rank
        if rank == best:
            chosen = chosen.adding(child["move"])
    return chosen
