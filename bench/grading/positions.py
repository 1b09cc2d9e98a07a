"""The positions to ask about: a file's, or a seeded set."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ...kernels.errors import InputError
from ...kernels.game import Deals
from ...kernels.spec import Spec
from ...kernels.word_lists.position_lines import positions_in
from ...kernels.word_lists.text_file import read_text
from ..planning.catalog import make_built_in
from ..playing.referee import Referee
from ..solving import takes_scores
from ._tree import GameTree, Line

MOST_POSITIONS = 1_000_000
_FIRST_DEAL = 1 << 40  # far from those that give the graded strategies their luck
_GAMES_AT_ONCE = 1000
_PATIENCE = 3000  # games in a row that add no position


class Puzzle(NamedTuple):
    text: str  # for `solve`
    line: Line
    node: Any


def read_puzzles(tree: GameTree[Any], path: Path) -> list[Puzzle]:
    """One a line. A position that is given again is asked again."""
    lines, puzzles = read_text(path, "file of positions").splitlines(), []
    if len(lines) > MOST_POSITIONS:
        raise InputError(f"{path.name} has over {MOST_POSITIONS:,} lines: use a part of it.")
    scores = takes_scores(tree.game)
    for number, written in enumerate(lines, 1):
        try:
            for text in positions_in([written], scores):
                puzzles.append(Puzzle(text, line := tree.read(text), tree.end_of(line)))
        except InputError as error:
            raise InputError(f"{path.name}, line {number:,}: {error}") from None
    if not puzzles:
        raise InputError(
            f"{path.name} holds no position: write one a line, as for `playout solve`."
        )
    tree.check_reach(min(len(each.line.moves) for each in puzzles))
    return puzzles


def seeded_puzzles(
    tree: GameTree[Any], seed: int, count: int, report: Callable[[int], None]
) -> list[Puzzle]:
    """Different positions in which some move is a mistake: fewer, if the game runs out of them.

    Each is from a game of its own, so that mistakes are independent. A larger set starts with a
    smaller one.
    """
    chance, seen, puzzles, idle = Random(seed), set(), list[Puzzle](), 0
    for start, moves in _games(tree, seed):
        if len(puzzles) == count or (idle := idle + 1) > _PATIENCE:
            break
        if not (turns := [turn for turn in range(len(moves)) if tree.is_quick_to_solve(turn)]):
            continue
        line = Line(start, tuple(moves[: turns[int(chance.random() * len(turns))]]))
        if (position := tree.position_of(node := tree.end_of(line))) in seen:
            continue
        seen.add(position)
        if any(tree.is_mistake(node, move) for move in tree.legal(node)):
            puzzles.append(Puzzle(tree.text(line), line, node))
            report(len(puzzles))
            idle = 0
    if not puzzles:
        raise InputError(
            f"No position of {tree.game.name} was found that can be solved and in which a move "
            "matters: give some with --positions, or change the game's settings."
        )
    return puzzles


def _games(tree: GameTree[Any], seed: int) -> Iterator[tuple[Any, list[int]]]:
    """Of `tactical`, since random play leaves a win in one move on most boards."""
    game, first = tree.game, _FIRST_DEAL
    referee = Referee(game, [make_built_in(game, Spec("tactical")).load(game)] * game.players)
    while True:
        deals = Deals(seed, first, _GAMES_AT_ONCE)
        played, first = referee.play(deals, keep_moves=True), first + _GAMES_AT_ONCE
        assert played.moves is not None
        for start, moves, turns in zip(
            tree.starts(deals), played.moves, played.columns["turns"], strict=True
        ):
            yield start, moves[:turns].tolist()
