"""From a spec that names a user's file or folder to the bots in it.

The code is tried out in a worker process, where it cannot hang or crash the command.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.parameters import user_path
from ...kernels.spec import Spec
from ...kernels.user_code import loading
from ...reports.folder.chunks import Forfeit
from ...strategies.bots.matching import bots_in
from ...strategies.bots.shape import shapes_for
from ...strategies.bots.sources import bot_files_in, files_of, imported_names
from ...strategies.bots.user_bot import UserBot, how_to_write
from ...strategies.strategy import Strategy
from ..progress import Progress, warn
from ..supervision.guard import Guard, load_time
from ..supervision.supervisor import BotLost, supervise
from ..workers.local import ProcessWorker
from .catalog import make_built_in, strategy_names
from .experiment import DEFAULT_MOVE_TIME

_NAMED = re.compile(r"(.*\.(?:py|pickle)):([\w.]+)", re.DOTALL)


class BotFinder:
    """Finds bots and checks that they load. Use it in a `with`."""

    def __init__(
        self,
        move_time: float = DEFAULT_MOVE_TIME,
        failures: dict[str, str] | None = None,
        memory: int | None = None,
    ) -> None:
        """Given `failures`, a bot that fails to load is listed there, and the others go on."""
        self._move_time, self._failures = move_time, failures
        self._memory = memory
        self._process: ProcessWorker | None = None
        self._defaults: dict[str, dict[str, Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        if self._process:
            if self._failures:  # what a broken bot left behind must not reach the others
                self._process.kill()
            self._process.stop()

    def find(self, game: Game[Any], spec: Spec) -> list[Spec]:
        """A spec for each bot that this one stands for, each with its name."""
        if _NAMED.fullmatch(spec.name):
            return [spec] if self._try(_check, game, spec) is not None else []
        path = _path(spec)
        if not path.is_dir():
            return self._in_file(game, spec, alone=True)
        files = bot_files_in(path)
        neighbours = {
            file.with_name(f"{name}.py") for file in files for name in imported_names(file)
        }
        found = []
        for file in files:
            name = (Path(spec.name) / file.relative_to(path)).as_posix()
            label = spec.label and f"{spec.label}/{file.relative_to(path).as_posix()}"
            found += self._in_file(
                game, replace(spec, name=name, label=label), False, file in neighbours
            )
        if not (found or self._failures):
            raise InputError(f"{spec.name} holds no {game.name} bot: {how_to_write(game)}")
        return found

    def bot(self, spec: Spec) -> UserBot:
        """For a spec that `find` gave, or one setting of it."""
        title, attribute = spec.name, (_NAMED.fullmatch(spec.name) or ("", "", ""))[2]
        if not (path := _path(spec)).is_file():
            raise InputError(f"There is no file {path}: check the path.")
        try:
            json.dumps(spec.arguments, allow_nan=False)
        except (TypeError, ValueError):
            raise InputError(
                f"{spec.text}: give finite numbers, text, or tuples of them."
            ) from None
        return UserBot(
            title=title,
            attribute=attribute,
            code=files_of(path),
            arguments={
                name: _as_input(value, spec.folder) for name, value in spec.arguments.items()
            },
            defaults=self._defaults.get(title, {}),
            move_time=self._move_time,
            memory=self._memory,
            shape="native",
        )

    def _in_file(
        self, game: Game[Any], spec: Spec, alone: bool, is_neighbour: bool = False
    ) -> list[Spec]:
        names = self._try(_list, game, spec, alone, is_neighbour)
        if names == [] and not (alone or is_neighbour):
            warn(f"{spec.name} holds no {game.name} bot, and is left out.")
        specs = [
            replace(
                spec,
                name=f"{spec.name}:{name}",
                label=spec.label and spec.label + f":{name}" * (len(names) > 1),
            )
            for name in names or ()
        ]
        return [each for each in specs if self._try(_check, game, each) is not None]

    def _try(self, function: Any, game: Game[Any], spec: Spec, *more: Any) -> Any:
        """None if it fails, and that is allowed."""
        try:
            bot = self.bot(spec.setting(0))
            self._process = self._process or ProcessWorker()
            try:
                with Progress(f"Loading {spec.name}"):
                    result = supervise(self._process, function, game, bot, *more)
            except BotLost as lost:
                cause = (
                    f"took over {load_time(self._move_time):g} s"
                    if lost.kind is Forfeit.TIME_OUT
                    else "killed its process"
                )
                raise InputError(f"{spec.name} failed to load (it {cause}): mend that.") from None
        except InputError as error:
            if self._failures is None:
                raise
            self._failures[spec.name] = str(error)
            return None
        if function is _check:
            self._defaults[spec.name] = result
        return result


def is_bot(game: Game[Any], spec: Spec) -> bool:
    """A bare word is a folder only if no strategy has that name."""

    return spec.is_user_code or (
        _path(spec).is_dir() and spec.name not in strategy_names(type(game))
    )


def make_strategy(
    game: Game[Any], spec: Spec, move_time: float = DEFAULT_MOVE_TIME
) -> Strategy[Any]:
    """The one strategy, built in or a user's, that a spec names."""
    if not spec.is_user_code:
        return make_built_in(game, spec)
    with BotFinder(move_time) as finder:
        found = finder.find(game, spec)
        if len(found) > 1:
            raise InputError(
                f"{spec.name} holds {len(found)} bots: name one, such as {found[0].name}."
            )
        return finder.bot(found[0])


def _path(spec: Spec) -> Path:
    named = _NAMED.fullmatch(spec.name)
    return spec.folder / user_path(named[1] if named else spec.name)


def _as_input(value: Any, folder: Path) -> Any:
    with suppress(OSError, ValueError):
        if isinstance(value, str) and (path := folder / user_path(value)).is_file():
            return path
    return value


def _check(guard: Guard, game: Game[Any], bot: UserBot) -> dict[str, Any]:
    with guard.loading(0, bot.move_time):
        return bot.load(game).fit.defaults()


def _list(
    guard: Guard, game: Game[Any], bot: UserBot, alone: bool, is_neighbour: bool
) -> list[str]:
    with guard.loading(0, bot.move_time):
        try:
            with loading(bot.title):
                module = bot.import_module()[1]
        except InputError:
            if is_neighbour:  # the bot that imports it will tell
                return []
            raise
    names = bots_in(
        shapes_for(game.families),
        module,
        set(bot.arguments),
        1 if alone else 99 if is_neighbour else 2,
    )
    if alone and not names:
        raise InputError(f"{bot.title} holds no {game.name} bot: {how_to_write(game)}")
    return names
