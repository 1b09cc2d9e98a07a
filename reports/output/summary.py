"""The summary as data: one row a matchup, a rating, a paired difference or an entry."""

import math
from collections.abc import Callable
from pathlib import Path
from warnings import warn

import polars as pl

from ..analysis.differences import Difference
from ..analysis.game_results import GameResults
from ..analysis.results import Result
from ..analysis.run_analysis import Analysis, analyse
from ..analysis.sweeps import as_asked
from ..analysis.tournament import Tournament, tournament
from ..analysis.tuning_parts import part_columns
from ..folder.manifest import as_unicode
from ..folder.matchup_table import ROLES, matchup_table
from ..statistics.intervals import Estimate
from ..wording.cautions import run_warnings
from ..wording.roster import problem

_BLUNDER_KEYS = [
    f"{side}blunder_{key}" for side in ("", "opponent_") for key in ("rate", "low", "high")
]
SCHEMA = pl.Schema(
    {
        "matchup": pl.Int32,
        **dict.fromkeys(["game", "strategy", "opponent"], pl.String),
        **dict.fromkeys(["games", "wins", "draws", "losses"], pl.Int64),
        **dict.fromkeys(["forfeits", "opponent_forfeits"], pl.Int64),
        **dict.fromkeys(["score", "low", "high"], pl.Float64),
        "first_player_wins": pl.Int64,
        **dict.fromkeys(["mean_turns", "mean_points", "points_low", "points_high"], pl.Float64),
        **dict.fromkeys(["elo", "elo_low", "elo_high", "games_per_second"], pl.Float64),
        **dict.fromkeys(["seconds_per_move", "opponent_seconds_per_move"], pl.Float64),
        **dict.fromkeys(["planned_games", "distinct_games", "fingerprinted_games"], pl.Int64),
        **dict.fromkeys(_BLUNDER_KEYS, pl.Float64),
        **dict.fromkeys(["judged_moves", "opponent_judged_moves"], pl.Int64),
        **dict.fromkeys(["game_spec", "strategy_spec", "opponent_spec"], pl.String),
    }
)
RATINGS_SCHEMA = pl.Schema(
    {
        **dict.fromkeys(["game", "strategy"], pl.String),
        "rank": pl.Int32,
        **dict.fromkeys(["elo", "elo_low", "elo_high", "score"], pl.Float64),
        "games": pl.Int64,
        "anchor": pl.String,
    }
)
DIFFERENCES_SCHEMA = pl.Schema(
    {
        **dict.fromkeys(["game", "strategy", "other", "opponent", "metric"], pl.String),
        **dict.fromkeys(["difference", "low", "high", "p"], pl.Float64),
        "clear": pl.Boolean,
        **dict.fromkeys(["games", "comparisons"], pl.Int64),
    }
)
ROSTER_SCHEMA = pl.Schema(
    {
        **dict.fromkeys(["entry", "strategy", "status"], pl.String),
        "rank": pl.Int32,
        "score": pl.Float64,
        **dict.fromkeys(["games", "forfeits"], pl.Int64),
        "seconds_per_move": pl.Float64,
        "problem": pl.String,
    }
)


def read_frame(
    folder: Path, frame_of: Callable[[Analysis], pl.DataFrame], told: set[str] | None = None
) -> pl.DataFrame:
    """For a public function, whose caller gets the warnings not yet in `told`, which gains them."""
    analysis, told = analyse(folder), set() if told is None else told
    for caution in run_warnings(analysis):
        if caution not in told:
            warn(caution, stacklevel=3)
            told.add(caution)
    return frame_of(analysis)


def summary_frame(analysis: Analysis) -> pl.DataFrame:
    """The columns of SCHEMA, then one for each parameter: game.lives, strategy.depth, ...

    A tuning has `part` and `stage` between the two.
    """
    results = pl.DataFrame([_row(result) for result in analysis.results], schema=SCHEMA)
    if analysis.tuning:
        results = results.hstack(part_columns(analysis.manifest.matchups))
    return results.hstack(matchup_table(analysis.manifest).drop("matchup", *ROLES))


def ratings_of(game: GameResults) -> Tournament | None:
    """Unlike `game.tournament`, this also rates just two strategies."""
    if game.tournament:
        return game.tournament
    return tournament(as_asked(game.ranked), game.claims, fewest_players=2)


def ratings_frame(analysis: Analysis) -> pl.DataFrame:
    rows = []
    for game in analysis.games:
        ratings = rated.ratings if (rated := ratings_of(game)) else ()
        anchor = next((each.player.stored_label for each in ratings if each.is_anchor), None)
        rows += [
            {
                "game": game.game.label,
                "strategy": each.player.stored_label,
                "rank": rank,
                **_keys(each.elo if each.is_known else None, "elo", "elo_low", "elo_high"),
                "score": each.score,
                "games": each.games,
                "anchor": anchor,
            }
            for rank, each in enumerate(ratings, 1)
        ]
    return pl.DataFrame(rows, schema=RATINGS_SCHEMA)


def differences_frame(analysis: Analysis) -> pl.DataFrame:
    rows = []
    for game in analysis.games:
        for field in game.fields:
            rows += [_difference_row(each, "score") for each in field.differences]
            rows += [_difference_row(each, "points") for each in field.point_differences]
    return pl.DataFrame(rows, schema=DIFFERENCES_SCHEMA)


def roster_frame(analysis: Analysis) -> pl.DataFrame:
    rows = [
        {
            "entry": line.submission.name,
            "strategy": line.player.entry.stored_label if line.player else None,
            "status": line.status,
            "rank": line.mark.rank,
            "score": line.mark.score,
            "games": line.player.games if line.player else 0,
            "forfeits": line.player.forfeits.total() if line.player else 0,
            "seconds_per_move": line.player.seconds_per_move if line.player else None,
            "problem": problem(line),
        }
        for line in analysis.roster.lines
    ]
    return pl.DataFrame(rows, schema=ROSTER_SCHEMA)


def _difference_row(difference: Difference, metric: str) -> dict[str, object]:
    ahead, behind = difference.ahead, difference.behind
    opponent = ahead.matchup.opponent
    repeats = ahead.repeats or behind.repeats
    return {
        "game": ahead.matchup.game.label,
        "strategy": ahead.matchup.strategy.stored_label,
        "other": behind.matchup.strategy.stored_label,
        "opponent": opponent.stored_label if opponent else None,
        "metric": metric,
        **_keys(difference.gap, "difference", "low", "high"),
        "p": None if repeats else difference.adjusted_p,
        "clear": difference.is_clear and not repeats,
        "games": difference.games,
        "comparisons": difference.comparisons,
    }


def _row(result: Result) -> dict[str, object]:
    matchup, opponent = result.matchup, result.matchup.opponent
    own, other = result.judged or (None, None)
    return {
        "matchup": matchup.number,
        "game": matchup.game.label,
        "strategy": matchup.strategy.stored_label,
        "opponent": opponent.stored_label if opponent else None,
        "games": result.games,
        "wins": result.wins,
        "draws": result.draws,
        "losses": result.losses,
        "forfeits": result.own_forfeits,
        "opponent_forfeits": result.opponent_forfeits,
        **_keys(result.score, "score", "low", "high"),
        "first_player_wins": result.first_player_wins,
        "mean_turns": result.mean_turns,
        **_keys(result.points, "mean_points", "points_low", "points_high"),
        **_keys(result.elo, "elo", "elo_low", "elo_high"),
        "games_per_second": result.games_per_second,
        "seconds_per_move": result.seconds_per_move,
        "opponent_seconds_per_move": result.opponent_seconds_per_move,
        "planned_games": matchup.games,
        "distinct_games": result.distinct_games,
        "fingerprinted_games": result.variety.games or None,
        **_keys(own.rate if own else None, *_BLUNDER_KEYS[:3]),
        **_keys(other.rate if other else None, *_BLUNDER_KEYS[3:]),
        "judged_moves": own.moves if own else None,
        "opponent_judged_moves": other.moves if other else None,
        "game_spec": as_unicode(matchup.game.spec),
        "strategy_spec": as_unicode(matchup.strategy.spec),
        "opponent_spec": as_unicode(opponent.spec) if opponent else None,
    }


def _keys(estimate: Estimate | None, *names: str) -> dict[str, float | None]:
    """Null where there is no estimate, and where it is unbounded."""
    values = (estimate.value, estimate.low, estimate.high) if estimate else (math.nan,) * 3
    return {
        name: value if math.isfinite(value) else None
        for name, value in zip(names, values, strict=True)
    }
