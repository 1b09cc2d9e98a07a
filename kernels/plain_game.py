"""One game in plain Python, a move at a time, for bots that are asked about one game at once.

A game's `plain.py` is the twin of its kernels, several times quicker than a batch of one lane. In
a run it only says when to stop asking: the kernels then play the same moves, and theirs is the
result. `tests/test_contract.py` plays the two against each other.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from .errors import InputError

MOST_IDLE_MOVES = 100  # in a row that change nothing; the last of them is a stall


class IllegalMove(InputError):
    """Raised with a line for people, and the `answer` that was no legal move."""

    def __init__(self, line: str, answer: Any = None) -> None:
        super().__init__(line)
        self._answer = answer

    @property
    def detail(self) -> str:
        return f"It returned {self._answer!r:.200}. {self!s:.300}"


class PlainGame(ABC):
    moves: Sequence[Any]  # so far, those of the opening included
    idle = 0  # moves in a row that changed nothing

    @property
    def seat_to_move(self) -> int:
        return 0

    @property
    @abstractmethod
    def game_finished(self) -> bool: ...

    def seat_to_ask(self) -> int | None:
        """None once the game has ended, or stalled."""
        return None if self.game_finished or self.idle >= MOST_IDLE_MOVES else self.seat_to_move

    @abstractmethod
    def make_move(self, move: Any) -> Any:
        """Takes a move as a plain bot writes it. `IllegalMove` changes nothing."""


class RefereedGame(PlainGame):
    """One that is no twin, but the game itself. So it need not be played again for its result."""

    @property
    @abstractmethod
    def status(self) -> int: ...

    @abstractmethod
    def columns(self) -> dict[str, float]:
        """The game's own, as in `Batch.columns`."""


def game_over() -> IllegalMove:
    return IllegalMove("The game is over: start a new one.")
