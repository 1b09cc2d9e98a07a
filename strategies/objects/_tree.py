"""UCT over sequences of moves, whatever the dice and the hidden cards.

One node thus stands for many positions, which may differ in their legal moves and in who is to
move. So a child is named by seat and move, and its bonus grows only when it could have been chosen.
"""

from collections.abc import Hashable, Sequence
from math import inf, log, sqrt

from ...kernels.game import LIVE, LOST, WON
from ...kernels.games.objects.luck import Luck
from ...kernels.games.objects.state import State

_REWARDS = {WON: (1.0, -1.0), LOST: (-1.0, 1.0)}  # by seat


class _Node:
    __slots__ = "chances", "children", "total", "visits"

    def __init__(self) -> None:
        self.visits, self.chances, self.total = 0, 1, 0.0  # the total is for the seat that moved
        self.children: dict[int, dict[Hashable, _Node]] = {}


class Tree:
    def __init__(self, root: State, most_moves: int, exploration: float, for_points: bool) -> None:
        self._state, self._root, self._most_moves = root, _Node(), most_moves
        self._exploration, self._for_points = exploration, for_points
        self._low, self._high = (inf, -inf) if for_points else (-1.0, 1.0)  # of the rewards so far

    def simulate(self, luck: Luck) -> None:
        state, node, path = self._state.imagined(luck), self._root, list[tuple[_Node, int]]()
        while state.status == LIVE and len(path) < self._most_moves:
            keys, children = state.keys(), node.children.setdefault(state.seat, {})
            place = self._select(keys, children, luck)
            node = children[keys[place]]
            path.append((node, state.seat))
            state.play(place, luck)
            if not node.visits:
                break
        state.play_out(self._most_moves - len(path), luck)
        rewards: Sequence[float] = _REWARDS.get(state.status, (0.0, 0.0))
        if self._for_points:
            rewards = state.points()
            self._low, self._high = min(self._low, *rewards), max(self._high, *rewards)
        for node, seat in path:
            node.visits += 1
            node.total += rewards[seat]

    def _select(self, keys: Sequence[Hashable], children: dict[Hashable, _Node], luck: Luck) -> int:
        """A move that has no node yet gets one."""
        weight = self._exploration * ((self._high - self._low) / 2 or 1)
        best, most, untried = 0, -inf, []
        for place, key in enumerate(keys):
            if (child := children.get(key)) is None:
                untried.append(place)
                continue
            child.chances += 1
            if not untried:
                value = child.total / child.visits + weight * sqrt(
                    log(child.chances) / child.visits
                )
                if value > most:
                    best, most = place, value
        if untried:
            best = luck.stream.choice(untried)
            children[keys[best]] = _Node()
        return best

    def best_place(self) -> int:
        """The most visited of the moves that are really legal. Ties go to the one tried first."""
        places = {key: place for place, key in enumerate(self._state.keys())}
        children = self._root.children.get(self._state.seat, {})
        legal = [key for key in children if key in places]
        best = max(legal, key=lambda k: (children[k].visits, children[k].total), default=None)
        return places[best] if legal else 0
