"""`run --judge`: the solver grades every move of each matchup's first games."""

from __future__ import annotations

import io
from collections import defaultdict
from typing import Any, cast

import polars as pl

from ...kernels.games.boards.board_game import BoardGame
from ...kernels.solver.grading import draw_blunder, grade_moves
from ...kernels.solver.solver import solver_for
from ...reports.folder.judged_moves import GAMES_KEY, SCHEMA, judged_games, judged_name
from ..planning.plan import Planned
from ..progress import Progress
from ..store.run_folder import RunFolder, stored_lineup
from ..threads import interruptibly
from ..workers.backlog import Pending
from ..workers.parallel import spread
from .past_games import rerun

_DRAWN_GAMES = 20  # of a matchup; finding the better moves costs a search for each
_TASKS_A_MATCHUP = 25


def judge_run(folder: RunFolder, planned: list[Planned], jobs: int) -> None:
    stored = {matchup.key: matchup for matchup in folder.manifest.matchups}
    matchups, wanted = {}, []
    for item in planned:
        matchup = matchups[stored[item.matchup.key].number] = stored[item.matchup.key]
        if judged_games(folder.path, matchup) < item.judged:
            lineup = stored_lineup(folder.path, matchup, item.lineup)
            wanted.append(Pending(matchup.number, lineup, matchup.exact, [(0, item.judged)]))
    games = {pending.number: cast(BoardGame, pending.lineup.game) for pending in wanted}
    rows = rerun(folder.seed, wanted, jobs)
    tasks = [
        (number, games[number], part.select("game_index", "moves").rows())
        for number, frame in rows.items()
        for part in frame.iter_slices(-(-len(frame) // _TASKS_A_MATCHUP))
    ]
    graded: dict[int, list[pl.DataFrame]] = defaultdict(list)
    left = {number: len(frame) for number, frame in rows.items()}
    total = sum(left.values())
    with Progress("Judging", total, "games") as progress:
        for game in set(games.values()):  # compiled here, once
            interruptibly(solver_for(game.board).score, 0, 0, True, 1)
        for place, moves in spread(_grade, tasks, jobs):
            number, _, part = tasks[place]
            graded[number].append(moves)
            left[number] -= len(part)
            progress.update(total - sum(left.values()))
            if not left[number]:
                content = io.BytesIO()
                whole = pl.concat(graded.pop(number)).sort("game_index", "move_number")
                whole.write_parquet(content, metadata={GAMES_KEY: str(len(rows[number]))})
                folder.write(judged_name(matchups[number]), content.getvalue())


def _grade(task: tuple[int, BoardGame, list[Any]]) -> pl.DataFrame:
    _, game, played = task
    rows = []
    for index, moves in played:
        grades = grade_moves(game.board, moves, game.opening)
        blunders = [grade for grade in grades if grade.after < grade.before]
        last_of_each_seat = {grade.turn % 2: grade for grade in blunders}.values()
        for grade in grades:
            drawn = index < _DRAWN_GAMES and grade in last_of_each_seat
            picture = draw_blunder(game.board, moves, grade) if drawn else None
            by_strategy = grade.turn % 2 == index % 2
            rows.append((index, grade.turn + 1, by_strategy, grade.before, grade.after, picture))
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")
