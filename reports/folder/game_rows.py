"""Every stored game of a run as one lazy table."""

from collections import defaultdict
from pathlib import Path

import polars as pl

from .chunks import Chunk
from .lookup import Lookup
from .manifest import read_manifest
from .matchup_table import ROLES, matchup_table
from .stored_games import find_chunks, scan_files, sound_chunks

EVERY_GAME_HAS = pl.Schema(
    {
        "matchup": pl.Int32,
        "game_index": pl.Int64,
        "outcome": pl.Int8,
        "turns": pl.Int16,
        "forfeit": pl.Int8,
    }
)


def scan_games(folder: Path) -> tuple[pl.LazyFrame, list[Chunk]]:
    """The games, and the chunks that are left out."""
    manifest = read_manifest(folder)
    left_out: list[Chunk] = []
    alike: dict[tuple[str | None, str], list[Path]] = defaultdict(list)  # by lookup and columns
    for matchup in manifest.matchups:
        chunks = sound_chunks(find_chunks(folder, matchup), left_out)
        if paths := [chunk.path for chunk in chunks]:
            alike[matchup.traits.lookup, str(scan_files(paths[0]).collect_schema())] += paths

    parts = [pl.LazyFrame(schema=EVERY_GAME_HAS)]
    for (lookup_name, _), paths in alike.items():
        part = scan_files(*paths)
        if lookup_name:
            lookup = Lookup(folder, lookup_name)
            key = pl.col(lookup.key).cast(part.collect_schema()[lookup.key])
            table = lookup.table.with_columns(key)
            part = part.join(table, on=lookup.key, how="left", maintain_order="left")
        parts.append(part)

    games = pl.concat(parts, how="diagonal_relaxed")
    names = matchup_table(manifest).lazy()
    games = games.join(names, on="matchup", how="left", maintain_order="left")
    first = ["matchup", *ROLES]
    return games.select(*first, pl.exclude(first)), left_out
