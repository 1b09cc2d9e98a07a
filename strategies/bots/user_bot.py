"""A user's bot as a strategy."""

from __future__ import annotations

import copy
import random
import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...kernels.errors import InputError, unknown
from ...kernels.game import Game
from ..shapes import Bot, shapes_for
from ..strategy import Player, Strategy, Turn
from .matching import Fit, bound, fit_of, parameters_of
from .modules import Modules

CODE = "code/"  # starts the names, in `files()`, of the files that stay together
_PLAYOUT = Path(__file__).resolve().parents[2]
_OURS = tuple(str(_PLAYOUT / part) for part in ("bench", "kernels", "strategies"))
_SMALL = 1000  # items in a container that is worth copying for each game


class UserBot(Strategy[Game[Any]]):
    """Names the bot. Its code is loaded only by `player`."""

    title: str  # "my_bot.py:Name"
    attribute: str
    code: dict[str, Path]  # see `sources.files_of`
    arguments: dict[str, Any]  # a Path is an input file, and reaches the bot as text
    defaults: dict[str, Any]
    move_time: float

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.title

    def __post_init__(self) -> None:
        """The bot checks its own arguments."""

    def __hash__(self) -> int:
        return hash(self.title)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)

    def settings(self) -> dict[str, Any]:
        return self.defaults | self.arguments

    def files(self) -> dict[str, Path]:
        return super().files() | {CODE + name: path for name, path in self.code.items()}

    def with_files(self, files: dict[str, Path]) -> Self:
        code = {name: files.get(CODE + name, path) for name, path in self.code.items()}
        arguments = {name: files.get(name, value) for name, value in self.arguments.items()}
        return replace(self, code=code, arguments=arguments)

    def load(self) -> tuple[Modules, Any]:
        seed_global_chance(0)  # so that every worker loads the same bot
        modules = Modules(next(iter(self.code.values())), self.code)
        return modules, modules.load()

    def player(self, game: Game[Any]) -> BotPlayer:
        try:
            modules, target = self.load()
            for part in self.attribute.split("."):
                if not hasattr(target, part):
                    names = [name for name, value in vars(target).items() if callable(value)]
                    raise unknown(f"name in {self.title.rpartition(':')[0]}", part, names)
                target = getattr(target, part)
            if (fit := fit_of(game, target, self.attribute, set(self.arguments))) is None:
                raise InputError(f"{self.title} is no {game.name} bot: {how_to_write(game)}")
            return BotPlayer(self, game, modules, fit)
        except (Exception, SystemExit) as error:
            raise load_failure(self.title, error) from error


class BotPlayer:
    """A `Player` that gives the bot a new start whenever a game begins."""

    def __init__(self, strategy: UserBot, game: Game[Any], modules: Modules, fit: Fit) -> None:
        self.shape, self.modules, self.fit = fit.shape, modules, fit
        self._game = game
        given = {k: str(v) if isinstance(v, Path) else v for k, v in strategy.arguments.items()}
        self._built_with, self._called_with = fit.share_out(strategy.title, given)
        makers = {"pnum": lambda seat: seat + 1, **fit.shape.filled_in(game)}
        self._makers = {
            k: v for k, v in makers.items() if k in fit.shape.fills_in and k not in given
        }
        self._for_class = [name for name in fit.builder_parameters if name in self._makers]
        self._for_call = [name for name in fit.parameters if name in self._makers]
        self._is_kept = callable(getattr(fit.target, "new_game", None))
        new_game = parameters_of(fit.target.new_game) if self._is_kept else ()
        self._for_new_game = [name for name in new_game if name in self._makers]
        self._instances: dict[int, Any] = {}
        self._mover: Player
        for seat in range(game.players):
            bot = self._bind(self._instance(seat) if fit.method else None, seat)
        if self._is_kept or not fit.method:
            self.shape.prepare(game, bot)
        # A function that is given nothing for each game is bound once.
        self._unchanging = None if fit.method or self._is_kept or self._for_call else bot

    def __call__(self, turn: Turn[Any]) -> None:
        if not len(turn.moves):
            return
        self.modules.activate()
        if "bot" not in turn.memory:
            if self.shape.block == 1 and len(turn.moves) > 1:
                raise InputError(
                    "A plain Python bot plays one game at a time: use a compiled one here."
                )
            turn.memory["bot"] = turn.over
            seat = turn.number % self._game.players
            self._mover = self.shape.start(self._game, self.begin(seat), seat)
        self._mover(turn)

    def begin(self, seat: int) -> Bot:
        """The bot for a new game."""
        if self._unchanging:
            return self._unchanging
        instance = self._instance(seat) if self.fit.method else None
        if self._is_kept:
            (instance or self.fit.target).new_game(**self._fill(self._for_new_game, seat))
        return self._bind(instance, seat)

    def _instance(self, seat: int) -> Any:
        target = self.fit.target
        if not (self._is_kept or self.shape.copies_instance):
            return self._build(seat) if isinstance(target, type) else copy.deepcopy(target)
        key = seat if "pnum" in self._for_class else 0
        if key not in self._instances:
            self._instances[key] = self._build(seat) if isinstance(target, type) else target
        if self._is_kept:
            return self._instances[key]
        fresh = copy.copy(self._instances[key])
        for name, value in getattr(fresh, "__dict__", {}).items():
            if isinstance(value, list | set | dict) and len(value) < _SMALL:
                setattr(fresh, name, copy.copy(value))
        return fresh

    def _build(self, seat: int) -> Any:
        return self.fit.target(**self._built_with, **self._fill(self._for_class, seat))

    def _fill(self, names: list[str], seat: int) -> dict[str, Any]:
        return {name: self._makers[name](seat) for name in names}

    def _bind(self, instance: Any, seat: int) -> Bot:
        function = getattr(instance, self.fit.method) if self.fit.method else self.fit.target
        call = bound(function, self._called_with | self._fill(self._for_call, seat))
        return Bot(call, function, self._called_with, instance)


def seed_global_chance(seed: int, with_numpy: bool = True) -> None:
    random.seed(seed)
    if with_numpy:
        np.random.seed(random.getrandbits(32))


def how_to_write(game: Game[Any]) -> str:
    return f"write one of {'; '.join(shape.usage for shape in shapes_for(game))}."


def users_traceback(error: BaseException) -> traceback.TracebackException:
    """Without Playout's own frames."""
    trace = traceback.TracebackException.from_exception(error)
    theirs = (f for f in trace.stack if not f.filename.startswith((*_OURS, "<frozen")))
    trace.stack = traceback.StackSummary.from_list(list(theirs))
    return trace


def load_failure(title: str, error: BaseException) -> InputError:
    if isinstance(error, InputError):
        return error if title.partition(":")[0] in str(error) else InputError(f"{title}: {error}")
    places = [
        (f.filename, f.lineno)
        for f in users_traceback(error).stack
        if "site-packages" not in f.filename
    ]
    cause = str(error).strip().partition("\n")[0]
    if isinstance(error, SyntaxError) and error.filename:
        places, cause = [(error.filename, error.lineno)], error.msg
    where = f" at {Path(places[-1][0]).name} line {places[-1][1]}" if places else ""
    fix = "mend that"
    if isinstance(error, EOFError | SystemExit):
        fix = 'put what starts a game under `if __name__ == "__main__":`'
    return InputError(f"{title} failed to load{where} ({type(error).__name__}: {cause}): {fix}.")
