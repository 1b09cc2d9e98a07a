"""The trial of a bot for a board game: a full column, a win, a block."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...kernels.game import Game
from ...kernels.games.boards.board import Board
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.whole_numbers import as_index
from ...strategies.bots.matching import Fit
from ...strategies.bots.shape import Reading, Shape
from ._examiner import Examiner, Failure, Verdict, doubt_between, is_told
from ._positions import Question, nearly_full, wins_and_blocks

_CLEAR_LEAD = 2  # right answers
_SEES_NONE, _SEES_ONE, _SEES_BOTH = range(3)  # of wins and blocks
_MOST_LATE, _SECOND_LOOKS = 8, 6  # readings


@dataclass
class _Paper:
    """One reading's answers. Each way of reading them is marked by itself."""

    examiner: Examiner
    fit: Fit
    asked: list[Question] = field(default_factory=list)
    failure: Failure | None = None  # its first

    def __post_init__(self) -> None:
        shape, tags = self.fit.shape, self.examiner.subject.asked
        ways = shape.ways(tags) if isinstance(shape, Reading) else [shape]
        self._moves = [(way, list[int]()) for way in ways if set(tags) <= set(way.tags)]
        self.way: Shape = self._moves[0][0]
        self.moves: list[int] = []  # by the way with the most legal ones, and -1 for the others

    @property
    def legal(self) -> int:
        return sum(move >= 0 for move in self.moves)

    def right(self, kind: str = "") -> int:
        marked = zip(self.asked, self.moves, strict=True)
        return sum(kind in q.kind and q.right == move >= 0 for q, move in marked)

    def misses(self, kind: str = "") -> int:
        return sum(bool(q.kind) and kind in q.kind for q in self.asked) - self.right(kind)

    @property
    def grade(self) -> int:
        if self.misses() <= _CLEAR_LEAD:
            return _SEES_BOTH
        return _SEES_ONE if min(self.misses("win"), self.misses("block")) <= 1 else _SEES_NONE

    @property
    def is_long_shot(self) -> bool:
        return isinstance(self.way, Reading) and self.way.is_long_shot

    @cached_property
    def resit(self) -> "_Paper":
        """Its answers to other questions, which the luck of the first ones cannot help."""
        paper, grid = _Paper(self.examiner, self.fit), _grid(self.examiner)
        paper._moves = [(self.way, [])]
        all(map(paper.answer, [*wins_and_blocks(grid, 2), *wins_and_blocks(grid, 3)]))
        return paper

    @property
    def is_proved(self) -> bool:
        wins = sum(question.kind == "win" for question in self.asked)
        return not getattr(self.way, "needs_proof", False) or self.right("win") >= wins - 1

    def answer(self, question: Question, brief: bool = False) -> bool:
        """Says whether all its answers so far are legal moves."""
        board, legal = question.board, question.board.get_move_list()
        answer = self.examiner.start(self.fit, board, board.seat_to_move, len(self.asked), brief)(
            board
        )
        self.asked.append(question)
        read = self.examiner.call(self._read, answer, True)
        for place, (_, moves) in enumerate(self._moves):
            moves.append(
                -1 if isinstance(read, Failure) or read[place] not in legal else read[place]
            )
        self.way, self.moves = min(self._moves, key=lambda each: each[1].count(-1))
        if -1 in self.moves and not self.failure:
            is_failure, free = isinstance(answer, Failure), f": {legal} are free, counting from 0"
            self.failure = answer if is_failure else self.examiner.illegal(answer, free)
        return -1 not in self.moves

    def _read(self, answer: Any) -> list[int]:
        moves = [-1] * len(self._moves)
        for place, (way, _) in enumerate(self._moves):
            with suppress(Exception):  # it may have left the board that it got in any state
                moves[place] = as_index(
                    way.read(answer) if isinstance(way, Reading) else answer, 99
                )
        return moves


def choose(examiner: Examiner, game: Game[Any], fits: Iterator[Fit]) -> Verdict:
    papers, clean, late, told = list[_Paper](), list[_Paper](), list[Fit](), None

    def sit_again() -> None:
        """With their whole time: it may think for a fixed time, however easy the position."""
        for fit in late:
            if not (examiner.was_late or clean):
                papers.append(_sit(examiner, fit, clean, brief=False))
        late.clear()

    for fit in fits:
        if is_told(fit):
            told = _Paper(examiner, fit)
            if all(map(told.answer, _easy(examiner)[:2])):
                return Verdict(fit.shape)
        elif _is_settled(clean) or not examiner.has_time or (examiner.was_late and late[2:]):
            break
        elif all(paper.fit.shape.sense != fit.shape.sense for paper in clean):
            papers.append(paper := _sit(examiner, fit, clean, brief=True))
            late += [fit] * bool(paper.failure and paper.failure.is_late)
            if len(late) == _MOST_LATE:
                sit_again()
    sit_again()
    if clean:
        if isinstance((verdict := _best_of(clean)).shape, Reading):
            verdict.shape.prepare(examiner.plain)  # it may refuse a game with a steal
        return verdict
    return _least_bad(examiner, told, sorted(papers, key=lambda paper: -paper.legal))


def opponent_move(board: PlainBoard, chance: random.Random) -> int:
    return chance.choice(board.get_move_list())


def _easy(examiner: Examiner) -> list[Question]:
    return nearly_full(_grid(examiner)) or [Question(PlainBoard(_grid(examiner)))]


def _grid(examiner: Examiner) -> Board:
    assert isinstance(examiner.plain, PlainBoard)
    return examiner.plain.grid


def _sit(examiner: Examiner, fit: Fit, clean: list[_Paper], brief: bool) -> _Paper:
    """It stops at an illegal move, or once it is clearly behind. If not, it joins `clean`."""
    paper, most = _Paper(examiner, fit), min((each.misses() for each in clean), default=99)

    def keeps_up(question: Question) -> bool:
        is_legal = paper.answer(question, brief and bool(clean))
        may_see_one = most > _CLEAR_LEAD and paper.grade >= _SEES_ONE
        return is_legal and (may_see_one or paper.misses() < most + _CLEAR_LEAD)

    easy, hard = _easy(examiner), wins_and_blocks(_grid(examiner))
    if all(paper.answer(question, brief) for question in easy) and all(map(keeps_up, hard)):
        if paper.is_proved:
            clean.append(paper)
        else:
            paper.failure = Failure("", "It missed wins, so the position may not be reaching it.")
    return paper


def _is_settled(clean: list[_Paper]) -> bool:
    return any(paper.misses() < _CLEAR_LEAD for paper in clean)


def _best_of(clean: list[_Paper]) -> Verdict:
    """The likeliest reading, unless another does better than luck would."""
    best = clean[0]
    for paper in clean[1:]:
        best = paper if _outdoes(paper, best) else best
    rivals = [
        paper
        for paper in clean
        if paper.grade >= best.grade
        and (paper.grade == _SEES_ONE or paper.right() > best.right() - _CLEAR_LEAD)
        and paper.is_long_shot <= best.is_long_shot
    ]
    wins, blocks = (sum(q.kind == kind for q in best.asked) for kind in ("win", "block"))
    remark = (
        f"it took {best.right('win')} of {wins} wins, and made {best.right('block')} of {blocks} "
        "blocks"
    )
    rival = next((paper for paper in rivals if paper.moves != best.moves), None)
    return Verdict(best.way, None, remark, doubt_between(best.way, rival.way) if rival else "")


def _outdoes(paper: _Paper, best: _Paper) -> bool:
    leads = paper.right() >= best.right() + _CLEAR_LEAD
    if paper.grade == _SEES_BOTH:
        is_likelier = best.is_long_shot and not paper.is_long_shot
        return leads or best.grade == _SEES_NONE or (is_likelier and paper.misses() < _CLEAR_LEAD)
    if paper.grade > best.grade:
        misses = min(map(paper.resit.misses, ("win", "block")))
        return not paper.resit.failure and misses <= _CLEAR_LEAD
    if not leads or paper.is_long_shot or paper.resit.failure:
        return False
    return paper.resit.right() >= best.resit.right() + 3 * _CLEAR_LEAD


def _least_bad(examiner: Examiner, told: _Paper | None, papers: list[_Paper]) -> Verdict:
    """No reading is faultless. The one that the bot's parameters tell needs one legal move."""
    grid = _grid(examiner)
    questions = [*_easy(examiner), *wins_and_blocks(grid)]
    if told:
        openings = [Question(PlainBoard(grid, moves)) for moves in ([], [0])]
        for question in [*openings, *questions[len(told.asked) :]]:
            if told.legal or examiner.was_late:
                return Verdict(told.fit.shape)
            told.answer(question)
    again = [_Paper(examiner, paper.fit) for paper in papers[:_SECOND_LOOKS]]
    for paper in again:
        for question in questions:
            if not examiner.was_late and len(paper.asked) - paper.legal <= len(questions) // 4:
                paper.answer(question)
    best = max(again, key=lambda paper: (paper.legal, paper.right()), default=None)
    if best and best.failure and best.is_proved and best.legal >= len(questions) * 3 // 4:
        faults = f"{len(questions) - best.legal} of {len(questions)}"
        doubt = f"gave no legal move in {faults} positions of its trial. {best.failure.cause}"
        return Verdict(best.way, doubt=doubt.removesuffix("."))
    likeliest = papers[0] if papers and (papers[0].legal or not (told and told.failure)) else told
    return Verdict(None, likeliest.failure if likeliest else None)
