"""Games at Python's speed are not solved."""

from typing import Any, NoReturn

from ...kernels.games.objects.object_game import ObjectGame


def solutions(game: ObjectGame, positions: Any, options: Any) -> NoReturn:
    raise game.needs_rules("solve")
