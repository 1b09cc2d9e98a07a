"""Plays a stretch of stored games again, in lock step, and gives a row for each move."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ...kernels.errors import InputError
from ...kernels.game import LIVE, Array, Deals
from ...kernels.whole_numbers import as_flags
from ...reports.folder.manifest import Matchup
from ._encoding import Encoding

STORED = "game_index", "outcome", "forfeit", "moves"  # the columns of a chunk that are needed


class Source(NamedTuple):
    matchup: Matchup
    encoding: Encoding
    seed: int
    values: pl.LazyFrame | None  # `game_index`, `move_number` and `value`, of its judged moves
    judged: int  # none of those is of this game or a later one


def schema_of(encoding: Encoding) -> pl.Schema:
    item = pl.Series(np.empty(0, encoding.item)).dtype
    count = encoding.move_count
    legal: dict[str, Any] = {"legal": pl.Array(pl.Boolean, count)} if count else {}
    columns: dict[str, Any] = {
        "matchup": pl.Int32,
        "game_index": pl.Int64,
        "move_number": pl.Int16,
        "seat": pl.Int8,
        "by_strategy": pl.Boolean,
        "dealt": pl.Boolean,
        "position": pl.Array(item, encoding.shape),
        **legal,
        "move": encoding.move_type,
        "outcome": pl.Int8,
        "forfeited": pl.Boolean,
        "value": pl.Int8,
        "best_moves": pl.List(encoding.move_type),
    }
    return pl.Schema(columns)


class Stretch:
    """Games in index order, in whole pairs. Its arrays have an item for each of their moves."""

    def __init__(self, source: Source, games: pl.DataFrame, wanted: Collection[str]) -> None:
        self._source, self._games, self._wanted = source, games, wanted
        self._schema, encoding = schema_of(source.encoding), source.encoding
        self._lengths = games["moves"].list.len().to_numpy().astype(np.int64)
        self._firsts = np.cumsum(self._lengths) - self._lengths  # each game's first row
        self._moves = games["moves"].filter(self._lengths > 0).explode()
        self._indexes = self._each_move(games["game_index"].to_numpy())
        count, self._players = len(self._indexes), encoding.game.players
        self._numbers = (np.arange(1, count + 1) - self._each_move(self._firsts)).astype(np.int16)
        self._seats, self._values = np.empty(count, np.int8), self._judged_values()
        self._arrays: dict[str, Array] = {}
        if "position" in wanted:
            self._arrays["position"] = np.empty((count, *encoding.shape), encoding.item)
        if "legal" in wanted:
            self._arrays["legal"] = np.empty((count, encoding.move_count), np.bool_)
        self._exact: dict[int, tuple[Any, int]] = {}  # by row, with the value
        codes = encoding.codes(self._moves)
        for side in range(self._players):
            self._play(side, codes)

    def rows(self) -> pl.DataFrame:
        """Without `best_moves`, which are costly, and with each `row`'s number."""
        games, count = self._games, len(self._indexes)
        by_strategy = self._seats == self._indexes % self._players
        outcomes = self._each_move(games["outcome"].to_numpy())
        columns = {
            "row": np.arange(count),
            "matchup": np.full(count, self._source.matchup.number, np.int32),
            "game_index": self._indexes,
            "move_number": self._numbers,
            "seat": self._seats,
            "by_strategy": by_strategy,
            "move": self._moves.cast(self._schema["move"]),
            "outcome": np.where(by_strategy, outcomes, -outcomes),
            "forfeited": self._each_move(games["forfeit"].to_numpy() != 0),
            "value": self._values,
        }
        if "dealt" in self._wanted:
            lengths = self._source.encoding.opening_lengths(self._deals()).repeat(self._players)
            columns["dealt"] = self._numbers <= self._each_move(lengths)
        for name, values in self._arrays.items():
            columns[name] = pl.Series(values.reshape(-1)).reshape(values.shape)
        return pl.DataFrame(columns)

    def best_moves(self, rows: pl.Series) -> pl.Series:
        kind, solve = self._schema["best_moves"], self._source.encoding.best_moves
        if not self._exact:
            return pl.Series("best_moves", dtype=kind).extend_constant(None, len(rows))
        # From the last back, so that each search leaves its results for the next.
        best = [solve(*self._exact[k]) if k in self._exact else None for k in rows.reverse()]
        return pl.Series("best_moves", best[::-1], kind)

    def _each_move(self, by_game: Array) -> Array:
        return by_game.repeat(self._lengths)

    def _deals(self) -> Deals:
        first, count = self._games["game_index"][0], len(self._games)
        exact = self._source.matchup.exact
        return Deals(self._source.seed, first // self._players, count // self._players, exact)

    def _judged_values(self) -> pl.Series:
        source, indexes = self._source, self._games["game_index"]
        values = pl.Series("value", dtype=pl.Int8).extend_constant(None, len(self._indexes))
        is_wanted = "value" in self._wanted or "best_moves" in self._wanted
        if source.values is None or indexes[0] >= source.judged or not is_wanted:
            return values
        inside = pl.col("game_index").is_between(indexes[0], indexes[-1])
        rows = pl.LazyFrame({"game_index": self._indexes, "move_number": self._numbers})
        keys, own = ["game_index", "move_number"], source.values.filter(inside)
        return rows.join(own, keys, how="left", maintain_order="left").collect()["value"]

    def _play(self, side: int, codes: Array) -> None:
        """One game of each pair."""
        encoding, players = self._source.encoding, self._players
        lengths, firsts = self._lengths[side::players], self._firsts[side::players]
        batch = encoding.start(self._deals())
        judged = self._values.is_not_null().to_numpy() if "best_moves" in self._wanted else None
        for turn in range(lengths.max()):
            lanes = np.flatnonzero(lengths > turn)
            rows, view = firsts[lanes] + turn, batch.view()
            if (batch.status[lanes] != LIVE).any():
                raise InputError(
                    f"{encoding.game.name} refuses a move that it took in matchup "
                    f"{self._source.matchup.number}: draw all of its chance from `chance`."
                )
            self._seats[rows] = turn % players if batch.seats is None else batch.seats[lanes]
            if "position" in self._arrays:
                self._arrays["position"][rows] = encoding.positions(view, lanes)
            if "legal" in self._arrays:
                self._arrays["legal"][rows] = as_flags(view.legal[lanes], encoding.move_count)
            for k in () if judged is None else np.flatnonzero(judged[rows]):
                row = int(rows[k])
                self._exact[row] = encoding.exact_position(view, lanes[k]), self._values[row]
            moves = np.full(len(lengths), -1, encoding.game.move_type)  # ends a forfeited game
            moves[lanes] = codes[rows]
            batch.step(moves)
            batch.turn += 1
