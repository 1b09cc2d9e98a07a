"""A user's bot as a strategy."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any, Self

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Deals, Game
from ...kernels.games.objects.object_game import ObjectGame
from ...kernels.plain_game import PlainGame
from ...kernels.single_game import plain_games
from ...kernels.user_code import loading
from ..clock import TimeControl
from ..player import Ask, Player, Policy, Seating
from ..strategy import Strategy
from ..worlds.global_chance import chances_for, seed_for_loading
from ..worlds.modules import Modules
from ..worlds.working_folder import WorkingFolder
from ..worlds.world import World
from .instances import Instances
from .shape import shapes_for, styles_for
from .subject import Subject

CODE = "code/"  # starts the names, in `files()`, of the files that stay together
# An @njit bot has no state, so all its settings share one world, and with that its compiled code.
_compiled: dict[tuple[Path, ...], World] = {}
_MOST_COMPILED = 64
_QUICK_TO_BUILD = 0.005  # seconds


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
    original: Path | None = None  # the folder that `code` was copied from
    users_folder: Path | None = None  # where the command was given
    remark: str = ""  # how it is read, for people
    cautions: tuple[str, ...] = ()  # from its trial
    time: TimeControl | None = None
    is_repeatable: bool = True  # as far as its code and its trial show: a seed fixes its games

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

    def policy(self, game: Game[Any]) -> Policy:
        raise NotImplementedError("a bot is loaded, and plays only under a guard")

    def load(self, game: Game[Any], world: World | None = None) -> BotPlayer:
        """`world` is that of another of its settings, which has not changed it."""
        with loading(self.title):
            plain, key = first_game(game), tuple(map(self._absolute, self.code.values()))
            if world := world or (_compiled.get(key) if self.shape == "njit" else None):
                seed_for_loading()
            else:
                (world := self.new_world()).remember()
            if self.shape == "njit":
                _compiled[key] = world
                for oldest in list(_compiled)[:-_MOST_COMPILED]:
                    del _compiled[oldest]
            return BotPlayer(self, game, plain, self.subject(game, world))

    def new_world(self) -> World:
        code = {name: self._absolute(path) for name, path in self.code.items()}
        wanted = self.attribute.partition(".")[0], "agent", "my_agent"
        return World(code, self.original, self._absolute(Path()), wanted)

    def subject(self, game: Game[Any], world: World) -> Subject:
        given = {
            name: str(self._absolute(value)) if isinstance(value, Path) else value
            for name, value in self.arguments.items()
        }
        if isinstance(game, ObjectGame) and game.has_chance:
            world.expect_draws()
        return Subject(world, self.title, self.attribute, given, game.families, self.time)

    def _absolute(self, path: Path) -> Path:
        is_here = self.users_folder is not None and self.users_folder.is_dir()
        return self.users_folder / path if self.users_folder and is_here else path.absolute()


class BotPlayer(Player):
    """A user's loaded bot. Only a `GuardedPlayer` calls it."""

    def __init__(
        self, strategy: UserBot, game: Game[Any], plain: PlainGame, subject: Subject
    ) -> None:
        super().__init__(lambda turn: None)
        self.strategy, self.world = strategy, subject.world
        self.fit = fit = subject.fit_for(plain, strategy.shape)
        self.block, self.enter = fit.shape.block, self.world.enter
        self.enter()
        began = perf_counter()
        try:
            self._instances = Instances.of(subject, fit, plain)
            for seat in range(game.players):
                bot = self._instances.ready(seat)
            self._build_seconds = perf_counter() - began
            if self.block is None and (self._instances.is_kept or not fit.method):
                self.policy = fit.shape.policy(game, bot)
                _rehearse(self.policy, Seating(game, Deals(0, 0, 2), 0))
        finally:
            self.world.folder.leave()

    def can_make_way_for(self, other: UserBot) -> bool:
        """Whether another setting may take over its world, and gains by that."""
        own, world = self.strategy, self.world
        if (own.code, own.attribute) != (other.code, other.attribute) or own.shape == "njit":
            return False
        is_worth_it = (
            self._build_seconds < max(world.load_seconds, _QUICK_TO_BUILD) or world.compiles
        )
        return is_worth_it and world.is_as_remembered()

    def seed(self, seed: int, game: int, seat: int | None = None) -> None:
        self.world.keyboard.asked = 0
        self.world.chance.seed(seed, game, seat)

    def new_batch(self, seating: Seating) -> Policy:
        if self.block is None and self._instances.unchanging:
            return self.policy
        bot = self._instances.for_game(seating.seat, clock=seating.clock)
        return self.fit.shape.policy(seating.game, bot)

    def _untimed(self, seating: Seating) -> Policy:
        return self.new_batch(self._seating)

    def new_game(self, seating: Seating, plain: PlainGame) -> Ask:
        if self.block is None:
            self._seating = seating  # its guard charges the clock, and the base must not
            return super().new_game(seating._replace(clock=None), plain)
        seat = seating.seat
        return self.fit.shape.asker(
            plain, self._instances.for_game(seat, plain, seating.clock), seat
        )

    def end_game(self, failed: bool) -> None:
        if failed:  # it may have been stopped half way through a change
            self._instances.forget()

    def close(self) -> None:
        self.world.close()


def forget_bots() -> None:
    """Each is loaded from its file when it is next wanted."""
    _compiled.clear()
    if Modules.active:
        Modules.active.put_away()


def seat_together(bots: list[BotPlayer]) -> None:
    """For the bots of one matchup, by side, before they play it."""
    apart = any(bot.strategy.shape for bot in bots)  # release 0.1.0 gave them one stream
    chances = chances_for([bot.world.habits for bot in bots], apart)
    for bot, chance in zip(bots, chances, strict=True):
        bot.world.chance = chance


def first_game(game: Game[Any]) -> PlainGame:
    """It loads the game's own files, which are not to be looked for in a bot's folder."""
    WorkingFolder.leave_any()
    [plain] = plain_games(game, Deals(0, 0, 1))
    return plain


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
    ways: list[Any] = [*shapes_for(game.families), *styles_for(game.families)]
    return f"write one of {'; '.join(way.usage for way in ways)}."
