"""A few random games before a run, which show what a class leaves unsaid."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from ...errors import InputError
from ...game import LIVE
from ..objects.luck import Luck, key_for
from .members import Members
from .stage import Stage
from .state import ClassState
from .values import as_value

_DEALS, _GAMES, _SCORED_GAMES, _MOST_MOVES, _COPIED_MOVES = 12, 3, 8, 200, 4


class Survey(NamedTuple):
    deals_differ: bool  # its constructor draws
    has_chance: bool
    most_points: float  # the largest that were seen, of either sign


def survey(new_state: Callable[[Luck], ClassState], stage: Stage, members: Members) -> Survey:
    """It refuses a class whose games could not be repeated, or whose copies are not its own."""
    points = [0.0]

    def dealt(deal: int) -> ClassState:
        with stage.running(luck := Luck(deal)):
            return new_state(luck)

    def played(deal: int, game: int, copies: bool = False) -> tuple[list[Any], Hashable]:
        state, seen = dealt(deal), list[Any]()
        for turn in range(_MOST_MOVES):
            if copies and turn < _COPIED_MOVES and state.status == LIVE:
                with stage.running(luck := Luck(deal, turn, "copy"), state.game):
                    _check_copy(state, members, luck)
            with stage.running(luck := Luck(deal, turn), state.game):
                if state.status != LIVE:
                    points.extend(earned := state.points() if members.has_points else [])
                    seen.append(earned)
                    break
                state.play(key_for(game, turn) % len(state.moves), luck)
                seen.append((state.status, state.seat, list(state.keys())))
        return seen, as_value(state.game)

    first, end = played(0, 0)
    if (again := played(0, 0))[0] != first:
        raise InputError(
            f"{members.title} played one deal in two ways: keep all of a game's state in its "
            "instance, and take its chance from random or numpy.random."
        )
    played(0, 1, copies=True)
    for game in range(_SCORED_GAMES * members.has_points):
        played(game, game)
    most_points = max(map(abs, points))
    if not stage.dice:
        return Survey(False, False, most_points)
    deals_differ = len({as_value(dealt(deal).game) for deal in range(_DEALS)}) > 1
    pairs = ((played(1, game), played(2, game)) for game in range(_GAMES))
    parts = 2 if again[1] == end else 1  # a clock in its state is no chance
    has_chance = deals_differ or any(a[:parts] != b[:parts] for a, b in pairs)
    return Survey(deals_differ, has_chance, most_points)


def _check_copy(state: ClassState, members: Members, luck: Luck) -> None:
    before = as_value(state.game)
    if members.has_imagine or not members.has_hide:
        state.imagined(luck).play_out(_COPIED_MOVES, luck)
    state.for_bot(luck)
    if as_value(state.game) != before:
        if members.has_clone:
            raise InputError(
                f"{members.where('clone')} gives a copy whose moves change the original: copy "
                "each list and object that play changes, or leave clone out."
            )
        raise InputError(
            f"{members.title} keeps part of a game in its class or module, which its copies "
            "share: make that in __init__."
        )
