"""Finds games and strategies by name: each is a module, and there is no list of them."""

from __future__ import annotations

import dataclasses
import importlib
import importlib.util
import pkgutil
from pathlib import Path
from typing import Any, TypeVar

from ..kernels.errors import InputError, unknown
from ..kernels.game import Game
from ..kernels.parameters import Configurable, declared_parameters
from ..reports.manifest import Entry
from ..strategies.strategy import Strategy
from .spec import Spec

C = TypeVar("C", bound=Configurable)


def game_names() -> list[str]:
    return sorted(_modules("playout.kernels.games"))


def strategy_names(game: type[Game[Any]] | Game[Any]) -> list[str]:
    return sorted(_strategy_modules(game))


def find_game(name: str) -> type[Game[Any]]:
    return _find("game", name, _modules("playout.kernels.games"), Game)


def find_strategy(game: type[Game[Any]] | Game[Any], name: str) -> type[Strategy[Any]]:
    return _find(f"{game.name} strategy", name, _strategy_modules(game), Strategy)


def make_game(spec: Spec) -> Game[Any]:
    if spec.is_user_code:
        from .user_games import make_user_game

        return make_user_game(spec)
    return configure(find_game(spec.name), spec)


def restore_game(entry: Entry, folder: Path) -> Game[Any]:
    """A stored run's game, reading the copies of its files in the run folder."""
    if Spec(entry.name).is_user_code:
        from .user_games import restore_user_game

        return restore_user_game(entry, folder)
    return make_game(Spec(entry.name, entry.parameters | entry.inputs, folder=folder))


def make_strategy(game: Game[Any], spec: Spec) -> Strategy[Any]:
    if spec.is_user_code:
        from .bots import one_bot

        return one_bot(game, spec)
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


def _modules(package: str) -> dict[str, str]:
    found = importlib.util.find_spec(package)
    listed = pkgutil.iter_modules(found.submodule_search_locations) if found else ()
    return {name: f"{package}.{name}" for _, name, _ in listed if not name.startswith("_")}


def _strategy_modules(game: type[Game[Any]] | Game[Any]) -> dict[str, str]:
    folders = [folder for folder in (game.family, game.name) if folder and folder.isidentifier()]
    return {k: v for folder in folders for k, v in _modules(f"playout.strategies.{folder}").items()}


def _find(what: str, name: str, modules: dict[str, str], base: Any) -> Any:
    if name not in modules:
        raise unknown(what, name, sorted(modules))
    module = importlib.import_module(modules[name])
    classes = (value for value in vars(module).values() if isinstance(value, type))
    return next(c for c in classes if issubclass(c, base) and c.__module__ == module.__name__)
