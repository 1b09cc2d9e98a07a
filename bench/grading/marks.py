"""Marks a strategy's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...reports.folder.chunks import Forfeit
from ...reports.statistics.intervals import Estimate, win_rate
from ._tree import GameTree
from .answers import Answer
from .positions import Puzzle

_STAGES = 3
_SIMPLEST = 3


class Count(NamedTuple):
    positions: int
    mistakes: int

    @property
    def rate(self) -> Estimate | None:
        right = self.positions - self.mistakes
        return win_rate(self.mistakes, 0, right) if self.positions else None


class Mistake(NamedTuple):
    puzzle: Puzzle
    move: int
    before: int  # +1 or 0, for the mover
    after: int
    best_moves: list[int]
    depth: int | None  # 1 if it misses a win at once, 2 if it loses to the reply or at once


@dataclass(frozen=True)
class Marks:
    """A fault loses the game, so it is a mistake in any position."""

    total: Count
    stages: dict[range, Count]  # by move number, from 1
    faults: dict[Forfeit, list[Puzzle]]
    simplest: list[Mistake]


def stages_of(tree: GameTree[Any], puzzles: Sequence[Puzzle]) -> list[range]:
    """Equal parts of the game, less those that have no position."""
    numbers = {len(each.line.moves) + 1 for each in puzzles}
    longest = tree.longest or max(numbers)
    edges = [1 + longest * k // _STAGES for k in range(_STAGES + 1)]
    return [stage for stage in map(range, edges, edges[1:]) if any(n in stage for n in numbers)]


def mark(tree: GameTree[Any], puzzles: Sequence[Puzzle], answers: Sequence[Answer]) -> Marks:
    """The answers may stop short."""
    faults, wrong = dict[Forfeit, list[Puzzle]](), list[tuple[Puzzle, int]]()
    for puzzle, answer in zip(puzzles, answers, strict=False):
        if answer.fault:
            faults.setdefault(answer.fault, []).append(puzzle)
        elif answer.move is not None and tree.is_mistake(puzzle.node, answer.move):
            wrong.append((puzzle, answer.move))
    asked = puzzles[: len(answers)]
    failed = [puzzle for puzzle, _ in wrong] + [each for some in faults.values() for each in some]
    stages = {
        stage: Count(*(sum(len(p.line.moves) + 1 in stage for p in ps) for ps in (asked, failed)))
        for stage in stages_of(tree, puzzles)
    }
    different = {puzzle.node: (puzzle, move) for puzzle, move in wrong}.values()
    ranked = sorted(different, key=lambda each: _difficulty(tree, *each))
    simplest = [_explained(tree, *each) for each in ranked[:_SIMPLEST]]
    return Marks(Count(len(asked), len(failed)), stages, faults, simplest)


def _difficulty(tree: GameTree[Any], puzzle: Puzzle, move: int) -> tuple[int, int]:
    """A shallow mistake is plainest on an empty board, and a deep one near the game's end."""
    depth, made = _depth(tree, puzzle, move), len(puzzle.line.moves)
    return (depth, made) if depth else (3, -made)


def _depth(tree: GameTree[Any], puzzle: Puzzle, move: int) -> int | None:
    def can_end(node: Any, result: int) -> bool:
        return any(tree.result(tree.after(node, each)) == result for each in tree.legal(node))

    seat, child = tree.seat(puzzle.node), tree.after(puzzle.node, move)
    win = -1 if seat else 1
    if can_end(puzzle.node, win):
        return 1
    if (result := tree.result(child)) is not None:
        return 2 if result == -win else None
    return 2 if tree.seat(child) != seat and can_end(child, -win) else None


def _explained(tree: GameTree[Any], puzzle: Puzzle, move: int) -> Mistake:
    node, seat = puzzle.node, tree.seat(puzzle.node)
    values = tree.worth(node, seat), tree.worth(tree.after(node, move), seat)
    best = [each for each in tree.legal(node) if not tree.is_mistake(node, each)]
    return Mistake(puzzle, move, *values, best, _depth(tree, puzzle, move))
