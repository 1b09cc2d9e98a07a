"""Finds the built-in strategies by name: each is a module, and there is no list of them."""

import dataclasses
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from ..kernels.errors import InputError, unknown
from ..kernels.game import Game
from ..kernels.games.objects.object_game import ObjectGame
from ..kernels.parameters import Configurable, declared_parameters
from ..kernels.plugins import plugins
from ..kernels.spec import Spec
from .strategy import Strategy

C = TypeVar("C", bound=Configurable)

_FOR_RULES = "alphabeta", "lookahead", "perfect", "tactical"


def strategy_names(game: type[Game[Any]] | Game[Any]) -> list[str]:
    modules = _strategy_modules(game)
    return sorted(name for name in modules if class_in(modules[name], Strategy).suits(game))


def find_strategy(game: type[Game[Any]] | Game[Any], name: str) -> type[Strategy[Any]]:
    module = _strategy_modules(game).get(name)
    if not (module and (kind := class_in(module, Strategy)).suits(game)):
        if isinstance(game, ObjectGame) and name in _FOR_RULES:
            raise game.needs_rules(name)
        raise unknown(f"{game.name} strategy", name, strategy_names(game))
    return kind


def make_built_in(game: Game[Any], spec: Spec, is_timed: bool = False) -> Strategy[Any]:
    """A searcher's default size gives way to one that the spec sets, and to a time control."""
    kind = find_strategy(game, spec.name)
    if is_timed or not spec.arguments.keys().isdisjoint(kind.sizes):
        spec = dataclasses.replace(spec, arguments=dict.fromkeys(kind.sizes) | spec.arguments)
    if (strategy := configure(kind, spec)).uses_time and not is_timed:
        raise InputError(f"{spec.name} has no limit: give it {kind.sizes[0]}, or use --think.")
    return strategy


def one_setting(spec: Spec) -> Spec:
    spec.refuse_ranges()
    if spec.sweeps:
        raise InputError(
            f"{spec.text} is a sweep, and only `playout run` takes one: give one value."
        )
    return spec


def configure(kind: type[C], spec: Spec) -> C:
    """The game or strategy with a spec's arguments, checked."""
    declared = declared_parameters(kind)
    arguments = dict(one_setting(spec).arguments)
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


def class_in(module: str, base: Any) -> Any:
    classes = (value for value in vars(import_module(module)).values() if isinstance(value, type))
    return next(c for c in classes if issubclass(c, base) and c.__module__ == module)
