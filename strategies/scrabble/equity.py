"""Points now, and what the tiles kept will earn later."""

from pathlib import Path
from typing import ClassVar

import numpy as np

from ...kernels.game import Array
from ...kernels.games.scrabble.batch import ScrabbleView
from ...kernels.games.scrabble.board import worth
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.moves import AS_BLANK, EXCHANGE, KIND_SHIFT, TILE_BITS
from ...kernels.games.scrabble.plays import find_plays
from ...kernels.games.scrabble.search import Search, list_choices, new_search
from ...kernels.games.scrabble.tiles import RACK_SIZE, SYMBOLS, TILE_SETS
from ...kernels.games.scrabble.word_map import WordMap
from ...kernels.jit.compiling import inlined, kernel
from ...kernels.parameters import parameter
from ..player import Policy, Turn
from ..strategy import Strategy
from ._leave_table import BUILT_IN, MOST_PARTS, list_parts, read_leaves

PER_POINT = 100  # values are whole hundredths of a point, so that they add up alike everywhere
_NOT_OUT = 10  # points that it costs to keep any tile once the bag is empty


_Known = tuple[WordMap, Array, Array, int, Search]


class Equity(Strategy[Scrabble]):
    """Makes the play or exchange with the most points plus the value of the tiles kept."""

    leaves: Path | None = parameter(
        default=None, help="a table from `playout train`; else the built-in one"
    )

    deterministic: ClassVar = True

    def policy(self, game: Scrabble) -> Policy:
        return equity_policy(game, read_leaves(self.leaves or BUILT_IN).values)

    def bonuses(self, game: Scrabble, board: Array, rack: Array, in_bag: int) -> dict[str, int]:
        """What it adds to a move's score, in hundredths, by the sorted tiles that the move uses.

        Of two exchanges that are worth the same, it makes the one listed first.
        """
        known = _known(game, read_leaves(self.leaves or BUILT_IN).values)
        _value_choices(known, board, rack, in_bag, np.zeros(MOST_PARTS, np.int64))
        search, found = known[-1], {}
        for choices, count in zip(search.choices, search.counts, strict=True):
            for slots, bonus in choices[["slots", "bonus"]][:count].tolist():
                used = (tile for slot, tile in enumerate(search.rack) if slots >> slot & 1)
                found["".join(SYMBOLS[tile] for tile in used)] = bonus
        return found


def equity_policy(game: Scrabble, values: Array) -> Policy:
    """Puts each move's "value", and the "parts" of its leave (then -1s), in the turn's memory."""
    known = _known(game, values)

    def play(turn: Turn[ScrabbleView]) -> None:
        value = turn.memory["value"] = np.zeros(len(turn.moves), np.int64)
        parts = turn.memory["parts"] = np.zeros((len(turn.moves), MOST_PARTS), np.int64)
        _choose(known, turn.view, turn.over, turn.moves, value, parts)

    return play


def _known(game: Scrabble, values: Array) -> _Known:
    words, points, search = game.word_map, game.points, new_search(per_point=PER_POINT)
    worths = np.rint(values * PER_POINT).astype(np.int64)
    return words, points, worths, int(points @ TILE_SETS[game.tiles].counts), search


@kernel
def _value_choices(known: _Known, board: Array, rack: Array, in_bag: int, parts: Array) -> None:
    words, points, worths, all_points, search = known
    size = list_choices(words, points, rack, search)
    if in_bag:
        _value_leaves(worths, size, False, search, parts)
    else:
        _value_endings(points, all_points, board, size, search)


@kernel
def _choose(
    known: _Known, view: ScrabbleView, over: Array, moves: Array, values: Array, parts: Array
) -> None:
    words, points, worths, all_points, search = known
    goal = search.goal[0]
    for i in range(len(moves)):
        if over[i]:
            continue
        size = list_choices(words, points, view.rack[i], search)
        if view.in_bag[i]:
            _value_leaves(worths, size, view.in_bag[i] >= RACK_SIZE, search, parts[i])
        else:
            _value_endings(points, all_points, view.boards.tiles[i, 0], size, search)
        find_plays(words, points, view.boards, i, size, search)
        moves[i], values[i] = goal["move"], goal["value"]
        kept = (1 << size) - 1 & ~goal["slots"] if goal["move"] else 0
        for place in range(list_parts(search.rack, kept, parts[i]), MOST_PARTS):
            parts[i, place] = -1


@inlined
def _value_leaves(
    worths: Array, size: int, may_exchange: bool, search: Search, parts: Array
) -> None:
    """Also makes the best exchange the move to beat."""
    goal = search.goal[0]
    for laid in range(1, size + 1):
        for number in range(search.counts[laid]):
            choice, bonus = search.choices[laid, number], 0
            for place in range(list_parts(search.rack, (1 << size) - 1 & ~choice["slots"], parts)):
                bonus += worths[parts[place]]
            choice["bonus"] = bonus
            if may_exchange and bonus > goal["value"]:
                tiles = 0
                for slot in range(size - 1, -1, -1):
                    if choice["slots"] >> slot & 1:
                        tiles = tiles << TILE_BITS | (search.rack[slot] or AS_BLANK)
                goal["value"], goal["slots"] = bonus, choice["slots"]
                goal["move"] = EXCHANGE << KIND_SHIFT | tiles


@inlined
def _value_endings(points: Array, all_points: int, board: Array, size: int, search: Search) -> None:
    """With the bag empty, the tiles that are not to be seen are on the other rack."""
    own = search.choices[size, 0]["points"]
    others = all_points - own
    for tile in board:
        others -= worth(points, tile)
    for laid in range(1, size + 1):
        for number in range(search.counts[laid]):
            choice = search.choices[laid, number]
            gain = 2 * others if laid == size else -2 * (own - choice["points"]) - _NOT_OUT
            choice["bonus"] = PER_POINT * gain
