"""Points for a forfeit in a user's game, where walking away must never pay better than losing."""

from functools import lru_cache
from typing import Any

import numpy as np

from ...kernels.game import ILLEGAL, Array, Deals, Game
from ...strategies.catalog import find_strategy
from .referee import Referee

_COLUMNS = "points", "opponent_points"


def settle_points(game: Game[Any], columns: dict[str, Array]) -> None:
    """The seat at fault gets no more than the worst of random play, and the other the best."""
    status = columns["status"]
    if not (game.pays_at_the_end and game.has_points and status.max(initial=0) >= ILLEGAL):
        return
    least, most = _extremes(game)
    for seat, name in enumerate(_COLUMNS[: game.players]):
        points = columns[name]
        settled = np.where(status & 1 == seat, np.minimum(points, least), np.maximum(points, most))
        columns[name] = np.where(status >= ILLEGAL, settled, points)


@lru_cache(maxsize=4)
def _extremes(game: Game[Any]) -> tuple[Any, Any]:
    players = [find_strategy(game, "random")().load(game) for _ in range(game.players)]
    columns = Referee(game, players).play(Deals(0, 0, min(game.lanes, 2000))).columns
    points = np.concatenate([columns[name] for name in _COLUMNS[: game.players]])
    return points.min(), points.max()
