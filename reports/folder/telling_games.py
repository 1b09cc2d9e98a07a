"""`telling_games.json`: a few of a run's games, drawn for the report."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from .pictures import Picture
from .whole_file import write_whole

FORMAT = 1
FILE_NAME = "telling_games.json"


@dataclass(frozen=True)
class TellingGame:
    matchup: int
    game_index: int
    title: str
    picture: Picture


def write_telling_games(folder: Path, games: Iterable[TellingGame]) -> None:
    stored = {"format": FORMAT, "games": [asdict(game) for game in games]}
    write_whole(folder / FILE_NAME, (json.dumps(stored, indent=1) + "\n").encode())


def read_telling_games(folder: Path) -> list[TellingGame]:
    """They only illustrate, so a missing, damaged or newer file holds none."""
    try:
        stored = json.loads((folder / FILE_NAME).read_text(encoding="utf-8"))
        return [
            TellingGame(
                int(game["matchup"]),
                int(game["game_index"]),
                str(game["title"]),
                Picture(**game["picture"] | {"rows": tuple(map(str, game["picture"]["rows"]))}),
            )
            for game in stored["games"]
            if stored["format"] <= FORMAT and game["picture"]["rows"]
        ]
    except (OSError, ValueError, KeyError, TypeError):
        return []
