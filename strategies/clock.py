"""Time for moves: a run's rule, and one player's clock in one game."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..kernels.errors import InputError
from ..kernels.spec import parse_duration

_SHORTEST, _LEAST_GRACE, _MOST_GRACE = 0.001, 0.015, 0.1  # seconds
_MOVES_TO_PLAN_FOR = 15  # a bank is shared out as if so many were always still to come


@dataclass(frozen=True)
class TimeControl:
    """In seconds: a budget for each move, or else a bank that grows after each."""

    think: float | None = None
    bank: float | None = None
    increment: float = 0.0

    @staticmethod
    def of(think: Any, clock: Any) -> TimeControl | None:
        """From `10ms`, or from `1s+10ms`."""
        if think is None and clock is None:
            return None
        if think is not None and clock is not None:
            raise InputError("--think and --clock both set the time for moves: give only one.")
        if think is not None:
            control = TimeControl(think=parse_duration(think, "--think"))
        else:
            bank, plus, more = str(clock).partition("+")
            increment = parse_duration(more, "--clock's increment") if plus else 0.0
            control = TimeControl(None, parse_duration(bank, "--clock's bank"), increment)
        if control.first < _SHORTEST:
            raise InputError(f"{'--clock' if think is None else '--think'} needs 1ms or more.")
        return control

    @property
    def first(self) -> float:
        """The most that a first move may take."""
        return self.think or self.bank or 0.0

    @property
    def grace(self) -> float:
        """For each move, or with a bank for the whole game."""
        return min(max(self.first / 2, _LEAST_GRACE), _MOST_GRACE)


class Clock:
    def __init__(self, control: TimeControl) -> None:
        self.control = control
        self.left = control.first  # for this move. Within the grace, a bank can be below 0
        self.rival = self  # the opponent's, if there is one
        self.allowance = 0.0  # of the next move's time, this much is start-up, and is not charged
        self.excused = 0.0  # of the move just made, this much was Playout's own work

    @property
    def seconds(self) -> float:
        """For this move, for a player that does not plan its own time."""
        if self.control.think:
            return self.control.think
        left = max(self.left, 0.0)
        return min(left / _MOVES_TO_PLAN_FOR + self.control.increment, 0.8 * left)

    @property
    def limit(self) -> float:
        """A move that takes longer is late."""
        return self.left + self.control.grace + self.allowance

    def charge(self, seconds: float) -> None:
        seconds, self.allowance = max(seconds - self.allowance, 0.0), 0.0
        if self.control.bank:
            self.left += self.control.increment - seconds


def new_clocks(control: TimeControl | None, players: int) -> list[Clock | None]:
    """For one game, by seat."""
    if control is None:
        return [None] * players
    clocks = [Clock(control) for _ in range(players)]
    clocks[0].rival, clocks[-1].rival = clocks[-1], clocks[0]
    return [*clocks]
