"""Grades for programs: the records of `playout grade --format json`."""

from typing import Any

from ._tree import GameTree, Line
from .grades import Grade, Grading
from .marks import Count
from .walk import Loss

NESTED = "stages", "simplest_mistakes", "avoidable_loss"  # which CSV leaves out


def records(grading: Grading) -> list[dict[str, Any]]:
    return [_record(grading.tree, grading.game, each) for each in grading.grades]


def _record(tree: GameTree[Any], game: str, grade: Grade) -> dict[str, Any]:
    marks, walked = grade.marks, grade.walked
    shortest = _loss(tree, walked.shortest) if walked and walked.shortest else {}
    return {
        "game": game,
        "strategy": grade.label,
        **_count(marks.total),
        "faults": sum(map(len, marks.faults.values())),
        "problem": grade.problem,
        "unbeaten": walked and not walked.shortest,
        **{f"losing_{key}": shortest.get(key) for key in ("line", "seat", "start", "forfeit")},
        "deterministic": walked and walked.deterministic,
        "proof": walked and walked.is_proof,
        "avoidable_loss": walked and walked.avoidable and _loss(tree, walked.avoidable),
        "stages": [
            {"first_move": stage[0], "last_move": stage[-1], **_count(count)}
            for stage, count in marks.stages.items()
        ],
        "simplest_mistakes": [
            {
                "position": each.puzzle.text,
                "move": tree.number(each.move),
                "best_moves": list(map(tree.number, each.best_moves)),
                "before": each.before,
                "after": each.after,
            }
            for each in marks.simplest
        ],
    }


def _count(count: Count) -> dict[str, Any]:
    rate = count.rate
    return count._asdict() | {
        "mistake_rate": rate and rate.value,
        "mistake_low": rate and rate.low,
        "mistake_high": rate and rate.high,
    }


def _loss(tree: GameTree[Any], loss: Loss) -> dict[str, Any]:
    return {
        "line": list(map(tree.number, loss.line.moves)),
        "seat": loss.seat,
        "start": tree.text(Line(loss.line.start)) if tree.starts_at_random else None,
        "forfeit": int(loss.fault or 0),
    }
