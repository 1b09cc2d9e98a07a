"""`judged/<matchup>.parquet`: moves that the solver graded, and their blunder rates."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from .errors import ReportError
from .intervals import FEWEST_TELLING_UNITS, Estimate, Z, conservative_mean, win_rate
from .manifest import Entry, Matchup
from .pictures import Picture

SCHEMA: dict[str, Any] = {
    "game_index": pl.Int64,
    "move_number": pl.Int16,  # from 1, opening moves included
    "by_strategy": pl.Boolean,
    "before": pl.Int8,  # +1, 0 or -1 for the mover, with best play
    "after": pl.Int8,
    "picture": pl.List(pl.String),  # of some blunders
}
GAMES_KEY = "playout_judged_games"  # in the file's metadata
_EXAMPLES = 2


@dataclass(frozen=True)
class Judged:
    """One side's graded moves in one matchup."""

    player: Entry
    games: int
    moves: int
    blunders: int
    wins_thrown: int
    rate: Estimate | None
    by_move: pl.DataFrame  # move_number, moves, blunders
    examples: tuple[Picture, ...]


def judged_name(matchup: Matchup) -> str:
    return f"judged/{matchup.number:04d}.parquet"


def judged_games(folder: Path, matchup: Matchup) -> int:
    """How many of a matchup's games have been graded. A damaged file holds none."""
    try:
        return _read(folder / judged_name(matchup))[1]
    except ReportError:
        return 0


def read_judged(folder: Path, matchup: Matchup) -> tuple[Judged, ...]:
    if matchup.opponent is None or not (path := folder / judged_name(matchup)).exists():
        return ()
    moves, games = _read(path)
    sides = (matchup.strategy, True), (matchup.opponent, False)
    return tuple(_side(player, moves.filter(by_strategy=own), games) for player, own in sides)


def blunder_rate(blunders: pl.Series, moves: pl.Series) -> Estimate | None:
    """From each pair's counts. Moves in one game are not independent, so the pair is the unit."""
    if not (total := int(moves.sum())):
        return None
    rate, made = int(blunders.sum()) / total, int(blunders.sum())
    if (blunders > 0).sum() >= FEWEST_TELLING_UNITS:
        spread = float(((blunders - rate * moves) ** 2).sum()) * len(moves) / (len(moves) - 1)
        if margin := Z * math.sqrt(spread) / total:
            return Estimate(rate, max(rate - margin, 0), min(rate + margin, 1))
    # Few pairs have a blunder: take the wider of the bounds for pairs and for single moves.
    most = max(int(blunders.max()), 1)  # type: ignore[arg-type]
    tally = dict(blunders.value_counts().rows())
    a_pair, single = conservative_mean(tally, 0, most + 1), win_rate(made, 0, total - made)
    low, high = (bound * len(moves) / total for bound in (a_pair.low, a_pair.high))
    return Estimate(rate, min(low, single.low), min(max(high, single.high), 1))


def _read(path: Path) -> tuple[pl.DataFrame, int]:
    try:
        content = path.read_bytes()
        return pl.read_parquet(content), int(pl.read_parquet_metadata(content)[GAMES_KEY])
    except (OSError, KeyError, pl.exceptions.PolarsError) as error:
        raise ReportError(f"{path} is damaged: delete it, or run with --judge again.") from error


def _side(player: Entry, moves: pl.DataFrame, games: int) -> Judged:
    blunder = pl.col("after") < pl.col("before")
    counts = {"moves": pl.len().cast(pl.Int64), "blunders": blunder.sum().cast(pl.Int64)}
    pairs = moves.group_by(pl.col("game_index") // 2).agg(**counts)
    blunders = moves.filter(blunder)
    drawn = blunders.drop_nulls("picture").unique("picture", maintain_order=True)
    worst = drawn.sort(pl.col("after") - pl.col("before"), maintain_order=True)[:_EXAMPLES]
    values = {1: "a win", 0: "a draw", -1: "a loss"}
    examples = tuple(
        Picture(
            tuple(rows),
            f"{player.label} turns {values[before]} into {values[after]} with the ringed stone "
            f"(game {index:,}, move {number}). A + would have kept it.",
        )
        for index, number, _, before, after, rows in worst.rows()
    )
    return Judged(
        player,
        games,
        moves=len(moves),
        blunders=len(blunders),
        wins_thrown=len(blunders.filter(before=1)),
        rate=blunder_rate(pairs["blunders"], pairs["moves"]),
        by_move=moves.group_by("move_number").agg(**counts),
        examples=examples,
    )
