"""A table of plain Python bots alone. They play each game through with no kernel call, which is
several times quicker, and the kernels then referee the moves of all the games at once.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from itertools import chain
from time import perf_counter
from typing import Any

import numpy as np

from ...kernels.game import LIVE, Array, Deals
from ...strategies.bots.user_bot import BotPlayer
from ...strategies.shapes import Ask, PlainShape
from ...strategies.strategy import Turn
from ..supervision.guard import (
    BEGAN,
    GAME,
    GAMES,
    LIMIT,
    SIDE,
    TURN,
    Doomed,
    Guard,
    TimeOut,
    fault_status,
)
from .referee import Played, Referee, Seat


def play_through(
    table: Referee,
    bots: list[BotPlayer],
    move_time: float,
    guard: Guard,
    seed_bots: Callable[[int, int], None],
    deals: Deals,
) -> Played:
    """The bots are in seat order."""
    game, box, swapped = table.game, guard.box, int(table.swapped)
    shapes: list[Any] = [bot.shape for bot in bots]
    rules: PlainShape[Any] = shapes[0]
    scripts: list[list[int]] = []
    ends = np.zeros(deals.count, np.int8)  # the status of a game whose script runs out
    seconds, mover, since = [0.0] * len(bots), 0, 0.0
    fatal = [sys.maxsize] * len(bots)  # the turn from which each seat forfeits unasked

    def tick(seat: int) -> None:
        """Ends one call of a bot, and begins the next."""
        nonlocal mover, since
        now = perf_counter()
        if now - since > move_time:
            raise TimeOut
        if seat != mover:
            seconds[mover] += now
            seconds[seat] -= now
            mover, box[SIDE] = seat, seat ^ swapped
            bots[seat].modules.activate()
        box[BEGAN] = since = now
        box[TURN] = turn = len(moves)
        if turn >= fatal[seat]:
            raise Doomed

    box[LIMIT], box[GAMES] = move_time, 1
    for lane, secret in enumerate(rules.secrets(game, deals)):
        index = (deals.first + lane) * game.players + swapped
        seed_bots(deals.seed, index)
        scripts.append(moves := rules.opening(secret))
        if guard.verdicts.retired or guard.verdicts.fatal:
            fatal = [guard.fatal_turn(seat ^ swapped, index)[0] for seat in range(len(bots))]
        bots[0].modules.activate()
        mover, since = 0, perf_counter()
        seconds[0] -= since
        box[GAME], box[SIDE], box[TURN] = index, swapped, len(moves)
        try:
            try:
                askers: list[Ask] = []
                for seat, bot in enumerate(bots):
                    tick(seat)
                    askers.append(shapes[seat].asker(game, bot.begin(seat), seat))
                rules.play_through(game, askers, secret, moves, tick)
                if perf_counter() - since > move_time:
                    raise TimeOut
            finally:
                box[BEGAN] = 0
        except BaseException as error:
            del moves[int(box[TURN]) :]
            ends[lane] = fault_status(guard.blame(mover ^ swapped, index, error), mover)
        seconds[mover] += perf_counter()
    played, moves_made = _referee(table, deals, scripts, ends)
    for tally, spent, made in zip(table.seats, seconds, moves_made, strict=True):
        tally.seconds += spent
        tally.moves += made
    return played


def _referee(
    table: Referee, deals: Deals, scripts: list[list[int]], ends: Array
) -> tuple[Played, list[int]]:
    """The games, and how many moves each seat chose."""
    lengths = np.array(list(map(len, scripts)))
    script = np.zeros((len(scripts), lengths.max() + 1), table.game.move_type)
    script[np.arange(script.shape[1]) < lengths[:, None]] = list(chain.from_iterable(scripts))

    def recite(turn: Turn[Any]) -> None:
        turn.moves[:] = script[:, turn.number]
        ended = (lengths == turn.number) & (turn.over == LIVE)
        assert ends[ended].all(), "a shape's plain rules ended a game that the kernel did not"
        turn.over[ended] = ends[ended]

    seats = [Seat(recite) for _ in table.seats]
    played = Referee(table.game, seats).play(deals, keep_moves=True)
    return played, [seat.moves for seat in seats]
