"""A matchup's game and strategies, as objects."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...kernels.game import Game
from ...kernels.games.objects.object_game import ObjectGame
from ...strategies.bots.user_bot import UserBot
from ...strategies.strategy import Strategy


@dataclass(frozen=True)
class Lineup:
    """What a worker needs to play a matchup."""

    game: Game[Any]
    strategies: tuple[Strategy[Any], ...]  # the strategy, then its opponent if it has one
    mirrored: bool = False  # as in `Matchup`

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

        return Lineup(move(self.game), tuple(map(move, self.strategies)), self.mirrored)
