"""The games that a page lets its reader step through."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..folder.frames import Frame
from ..folder.telling_games import TellingGame, read_telling_games
from ..wording.shell import replay_command
from ..wording.user_text import printable
from .page import render_page


@dataclass(frozen=True)
class Viewer:
    """It is false if it has no games."""

    folder: Path
    games: Sequence[TellingGame]

    def __len__(self) -> int:
        return len(self.games)

    def command(self, game: TellingGame) -> str:
        return replay_command(self.folder, game.matchup, game.game_index)

    @property
    def still(self) -> Frame:
        """For a page whose script does not run: the first game's turning point, or its end."""
        game = self.games[0]
        return game.film.frame(game.thrown or len(game.moves))

    @property
    def script_data(self) -> Any:
        games = (game.as_stored() | {"command": self.command(game)} for game in self.games)
        return [{key: _printable(value) for key, value in game.items()} for game in games]


class Viewers:
    def __init__(self, folder: Path) -> None:
        self._folder, self._games = folder, read_telling_games(folder)

    def of(self, matchups: Collection[int]) -> Viewer:
        return Viewer(self._folder, [each for each in self._games if each.matchup in matchups])


def game_page(folder: Path, game: TellingGame, heading: str, check: str) -> str:
    """One game's own page. It is ASCII, so that it can be printed in any encoding."""
    shown = Viewer(folder, [game])
    page = render_page("viewer_page.html.jinja", heading=heading, check=check, shown=shown)
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: each if key == "changes" else _printable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_printable, value))
    return printable(value) if isinstance(value, str) else value
