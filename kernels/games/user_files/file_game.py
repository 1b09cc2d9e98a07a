"""A game that a user's file holds. It is only paths and settings, so it goes to any worker."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from ...errors import InputError
from ...game import Breakdown, Game, View
from ...parameters import Parameter, parameter
from ...user_code import loading
from .game_file import Code, GameFile, at_home, files_read, load_game_file, root_of

BESIDE = "beside/"  # starts the names, in `files()`, of the files that stay together
OPENING = Parameter("opening", int, False, 0, "first moves that are played at random", low=0)
_MOST_LEVELS_UP = 2  # for a file that it reads


class FileGame(Game[View]):
    """A subclass says how its class is read. What it learns of it, it sets with `declare`."""

    source: Path = parameter(help="the file")
    class_name: str = parameter(help="the class in it")
    values: Any = parameter(help="that class's settings, as pairs. A `Path` is an input file")
    opening: int = parameter(help=OPENING.help)
    beside: Any = parameter(help="its `Code` as pairs, if that is more than the file")

    pays_at_the_end: ClassVar = True
    breakdowns: ClassVar = (Breakdown("histogram", "turns", "Game lengths", "Moves in the game"),)

    @classmethod
    def of(cls, code: Code, class_name: str, values: dict[str, Any], opening: Any = 0) -> Self:
        """With the files that it turns out to read."""
        source = next(iter(code.values()))
        name = f"{source.name}:{class_name}"
        if "source" in values:
            raise InputError(f"{source.name}: source cannot be a parameter: give it another name.")
        game = cls(
            source=source,
            class_name=class_name,
            values=tuple(values.items()),
            opening=OPENING.convert(name, opening),
            beside=tuple(code.items()) if len(code) > 1 else (),
        )
        game.declare(name=name)
        with files_read() as read:
            game.examine()
        given = {value.absolute() for value in values.values() if isinstance(value, Path)}
        if len(whole := _with_files(code, (read | game.file.read) - given)) > len(code):
            vars(game)["beside"] = tuple(whole.items())
        return game

    def examine(self) -> None:
        """Builds the rules, refuses bad ones, and declares `players` and the like."""
        raise NotImplementedError

    def doubts(self) -> tuple[str, ...]:
        """Signs that the game is not read as its author means it. Every command warns of them."""
        return ()

    def notes(self) -> tuple[str, ...]:
        return self.doubts()

    def declare(self, **traits: Any) -> None:
        """Sets what is a class variable in a built-in game."""
        vars(self).update(traits, _declared=(*vars(self).get("_declared", ()), *traits))

    def __post_init__(self) -> None:
        """The rules check their own settings."""

    def settings(self) -> dict[str, Any]:
        opening = {"opening": self.opening} if self.opening else {}
        return {**dict(self.values), **opening, "source": self.source}

    def files(self) -> dict[str, Path]:
        return super().files() | {BESIDE + name: path for name, path in self.beside}

    def with_files(self, files: dict[str, Path]) -> Self:
        moved = copy(self)
        vars(moved).update(
            source=files.get("source", self.source),
            values=tuple((name, files.get(name, value)) for name, value in self.values),
            beside=tuple((name, files.get(BESIDE + name, path)) for name, path in self.beside),
        )
        return moved

    def __getstate__(self) -> dict[str, Any]:
        kept = "source", "class_name", "values", "opening", "beside", "_declared"
        return {name: vars(self)[name] for name in (*kept, *vars(self)["_declared"])}

    @property
    def code(self) -> Code:
        return dict(self.beside) or {self.source.name: self.source}

    @cached_property
    def file(self) -> GameFile:
        return load_game_file(self.code)

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """The settings, with paths that hold in any working folder."""
        return {k: v.absolute() if isinstance(v, Path) else v for k, v in self.values}

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        """For the user's code: it runs from its own folder, and what it raises becomes one line."""
        file, _ = self.file, self.arguments
        with loading(self.source.name), at_home(self.code, file.neighbours):
            yield


def _with_files(code: Code, read: set[Path]) -> Code:
    """With those that lie near it. The root moves up if it has to."""
    root = root_of(code)
    top = root.parents[: _MOST_LEVELS_UP + 1][:-1] or [root]
    near = sorted(
        path
        for path in read
        if path.is_relative_to(top[-1])
        and path.suffix not in (".py", ".pyc")
        and not any(part[0] == "." for part in path.relative_to(top[-1]).parts)
        and not any(path.is_relative_to(folder) for folder in _not_the_users())
        and path.is_file()
    )
    if not near:
        return code
    common = Path(os.path.commonpath([root, *near]))
    known = {(root / name).relative_to(common).as_posix(): path for name, path in code.items()}
    more = {path.relative_to(common).as_posix(): path for path in near}
    return known | {name: path for name, path in more.items() if name not in known}


def _not_the_users() -> tuple[Path, ...]:
    from ...jit.cache import cache_folder

    return (
        Path(sys.prefix),
        Path(sys.base_prefix),
        Path(__file__).resolve().parents[2],
        cache_folder(),
    )
