"""A game's lookup table: what its rows store by index, such as words."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..errors import ReportError
from .stored_games import scan_files

MOST_ROWS_HELD = 1 << 18  # a longer table stays on disk, since its text would fill the memory


@dataclass(frozen=True)
class Grouping:
    """Numbers the distinct values of a column from 0. Both are None if each row has its own."""

    size: int
    group_of_row: NDArray[Any] | None = None
    row_of_group: NDArray[Any] | None = None


class Lookup:
    """Row k of the table is for the games whose `key` column is k."""

    def __init__(self, folder: Path, name: str) -> None:
        path = (folder / name).absolute()
        try:
            self.table = scan_files(path)
            self.schema = self.table.collect_schema()
            self.rows: int = self.table.select(pl.len()).collect().item()
            self._held = self.table.collect() if self.rows <= MOST_ROWS_HELD else None
        except (OSError, pl.exceptions.PolarsError) as error:
            raise ReportError(f"{path} is missing or damaged: restore it.") from error
        self.key = self.schema.names()[0]
        self._groupings: dict[str, Grouping] = {}
        self._numbers: dict[str, NDArray[Any]] = {}

    def numbers(self, column: str) -> NDArray[Any]:
        """The whole of a column of whole numbers."""
        if column not in self._numbers:
            self._numbers[column] = self._read(pl.col(column))
        return self._numbers[column]

    def grouping(self, column: str) -> Grouping:
        if column not in self._groupings:
            self._groupings[column] = self._group(column)
        return self._groupings[column]

    def values(self, column: str, groups: NDArray[Any]) -> pl.Series:
        """The column's value for each of a few groups."""
        row_of_group = self.grouping(column).row_of_group
        rows = (groups if row_of_group is None else row_of_group[groups]).tolist()
        if self._held is not None:
            return self._held[column].gather(rows)
        wanted = self.table.filter(pl.col(self.key).is_in(rows))
        found = wanted.select(row=self.key, value=column).collect(engine="streaming")
        value_at = dict(found.iter_rows())
        return pl.Series([value_at[row] for row in rows], dtype=self.schema[column])

    def _group(self, column: str) -> Grouping:
        # 64-bit hashes stand in for text, at a fraction of its memory.
        is_integer = self.schema[column].is_integer()
        values = self._read(pl.col(column) if is_integer else pl.col(column).hash())
        ordered = np.sort(values)
        is_new = np.concatenate(([True], ordered[1:] != ordered[:-1]))
        if is_new.all():
            return Grouping(self.rows)
        distinct = ordered[is_new]
        del ordered
        # Read at random for every game, so the narrower it is, the more of it stays in cache.
        group_of_row = np.searchsorted(distinct, values).astype(np.min_scalar_type(len(distinct)))
        row_of_group = np.empty(len(distinct), np.int32)
        row_of_group[group_of_row] = np.arange(self.rows, dtype=np.int32)
        return Grouping(len(distinct), group_of_row, row_of_group)

    def _read(self, column: pl.Expr) -> NDArray[Any]:
        return self.table.select(column).collect(engine="streaming").to_series().to_numpy()
