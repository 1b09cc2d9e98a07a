"""A few random games before a run, which show what a class leaves unsaid."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from itertools import pairwise
from typing import Any, NamedTuple

from ...errors import InputError
from ...game import DRAWN, LIVE
from ..objects.luck import Luck, key_for
from .members import Members
from .stage import Stage
from .state import ClassState
from .values import as_value, attributes

_DEALS, _GAMES, _SCORED_GAMES, _MOST_MOVES, _COPIED_MOVES = 12, 3, 8, 200, 4
_SHUFFLED = 7  # items of a list: more than a throw of dice has
_MOVER = re.compile(r"(?i)_?(curr?(ent)?|active|next|whose)?_?(player|turn|mover|side|to_?play)")


class Survey(NamedTuple):
    deals_differ: bool  # its constructor draws, or a move shuffles
    has_chance: bool
    most_points: float  # the largest that were seen, of either sign
    own_mover: str | None = None  # an attribute that seems to say who moves, and not by turns


def survey(new_state: Callable[[Luck], ClassState], stage: Stage, members: Members) -> Survey:
    """It refuses a class whose games could not be repeated, or whose copies are not its own."""
    points, movers = [0.0], defaultdict[str, list[list[Any]]](list)

    def dealt(deal: int) -> ClassState:
        with stage.running(luck := Luck(deal)):
            return new_state(luck)

    def played(deal: int, game: int, copies: bool = False) -> tuple[list[Any], Hashable]:
        state, seen = dealt(deal), list[Any]()
        names = [] if members.has_to_move else filter(_MOVER.fullmatch, attributes(state.game))
        logs = {name: list[Any]() for name in names}
        for name, log in logs.items():
            movers[name].append(log)
        for turn in range(_MOST_MOVES):
            for name, log in logs.items() if state.status == LIVE else ():
                value = getattr(state.game, name, None)
                log.append(value if isinstance(value, int | str) else None)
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

    def shuffles(game: int) -> bool:
        """Whether one move, under other luck, leaves a long list in another order."""
        state = dealt(0)
        for turn in range(_MOST_MOVES):
            with stage.running(luck := Luck(turn), state.game):
                if state.status != LIVE:
                    return False
                other, place = state.copy(luck), key_for(game, turn) % len(state.moves)
                move = members.look_at(other)[1][place]
            with stage.running(Luck(turn, "other"), other):
                other.play(move)
            with stage.running(luck, state.game):
                state.play(place, luck)
            if _are_shuffled(state.game, other):
                return True
        return False

    _check_start([dealt(deal) for deal in range(_DEALS)], stage, members)
    first, end = played(0, 0)
    if (again := played(0, 0))[0] != first:
        raise InputError(
            f"{members.title} played one deal in two ways: keep all of a game's state in its "
            "instance, and take its chance from random or numpy.random."
        )
    played(0, 1, copies=True)
    for game in range(_SCORED_GAMES * members.has_points):
        played(game, game)
    for game in range(_SCORED_GAMES * bool(movers)):
        played(game, game)
    most_points = max(map(abs, points))
    mover = next((name for name, logs in movers.items() if _has_extra_turns(logs)), None)
    if not stage.dice:
        return Survey(False, False, most_points, mover)
    deals_differ = len({as_value(dealt(deal).game) for deal in range(_DEALS)}) > 1
    deals_differ = deals_differ or any(map(shuffles, range(_GAMES)))
    pairs = ((played(1, game), played(2, game)) for game in range(_GAMES))
    parts = 2 if again[1] == end else 1  # a clock in its state is no chance
    has_chance = deals_differ or any(a[:parts] != b[:parts] for a, b in pairs)
    return Survey(deals_differ, has_chance, most_points, mover)


def _check_start(states: list[ClassState], stage: Stage, members: Members) -> None:
    """Of several games that stand side by side, as in a batch."""
    if all(state.status != LIVE for state in states):
        cause = "legal_moves" if states[0].status == DRAWN else "winner"
        fix = "give the first player a move" if cause != "winner" else "return None until then"
        raise InputError(f"{members.where(cause)} ends every game before it starts: {fix}.")
    state, other = next(each for each in states if each.status == LIVE), states[-1]
    with stage.running(luck := Luck(0, "start"), state.game):
        before, beside = as_value(state.game), as_value(members.look_at(other.game)[::2])
        if isinstance(state.copy(luck).play(state.moves[0]), members.kind):
            state.play(0, luck)
            if as_value(state.game) == before:
                raise InputError(
                    f"{members.where('play')} returns a new game: make it change this one."
                )
        state.play_out(_MOST_MOVES, luck)
        if state is not other and as_value(members.look_at(other.game)[::2]) != beside:
            raise InputError(
                f"{members.title} keeps part of a game in its class or module, which all its "
                "games share: make that in __init__."
            )


def _has_extra_turns(logs: list[list[Any]]) -> bool:
    """It takes two values, and only some moves change it."""
    changes = {a != b for log in logs for a, b in pairwise(log)}
    return len({value for log in logs for value in log}) == 2 and len(changes) == 2


def _are_shuffled(one: Any, other: Any, depth: int = 2) -> bool:
    if isinstance(one, list | deque) and isinstance(other, list | deque):
        unlike = sum(as_value(a) != as_value(b) for a, b in zip(one, other, strict=False))
        return unlike >= _SHUFFLED
    if not depth or type(one) is not type(other) or not hasattr(one, "__dict__"):
        return False
    theirs = attributes(other)
    return any(_are_shuffled(v, theirs.get(k), depth - 1) for k, v in attributes(one).items())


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
