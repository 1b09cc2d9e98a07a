"""The trial of an engine. One that misreads its lines may play legal moves, and only look weak."""

import os
import random
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Deals, Game
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.plain_game import IllegalMove, PlainGame
from ...kernels.single_game import plain_games
from ...reports.wording.user_text import printable
from ...strategies.clock import TimeControl, new_clocks
from ...strategies.engines.engine import Engine
from ...strategies.engines.program import USE_STDERR, EngineFault
from ...strategies.game_objects.connect_four_board import ConnectFourBoard
from ...strategies.player import Ask, Seating
from ..supervision.faults import Forfeited
from ..supervision.guard import Guard, Watch, load_time
from ._positions import Question, nearly_full, winning_moves, wins_and_blocks

_MOST_SECONDS = 30  # for any one move
_ENOUGH = 4.0  # seconds, after which a slow engine is asked no more than it must be
_THINK, _BANK, _INCREMENT = 0.05, 1.0, 0.02  # seconds, at most
_GAMES, _MOST_MOVES = 4, 40
_FEWEST_MARKED = 4  # wins and blocks, for a caution
_LOOK_EVERY = 0.5  # seconds

_FLUSH = "end each answer with a newline, and flush it"
_SPEAKS_LINES = 'it printed "ready", as in the protocol lines, so leave out protocol'
_NEVER_RAN = 'see that it runs, and name the files that it needs, as in files="*.bin"'


@dataclass(frozen=True)
class Findings:
    remark: str
    cautions: tuple[str, ...]
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class _Answer:
    kind: str = (
        ""  # "win" or "block", where there was one to find; "full" where few moves are legal
    )
    is_right: bool = False
    cause: str = ""  # if it was no legal move
    is_illegal: bool = False
    lines: str = ""
    fix: str = ""  # if the fault itself suggests one


class _Seat:
    """One process of the engine, under a watch."""

    def __init__(self, guard: Guard, game: Game[Any], engine: Engine) -> None:
        self.game, self.player, self._time = game, engine.load(game), _brief(engine.time)
        self.is_stuck = False  # it has run out of time, which is too costly to see again
        self.has_started = False
        self._guard, self._limit = guard, min(engine.move_time, _MOST_SECONDS)
        self._ask: Ask | None = None

    def close(self) -> None:
        self.player.close()

    def begin(self) -> None:
        self.player.end_game(False)
        self._ask = None
        if self.player.program:
            self.player.program.forget()

    def move(self, plain: PlainGame, number: int) -> _Answer:
        """It makes the move, if that is legal. A game is begun at its first."""
        try:
            if self._ask is None:
                clock = new_clocks(self._time, self.game.players)[plain.seat_to_move]
                seating = Seating(self.game, Deals(0, number, 1), plain.seat_to_move, clock=clock)
                self._ask = self._call(
                    lambda plain: self.player.new_game(seating, plain),
                    plain,
                    load_time(self._limit),
                )
                self.has_started = True
            answer = self._call(self._ask, plain, self._limit)
        except EngineFault as fault:
            return _Answer(cause=str(fault), lines=self.player.last_lines(), fix=fault.fix)
        try:
            plain.make_move(answer)
        except IllegalMove:
            cause = f"It answered {answer!r:.60}, which is no legal move."
            is_text = isinstance(answer, str) and sum(map(str.isalpha, answer)) > 1
            is_stray = is_text and not self.player.strategy.protocol.skips_other_lines
            lines, fix = self.player.last_lines(), USE_STDERR if is_stray else ""
            return _Answer(cause=cause, is_illegal=True, lines=lines, fix=fix)
        return _Answer(lines=self.player.last_lines())

    def _call(self, function: Callable[[Any], Any], plain: PlainGame, limit: float) -> Any:
        def caught(plain: PlainGame) -> Any:
            try:
                return function(plain)
            except Exception as error:  # the game's own, too
                return error

        watch = Watch(self._guard, 0, limit, self.player.enter)
        watch.programs = lambda: self.player.programs
        watch.begin(0, 1)
        try:
            with self._looking_out() as deadlock:
                answer = watch.call(caught, plain)
        except Forfeited:
            late = f"It did not print {self._awaited} in {limit:g} s."
            answer, self.is_stuck = EngineFault(late), True
        if deadlock.is_set():
            waits = f"It waits for input, but has not printed {self._awaited}."
            answer, self.is_stuck = EngineFault(waits, _FLUSH if self.has_started else ""), True
        if isinstance(answer, Exception):
            raise answer
        return answer

    @property
    def _awaited(self) -> str:
        program = self.player.program
        return f'"{program.awaited}"' if program and program.awaited else "an answer"

    @contextmanager
    def _looking_out(self) -> Iterator[threading.Event]:
        """Ends an engine that waits while it is waited for, to spare its author the time limit."""
        deadlock, done = threading.Event(), threading.Event()

        def look() -> None:
            looks = 0
            while looks < 3 and not done.wait(_LOOK_EVERY):
                program = self.player.program
                looks = looks + 1 if program and program.awaits_input else 0
            if looks == 3 and program:
                deadlock.set()
                with suppress(OSError):
                    for pid in program.family:
                        os.kill(pid, signal.SIGKILL)

        (thread := threading.Thread(target=look, daemon=True)).start()
        try:
            yield deadlock
        finally:
            done.set()
            thread.join()


def try_engine(guard: Guard, game: Game[Any], engine: Engine) -> Findings:
    """It is refused for no legal move, or for mostly illegal ones where few are left."""
    with guard.loading(0, engine.move_time, engine.memory):
        seats = [_Seat(guard, game, engine) for _ in range(game.players)]
    with closing(seats[0]), closing(seats[-1]):
        if not isinstance(game, BoardGame):
            answers = list(_against_itself(seats))
        elif engine.protocol.takes_any_position:
            answers = list(_by_positions(seats[0], game))
        else:
            answers = list(_by_games(seats[0], game))
    faults = [each for each in answers if each.cause]
    if faults and (len(faults) == len(answers) or _misreads(answers)):
        cause = faults[0].cause[:1].lower() + faults[0].cause[1:].removesuffix(".")
        fix = _advice(engine, game, faults[0], any(seat.has_started for seat in seats))
        fix = fix if faults[0].lines or seats[0].is_stuck else _NEVER_RAN
        error = InputError(f"{engine.title} did not pass its trial ({cause}): {fix}.")
        for line in _shown(faults[0]):
            error.add_note(line)
        raise error
    advice = _advice(engine, game, faults[0]) if faults else engine.protocol.advice(game)
    return _findings(f"is read as an engine that speaks {engine.protocol.name}", answers, advice)


def _advice(engine: Engine, game: Game[Any], fault: _Answer, has_started: bool = True) -> str:
    protocol = engine.protocol
    heard = [line[2:] for line in fault.lines.splitlines() if line.startswith("<")]
    if protocol.name != "lines" and heard[:1] == ["ready"] and "ugiok" not in heard:
        return _SPEAKS_LINES
    if not has_started:
        return fault.fix or protocol.advice_on_starting(game, fault.lines)
    if fault.fix:
        return protocol.advice_after(game, fault.fix)
    return (fault.is_illegal and protocol.advice_on_illegal) or protocol.advice(game)


def _misreads(answers: list[_Answer]) -> bool:
    tight = [each for each in answers if each.kind == "full"]
    return len(tight) > 2 and 2 * sum(each.is_illegal for each in tight) > len(tight)


def _findings(remark: str, answers: list[_Answer], advice: str) -> Findings:
    wins, blocks = ([a.is_right for a in answers if a.kind == kind] for kind in ("win", "block"))
    marks = f"took {sum(wins)} of {len(wins)} wins, and made {sum(blocks)} of {len(blocks)} blocks"
    remark += f"; it {marks}" * bool(wins or blocks)
    if faults := [each for each in answers if each.cause]:
        doubt = f"gave no legal move in {len(faults)} of {len(answers)} positions of its trial"
        doubt += f". {faults[0].cause.removesuffix('.')}"
        if faults[0].fix:
            doubt += f": {advice}"
        elif faults[0].is_illegal or 2 * len(faults) > len(answers):
            doubt += f". It may misread its lines: {advice}"
        return Findings(remark, (doubt,), _shown(faults[0]))
    is_blind = all(2 * sum(each) <= len(each) for each in (wins, blocks) if each)
    if is_blind and len(wins + blocks) >= _FEWEST_MARKED:
        missed = next(a for a in answers if a.kind in ("win", "block") and not a.is_right)
        doubt = f"only {marks}. Unless it is meant to be so weak, it misreads the board: {advice}"
        return Findings(remark, (doubt,), _shown(missed))
    return Findings(remark, (), ())


def _shown(answer: _Answer) -> tuple[str, ...]:
    return tuple(f"  {printable(line)}" for line in answer.lines.splitlines())


def _by_positions(seat: _Seat, game: BoardGame) -> Iterator[_Answer]:
    """The questions for a Python bot. The empty board is for one that has yet to make a move."""
    easy = [each._replace(kind="full") for each in nearly_full(game.board)]
    hard, began, has_moved = wins_and_blocks(game.board), perf_counter(), False
    for number, question in enumerate([*easy, *hard]):
        is_enough = number >= len(easy) + _FEWEST_MARKED and perf_counter() > began + _ENOUGH
        if seat.is_stuck or is_enough or (number and not seat.has_started):
            break
        yield (answer := _answer(seat, question, number))
        has_moved |= not answer.cause
    if not has_moved and (seat.has_started or not (easy or hard)):
        yield _answer(seat, Question(PlainBoard(game.board)), 0)


def _answer(seat: _Seat, question: Question, number: int) -> _Answer:
    seat.begin()
    return _marked(seat, question._replace(board=ConnectFourBoard.copy_of(question.board)), number)


def _marked(seat: _Seat, question: Question, number: int) -> _Answer:
    answer = seat.move(board := question.board, number)
    is_right = not answer.cause and board.moves[-1] == question.right
    return replace(answer, kind=question.kind, is_right=is_right)


def _by_games(seat: _Seat, game: BoardGame) -> Iterator[_Answer]:
    """Against an opponent that makes threats."""
    began = perf_counter()
    for number in range(_GAMES):
        if seat.is_stuck or (number > 1 and perf_counter() > began + _ENOUGH):
            break
        board, chance = PlainBoard(game.board), random.Random(number)
        seat.begin()
        while not board.game_finished and perf_counter() < began + 3 * _ENOUGH:
            if board.seat_to_move != number % 2:
                board.make_move(_threat(board, chance))
                continue
            wins, threats = (winning_moves(board, p) for p in (1 + number % 2, 2 - number % 2))
            is_clear = len(wins or threats) == 1
            kind = ("win" if wins else "block") * is_clear
            question = Question(board, kind, (wins or threats)[0] if is_clear else -1)
            yield (answer := _marked(seat, question, number))
            if answer.cause:
                break


def _threat(board: PlainBoard, chance: random.Random) -> int:
    """It never wins while it can help it, so that a weak engine is asked more."""

    def worth(move: int) -> int:
        (after := ConnectFourBoard.copy_of(board)).make_move(move)
        return -1 if after.game_finished else len(winning_moves(after, board.curr_player)) == 1

    moves = board.get_move_list()
    return max(chance.sample(moves, len(moves)), key=worth)


def _against_itself(seats: list[_Seat]) -> Iterator[_Answer]:
    began, asked = perf_counter(), 0
    for number, plain in enumerate(plain_games(seats[0].game, Deals(0, 0, _GAMES))):
        for seat in seats:
            seat.begin()
        while (mover := plain.seat_to_ask()) is not None:
            is_enough = asked >= _MOST_MOVES or (asked > 1 and perf_counter() > began + _ENOUGH / 2)
            if is_enough or any(seat.is_stuck for seat in seats):
                return
            asked += 1
            yield (answer := seats[mover].move(plain, number))
            if not seats[mover].has_started:
                return
            if answer.cause:
                break


def _brief(time: TimeControl | None) -> TimeControl | None:
    """Of the run's kind, since an engine may misread only that."""
    if time is None or time.think:
        return time and TimeControl(think=min(time.first, _THINK))
    return TimeControl(bank=min(time.first, _BANK), increment=min(time.increment, _INCREMENT))
