"""Reads chunks, and tells the sound ones from those that must be left out."""

from bisect import bisect_left
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import polars as pl

from ..errors import ReportError
from .chunks import Chunk, chunk_name, list_chunks, polars_sources
from .manifest import Matchup


def find_chunks(folder: Path, matchup: Matchup) -> list[Chunk]:
    try:
        return list_chunks(folder, matchup)
    except OSError as error:
        raise _unreadable(error) from error


def sound_chunks(
    chunks: Iterable[Chunk], left_out: list[Chunk], checked: Container[Chunk] = ()
) -> Iterator[Chunk]:
    """The intact chunks, with no game twice. The others are appended to `left_out`."""
    reached = 0
    for chunk in chunks:
        try:
            sound = chunk.start >= reached and (chunk in checked or chunk.is_intact())
        except FileNotFoundError:  # a run in progress has replaced it
            continue
        except OSError as error:
            raise _unreadable(error) from error
        if sound:
            reached = chunk.stop
            yield chunk
        else:
            left_out.append(chunk)


def scan_files(*paths: Path) -> pl.LazyFrame:
    """polars would read patterns into a path."""
    return pl.scan_parquet(polars_sources(*paths), glob=False, hive_partitioning=False)


def read_columns(chunk: Chunk, columns: Collection[str]) -> pl.DataFrame:
    """Those of `columns` that the chunk has."""
    try:
        # From bytes, since polars reads patterns into a path.
        rows = pl.scan_parquet(chunk.path.read_bytes())
        games = rows.select(pl.selectors.by_name(*columns, require_all=False)).collect()
    except OSError as error:
        raise _unreadable(error) from error
    except pl.exceptions.PolarsError as error:
        raise _foreign(chunk) from error
    if games.height != chunk.stop - chunk.start:
        raise _foreign(chunk)
    return games


def read_together(chunks: Sequence[Chunk], columns: Collection[str]) -> dict[Chunk, pl.DataFrame]:
    """`read_columns` for many small chunks, in a fraction of the time.

    Empty if anything is amiss with one, which reading them singly will then explain.
    """
    try:
        contents = [chunk.path.read_bytes() for chunk in chunks]
        names = (
            chunk_name(c.start, c.stop, held) for c, held in zip(chunks, contents, strict=True)
        )
        if len(chunks) < 2 or list(names) != [chunk.path.name for chunk in chunks]:
            return {}
        wanted = pl.selectors.by_name(*{"game_index", *columns}, require_all=False)
        games = pl.scan_parquet(contents).select(wanted).collect()
        indexes = np.concatenate([np.arange(chunk.start, chunk.stop) for chunk in chunks])
        if not np.array_equal(games["game_index"].to_numpy(), indexes):
            return {}
    except (OSError, pl.exceptions.PolarsError):
        return {}
    sizes = [chunk.stop - chunk.start for chunk in chunks]
    starts = accumulate(sizes, initial=0)
    return dict(zip(chunks, map(games.slice, starts, sizes), strict=True))


def _unreadable(error: OSError) -> ReportError:
    return ReportError(f"Cannot read {error.filename} ({error.strerror}): make it readable.")


def _foreign(chunk: Chunk) -> ReportError:
    return ReportError(f"{chunk.path} does not hold the games that its name says: delete it.")


def read_rows(folder: Path, matchup: Matchup, indexes: Sequence[int]) -> pl.DataFrame:
    """Those of these games, given in order, that the folder has."""
    parts = []
    for chunk in find_chunks(folder, matchup):
        if inside := indexes[bisect_left(indexes, chunk.start) : bisect_left(indexes, chunk.stop)]:
            try:
                rows = pl.scan_parquet(chunk.path.read_bytes())
                rows = rows.slice(inside[0] - chunk.start, inside[-1] + 1 - inside[0])
                parts.append(rows.filter(pl.col("game_index").is_in(list(inside))).collect())
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                raise ReportError(
                    f"{chunk.path} is damaged: run the same command again to replace it."
                ) from error
    return pl.concat(parts) if parts else pl.DataFrame(schema={"game_index": pl.Int64})
