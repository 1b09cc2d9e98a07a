"""`playout solve` for tic-tac-toe and connect four."""

from collections.abc import Iterable, Iterator, Sized
from concurrent.futures import wait
from typing import Any

from ...kernels.games.boards.board import Board
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.games.boards.notation import Stones, draw_marks, move_number, parse_position
from ...kernels.solver.solver import Solver, solver_for
from ..progress import Progress
from ..threads import in_thread
from . import Options, Solution

_QUICK = 0.1  # seconds; a search that ends within them shows no progress


def solutions(game: BoardGame, positions: Iterable[str], options: Options) -> Iterator[Solution]:
    board = game.board
    board.refuse_steal("The solver")
    parsed: Iterable[tuple[str, Stones]] = ((t, parse_position(board, t)) for t in positions)
    if isinstance(positions, Sized):  # a fault in the last is named before the first is searched
        parsed = list(parsed)
    solver = solver_for(board, options.book)
    for text, position in parsed:
        before = solver.nodes
        future = in_thread(_solution, solver, text, position, options)
        if not wait([future], _QUICK).done:
            with Progress("Solving (Ctrl-C stops)", unit="positions") as progress:
                while not wait([future], _QUICK).done:
                    progress.update(solver.nodes - before)
        yield future.result()


def _solution(solver: Solver, text: str, position: Stones, options: Options) -> Solution:
    board, (mine, theirs, mover) = solver.board, position
    weak = not board.gravity  # tic-tac-toe scores a win as 1, however long it takes
    scores = solver.move_scores(mine, theirs, weak) if options.explain else {}
    score: int | None
    if scores:
        score = max(scores.values())
        best = [move for move in scores if scores[move] == score]
    elif options.score_only:
        score, best = solver.score(mine, theirs, weak), []
    else:
        score, best = solver.best_moves(mine, theirs, weak)
    assert score is not None

    record: dict[str, Any] = {"position": text, "score": score}
    shown = text or '""'
    line = f"{shown} {score}"
    if not options.score_only:
        record["best_moves"] = [move_number(board, move) for move in best]
        moves = ", ".join(map(str, record["best_moves"]))
        outcome = f"{mover} to move {_outcome(score)}"
        line = f"{shown}  score {_signed(score)}  {outcome}  best: {moves}"
    if options.explain:
        record["move_scores"] = {str(move_number(board, m)): value for m, value in scores.items()}
        exact = solver.move_scores(mine, theirs) if weak else scores
        line = "\n".join([line, "", *_picture(board, position), ""])
        line += f"\n  {'Column' if board.gravity else 'Cell':>6}  Score"
        for move, value in scores.items():
            ending = _ending(board, position, exact[move]) + (" (best)" if move in best else "")
            line += f"\n  {move_number(board, move):>6}  {_signed(value):>5}  {ending}"
        line += "\n"
    return Solution(record, line)


def _signed(score: int) -> str:
    return f"{score:+}" if score else "0"


def _outcome(score: int) -> str:
    return "wins" if score > 0 else "loses" if score else "draws"


def _ending(board: Board, position: Stones, score: int) -> str:
    """How the game ends after a move with this score."""
    if not score:
        return "draws"
    winner = position.mine if score > 0 else position.theirs
    moves = (board.cells + 1) // 2 + 1 - abs(score) - winner.bit_count()
    if moves == 1:
        return "wins at once" if score > 0 else "loses to the reply"
    return f"{_outcome(score)} in {moves} moves"


def _picture(board: Board, position: Stones) -> list[str]:
    """The board, with the number of each column or empty cell."""
    marks = {position.mover: position.mine, "O" if position.mover == "X" else "X": position.theirs}
    rows = [list(row) for row in draw_marks(board, marks)]
    if board.gravity:
        rows.append([str(move_number(board, move)) for move in range(board.columns)])
    else:
        for move in range(board.cells):
            row, column = divmod(move, board.columns)
            rows[row][column] = rows[row][column].replace(".", str(move))
    width = max(len(mark) for row in rows for mark in row)
    return ["  " + " ".join(mark.rjust(width) for mark in row) for row in rows]
