"""Scrabble. `moves.py` has the layout of a move."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ...errors import InputError
from ...game import Array, Breakdown, Deals
from ...parameters import parameter
from ...word_lists.word_game import WordGame
from ...word_lists.word_list import WordList
from .batch import ScrabbleBatch, ScrabbleView
from .board import Boards, empty_boards, refresh_all
from .moves import SIZE, Move, tile_code
from .search import Search, in_order, passes
from .tiles import TILE_SETS
from .word_map import WordMap, word_map

if TYPE_CHECKING:
    import polars as pl

_USUAL_ROOM = 4096  # plays; a rack with two blanks can have tens of thousands


class Scrabble(WordGame[ScrabbleView]):
    """Two players make crossing words on the standard board, from racks of seven tiles."""

    tiles: str = parameter(default="english", help="the set of tiles", choices=tuple(TILE_SETS))
    accents: str = parameter(
        default="strip",
        help="fold a list's accents, or lose those words",
        choices=("keep", "strip"),
    )

    families: ClassVar = ("scrabble",)
    players: ClassVar = 2
    has_points: ClassVar = True
    move_type: ClassVar = np.int64
    lanes: ClassVar = 128
    breakdowns: ClassVar = (
        Breakdown("mean", "spread", "Spread", "Points ahead at the end"),
        Breakdown("mean", "seven_tile_plays", "Seven-tile plays", "Seven-tile plays a game"),
    )

    @cached_property
    def word_list(self) -> WordList:
        return self.read_list(self.words)

    @cached_property
    def word_map(self) -> WordMap:
        if not len((built := word_map(self.word_list)).keys):
            raise InputError(
                f"scrabble: {self.words} has no word of 2 to 15 letters from a to z: change it."
            )
        return built

    @cached_property
    def points(self) -> Array:
        """By tile."""
        return np.array(TILE_SETS[self.tiles].points)

    def start(self, deals: Deals) -> ScrabbleBatch:
        tile_set = np.array(TILE_SETS[self.tiles].tiles, np.int8)
        return ScrabbleBatch(self.word_map, self.points, tile_set, deals.keys())

    def notes(self) -> tuple[str, ...]:
        playable = f"{len(self.word_map.keys):,} of the list's {len(self.word_list):,} words"
        return f"The tiles and the board allow {playable}.", *self.list_notes(
            self.words, self.word_list
        )

    def stored_moves(self, moves: Array) -> pl.Series:
        import polars as pl

        return pl.Series([Move.from_code(move).text for move in moves.tolist()], dtype=pl.String)

    def boards_from(self, rows: Sequence[str]) -> Boards:
        """One lane, from 15 rows: "." where free, capitals for tiles, small letters for blanks."""
        grid = np.array([[0 if mark == "." else tile_code(mark) for mark in row] for row in rows])
        boards = empty_boards(1)
        boards.tiles[0] = np.stack([grid, grid.T]).reshape(2, SIZE * SIZE)
        refresh_all(self.word_map, self.points, boards, 0)
        return boards

    def legal_plays(self, boards: Boards, rack: Array, lane: int = 0) -> Array:
        """(plays, [move, score]), from the highest score down. `rack` is one lane's."""
        room, one_lane = _USUAL_ROOM, Boards._make(each[lane : lane + 1] for each in boards)
        while True:
            search = Search(self.word_map, self.points, room=room)
            search.improve(passes(1), one_lane, in_order(rack[None]), np.zeros(1, np.int8))
            if search.found <= room:
                plays = search.plays[: search.found]
                return plays[np.lexsort((plays[:, 0], -plays[:, 1]))]
            room = search.found
