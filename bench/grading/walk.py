"""Plays every line that an opponent could play against a strategy, shortest first.

A bot that may remember its game, or look at the order of the moves, plays each line from the start.
For any other strategy, lines that reach the same position are walked on as one.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, NamedTuple

from ...kernels.game import Deals
from ...reports.folder.chunks import Forfeit
from ._tree import GameTree, Line
from .answers import Answer, Question

MOST_POSITIONS = 200_000  # that a walk passes through
MOST_LINES = 10_000  # that are played from the start. Past these, lines are merged for any bot
_DEALS = 20_000  # to find the starts of a game that draws them
_FEWEST_REPEATS = 300  # questions, in the search for a bot's use of chance


class Loss(NamedTuple):
    seat: int
    line: Line
    fault: Forfeit | None = None  # it forfeits at the line's end


class _Branch(NamedTuple):
    seat: int  # the strategy's
    line: Line
    node: Any


class TooManyLines(Exception):
    pass


@dataclass(frozen=True)
class Walked:
    shortest: Loss | None
    avoidable: Loss | None  # the shortest from a start and seat that best play would not lose
    starts: int
    deterministic: bool
    is_tested: bool  # that was found by asking again, and not declared
    gap: str | None  # why the lines that were walked may not be all, even so

    @property
    def is_proof(self) -> bool:
        return self.deterministic and bool(self.shortest or not self.gap)


class Walk:
    def __init__(
        self,
        tree: GameTree[Any],
        ask: Callable[[Sequence[Question]], Iterator[Answer]],
        has_memory: bool,
    ) -> None:
        self._tree, self._ask, self._has_memory = tree, ask, has_memory
        self._moves: dict[Question, int] = {}
        self._faults: list[Question] = []
        self._strayed = self._merged = False

    def run(self, deterministic: bool | None) -> Walked:
        """With None, asking again under other luck tells whether it is `deterministic`."""
        tree = self._tree
        starts = Counter(tree.starts(Deals(0, 0, _DEALS if tree.starts_at_random else 1)))
        roots = [
            _Branch(seat, Line(start), start)
            for start in starts
            if tree.result(start) is None
            for seat in range(tree.game.players)
        ]
        shortest = avoidable = self._first_loss(roots)
        if shortest and tree.worth(shortest.line.start, shortest.seat) < 0:
            avoidable = self._first_loss([r for r in roots if tree.worth(r.node, r.seat) >= 0])
        if is_tested := deterministic is None:
            deterministic = not self._strayed and self._repeats_itself()
        gap = None
        if tree.starts_at_random and min(starts.values()) < 5:
            gap = "the game may have more starts than were found"
        elif self._merged and self._has_memory:
            gap = "there were too many lines to try every order of moves"
        return Walked(shortest, avoidable, len(starts), bool(deterministic), is_tested, gap)

    def _first_loss(self, level: list[_Branch]) -> Loss | None:
        tree, passed = self._tree, 0
        while level:
            own = [each for each in level if tree.seat(each.node) == each.seat]
            self._merged |= not self._has_memory or len(self._moves) + len(own) > MOST_LINES
            if self._merged:
                level = list({(each.seat, each.node): each for each in level[::-1]}.values())[::-1]
                own = [each for each in level if tree.seat(each.node) == each.seat]
            if (passed := passed + len(level)) > MOST_POSITIONS:
                raise TooManyLines
            new = [question for question in map(self._question, own) if question not in self._moves]
            for question, answer in zip(new, self._ask(new), strict=True):
                self._strayed |= answer.strayed or answer.fault is Forfeit.TIME_OUT
                if answer.move is None:
                    self._faults.append(question)
                    return Loss(question.seat, question.line, answer.fault)
                self._moves[question] = answer.move
            longer = []
            for branch in level:
                seat, line, node = branch
                is_own = tree.seat(node) == seat
                for move in [self._moves[self._question(branch)]] if is_own else tree.legal(node):
                    if (result := tree.result(child := tree.after(node, move))) is None:
                        longer.append(_Branch(seat, line.then(move), child))
                    elif result == (1 if seat else -1):
                        return Loss(seat, line.then(move))
                if len(longer) > 10 * MOST_POSITIONS:
                    raise TooManyLines
            level = longer
        return None

    def _question(self, branch: _Branch) -> Question:
        return Question(branch.line, branch.seat, 0, replays=self._has_memory)

    def _repeats_itself(self) -> bool:
        moves = self._moves.items()
        known: list[tuple[Question, int | None]] = [(question, None) for question in self._faults]
        known += islice(cycle(moves), max(len(moves), _FEWEST_REPEATS))
        again = [question._replace(deal=deal) for deal, (question, _) in enumerate(known, 1)]
        pairs = zip(known, self._ask(again), strict=True)
        return all(answer.move == move and not answer.strayed for (_, move), answer in pairs)
