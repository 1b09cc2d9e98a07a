"""Finds games by name, and hands on the finding of built-in strategies."""

from pathlib import Path
from typing import Any

from ...kernels.errors import unknown
from ...kernels.game import Game
from ...kernels.games.custom.custom_game import CustomGame, load_rules
from ...kernels.games.custom.rules import Rules
from ...kernels.parameters import user_path
from ...kernels.plugins import plugins
from ...kernels.spec import Spec
from ...kernels.user_code import loading
from ...strategies.catalog import class_in, configure
from ...strategies.catalog import find_strategy as find_strategy
from ...strategies.catalog import make_built_in as make_built_in
from ...strategies.catalog import strategy_names as strategy_names
from ..progress import Progress
from ..threads import interruptibly


def game_names() -> list[str]:
    return sorted(plugins("playout.kernels.games"))


def find_game(name: str) -> type[Game[Any]]:
    if name not in game_names():
        raise unknown("game", name, game_names())
    return class_in(plugins("playout.kernels.games")[name], Game)


def make_game(spec: Spec) -> Game[Any]:
    if not spec.is_user_code:
        game = configure(find_game(spec.name), spec)
        return _balanced(game) if getattr(game, "balanced", False) else game
    source, _ = _file_and_class(spec)
    with loading(source.name):
        return CustomGame.of(source, configure(find_rules(spec), spec))


def _balanced(game: Any) -> Game[Any]:
    from ...kernels.solver.balancing import balanced

    with Progress("Solving the openings", len(game.candidates), "openings") as progress:
        return interruptibly(balanced, game, progress.update)


def find_rules(spec: Spec) -> type[Rules]:
    return load_rules(*_file_and_class(spec))


def _file_and_class(spec: Spec) -> tuple[Path, str | None]:
    stem, colon, name = spec.name.rpartition(".py:")
    file = f"{stem}.py" if colon else spec.name
    return spec.folder / user_path(file), name if colon else None
