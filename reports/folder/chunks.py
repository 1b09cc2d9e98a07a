"""Chunks: the Parquet files that hold a run's games, one row a game, in index order.

A chunk lies at `games/<game name>/<matchup>/<start>-<stop>-<checksum>.parquet` and holds games
`start` to `stop - 1`. In two-player games both are even, so a chunk never splits a pair. A
matchup's chunks never overlap, but an unfinished run may have gaps, and two matchups' chunks
end at different games.
"""

import json
import re
from dataclasses import asdict, dataclass, field
from enum import IntEnum
from pathlib import Path

import xxhash

from .manifest import Matchup

METADATA_KEY = "playout"
MOST_GAMES = 1 << 22  # in one chunk, so that any chunk can be read whole
FINGERPRINTED_GAMES = 1000
_NAME = re.compile(r"(\d+)-(\d+)-([0-9a-f]{16})\.parquet")


class Forfeit(IntEnum):
    """The `forfeit` column: positive when `strategy` was at fault, negative when its opponent."""

    ILLEGAL_MOVE = 1
    ERROR = 2
    TIME_OUT = 3
    STALLED = 4

    @property
    def cause(self) -> str:
        return ("an illegal move", "an error", "a time-out", "stalling")[self - 1]


@dataclass
class ChunkNotes:
    """A chunk's Parquet metadata. Lists of one or two are (strategy, opponent)."""

    seconds: float = 0.0  # on one core: playing and storing, without compiling
    thinking: list[float] = field(default_factory=list)  # seconds spent choosing moves
    waiting: list[float] = field(default_factory=list)  # and, under a clock, waiting for a core
    moves: list[int] = field(default_factory=list)  # moves chosen
    # Two-player games with an index below FINGERPRINTED_GAMES: a hash of each one's seats and
    # moves, in index order. Equal hashes are repeats of one game.
    fingerprints: list[int] = field(default_factory=list)
    deals: list[int] = field(default_factory=list)  # a hash of each such game's deal
    digest: int | None = None  # of a bot's exact games: a sum over them, modulo 2^64
    strikes: list[list[int]] = field(default_factory=list)  # game, side, forfeit: for retirement

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))


@dataclass(frozen=True, order=True)
class Chunk:
    """One stored chunk."""

    start: int
    stop: int
    path: Path

    def is_intact(self) -> bool:
        """Whether the file still has the bytes that it was written with."""
        return self.path.name == chunk_name(self.start, self.stop, self.path.read_bytes())

    def notes(self) -> ChunkNotes:
        import polars as pl

        [source] = polars_sources(self.path)
        return ChunkNotes(**json.loads(pl.read_parquet_metadata(source)[METADATA_KEY]))


def polars_sources(*paths: Path) -> list[Path] | list[bytes]:
    """polars is quickest with paths, but takes none that is not UTF-8: then it gets the bytes."""
    whole = [path.absolute() for path in paths]
    return whole if str(whole[0]).isprintable() else [path.read_bytes() for path in whole]


def chunk_folder(run: Path, matchup: Matchup) -> Path:
    return run / "games" / re.sub(r"\W", "_", matchup.game.name) / f"{matchup.number:04d}"


def chunk_name(start: int, stop: int, *content: bytes | memoryview) -> str:
    checksum = xxhash.xxh3_64()
    for part in content:
        checksum.update(part)
    return f"{start:012d}-{stop:012d}-{checksum.hexdigest()}.parquet"


def list_chunks(run: Path, matchup: Matchup) -> list[Chunk]:
    """A matchup's chunks in index order, intact or not."""
    folder = chunk_folder(run, matchup)
    paths = folder.iterdir() if folder.is_dir() else ()
    named = ((_NAME.fullmatch(path.name), path) for path in paths)
    return sorted(Chunk(int(name[1]), int(name[2]), path) for name, path in named if name)
