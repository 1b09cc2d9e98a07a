"""`judged/<matchup>.parquet`: the moves that the solver graded."""

from collections.abc import Sequence
from itertools import count
from math import gcd
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import ReportError
from .manifest import Matchup

SCHEMA: dict[str, Any] = {
    "game_index": pl.Int64,
    "move_number": pl.Int16,  # from 1, opening moves included
    "by_strategy": pl.Boolean,
    "before": pl.Int8,  # +1, 0 or -1 for the mover, with best play
    "after": pl.Int8,
    "picture": pl.List(pl.String),  # of some blunders
}
GAMES_KEY = "playout_judged_games"  # in the file's metadata
_GOLDEN = 0.618034  # steps of this share of a circle leave the most even gaps


def judged_name(matchup: Matchup) -> str:
    return f"judged/{matchup.number:04d}.parquet"


def judged_indexes(matchup: Matchup, games: int) -> Sequence[int]:
    """The first games. An exact run's openings are in order, so there pairs are taken all over."""
    deals = matchup.games_due // 2
    if not matchup.exact or games >= 2 * deals:
        return range(games)
    stride = next(each for each in count(round(deals * _GOLDEN)) if gcd(each, deals) == 1)
    return sorted(2 * (k // 2 * stride % deals) + k % 2 for k in range(games))


def judged_games(folder: Path, matchup: Matchup) -> int:
    """How many of a matchup's games have been graded. A damaged file holds none."""
    try:
        return read_grades(folder / judged_name(matchup))[1]
    except ReportError:
        return 0


def read_grades(path: Path) -> tuple[pl.DataFrame, int]:
    """The moves, and how many games they cover."""
    try:
        content = path.read_bytes()
        return pl.read_parquet(content), int(pl.read_parquet_metadata(content)[GAMES_KEY])
    except (OSError, KeyError, pl.exceptions.PolarsError) as error:
        raise ReportError(f"{path} is damaged: delete it, or run with --judge again.") from error
