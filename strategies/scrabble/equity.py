"""Points now, and what the tiles kept will earn later."""

from pathlib import Path
from typing import ClassVar

import numpy as np

from ...kernels.game import Array
from ...kernels.games.scrabble.batch import ScrabbleView
from ...kernels.games.scrabble.board import worth
from ...kernels.games.scrabble.choices import SUBSETS
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.moves import AS_BLANK, EXCHANGE, KIND_SHIFT, TILE_BITS
from ...kernels.games.scrabble.search import WORST, Search, in_order, passes
from ...kernels.games.scrabble.tiles import EMPTY, RACK_SIZE, SYMBOLS, TILE_SETS
from ...kernels.jit.bits import count_bits
from ...kernels.jit.compiling import in_place_kernel
from ...kernels.parameters import parameter
from ..player import Policy, Turn
from ..strategy import Strategy
from ._leave_table import BUILT_IN, MOST_PARTS, list_parts, read_leaves, value_leaves

PER_POINT = 100  # values are whole hundredths of a point, so that they add up alike everywhere
_NOT_OUT = 10  # points that it costs to keep any tile once the bag is empty
_SIZES = RACK_SIZE + 1


class Equity(Strategy[Scrabble]):
    """Makes the play or exchange with the most points plus the value of the tiles kept."""

    leaves: Path | None = parameter(
        default=None, help="a table from `playout train`; else the built-in one"
    )

    deterministic: ClassVar = True

    def policy(self, game: Scrabble) -> Policy:
        return _Chooser(game, read_leaves(self.leaves or BUILT_IN).values).play

    def bonuses(self, game: Scrabble, board: Array, rack: Array, in_bag: int) -> dict[str, int]:
        """What it adds to a move's score, in hundredths, by the sorted tiles that the move uses.

        Of two exchanges that are worth the same, it makes the one listed first.
        """
        chooser = _Chooser(game, read_leaves(self.leaves or BUILT_IN).values)
        racks, on_board = in_order(rack[None]), np.stack([board, board])[None]
        state = on_board, racks, np.array([in_bag], np.int16), np.zeros(1, np.int8)
        bonuses, tiles = chooser.weigh(*state)[0][0].tolist(), racks[racks != EMPTY].tolist()
        found = {}
        for slots in sorted(range(1, 1 << len(tiles)), key=int.bit_count):
            used = (tile for slot, tile in enumerate(tiles) if slots >> slot & 1)
            found["".join(SYMBOLS[tile] for tile in used)] = bonuses[slots]
        return found


def equity_policy(game: Scrabble, values: Array) -> Policy:
    """Puts each move's "value", and the "parts" of its leave (then -1s), in the turn's memory."""
    chooser = _Chooser(game, values)

    def play(turn: Turn[ScrabbleView]) -> None:
        racks, best = chooser.choose(turn)
        held = (1 << np.count_nonzero(racks != EMPTY, axis=1)) - 1
        parts = np.empty((len(best), MOST_PARTS), np.int64)
        list_parts(racks, np.where(best["move"], held & ~best["slots"], 0), parts)
        turn.memory["parts"] = parts

    return play


class _Chooser:
    def __init__(self, game: Scrabble, values: Array) -> None:
        self._search = Search(game.word_map, game.points, per_point=PER_POINT)
        worths = np.rint(values * PER_POINT).astype(np.int64)
        self._known = game.points, int(game.points @ TILE_SETS[game.tiles].counts), worths

    def play(self, turn: Turn[ScrabbleView]) -> None:
        self.choose(turn)

    def choose(self, turn: Turn[ScrabbleView]) -> tuple[Array, Array]:
        """Makes the moves. Gives the sorted racks, and the search's record of each move."""
        view, racks = turn.view, in_order(turn.view.rack)
        bonuses, best = self.weigh(view.boards.tiles, racks, view.in_bag, turn.over)
        self._search.improve(best, view.boards, racks, turn.over, bonuses)
        turn.moves[:], turn.memory["value"] = best["move"], best["value"]
        return racks, best

    def weigh(self, tiles: Array, racks: Array, in_bag: Array, over: Array) -> tuple[Array, Array]:
        """The bonus for using each set of slots, and the best exchange, as the move to beat."""
        bonuses, best = np.empty((len(racks), SUBSETS), np.int32), passes(len(racks))
        _weigh(*self._known, tiles, racks, in_bag, over, np.empty(SUBSETS, np.int64), bonuses, best)
        return bonuses, best


@in_place_kernel
def _weigh(
    points: Array,
    all_points: int,
    worths: Array,
    tiles: Array,
    racks: Array,
    in_bag: Array,
    over: Array,
    leaves: Array,
    bonuses: Array,
    best: Array,
) -> None:
    for i in range(len(racks)):
        if over[i]:
            continue
        rack, size = racks[i], 0
        while size < RACK_SIZE and rack[size] != EMPTY:
            size += 1
        whole = (1 << size) - 1
        if in_bag[i]:
            value_leaves(worths, rack, size, leaves)
        else:  # the tiles that are not to be seen are on the other rack
            leaves[0], others = -PER_POINT * _NOT_OUT, all_points
            for slot in range(size):
                others -= points[rack[slot]]
                for rest in range(1 << slot):
                    leaves[rest | 1 << slot] = leaves[rest] - 2 * PER_POINT * points[rack[slot]]
            for square in range(tiles.shape[2]):
                others -= worth(points, tiles[i, 0, square])
            leaves[0] = 2 * PER_POINT * others
        # One number ranks an exchange: by value, then the fewest tiles, then the first slots.
        rank = WORST
        for slots in range(1, whole + 1):
            bonus = bonuses[i, slots] = leaves[np.uint64(whole - slots)]
            rank = max(
                rank, (bonus * _SIZES + RACK_SIZE - count_bits(slots)) * SUBSETS + whole - slots
            )
        if in_bag[i] >= RACK_SIZE and size:
            exchanged, returned = whole - rank % SUBSETS, 0
            for slot in range(size - 1, -1, -1):
                if exchanged >> slot & 1:
                    returned = returned << TILE_BITS | (rack[slot] or AS_BLANK)
            best[i].value, best[i].slots = bonuses[i, exchanged], exchanged
            best[i].move = EXCHANGE << KIND_SHIFT | returned
