"""The games that a page lets its reader step through."""

from collections.abc import Collection
from pathlib import Path

from ..folder.telling_games import TellingGame, read_telling_games

Viewer = list[TellingGame]


class Viewers:
    def __init__(self, folder: Path) -> None:
        self._games = read_telling_games(folder)

    def of(self, matchups: Collection[int]) -> Viewer:
        return [each for each in self._games if each.matchup in matchups]
