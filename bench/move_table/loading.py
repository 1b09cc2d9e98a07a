"""A run folder as a lazy table of moves, made a stretch of games at a time."""

import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from warnings import warn

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from ...kernels.errors import InputError
from ...kernels.plugins import find_plugin
from ...reports.errors import ReportError
from ...reports.folder.chunks import Chunk
from ...reports.folder.judged_moves import judged_name
from ...reports.folder.manifest import Entry, Manifest, Matchup, read_manifest
from ...reports.folder.stored_games import find_chunks, read_columns, scan_files, sound_chunks
from ...reports.wording.cautions import damaged_chunks
from ...reports.wording.digits import counted
from ..planning.restoring import restore_game
from ._encoding import Encoding
from .rows import STORED, Source, Stretch, schema_of

_STRETCH_BYTES = 1 << 24
_OTHER_COLUMNS = 50  # bytes a row
_OF_A_GAME = {"matchup", "game_index"}


def load_moves(
    run: str | os.PathLike[str], *, matchups: int | Iterable[int] | None = None
) -> pl.LazyFrame:
    """A row for each stored move, with the position before it as an array.

    `matchups` are numbers, as in the summary. They choose among games whose positions differ in
    shape. Bad input raises `ValueError`.
    """
    if not isinstance(run, str | os.PathLike):
        raise InputError(f"A run is a folder's path or a Run, not {type(run).__name__}.")
    folder = Path(run).absolute()
    manifest = read_manifest(Path(run))
    chosen = _chosen(manifest, matchups)
    if not (kept := [each for each in chosen if manifest.record == "moves" or each.keeps_moves]):
        raise InputError(f"{Path(run)} has no stored moves: play the run with --record moves.")
    if missing := len(chosen) - len(kept):
        left = f"{counted(missing, 'matchup')} with no stored moves"
        warn(f"This leaves out {left}: --record moves stores them all.", stacklevel=2)
    sources, left_out = _sources(folder, manifest.seed, kept), list[Chunk]()
    chunks = [list(sound_chunks(find_chunks(folder, each), left_out)) for each in kept]
    for caution in damaged_chunks(left_out):
        warn(caution, stacklevel=2)
    schema = schema_of(sources[0].encoding)

    def scan(
        columns: list[str] | None, predicate: pl.Expr | None, most: int | None, _: int | None
    ) -> Iterator[pl.DataFrame]:
        shown, left = columns or schema.names(), math.inf if most is None else most
        tested = set() if predicate is None else set(predicate.meta.root_names())
        skips = most is None and tested <= _OF_A_GAME  # `most` counts rows before the predicate
        for source, own in zip(sources, chunks, strict=True):
            for games in _stretches(source, own, predicate if skips else None):
                stretch = Stretch(source, games, {*shown, *tested})
                rows = stretch.rows() if most is None else stretch.rows().head(int(left))
                left -= len(rows)
                if "best_moves" in tested:
                    rows = rows.with_columns(stretch.best_moves(rows["row"]))
                rows = rows if predicate is None else rows.filter(predicate)
                if "best_moves" in shown and "best_moves" not in tested:
                    rows = rows.with_columns(stretch.best_moves(rows["row"]))
                yield rows.select(shown)
                if left <= 0:
                    return

    return register_io_source(scan, schema=schema)


def _chosen(manifest: Manifest, numbers: int | Iterable[int] | None) -> list[Matchup]:
    if numbers is None:
        return list(manifest.matchups)
    asked = list(numbers) if isinstance(numbers, Iterable) else [numbers]
    known = [each.number for each in manifest.matchups]
    if not asked or any(number not in known for number in asked):
        raise InputError(
            f"matchups={asked!r:.80} is not among the run's: give numbers from its summary, "
            f"such as {known[:3]}."
        )
    return [each for each in manifest.matchups if each.number in asked]


def _sources(folder: Path, seed: int, matchups: list[Matchup]) -> list[Source]:
    games = {each.game.key: each.game for each in matchups}
    encodings = {key: _encoding(folder, entry) for key, entry in games.items()}
    usable = [(each, found) for each in matchups if (found := encodings[each.game.key])]
    if not usable:
        raise InputError(
            f"The positions of {matchups[0].game.name} are not arrays: "
            "read its moves with playout.reports.load."
        )
    alike = [each for each, found in usable if schema_of(found) == schema_of(usable[0][1])]
    if len(alike) < len(matchups):
        raise InputError(
            "The run's games have positions of different shapes: choose some, such as "
            f"matchups={[each.number for each in alike[:10]]} for {alike[0].game.label}."
        )
    return [Source(each, found, seed ^ each.salt, *_judged(folder, each)) for each, found in usable]


def _encoding(folder: Path, entry: Entry) -> Encoding | None:
    game = restore_game(entry, folder)
    if game.version != entry.version:
        raise InputError(
            f"{folder} was played with version {entry.version} of {entry.name}, and version "
            f"{game.version} plays other games: use the Playout that made it."
        )
    module = find_plugin(__package__, game.families)
    return module.encoding(game) if module else None


def _judged(folder: Path, matchup: Matchup) -> tuple[pl.LazyFrame | None, int]:
    if not (path := folder / judged_name(matchup)).exists():
        return None, 0
    try:
        values = scan_files(path).select("game_index", "move_number", value="before")
        last = values.select(pl.col("game_index").max()).collect().item()
    except (OSError, pl.exceptions.PolarsError) as error:
        raise ReportError(f"{path} is damaged: delete it, or run with --judge again.") from error
    return values, 0 if last is None else last + 1


def _stretches(
    source: Source, chunks: list[Chunk], predicate: pl.Expr | None
) -> Iterator[pl.DataFrame]:
    """Those with a move, and with a game that passes a test of `_OF_A_GAME`."""

    def passes(start: int, stop: int) -> bool:
        if predicate is None:
            return True
        number = pl.lit(source.matchup.number, pl.Int32)
        games = pl.select(game_index=pl.int_range(start, stop)).with_columns(matchup=number)
        return not games.filter(predicate).is_empty()

    encoding = source.encoding
    width = math.prod(encoding.shape) * np.dtype(encoding.item).itemsize + encoding.move_count
    for chunk in (each for each in chunks if passes(each.start, each.stop)):
        games = read_columns(chunk, STORED)
        size = games["moves"].list.len().cast(pl.Int64).sum() * (width + _OTHER_COLUMNS)
        pairs = max(int(len(games) * _STRETCH_BYTES // max(size, 1)) // 2, 1)
        for part in games.iter_slices(2 * min(pairs, len(games))):
            first = part["game_index"][0]
            if part["moves"].list.len().max() and passes(first, first + len(part)):
                yield part
