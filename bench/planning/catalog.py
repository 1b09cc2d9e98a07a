"""Finds games by name, and hands on the finding of built-in strategies."""

from dataclasses import replace
from functools import cache
from typing import Any

from ...kernels.errors import InputError, unknown
from ...kernels.game import Game
from ...kernels.games.classes.class_game import ClassGame, load_with_dice
from ...kernels.games.classes.members import class_in as plain_class_in
from ...kernels.games.custom.custom_game import CustomGame
from ...kernels.games.custom.rules import Rules, rules_classes, rules_in
from ...kernels.games.open_spiel.game import OpenSpiel
from ...kernels.games.user_files.file_game import FileGame
from ...kernels.games.user_files.game_file import Code
from ...kernels.parameters import declared_parameters
from ...kernels.plugins import plugins
from ...kernels.spec import Spec
from ...kernels.user_code import loading
from ...strategies.catalog import class_in, configure, one_setting
from ...strategies.catalog import find_strategy as find_strategy
from ...strategies.catalog import make_built_in as make_built_in
from ...strategies.catalog import strategy_names as strategy_names
from ...strategies.worlds.sources import files_of
from ..progress import Progress, warn
from ..threads import interruptibly

_warn_once = cache(warn)


def game_names() -> list[str]:
    return sorted(plugins("playout.kernels.games"))


def find_game(name: str) -> type[Game[Any]]:
    if name not in game_names():
        raise unknown("game", name, game_names())
    return class_in(plugins("playout.kernels.games")[name], Game)


def make_game(spec: Spec) -> Game[Any]:
    if spec.is_user_code:
        own = game_in_file(spec, _code_of(spec))
        for doubt in own.doubts():
            _warn_once(doubt)
        return own
    if (kind := find_game(spec.name)) is OpenSpiel:
        return OpenSpiel.from_spec(one_setting(spec))
    game = configure(kind, spec)
    return _balanced(game) if getattr(game, "balanced", False) else game


def game_in_file(spec: Spec, code: Code) -> FileGame[Any]:
    if not issubclass(kind := _class_in(spec, code), Rules):
        return ClassGame.in_file(one_setting(spec), code)
    arguments = dict(spec.arguments)
    opening = 0 if "opening" in declared_parameters(kind) else arguments.pop("opening", 0)
    with loading(spec.path.name):
        rules = configure(kind, replace(spec, arguments=arguments))
    return CustomGame.of(code, kind.__name__, rules.settings(), opening)


def _balanced(game: Any) -> Game[Any]:
    from ...kernels.solver.balancing import balanced

    with Progress("Solving the openings", len(game.candidates), "openings") as progress:
        return interruptibly(balanced, game, progress.update)


def find_class(spec: Spec) -> type:
    """A user's `Rules`, or plain class."""
    return _class_in(spec, _code_of(spec))


def _class_in(spec: Spec, code: Code) -> type:
    file, name = load_with_dice(code), spec.attribute or None
    named, rules = getattr(file.module, spec.attribute, None), rules_classes(file)
    if rules and not (isinstance(named, type) and not issubclass(named, Rules)):
        return rules_in(file, spec.path, name)
    return plain_class_in(file, spec.path, name)


def _code_of(spec: Spec) -> Code:
    if not spec.path.is_file():
        cause = "is a folder" if spec.path.is_dir() else "does not exist"
        raise InputError(f"Cannot read {spec.path}, which {cause}: give the path of a game's file.")
    return files_of(spec.path)
