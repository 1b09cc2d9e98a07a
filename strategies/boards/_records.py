"""How games went from each position, in a hash table keyed by board ID.

A position and its left-right mirror share a record, under the lower of their two IDs. A record is
from the side of the player who moved last.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...kernels.chance import any_move, below, draw, scale
from ...kernels.game import Array
from ...kernels.games.boards.bitboards import cell_of, moves_to, playable, stones_from
from ...kernels.games.boards.board import Board
from ...kernels.games.boards.board_id import ID_TYPE, as_decimals, place_values
from ...kernels.jit.bits import as_int, load, lowest_bit, select, store
from ...kernels.jit.compiling import inlined, kernel
from ...kernels.jit.tracing import Bits
from ..player import Lanes

if TYPE_CHECKING:
    import polars as pl

UNSEEN = 0.5  # the value of a position with no record
_EMPTY = -1
_SLOTS_PER_RECORD = 2
_EXPLORING = 1 << 20  # added to the turn, for a draw apart from the one that picks the move
_MILLION = 1_000_000


class Values(NamedTuple):
    """All that choosing a move needs."""

    slots: Array  # int32, with linear probing: a record's number, or _EMPTY
    ids: Array  # (records,) of ID_TYPE
    values: Array  # (records,) (wins + draws / 2 + 1) / (games + 2)

    @classmethod
    def with_room(cls, records: int) -> Values:
        slots = np.full(_SLOTS_PER_RECORD * records + 1, _EMPTY, np.int32)
        return cls(slots, np.zeros(records, ID_TYPE), np.zeros(records))

    def put(self, first: int, rows: pl.DataFrame) -> None:
        """Fills the records from `first` on with rows like those of `Records.changed`."""
        import polars as pl

        place = slice(first, first + len(rows))
        number, word = pl.col("board_id").cast(pl.Int128), pl.lit(2**64, pl.Int128)
        words = rows.select(word0=number % word, word1=number // word).cast(pl.UInt64)
        for name in words.columns:
            self.ids[name][place] = words[name].to_numpy()
        wins, draws, losses = (rows[name].to_numpy() for name in ("wins", "draws", "losses"))
        self.values[place] = (wins + draws / 2 + 1) / (wins + draws + losses + 2)
        _index(self.slots, self.ids, place.start, place.stop)


class Records:
    """`Values` that grow, with the counts behind them."""

    def __init__(self, board: Board, room: int) -> None:
        self._board, self._places = board, both_place_values(board)
        self.size = 0
        self.table = Values.with_room(room)
        self._counts = np.zeros((room, 3), np.int64)  # wins, draws, losses
        self._changed = np.zeros(room, np.bool_)

    def put(self, rows: pl.DataFrame) -> None:
        """Adds stored records, none of which is here yet."""
        self._make_room(len(rows))
        self.table.put(self.size, rows)
        self._counts[self.size : self.size + len(rows)] = rows.drop("board_id").to_numpy()
        self.size += len(rows)

    def learn(self, moves: Array, turns: Array, outcomes: Array) -> None:
        """Counts each game in every position that it passed. Outcomes are the first player's."""
        self._make_room(int(turns.sum(dtype=np.int64)))
        arrays = self.table, self._counts, self._changed
        self.size = _learn(self._board, self._places, *arrays, self.size, (moves, turns, outcomes))

    def changed(self) -> pl.DataFrame:
        """The records changed since the last call: `board_id` as text, wins, draws and losses."""
        import polars as pl

        which = np.flatnonzero(self._changed)
        self._changed[which] = False
        ids = as_decimals(self.table.ids[which]).cast(pl.String).to_frame()
        wins, draws, losses = (pl.Series(self._counts[which, k]) for k in range(3))
        return ids.with_columns(wins=wins, draws=draws, losses=losses)

    def _make_room(self, more: int) -> None:
        if self.size + more <= len(self._changed):
            return
        room, used = 3 * (self.size + more) // 2, slice(self.size)
        if room * _SLOTS_PER_RECORD >= 2**32:
            raise MemoryError
        table = Values.with_room(room)
        table.ids[used], table.values[used] = self.table.ids[used], self.table.values[used]
        _index(table.slots, table.ids, 0, self.size)
        self.table = table
        counts, changed = np.zeros((room, 3), np.int64), np.zeros(room, np.bool_)
        counts[used], changed[used] = self._counts[used], self._changed[used]
        self._counts, self._changed = counts, changed


def both_place_values(board: Board) -> tuple[Array, Array]:
    """For each bit of a bitboard, what it stands for in a board's ID and in its mirror's."""
    plain = place_values(board)
    mirrored = plain.copy()
    for row, column in np.ndindex(board.rows, board.columns):
        mirrored[board.bit(row, column)] = plain[board.bit(row, board.columns - 1 - column)]
    return plain, mirrored


@inlined
def _slot_of(slots: Array, ids: Array, key: Bits) -> int:
    """Where this ID is, or would go."""
    slot = scale(draw(np.uint64(as_int(key)), as_int(key >> 64)), len(slots))
    while slots[slot] != _EMPTY and load(ids, slots[slot]) != key:
        slot = slot + 1 if slot + 1 < len(slots) else 0
    return slot


@inlined
def _digits(places: Array, stones: Bits) -> Bits:
    """The ID of a board with a 1 on each of these stones."""
    number = load(places, 0) & 0
    while stones:
        number += load(places, lowest_bit(stones))
        stones &= stones - 1
    return number


@kernel
def _index(slots: Array, ids: Array, first: int, end: int) -> None:
    for record in range(first, end):
        slots[_slot_of(slots, ids, load(ids, record))] = record


@kernel
def _learn(
    board: Board,
    places: tuple[Array, Array],
    table: Values,
    counts: Array,
    changed: Array,
    size: int,
    games: tuple[Array, ...],
) -> int:
    (plain, mirrored), (slots, ids, values), (moves, turns, outcomes) = places, table, games
    for i in range(len(moves)):
        occupied = stones_from(board, 0)
        number = twin = load(plain, 0) & 0
        for turn in range(turns[i]):
            cell = cell_of(board, occupied, moves[i, turn])
            occupied |= cell
            number += load(plain, lowest_bit(cell)) << turn % 2
            twin += load(mirrored, lowest_bit(cell)) << turn % 2
            key = select(number < twin, number, twin)
            slot = _slot_of(slots, ids, key)
            if slots[slot] == _EMPTY:
                slots[slot] = size
                store(ids, size, key)
                size += 1
            record = slots[slot]
            counts[record, 1 + outcomes[i] if turn % 2 else 1 - outcomes[i]] += 1
            wins, draws, losses = counts[record, 0], counts[record, 1], counts[record, 2]
            values[record] = (wins + draws / 2 + 1) / (wins + draws + losses + 2)
            changed[record] = True
    return size


@kernel
def choose_by_record(
    board: Board, places: tuple[Array, Array], table: Values, exploration: float, lanes: Lanes
) -> None:
    """One of the best moves at random, or with a chance of `exploration` any move."""
    (mine, theirs), over, keys, turn, moves = lanes
    (plain, mirrored), (slots, ids, values), seat = places, table, turn % 2
    for i in range(len(moves)):
        if over[i]:
            continue
        own, other = load(mine, i), load(theirs, i)
        cells = best_cells = playable(board, own | other)
        if below(keys[i], _EXPLORING + turn, _MILLION) >= exploration * _MILLION:
            number = (_digits(plain, own) << seat) + (_digits(plain, other) << 1 - seat)
            twin = (_digits(mirrored, own) << seat) + (_digits(mirrored, other) << 1 - seat)
            best = -1.0
            while cells:
                cell = cells & -cells
                cells ^= cell
                after = number + (load(plain, lowest_bit(cell)) << seat)
                twin_after = twin + (load(mirrored, lowest_bit(cell)) << seat)
                record = slots[_slot_of(slots, ids, select(after < twin_after, after, twin_after))]
                value = UNSEEN if record == _EMPTY else values[record]
                if value > best:
                    best, best_cells = value, cell
                elif value == best:
                    best_cells |= cell
        options = moves_to(board, best_cells)
        moves[i] = any_move(board, options, keys[i], turn)
