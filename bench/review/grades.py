"""One game's grades, with the best moves, and the move that threw it away."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...kernels.game import Deals, Game
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.games.boards.notation import position_text
from ...kernels.games.custom.frames import SEAT
from ...kernels.solver.grading import Grade, grade_with_best
from ...kernels.solver.opening_book import BOOK_BOARD
from ...kernels.solver.solver import search_size
from ...kernels.solver.state_graph import graph_for
from ...kernels.spec import parse_spec
from ...reports.wording.shell import shell_line

_QUICK_SEARCH = 1e9  # by `search_size`: takes in 5 x 5 and 6 x 4
_VALUES = {1: "win", 0: "draw", -1: "loss"}
_OF_THE_DEAL = "opening", "openings", "balanced"  # parameters that `solve` has no use for


class Graded(NamedTuple):
    grade: Grade
    best: Sequence[int]  # the moves that keep `grade.before`, where they are known and it matters
    position: str  # before the move, as `solve` reads it

    @property
    def is_mistake(self) -> bool:
        return self.grade.after < self.grade.before

    @property
    def words(self) -> str:
        before, after = _VALUES[self.grade.before], _VALUES[self.grade.after]
        if self.is_mistake:
            return f"turns a {before} into a {after}"
        return "is already lost" if self.grade.before < 0 else f"keeps the {before}"


def is_quick_to_grade(game: Game[Any]) -> bool:
    if not isinstance(game, BoardGame) or game.board.steal:
        return False
    return game.board == BOOK_BOARD or search_size(game.board, 0) <= _QUICK_SEARCH


def graded_moves(game: Any, deals: Deals, moves: Sequence[int], first: int) -> dict[int, Graded]:
    """By turn, from `first` on. The grades are those that the judge gives."""
    if isinstance(game, BoardGame):
        return {
            grade.turn: Graded(grade, best, position_text(game.board, moves[: grade.turn]))
            for grade, best in grade_with_best(game.board, moves, first)
        }
    graph, batch, graded = graph_for(game, "--judge"), game.start(deals), {}
    for turn in range(first, len(moves)):
        frame = batch.frames[0]
        values = {move: int(np.sign(score)) for move, score in graph.move_scores(frame).items()}
        grade = Grade(turn, frame.item(SEAT), max(values.values()), values[moves[turn]])
        best = [move for move, value in values.items() if value == grade.before >= 0]
        graded[turn] = Graded(grade, best, str(frame[game.engine.state_at :].tolist()))
        batch.step(np.array(moves[turn : turn + 1], game.move_type))
    return graded


def turning_point(graded: dict[int, Graded], loser: int | None) -> Graded | None:
    """The last mistake, after which the result stood. A forfeit may have overturned it."""
    last = next((each for each in reversed(graded.values()) if each.is_mistake), None)
    if last is None or loser is None:
        return last
    return last if (last.grade.seat, last.grade.after) == (loser, -1) else None


def solve_command(game: Game[Any], spec: str, position: str) -> str:
    if isinstance(game, BoardGame):
        asked = parse_spec(spec)
        kept = {name: value for name, value in asked.arguments.items() if name not in _OF_THE_DEAL}
        spec = replace(asked, arguments=kept).text
    return shell_line(["playout", "solve", spec, position, "--explain"])
