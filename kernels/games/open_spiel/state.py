"""An OpenSpiel state, with its chance nodes played for it."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from ...game import DRAWN, LIVE, LOST, WON
from ...whole_numbers import as_index
from ..objects.luck import Luck
from ..objects.state import MUST_IMAGINE, State, result_for

_CHANCE, _TERMINAL = -1, -4  # OpenSpiel's numbers for who is to move


@dataclass(frozen=True)
class Nature:
    """What an OpenSpiel game keeps from its players."""

    has_secrets: bool = False
    deals_again: bool = False  # it has `resample_from_infostate`
    history_tells: bool = False  # a state that is dealt again still has the true history
    rolls_itself: bool = False  # its chance is sampled, by a generator inside the game


class SpielState(State):
    def __init__(
        self, theirs: Any, nature: Nature, luck: Luck, twin: Callable[[], Any] | None = None
    ) -> None:
        """`twin` loads the game again with the same seed, if it rolls its own dice."""
        self.theirs, self._nature, self._twin = theirs, nature, twin
        self._settle(luck)

    def _settle(self, luck: Luck) -> None:
        theirs = self.theirs
        if (seat := theirs.current_player()) == _CHANCE:
            seat = roll(theirs, luck.stream.random)
        if seat == _TERMINAL:
            self.seat, self.moves, self.status = 0, [], status_of(theirs)
        else:
            self.seat, self.moves = seat, theirs.legal_actions()
            self.status = LIVE if self.moves else DRAWN

    def play(self, place: int, luck: Luck) -> None:
        self.theirs.apply_action(self.moves[place])
        self._settle(luck)

    def points(self) -> list[float]:
        return [each + 0.0 for each in self.theirs.returns()]

    def imagined(self, luck: Luck) -> Self:
        return type(self)(self.shown(luck), self._nature, luck)

    def shown(self, luck: Luck) -> Any:
        """A state for the mover, which tells as little of the real one as the game allows."""
        if self._twin:  # a clone would share the real game's generator
            state = self._twin().new_initial_state()
            for action in self.theirs.history():
                state.apply_action(action)
            return state
        if self._nature.deals_again:
            return self.theirs.resample_from_infostate(self.seat, luck.stream.random)
        return self.theirs.clone()

    def for_bot(self, luck: Luck) -> BotGame:
        return BotGame(self.shown(luck), self._nature, self.seat, not self._nature.deals_again)

    def place_of(self, answer: Any) -> int | None:
        action = as_index(answer, 2**31)
        return self.moves.index(action) if action in self.moves else None

    def text(self, seat: int | None, luck: Luck) -> str:
        theirs, kind = self.theirs, self.theirs.get_game().get_type()
        if seat is None or not self._nature.has_secrets:
            return str(theirs)
        is_brief = kind.provides_information_state_string and (
            not kind.provides_observation_string or "\n" not in theirs.observation_string(seat)
        )
        if is_brief:
            return theirs.information_state_string(seat)
        return theirs.observation_string(seat) if kind.provides_observation_string else ""

    def move_text(self, place: int) -> str:
        return self.theirs.action_to_string(self.seat, self.moves[place])


def roll(theirs: Any, chance: Callable[[], float]) -> int:
    """Plays chance nodes. Gives who is then to move."""
    while (seat := theirs.current_player()) == _CHANCE:
        left = chance()
        for action, share in theirs.chance_outcomes():  # noqa: B007  (the last takes what is left)
            if (left := left - share) < 0:
                break
        theirs.apply_action(action)
    return seat


def status_of(theirs: Any) -> int:
    """The higher return wins. A solo player's is compared with 0."""
    first, second = [*theirs.returns(), 0][:2]
    return DRAWN if first == second else WON if first > second else LOST


class BotGame:
    """The `game` of `move(game)`: a plain class's members, and beyond those the state's own."""

    def __init__(self, state: Any, nature: Nature, mover: int, looks_ahead: bool) -> None:
        self.state, self._nature = state, nature
        self._mover, self._looks_ahead = mover, looks_ahead

    def __getattr__(self, name: str) -> Any:
        if name == "state" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.state, name)

    def __str__(self) -> str:
        return str(self.state)

    def __deepcopy__(self, memo: Any) -> BotGame:
        return self.clone()

    def legal_moves(self) -> list[int]:
        return self.state.legal_actions()

    def play(self, move: int) -> None:
        if move not in self.state.legal_actions():  # OpenSpiel does not always check
            raise ValueError(f"{move!r} is not a legal move")
        self._mover = self.seat
        self.state.apply_action(move)
        roll(self.state, random.random)

    def winner(self) -> int | None:
        return {WON: 0, LOST: 1}.get(self._status)

    def to_move(self) -> int:
        return self.seat

    def points(self, seat: int) -> float:
        return self.state.player_return(seat)

    def clone(self) -> BotGame:
        return BotGame(self.state.clone(), self._nature, self._mover, self._looks_ahead)

    def after(self, move: int) -> BotGame:
        if not self._looks_ahead:
            raise ValueError(MUST_IMAGINE)
        (following := self.clone()).play(move)
        return following

    def imagined(self) -> BotGame:
        if not self._nature.deals_again or self.state.is_terminal():
            return self.clone()
        state = self.state.resample_from_infostate(self.seat, random.random)
        return BotGame(state, self._nature, self._mover, True)

    @property
    def seat(self) -> int:
        return max(self.state.current_player(), 0)

    @property
    def result(self) -> int:
        return result_for(self._mover, self._status)

    @property
    def _status(self) -> int:
        return status_of(self.state) if self.state.is_terminal() else LIVE
