"""`playout solve` for a user's `Rules`."""

from collections.abc import Iterable, Iterator, Sized

from ...kernels.game import Array
from ...kernels.games.custom.custom_game import CustomGame
from ...kernels.games.custom.frames import SEAT
from ...kernels.games.custom.notation import frame_for, move_name, shown
from ...kernels.solver.state_graph import SOON, StateGraph
from ...reports.wording.digits import counted
from ...reports.wording.user_text import printable
from ..progress import waiting
from . import Options, Solution

TAKES_SCORES = False  # `2 5` is two moves


def solutions(game: CustomGame, positions: Iterable[str], options: Options) -> Iterator[Solution]:
    graph = StateGraph(game, "solve")
    parsed: Iterable[tuple[str, Array]] = ((text, frame_for(game, text)) for text in positions)
    if isinstance(positions, Sized):  # a fault in the last is named before the first is searched
        parsed = list(parsed)
    for text, frame in parsed:
        yield _solution(game, text, frame, waiting("Solving", graph.move_scores, frame), options)


def _solution(
    game: CustomGame, text: str, frame: Array, scores: dict[int, int], options: Options
) -> Solution:
    values = {move: (score > 0) - (score < 0) for move, score in scores.items()}
    value = max(values.values())
    best = [move for move in values if values[move] == value]
    record = {"position": text, "score": value}
    label = text or '""'
    lines = [f"{label}  score {value:+}".replace("score +0", "score 0")]
    if not options.score_only:
        record["best_moves"] = best
        mover = ("the first player", "the second player")[frame[SEAT]]
        who = mover if game.players == 2 and "to_move" in game.members else "the mover"
        names = ", ".join(move_name(game, move) for move in best)
        lines[0] += f"  {who} {_ending(max(scores.values()))}  best: {names}"
    if options.explain:
        record["move_scores"] = {str(move): each for move, each in values.items()}
        lines += ["", *(f"  {line}" for line in shown(game, frame)), ""]
        for move, score in scores.items():
            lines.append(
                f"  {move_name(game, move):>6}  {_ending(score)}{' (best)' * (move in best)}"
            )
        lines.append("")
    return Solution(record, "\n".join(map(printable, lines)))


def _ending(score: int) -> str:
    """Both sides' moves count."""
    moves = counted(SOON - abs(score), "move")
    return f"{'wins' if score > 0 else 'loses'} in {moves}" if score else "draws"
