"""A user's game that is written as `Rules`."""

import textwrap

from rich.text import Text

from ...kernels.errors import InputError
from ...kernels.games.custom.custom_game import CustomGame
from ...kernels.games.custom.notation import move_name, move_named, shown
from ...kernels.games.custom.plain import legal_in
from ...kernels.single_game import SingleGame
from ...reports.wording.user_text import printable
from ._screen import Screen

_MOST_LISTED = 40  # moves


class RulesScreen(Screen[CustomGame]):
    @property
    def adviser(self) -> str | None:  # type: ignore[override]
        can_search = not self.game.has_secrets or "imagine" in self.game.members
        return "mcts(simulations=10000)" if can_search else None

    def instructions(self) -> str:
        is_named = "move_name" in self.game.members
        return "Type a move by its name." if is_named else super().instructions()

    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        frame = (single.batch if seat is None else single.batch.view()).frames[0]
        lines = shown(self.game, frame)
        if seat is not None:
            legal = legal_in(self.game.engine, frame)
            names = ", ".join(move_name(self.game, move) for move in legal[:_MOST_LISTED])
            more = f", and {len(legal) - _MOST_LISTED:,} more" * (len(legal) > _MOST_LISTED)
            lines += textwrap.wrap(f"Legal moves: {names}{more}", 96, subsequent_indent="  ")
        return [Text(printable(line)) for line in lines]

    def read(self, single: SingleGame, typed: str) -> int:
        legal = legal_in(self.game.engine, single.batch.frames[0])
        if (move := move_named(self.game, typed, legal)) is None:
            raise InputError(f"{typed[:40]!r} is not a legal move here: choose another.")
        return move

    def say(self, single: SingleGame, move: int) -> str:
        return move_name(self.game, move)


SCREEN = RulesScreen
