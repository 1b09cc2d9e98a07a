"""Trials by games from the start, for any game."""

import random
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from ...kernels.game import Deals, Game
from ...kernels.single_game import plain_games
from ...strategies.bots.matching import Fit
from ._examiner import BRIEF, Examiner, Failure, Verdict

Opponent = Callable[[Any, random.Random], Any]
_GAMES, _MOST_MOVES = 4, 60


def choose(examiner: Examiner, game: Game[Any], fits: Iterator[Fit]) -> Verdict:
    """For a game with no trial of its own, whose bots have one shape."""
    fit, failure = next(fits), None
    for number in range(_GAMES):
        moves, failure = _play(examiner, game, fit, None, number, 1, brief=False)
        if moves or examiner.was_late:
            return Verdict(fit.shape)
    return Verdict(None, failure)


def plays_alike(examiner: Examiner, game: Game[Any], fit: Fit, opponent: Opponent | None) -> bool:
    """Whether a game is the same again after others. A slow bot plays only its first moves."""
    first, failure = _play(examiner, game, fit, opponent, 0, _MOST_MOVES, until=BRIEF)
    if not first or (failure and failure.is_late):
        return True
    for number in range(1, _GAMES - 1):
        _play(examiner, game, fit, opponent, number, _MOST_MOVES, until=BRIEF / 2)
    again, failure = _play(examiner, game, fit, opponent, 0, len(first))
    return again == first or bool(failure and failure.is_late)


def _play(
    examiner: Examiner,
    game: Game[Any],
    fit: Fit,
    opponent: Opponent | None,
    number: int,
    most_moves: int,
    until: float = 1e9,
    brief: bool = True,
) -> tuple[list[Any], Failure | None]:
    """The bot's own moves. With no `opponent` it has every seat."""
    [plain] = plain_games(game, Deals(0, number, 1))
    chance, own, began = random.Random(number), list[Any](), perf_counter()
    seats = [number % game.players] if opponent else range(game.players)
    askers = {seat: examiner.start(fit, plain, seat, number, brief) for seat in seats}
    while not plain.game_finished and len(own) < most_moves:
        if opponent and plain.seat_to_move not in askers:
            plain.make_move(opponent(plain, chance))
            continue
        if isinstance(answer := askers[plain.seat_to_move](plain), Failure):
            return own, answer
        if failure := examiner.make_move(plain, answer):
            return own, failure
        own.append(plain.moves[-1])
        if perf_counter() - began > until:
            break
    return own, None
