"""A matchup's game and strategies, as objects."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...kernels.game import Game
from ...kernels.games.objects.object_game import ObjectGame
from ...strategies.bots.user_bot import UserBot
from ...strategies.clock import TimeControl
from ...strategies.strategy import Strategy


@dataclass(frozen=True)
class Lineup:
    """What a worker needs to play a matchup."""

    game: Game[Any]
    strategies: tuple[Strategy[Any], ...]  # the strategy, then its opponent if it has one
    mirrored: bool = False  # as in `Matchup`
    time: TimeControl | None = None
    keeps_moves: bool = False
    salt: int = 0

    @property
    def clocked(self) -> TimeControl | None:
        """The time control, unless no player here is on the clock."""
        is_heeded = self.has_bots or any(each.uses_time for each in self.strategies)
        return self.time if is_heeded else None

    @property
    def is_repeatable(self) -> bool:
        bots = (each for each in self.strategies if isinstance(each, UserBot))
        return not self.clocked and all(bot.is_repeatable for bot in bots)

    @property
    def has_bots(self) -> bool:
        return any(isinstance(strategy, UserBot) for strategy in self.strategies)

    @property
    def runs_python(self) -> bool:
        """Whether others' Python plays, which is then kept out of the caller's process."""
        return self.has_bots or isinstance(self.game, ObjectGame)

    @property
    def bot_names(self) -> list[str | None]:
        """By side, with None for a built-in strategy."""
        return [each.name if isinstance(each, UserBot) else None for each in self.strategies]

    def files(self) -> set[Path]:
        return {path for item in (self.game, *self.strategies) for path in item.files().values()}

    def with_paths(self, moved: Callable[[Path], Path]) -> Lineup:
        def move(item: Any) -> Any:
            return item.with_files({name: moved(path) for name, path in item.files().items()})

        return replace(self, game=move(self.game), strategies=tuple(map(move, self.strategies)))
