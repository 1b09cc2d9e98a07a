"""`run --judge`: the solver grades every move in some of each matchup's games."""

import io
from functools import partial
from typing import Any

import polars as pl

from ...kernels.game import Deals, Game
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.solver.grading import draw_blunder, grade_moves
from ...kernels.solver.solver import solver_for
from ...kernels.solver.state_graph import graph_for
from ...reports.folder.judged_moves import (
    GAMES_KEY,
    SCHEMA,
    judged_games,
    judged_indexes,
    judged_name,
)
from ..planning.plan import Planned
from ..progress import Progress, warn
from ..store.run_folder import RunFolder, stored_lineup
from ..threads import interruptibly
from ..workers.parallel import parallel
from .past_games import Wanted, past_games

_DRAWN_GAMES = 20  # of a matchup; finding the better moves costs a search for each
_TASKS_A_MATCHUP = 25


def judge_run(folder: RunFolder, planned: list[Planned], jobs: int) -> None:
    stored, wanted = {matchup.key: matchup for matchup in folder.manifest.matchups}, []
    for item in planned:
        matchup = stored[item.matchup.key]
        if judged_games(folder.path, matchup) < (count := min(item.judged, matchup.games_due)):
            lineup = stored_lineup(folder.path, matchup, item.lineup)
            wanted.append(Wanted(matchup, lineup, judged_indexes(matchup, count)))
    seed = folder.manifest.seed
    past = past_games(folder.path, seed, wanted, jobs)
    total, done = sum(len(each.indexes) for each in wanted), 0
    with Progress("Judging", total, "games") as progress, parallel(jobs) as spread:
        for (matchup, lineup, indexes), games in zip(wanted, past, strict=True):
            game, rows = lineup.game, games.sound().select("game_index", "moves")
            if differing := len(indexes) - len(rows):
                warn(
                    f"{matchup.title}: {differing:,} of {len(indexes):,} games went otherwise when "
                    "played again, and are not judged: use --record moves to judge them all."
                )
            if isinstance(game, BoardGame):
                interruptibly(solver_for(game.board).score, 0, 0, True, 1)  # compiled here, once
            parts = rows.iter_slices(len(rows) // _TASKS_A_MATCHUP + 1)
            graded = [pl.DataFrame(schema=SCHEMA)]
            for moves in spread(
                partial(_grade, game, seed, matchup.exact), [part.rows() for part in parts]
            ):
                graded.append(moves)
                progress.update(done := done + moves["game_index"].n_unique())
            content, whole = io.BytesIO(), pl.concat(graded).sort("game_index", "move_number")
            whole.write_parquet(content, metadata={GAMES_KEY: str(len(indexes))})
            folder.write(judged_name(matchup), content.getvalue())


def _grade(game: Game[Any], seed: int, exact: bool, played: list[Any]) -> pl.DataFrame:
    rows = []
    for index, moves in played:
        deal, strategy_seat = divmod(index, game.players)
        deals, pictures = Deals(seed, deal, 1, exact), {}
        if isinstance(game, BoardGame):
            [start] = game.plain_games(deals)
            grades = grade_moves(game.board, moves, len(start.moves))
            last = {each.seat: each for each in grades if each.after < each.before}.values()
            if index < _DRAWN_GAMES:
                pictures = {each: draw_blunder(game.board, moves, each) for each in last}
        else:
            grades = graph_for(game, "--judge").grades(deals, moves)
        for grade in grades:
            turn, seat, *values = grade
            rows.append((index, turn + 1, seat == strategy_seat, *values, pictures.get(grade)))
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")
