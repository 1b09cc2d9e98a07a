"""Games at Python's speed are not solved, and so not graded."""

from typing import NoReturn

from ...kernels.games.objects.object_game import ObjectGame


def game_tree(game: ObjectGame) -> NoReturn:
    raise game.needs_rules("grade")
