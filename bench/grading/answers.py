"""A strategy answers questions. For a user's bot, this runs in a supervised process."""

import pickle
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from ...kernels.game import Deals
from ...kernels.plain_game import PlainGame
from ...reports.folder.chunks import Forfeit
from ...strategies.clock import new_clocks
from ...strategies.player import Player, Seating
from ..playing.lineup import Lineup
from ..playing.one_by_one import make_move
from ..playing.players import end_strays, leave_players, renew_players, take_players
from ..playing.referee import compile_rules_of
from ..supervision.faults import BotLost, Forfeited
from ..supervision.guard import Guard
from ._tree import Line

NewGame = Callable[[Any, Deals, Any], PlainGame]


class Question(NamedTuple):
    """For the move at the end of a line, in a new game."""

    line: Line
    seat: int
    deal: int  # gives the strategy its luck
    replays: bool = False  # it makes its own moves of the line again; else they are dealt


class Answer(NamedTuple):
    move: int | None  # None after a fault
    fault: Forfeit | None = None
    detail: str = ""  # of that, or of an earlier fault of its kind
    is_strike: bool = False  # see `Strike`
    strayed: bool = False  # it would not make its own moves again, so they were dealt


def answer_all(
    guard: Guard,
    lineup: Lineup,
    new_game: NewGame,
    seed: int,
    questions: Sequence[Question],
    log: Path | None,
) -> tuple[list[Answer], bool]:
    """Up to the first strike. It also says whether the process is spoilt.

    Each answer is added to `log` at once, since the next question may cost the process.
    """
    end_strays(guard)
    [player] = players = take_players(lineup, guard)
    compile_rules_of(lineup.game, player)
    answers = list[Answer]()

    def ask(question: Question) -> Answer | None:
        deals = Deals(seed, question.deal, 1)
        clock = new_clocks(lineup.clocked, lineup.game.players)[question.seat]
        seating = Seating(lineup.game, deals, question.seat, clock=clock)
        plain, fault = new_game(lineup.game, deals, question.line.start), None
        try:
            move = _move(player, seating, plain, question)
        except Forfeited as forfeit:
            fault = forfeit.kind
        player.end_game(fault is Forfeit.TIME_OUT)
        if fault is None:
            return None if move is None else Answer(move)
        incidents = guard.incidents
        return Answer(None, fault, incidents.faults[0, fault].detail, bool(incidents.strikes))

    with log.open("ab", buffering=0) if log else nullcontext() as file:
        for question in questions:
            if not (answer := ask(question)):
                answer = ask(question._replace(replays=False))
                assert answer
                answer = answer._replace(strayed=True)
            answers.append(answer)
            if file:
                file.write(pickle.dumps(answer))
            try:
                renew_players(players, guard)
            except BotLost:
                return answers, True
            if answer.is_strike:
                break
    leave_players(lineup, players, guard)
    return answers, guard.is_spoilt()


def logged_answers(log: Path) -> list[Answer]:
    answers = []
    with log.open("rb") as file:
        while file.peek(1):
            answers.append(pickle.load(file))
    return answers


def _move(player: Player, seating: Seating, plain: PlainGame, question: Question) -> int | None:
    """None if it strays from the line."""
    moves = question.line.moves
    dealt = 0 if question.replays else len(moves)
    for move in moves[:dealt]:
        plain.make_move(move)
    ask = player.new_game(seating, plain)
    for move in moves[dealt:]:
        if plain.seat_to_move != seating.seat:
            plain.make_move(move)
            continue
        make_move(player, plain, ask(plain))
        if plain.moves[-1] != move:
            return None
    make_move(player, plain, ask(plain))
    return int(plain.moves[-1])
