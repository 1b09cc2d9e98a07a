"""Plug-ins are found by name: each is a module in its package, and there is no list of them.

Games, strategies, bot shapes, screens, solvers, trainers and commands are all found here.
"""

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any


@cache
def plugins(package: str) -> dict[str, str]:
    """Each plug-in's name and module. A subpackage is one if it has a module `game`."""
    found, [folder, *_] = {}, import_module(package).__path__
    for _, name, is_package in pkgutil.iter_modules([folder]):
        if not is_package and not name.startswith("_"):
            found[name] = f"{package}.{name}"
        elif Path(folder, name, "game.py").exists():
            found[name] = f"{package}.{name}.game"
    return found


def find_plugin(package: str, names: Iterable[str]) -> ModuleType | None:
    """The first of these that the package has."""
    known = plugins(package)
    return next((import_module(known[name]) for name in names if name in known), None)


def lazy_names(package: str, homes: dict[str, str]) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports a name from its home there on first use.

    So `playout --help` loads no Numba and no polars.
    """

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f".{homes[name]}", package), name)

    return find
