"""Writes rows to a chunk's file, at each `--record` level."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from ...kernels.game import Array
from ...reports.folder.chunks import METADATA_KEY, MOST_GAMES
from .match import Match
from .parquet import Column, Constant, ParquetWriter
from .referee import Played

if TYPE_CHECKING:
    import polars as pl

_ROW_GROUP = 1 << 19


class OutcomeFile:
    """Flat columns, gathered into row groups."""

    most_games = MOST_GAMES
    keeps_moves = False

    def __init__(self, file: BinaryIO, match: Match, matchup: int, start: int) -> None:
        self._writer, self._match = ParquetWriter(file), match
        self._matchup, self._start = matchup, start
        self._group: dict[str, Array] = {}
        self._filled = 0

    def add(self, rows: Played) -> None:
        if self._filled + len(rows) > _ROW_GROUP:
            self._flush()
        for name, values in rows.columns.items():
            if name not in self._group:
                self._group[name] = np.empty(_ROW_GROUP, values.dtype)
            room = self._group[name][self._filled : self._filled + len(values)]
            np.copyto(room, values)  # which, unlike an assignment, never cuts a fraction off
        self._filled += len(rows)

    def close(self, notes: Callable[[], str]) -> None:
        self._flush()
        self._writer.close({METADATA_KEY: notes()})

    def _flush(self) -> None:
        indexes = range(self._start, self._start + self._filled)
        columns: dict[str, Column] = {"matchup": Constant(self._matchup), "game_index": indexes}
        columns |= self._match.settled({k: v[: self._filled] for k, v in self._group.items()})
        self._writer.write(columns, self._filled)
        self._start, self._filled = indexes.stop, 0


class RecordFile:
    """With board IDs, moves or both. polars writes these: they hold lists and decimals."""

    most_games = 1 << 16
    keeps_moves = True

    def __init__(
        self, file: BinaryIO, match: Match, matchup: int, start: int, record: str, keeps_moves: bool
    ) -> None:
        self._file, self._match, self._with_moves = file, match, keeps_moves or record == "moves"
        self._record = record if match.game.has_board_ids else ""
        self._matchup, self._start = matchup, start
        self._frames: list[pl.DataFrame] = []

    def add(self, rows: Played) -> None:
        import polars as pl

        assert rows.moves is not None
        game, turns = self._match.game, rows.columns["turns"]
        frame = pl.DataFrame(
            {
                "matchup": np.full(len(rows), self._matchup, np.int32),
                "game_index": np.arange(self._start, self._start + len(rows), dtype=np.int64),
                **self._match.settled(rows.columns),
            }
        )
        if self._record in ("boards", "moves"):
            frame = frame.with_columns(board_id=game.board_ids(rows.moves, turns, every_move=False))
        if self._with_moves:
            made = np.arange(rows.moves.shape[1]) < turns[:, None]
            flat = game.stored_moves(rows.moves[made])
            frame = frame.with_columns(moves=_lists(flat, turns))
            if self._record == "moves":
                every = game.board_ids(rows.moves, turns, every_move=True)
                frame = frame.with_columns(board_ids=_lists(every.filter(made.ravel()), turns))
        self._frames.append(frame)
        self._start += len(rows)

    def close(self, notes: Callable[[], str]) -> None:
        import polars as pl

        content = io.BytesIO()  # so that a full disk is an OSError, not one of polars' own
        pl.concat(self._frames).write_parquet(content, metadata=lambda _: {METADATA_KEY: notes()})
        self._file.write(content.getbuffer())


def _lists(flat: pl.Series, lengths: Array) -> pl.Series:
    """Cuts a flat series into lists of these lengths."""
    import polars as pl

    owners = pl.Series(np.repeat(np.arange(len(lengths)), lengths)).set_sorted()
    grouped = pl.DataFrame({"row": owners, "items": flat}).group_by("row", maintain_order=True)
    lists = grouped.agg("items")["items"].append(flat.clear().implode())
    return lists.gather(np.where(lengths > 0, np.cumsum(lengths > 0) - 1, len(lists) - 1))
