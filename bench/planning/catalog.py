"""Finds games and strategies by name: each is a module, and there is no list of them."""

import dataclasses
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from ...kernels.errors import InputError, unknown
from ...kernels.game import Game
from ...kernels.games.custom.custom_game import CustomGame, load_rules
from ...kernels.games.custom.rules import Rules
from ...kernels.parameters import Configurable, declared_parameters, user_path
from ...kernels.plugins import plugins
from ...kernels.spec import Spec
from ...kernels.user_code import loading
from ...strategies.strategy import Strategy

C = TypeVar("C", bound=Configurable)


def game_names() -> list[str]:
    return sorted(plugins("playout.kernels.games"))


def strategy_names(game: type[Game[Any]] | Game[Any]) -> list[str]:
    modules = _strategy_modules(game)
    return sorted(name for name in modules if _class_in(modules[name], Strategy).suits(game))


def find_game(name: str) -> type[Game[Any]]:
    if name not in game_names():
        raise unknown("game", name, game_names())
    return _class_in(plugins("playout.kernels.games")[name], Game)


def find_strategy(game: type[Game[Any]] | Game[Any], name: str) -> type[Strategy[Any]]:
    module = _strategy_modules(game).get(name)
    if not (module and (kind := _class_in(module, Strategy)).suits(game)):
        raise unknown(f"{game.name} strategy", name, strategy_names(game))
    return kind


def make_game(spec: Spec) -> Game[Any]:
    if not spec.is_user_code:
        return configure(find_game(spec.name), spec)
    source, _ = _file_and_class(spec)
    with loading(source.name):
        return CustomGame.of(source, configure(find_rules(spec), spec))


def make_built_in(game: Game[Any], spec: Spec) -> Strategy[Any]:
    return configure(find_strategy(game, spec.name), spec)


def configure(kind: type[C], spec: Spec) -> C:
    """The game or strategy with a spec's arguments, checked."""
    if spec.sweeps:
        raise InputError(
            f"{spec.text} is a sweep, and only `playout run` takes one: give one value."
        )
    declared = declared_parameters(kind)
    arguments = dict(spec.arguments)
    for name, value in arguments.items():
        if name not in declared:
            raise unknown(f"{kind.name} parameter", name, declared)
        if declared[name].kind is Path and value is not None:
            arguments[name] = spec.folder / declared[name].convert(kind.name, value)
    for name, wanted in declared.items():
        if wanted.default is dataclasses.MISSING and name not in arguments:
            raise InputError(
                f"{kind.name} needs {name} ({wanted.help}): write {kind.name}({name}=...)."
            )
    return kind(**arguments)


def _strategy_modules(game: type[Game[Any]] | Game[Any]) -> dict[str, str]:
    packages = (f"playout.strategies.{family}" for family in reversed(game.families))
    return {k: v for each in packages if find_spec(each) for k, v in plugins(each).items()}


def _class_in(module: str, base: Any) -> Any:
    classes = (value for value in vars(import_module(module)).values() if isinstance(value, type))
    return next(c for c in classes if issubclass(c, base) and c.__module__ == module)


def find_rules(spec: Spec) -> type[Rules]:
    return load_rules(*_file_and_class(spec))


def _file_and_class(spec: Spec) -> tuple[Path, str | None]:
    stem, colon, name = spec.name.rpartition(".py:")
    file = f"{stem}.py" if colon else spec.name
    return spec.folder / user_path(file), name if colon else None
