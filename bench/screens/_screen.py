"""What a screen does, and the plain one that suits any game."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar, Generic

from rich.text import Text

from ...kernels.errors import InputError
from ...kernels.single_game import SingleGame
from ...reports.wording.user_text import printable
from ...strategies.player import Policy, new_turn
from ...strategies.strategy import G, Strategy

SEAT_STYLES = "bold red", "bold yellow"


class Screen(Generic[G]):
    """Shows the view as text, and takes whole numbers as moves."""

    adviser: ClassVar[str | None] = None  # the spec that gives hints, unless another is asked for
    formats: ClassVar[tuple[str, ...]] = ()  # that `export` writes

    def __init__(self, game: G) -> None:
        self.game = game
        self._policies: dict[int, Policy] = {}

    def with_word(self, word: str) -> G:
        """The game, with its deal fixed by `--word`."""
        raise InputError(f"{self.game.name} takes no --word: use --seed to fix the deal.")

    def instructions(self) -> str:
        return "Type a move as a whole number."

    def mark(self, seat: int) -> str:
        """What a seat's pieces are called, if it has any."""
        return ""

    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        """The position as that seat may see it, or for None as an onlooker does."""
        return [Text(printable(line)) for line in str(single.batch.view()).splitlines()]

    def read(self, single: SingleGame, typed: str) -> int:
        """The move that a person typed, or an `InputError` that says what is wrong with it."""
        if not re.fullmatch(r"-?[0-9]{1,18}", typed):
            raise InputError(f"{typed[:40]!r} is not a move: type a whole number.")
        return int(typed)

    def say(self, single: SingleGame, move: int) -> str:
        """A move in words, before it is made. It tells no secret."""
        return str(move)

    def say_to_rival(self, single: SingleGame, move: int) -> str:
        """The same, for a person who plays against the mover."""
        return self.say(single, move)

    def opening(self, single: SingleGame) -> list[str]:
        """The moves that the deal has made, in words."""
        return [self.say(single, move) for move in single.moves]

    def effect(self, single: SingleGame) -> str:
        """What came of the last move, where the position does not make that plain."""
        return ""

    def ending(self, single: SingleGame) -> str:
        """What to add to the result, such as the hidden word."""
        columns = single.batch.columns()
        names = [name for name in ("points", "opponent_points") if name in columns]
        points = (columns[name][0].item() for name in names)
        shown = (f"{each + 0:.12g}" if isinstance(each, float) else str(each) for each in points)
        if len(names) == 2:
            return "Points: first player {}, second {}.".format(*shown)
        return f"Points: {next(shown)}." if names else ""

    def say_hint(self, single: SingleGame, move: int) -> str:
        return self.say(single, move)

    def hint(self, single: SingleGame, strategy: Strategy[Any]) -> int:
        """A built-in strategy's move, though it did not make the earlier ones."""
        return new_turn(single).ask(self.policy(strategy), single)

    def stored_move(self, single: SingleGame, stored: Any) -> int:
        """The move for an item of the `moves` column."""
        return int(stored)

    def export(self, form: str, single: SingleGame, names: Sequence[str]) -> str:
        """The finished game in one of `formats`. The names are in seat order."""
        raise NotImplementedError

    def policy(self, strategy: Strategy[Any]) -> Policy:
        """The strategy's policy for hints, built once."""
        if id(strategy) not in self._policies:
            self._policies[id(strategy)] = strategy.load(self.game).policy
        return self._policies[id(strategy)]
