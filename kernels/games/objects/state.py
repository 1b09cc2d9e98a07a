"""One position of such a game, as the referee and the search see it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, Self

from ...game import DRAWN, LIVE, WON
from .luck import Luck

PLAY_ON, WIN, LOSS, DRAW = range(4)  # as in `Rules`
MUST_IMAGINE = "this game has secrets: call game.imagined() first, and look ahead from that"


class State(ABC):
    """A seat is to move, or the game is over. Call its methods inside `ObjectGame.running`."""

    status: int  # LIVE, WON, LOST or DRAWN
    seat: int
    moves: Sequence[Any]  # the legal ones, in an order that is the same in every process

    @abstractmethod
    def play(self, place: int, luck: Luck) -> None:
        """Makes the move at this place in `moves`, and rolls what dice follow it."""

    @abstractmethod
    def points(self) -> list[float]:
        """By seat, in a game that has them."""

    @abstractmethod
    def imagined(self, luck: Luck) -> Self:
        """A copy that has its own dice, and in which the mover's unknowns are dealt again."""

    @abstractmethod
    def for_bot(self, luck: Luck) -> Any:
        """The `game` of `move(game)`."""

    @abstractmethod
    def place_of(self, answer: Any) -> int | None:
        """Of a bot's answer in `moves`."""

    @abstractmethod
    def text(self, seat: int | None, luck: Luck) -> str:
        """What that seat may see, or for None everything."""

    @abstractmethod
    def move_text(self, place: int) -> str: ...

    def keys(self) -> Sequence[Hashable]:
        """For each move, a name that it also has in other positions."""
        return self.moves

    def codes(self) -> Sequence[int]:
        """For each move, the number that is stored."""
        return self.moves

    def play_out(self, most_moves: int, luck: Luck) -> None:
        """At random."""
        chance = luck.stream.random
        for _ in range(most_moves):
            if self.status != LIVE:
                return
            self.play(int(chance() * len(self.moves)), luck)


def result_for(seat: int, status: int) -> int:
    if status in (LIVE, DRAWN):
        return PLAY_ON if status == LIVE else DRAW
    return WIN if status == WON + seat else LOSS
