"""A user's bot as a strategy."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...kernels.errors import InputError, unknown
from ...kernels.game import Deals, Game
from ...kernels.plain_game import PlainGame
from ...kernels.single_game import plain_games
from ...kernels.user_code import loading
from ..player import Ask, Player, Policy, Seating
from ..strategy import Strategy
from .global_chance import GlobalChance, seed_global_chance
from .instances import Instances
from .matching import Fit, fit_of
from .modules import Modules
from .shape import shapes_for

CODE = "code/"  # starts the names, in `files()`, of the files that stay together


class UserBot(Strategy[Game[Any]]):
    """Names the bot. Its code is loaded only by `load`."""

    title: str  # "my_bot.py:Name"
    attribute: str
    code: dict[str, Path]  # see `sources.files_of`
    arguments: dict[str, Any]  # a Path is an input file, and reaches the bot as text
    defaults: dict[str, Any]
    move_time: float
    memory: int | None = None  # bytes, if a limit is set
    shape: str | None = None  # as its trial chose it. None is as release 0.1.0 read it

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

    def import_module(self) -> tuple[Modules, Any]:
        seed_global_chance(0)  # so that every worker loads the same bot
        modules = Modules(next(iter(self.code.values())), self.code)
        return modules, modules.load()

    def policy(self, game: Game[Any]) -> Policy:
        raise NotImplementedError("a bot is loaded, and plays only under a guard")

    def load(self, game: Game[Any]) -> BotPlayer:
        with loading(self.title):
            modules, target = self.import_module()
            for part in self.attribute.split("."):
                if not hasattr(target, part):
                    names = [name for name, value in vars(target).items() if callable(value)]
                    raise unknown(f"name in {self.title.rpartition(':')[0]}", part, names)
                target = getattr(target, part)
            if (
                fit := fit_of(
                    shapes_for(game.families), target, self.attribute, set(self.arguments)
                )
            ) is None:
                raise InputError(f"{self.title} is no {game.name} bot: {how_to_write(game)}")
            return BotPlayer(self, game, modules, fit)


class BotPlayer(Player):
    """A user's loaded bot. Only a `GuardedPlayer` calls it."""

    chance: GlobalChance

    def __init__(self, strategy: UserBot, game: Game[Any], modules: Modules, fit: Fit) -> None:
        super().__init__(lambda turn: None)
        self.strategy = strategy
        self.modules, self.fit, self.block = modules, fit, fit.shape.block
        given = {k: str(v) if isinstance(v, Path) else v for k, v in strategy.arguments.items()}
        [plain] = plain_games(game, Deals(0, 0, 1))
        self._instances = Instances(fit, plain, strategy.title, given)
        for seat in range(game.players):
            bot = self._instances.ready(seat)
        if self.block is None and (self._instances.is_kept or not fit.method):
            self.policy = fit.shape.policy(game, bot)
            _rehearse(self.policy, Seating(game, Deals(0, 0, 2), 0))

    def enter(self) -> None:
        """Before it is called, whenever another bot has been called in between."""
        self.modules.activate()

    def seed(self, seed: int, game: int) -> None:
        self.chance.seed(seed, game)

    def new_batch(self, seating: Seating) -> Policy:
        if self.block is None and self._instances.unchanging:
            return self.policy
        return self.fit.shape.policy(seating.game, self._instances.for_game(seating.seat))

    def new_game(self, seating: Seating, plain: PlainGame) -> Ask:
        if self.block is None:
            return super().new_game(seating, plain)
        return self.fit.shape.asker(plain, self._instances.for_game(seating.seat), seating.seat)

    def end_game(self, failed: bool) -> None:
        if failed:  # it may have been stopped half way through a change
            self._instances.forget()

    def close(self) -> None:
        self.modules.put_away()


def seat_together(bots: list[BotPlayer]) -> None:
    """For the bots of one matchup, by side, before they play it."""
    chance = GlobalChance(path for bot in bots for path in bot.strategy.code.values())
    for bot in bots:
        bot.chance = chance


def _rehearse(policy: Policy, seating: Seating) -> None:
    """A trial move, so that it compiles off the clock and unseeded chance is refused early."""
    batch, turn = seating.game.start(seating.deals), seating.new_turn()
    turn.view, turn.over, turn.number = batch.view(), batch.status, batch.turn
    turn.moves = np.zeros(seating.deals.count, seating.game.move_type)
    try:
        policy(turn)
    except InputError:
        raise
    except Exception:
        return  # in play, it forfeits the games in which it fails


def how_to_write(game: Game[Any]) -> str:
    return f"write one of {'; '.join(shape.usage for shape in shapes_for(game.families))}."
