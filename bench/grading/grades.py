"""`playout grade`, from specs to each strategy's grade."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.plugins import find_plugin
from ...reports.folder.chunks import Forfeit
from ...reports.folder.manifest import as_unicode
from ...reports.wording.user_text import printable
from ...strategies.bots.user_bot import UserBot
from ...strategies.engines.engine import Engine
from ..planning.bot_finder import BotFinder, introduce_bots, is_bot
from ..planning.catalog import make_built_in, make_game
from ..planning.experiment import Experiment
from ..planning.plan import MOST_MATCHUPS
from ..planning.roll import Roll
from ..playing.lineup import Lineup
from ..progress import Progress, waiting, warn
from ..supervision.retirement import Standing, remedy
from ..threads import interruptibly
from ..workers.processes import idle_processes
from ._tree import GameTree
from .answers import Answer, Question
from .asking import Askers
from .marks import Marks, mark
from .positions import MOST_POSITIONS, Puzzle, read_puzzles, seeded_puzzles
from .walk import TooManyLines, Walk, Walked


@dataclass(frozen=True)
class Grade:
    label: str
    marks: Marks
    walked: Walked | None = None
    problem: str | None = None  # why it was not asked about every position


@dataclass(frozen=True)
class Grading:
    game: str  # its label
    tree: GameTree[Any]
    puzzles: list[Puzzle]
    file: Path | None
    seed: int
    is_timed: bool
    grades: list[Grade]


@idle_processes.sharing()
def grade(experiment: Experiment, positions: Path | int, jobs: int) -> Grading:
    """Of its one contest's strategies, in a file's positions or in so many seeded ones."""
    [contest], seed = experiment.contests, experiment.seed
    if isinstance(positions, int) and positions > MOST_POSITIONS:
        raise InputError(f"Up to {MOST_POSITIONS:,} positions can be drawn: lower --count.")
    game = make_game(contest.game)
    if not (module := find_plugin(__package__, game.families)):
        raise InputError(
            f"{game.name} has no solver to grade its moves: use connect_four, tic_tac_toe or a "
            "small game of your own, or try `playout run`."
        )
    tree: GameTree[Any] = waiting("Getting ready", module.game_tree, game)
    puzzles = interruptibly(read_puzzles, tree, positions) if isinstance(positions, Path) else []
    lineups, unloaded = interruptibly(_lineups, experiment, game)
    if isinstance(positions, int):
        with Progress("Finding positions", positions, "positions") as progress:
            puzzles = interruptibly(seeded_puzzles, tree, seed, positions, progress.update)
    else:
        with Progress("Solving", len(puzzles), "positions") as progress:
            interruptibly(_solve, tree, puzzles, progress)
    with closing(Askers(tree.new_game, seed, jobs)) as askers:
        grades = [
            interruptibly(_Sitting(tree, askers, label, lineup).grade, puzzles)
            for label, lineup in lineups
        ]
    grades += [Grade(name, mark(tree, puzzles, []), None, why) for name, why in unloaded.items()]
    label, file = contest.game.label or contest.game.text, positions
    is_timed = experiment.time is not None
    return Grading(
        label, tree, puzzles, file if isinstance(file, Path) else None, seed, is_timed, grades
    )


def _lineups(
    experiment: Experiment, game: Game[Any]
) -> tuple[list[tuple[str, Lineup]], dict[str, str]]:
    """Each setting of each strategy, with its label; and the bots that failed to load."""
    roll, time, lineups = Roll(), experiment.time, {}
    limits = experiment.guard_time, experiment.memory
    with BotFinder(*limits, roll, experiment.keep_going, time) as finder:
        specs = [
            bot
            for spec in experiment.contests[0].strategies
            for bot in (finder.find(game, spec) if is_bot(game, spec) else [spec])
        ]
        if (size := sum(spec.size for spec in specs)) > MOST_MATCHUPS:
            raise InputError(
                f"This is {size:,} strategies, and the limit is {MOST_MATCHUPS:,}: "
                "sweep fewer values."
            )
        for spec in (setting for swept in specs for setting in swept.settings()):
            if is_bot(game, spec):
                lineup = Lineup(game, (finder.bot(game, spec),), time=time)
            else:
                lineup = Lineup(game, (make_built_in(game, spec, bool(time)),), time=time)
                lineup.strategies[0].load(game).close()  # it may refuse the game
            lineups[as_unicode(spec.label or spec.text), spec.text] = lineup
    if not lineups:
        raise InputError(f"Nothing is left to grade. {next(iter(roll.unloaded.values()))}")
    introduce_bots(lineup.strategies[0] for lineup in lineups.values())
    return [(label, lineup) for (label, _), lineup in lineups.items()], roll.unloaded


def _solve(tree: GameTree[Any], puzzles: Sequence[Puzzle], progress: Progress) -> None:
    for done, puzzle in enumerate(puzzles, 1):
        tree.value(puzzle.node)
        progress.update(done)


class _Sitting:
    """One strategy's test."""

    def __init__(self, tree: GameTree[Any], askers: Askers, label: str, lineup: Lineup) -> None:
        self._tree, self._askers, self._label, self._lineup = tree, askers, label, lineup
        self._progress = Progress(f"Grading {printable(label)}", unit="moves")
        self._asked, self._told = 0, set[Forfeit]()

    def grade(self, puzzles: Sequence[Puzzle]) -> Grade:
        with self._progress:
            answers, problem = self._sit(puzzles)
            marks, walked = mark(self._tree, puzzles, answers), self._walk()
        return Grade(self._label, marks, walked, problem)

    def _sit(self, puzzles: Sequence[Puzzle]) -> tuple[list[Answer], str | None]:
        tree, [strategy] = self._tree, self._lineup.strategies
        if isinstance(strategy, Engine) and not strategy.protocol.takes_any_position:
            return [], (
                f"The protocol {strategy.protocol.name} cannot join a game that has begun, so it "
                "was given no position: use another, or `playout run --judge`."
            )
        questions = [Question(p.line, tree.seat(p.node), deal) for deal, p in enumerate(puzzles)]
        answers, standing = list[Answer](), Standing()
        for done, answer in enumerate(self._answers(questions)):
            answers.append(answer)
            if answer.move is not None:
                tree.is_mistake(puzzles[done].node, answer.move)  # solved while progress shows
            strikes = [(done, 0, answer.fault)] if answer.fault and answer.is_strike else []
            standing.add(done, done + 1, strikes)
            if (retirement := standing.retirement) and done + 1 < len(puzzles):
                noun = "time-outs" if retirement.forfeit == Forfeit.TIME_OUT else "crashes"
                return answers, (
                    f"It was retired after {retirement.strikes:,} {noun} in "
                    f"{retirement.games:,} positions: {remedy(retirement)}."
                )
        return answers, None

    def _walk(self) -> Walked | None:
        [strategy] = self._lineup.strategies
        is_bot = isinstance(strategy, UserBot)
        has_memory = isinstance(strategy, UserBot) and strategy.shape != "njit"
        deterministic = (
            False if self._lineup.clocked else None if is_bot else strategy.deterministic
        )
        with suppress(TooManyLines):
            if self._tree.may_be_walked:
                return Walk(self._tree, self._answers, has_memory).run(deterministic)
        return None

    def _answers(self, questions: Sequence[Question]) -> Iterator[Answer]:
        self._progress.update(self._asked, self._asked + len(questions))
        answers = self._askers.answers(self._lineup, questions)
        for question, answer in zip(questions, answers, strict=True):
            self._asked += 1
            self._progress.update(self._asked)
            if answer.fault and answer.fault not in self._told:
                self._told.add(answer.fault)
                text = self._tree.text(question.line)
                warn(f'{self._label} forfeits position "{text}" by {answer.fault.cause}.')
                for line in answer.detail.splitlines():
                    print(f"  {printable(line)}", file=sys.stderr, flush=True)
            yield answer
