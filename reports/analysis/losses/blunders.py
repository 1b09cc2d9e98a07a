"""Blunder rates, from the moves that the solver graded."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ...folder.chunks import Chunk
from ...folder.judged_moves import judged_indexes, judged_name, read_grades
from ...folder.manifest import Entry, Matchup
from ...folder.stored_games import read_columns
from ...statistics.intervals import FEWEST_TELLING_UNITS, Estimate, Z, conservative_mean, win_rate
from .lost_games import Losses, losses_of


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
    losses: Losses
    has_opening: bool  # moves were made before the first that was graded


def read_judged(folder: Path, matchup: Matchup, chunks: Sequence[Chunk]) -> tuple[Judged, ...]:
    if not (path := folder / judged_name(matchup)).exists():
        return ()
    moves, games = read_grades(path)
    columns = {"game_index": pl.Int64, "outcome": pl.Int8, "forfeit": pl.Int8}
    indexes = judged_indexes(matchup, games)
    parts = (
        read_columns(each, columns).filter(pl.col("game_index").is_in(inside))
        for each in chunks
        if (
            inside := list(
                indexes[bisect_left(indexes, each.start) : bisect_left(indexes, each.stop)]
            )
        )
    )
    endings = pl.concat([pl.DataFrame(schema=columns), *parts], how="diagonal_relaxed")
    sides = zip(matchup.players, (True, False), strict=False)
    return tuple(_side(player, own, moves, endings, games) for player, own in sides)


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


def _side(
    player: Entry, own: bool, graded: pl.DataFrame, endings: pl.DataFrame, games: int
) -> Judged:
    moves = graded.filter(by_strategy=own)
    blunder = pl.col("after") < pl.col("before")
    counts = {"moves": pl.len().cast(pl.Int64), "blunders": blunder.sum().cast(pl.Int64)}
    pairs = moves.group_by(pl.col("game_index") // 2).agg(**counts)
    blunders = moves.filter(blunder)
    return Judged(
        player,
        games,
        moves=len(moves),
        blunders=len(blunders),
        wins_thrown=len(blunders.filter(before=1)),
        rate=blunder_rate(pairs["blunders"], pairs["moves"]),
        by_move=moves.group_by("move_number").agg(**counts),
        losses=losses_of(graded, endings, own),
        has_opening=len(graded) > 0 and 1 not in graded["move_number"],
    )
