"""Scrabble's turns, on a batch of games in lock step."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...chance import draw, scale
from ...game import DRAWN, ILLEGAL, LIVE, LOST, WON, Array, Batch
from ...jit.compiling import in_place_kernel, inlined, routine
from .board import Boards, empty_boards, lay, refresh_ends, score_of, tile_at
from .moves import AS_BLANK, EXCHANGE, KIND_SHIFT, PASS, SIZE, SQUARE_SHIFT, SQUARES
from .tiles import BLANK, EMPTY, RACK_SIZE, put_in_bag, rack_points, refill, take_from_rack
from .word_map import WordMap

MOST_SCORELESS = 6
_put_in_bag, _refill = inlined(put_in_bag), inlined(refill)
_take_from_rack, _rack_points = inlined(take_from_rack), inlined(rack_points)


class ScrabbleView(NamedTuple):
    """What the player to move may see."""

    boards: Boards
    rack: NDArray[np.int8]  # (lanes, RACK_SIZE)
    in_bag: NDArray[np.int16]  # (lanes,)
    points: NDArray[np.int16]
    opponent_points: NDArray[np.int16]
    scoreless: NDArray[np.int8]  # turns in a row


class TableTop(NamedTuple):
    """All that is on the table but the boards. Those with a seat are (2, lanes, ...)."""

    bags: NDArray[np.int8]  # (lanes, tiles)
    in_bag: NDArray[np.int16]
    racks: NDArray[np.int8]
    points: NDArray[np.int16]
    bingos: NDArray[np.int16]
    last_score: NDArray[np.int16]  # of the latest move, without what the end adds
    scoreless: NDArray[np.int8]
    turns: NDArray[np.int16]


class ScrabbleBatch(Batch[ScrabbleView]):
    def __init__(
        self, words: WordMap, points: Array, tile_set: Array, keys: NDArray[np.uint64]
    ) -> None:
        lanes = len(keys)
        self._words, self._points, self._keys = words, points, keys
        self.status = np.zeros(lanes, np.int8)
        self.boards = empty_boards(lanes)
        self.table = TableTop(
            bags=np.zeros((lanes, len(tile_set)), np.int8),
            in_bag=np.zeros(lanes, np.int16),
            racks=np.full((2, lanes, RACK_SIZE), EMPTY, np.int8),
            points=np.zeros((2, lanes), np.int16),
            bingos=np.zeros((2, lanes), np.int16),
            last_score=np.zeros(lanes, np.int16),
            scoreless=np.zeros(lanes, np.int8),
            turns=np.zeros(lanes, np.int16),
        )
        spelt, rack = np.empty(SIZE, np.uint8), np.empty(RACK_SIZE, np.int8)
        self._room = spelt, rack, np.empty(RACK_SIZE + 1, np.int64)
        _deal(tile_set, keys, self.table)

    def view(self) -> ScrabbleView:
        seat, table = self.turn % 2, self.table
        points = table.points[seat], table.points[1 - seat]
        return ScrabbleView(self.boards, table.racks[seat], table.in_bag, *points, table.scoreless)

    def step(self, moves: Array) -> int:
        state = self._keys, self.boards, self.table, self.status, *self._room
        return _step(self._words, self._points, state, moves, self.turn)

    def columns(self) -> dict[str, Array]:
        points, bingos = self.table.points, self.table.bingos
        by_seat = {"points": points, "spread": points - points[::-1], "seven_tile_plays": bingos}
        columns = {"turns": self.table.turns}
        for name, values in by_seat.items():
            columns[name], columns[f"opponent_{name}"] = values
        return columns


@in_place_kernel
def _deal(tile_set: Array, keys: Array, table: TableTop) -> None:
    for i in range(len(keys)):
        key, left = draw(keys[i], 0), 0
        for tile in tile_set:
            left = _put_in_bag(table.bags[i], left, tile, scale(draw(key, left), left + 1))
        for seat in range(2):
            left = _refill(table.racks[seat, i], table.bags[i], left)
        table.in_bag[i] = left


@in_place_kernel
def _step(words: WordMap, points: Array, state: tuple[Any, ...], moves: Array, turn: int) -> int:
    keys, boards, table, status, spelt, rack, runs = state
    seat, live = turn % 2, 0
    for i in range(len(status)):
        if status[i] != LIVE:
            continue
        move, kind, left = moves[i], moves[i] >> KIND_SHIFT & 3, table.in_bag[i] + 0
        for slot in range(RACK_SIZE):
            rack[slot] = table.racks[seat, i, slot]
        used = _take_tiles(rack, move)
        if kind == PASS or used <= 0:
            score = 0 if move == 0 else -1
        elif kind == EXCHANGE:
            score = 0 if left >= RACK_SIZE else -1
        else:
            score = score_of(words, points, boards, i, move, spelt)
        if score < 0:
            status[i] = ILLEGAL + seat
            continue
        left = _refill(rack, table.bags[i], left)
        if kind == EXCHANGE:
            for place in range(used):
                where = scale(draw(draw(keys[i], turn + 1), place), left + 1)
                left = _put_in_bag(table.bags[i], left, _on_rack(tile_at(move, place)), where)
        elif kind != PASS:
            for run in range(lay(boards, i, move, runs)):
                refresh_ends(words, points, boards, i, runs[run], spelt)
            table.bingos[seat, i] += used == RACK_SIZE
        for slot in range(RACK_SIZE):
            table.racks[seat, i, slot] = rack[slot]
        table.in_bag[i], table.last_score[i], table.turns[i] = left, score, turn + 1
        table.points[seat, i] += score
        table.scoreless[i] = 0 if score else table.scoreless[i] + 1
        status[i] = _ending(points, table, i, seat)
        live += status[i] == LIVE
    return live


@inlined
def _on_rack(tile: int) -> int:
    return BLANK if tile & AS_BLANK else tile


@routine
def _take_tiles(rack: Array, move: int) -> int:
    """How many tiles the move takes from the rack, or -1 if it has not got them."""
    used = 0
    while tile_at(move, used):
        if not _take_from_rack(rack, _on_rack(tile_at(move, used))):
            return -1
        used += 1
    return used if 0 <= move >> SQUARE_SHIFT < SQUARES else -1


@routine
def _ending(points: Array, table: TableTop, i: int, seat: int) -> int:
    """Settles the racks if the game is over, and gives its status."""
    is_out = True
    for tile in table.racks[seat, i]:
        is_out &= tile == EMPTY
    if is_out:
        table.points[seat, i] += 2 * _rack_points(table.racks[1 - seat, i], points)
    elif table.scoreless[i] == MOST_SCORELESS:
        for each in range(2):
            table.points[each, i] -= _rack_points(table.racks[each, i], points)
    else:
        return LIVE
    lead = table.points[0, i] - table.points[1, i]
    return WON if lead > 0 else LOST if lead < 0 else DRAWN
