"""Tries users' code in a worker process, where it cannot hang or crash the command."""

import json
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.parameters import user_path
from ...kernels.spec import Spec, value_text
from ...reports.folder.chunks import Forfeit
from ...reports.wording.user_text import printable
from ...strategies.bots.user_bot import UserBot
from ...strategies.clock import TimeControl
from ...strategies.engines.engine import Engine
from ...strategies.engines.specs import is_engine, make_engine
from ...strategies.worlds.global_chance import ignores_seeds
from ...strategies.worlds.sources import files_of, root_of
from ..progress import Progress
from ..supervision.guard import load_time
from ..supervision.supervisor import BotLost, supervise
from ..trials import Findings, Passed, try_again, try_bot, try_engine
from ..workers.local import ProcessWorker

_LAST_WORDS = 12  # lines of what an engine that fails has printed


class BotTrials:
    def __init__(self, move_time: float, memory: int | None, time: TimeControl | None) -> None:
        self._move_time, self._memory, self._time = move_time, memory, time
        self._process: ProcessWorker | None = None
        self._is_spoilt = False
        self._outcomes: dict[tuple[Any, ...], Passed | InputError] = {}
        self._findings: dict[str, Findings] = {}

    def close(self) -> None:
        if self._process:
            if self._is_spoilt:  # what a broken bot left behind must not reach the others
                self._process.kill()
            self._process.stop()

    def call(self, function: Any, game: Game[Any], spec: Spec, *more: Any) -> Any:
        """One of the functions of `trials`. It raises `BotLost` only for a bot that has loaded."""
        bot, self._process = self._untried(spec.setting(0)), self._process or ProcessWorker()
        try:
            with Progress(f"Trying {spec.name}"):
                return supervise(self._process, function, game, bot, *more)
        except BotLost as lost:
            if lost.games:
                raise
            late = f"took over {load_time(self._move_time):g} s"
            cause = late if lost.kind is Forfeit.TIME_OUT else "killed its process"
            raise InputError(f"{spec.name} failed to load (it {cause}): mend that.") from None
        except InputError:
            self._is_spoilt = True
            raise

    def passed(self, game: Game[Any], spec: Spec) -> Passed:
        """The trial of a named bot, or else its refusal. Each `shape=` of a sweep has one."""
        for shape in spec.sweeps.get("shape", ())[::-1]:
            one = replace(spec, arguments=spec.arguments | {"shape": shape})
            passed = self.passed(game, one)
        if "shape" in spec.sweeps:
            return passed
        if (key := _key(game, spec)) not in self._outcomes:
            try:
                passed = self._try(game, spec)
                self._outcomes[key] = replace(passed, remark=passed.remark + _tried(spec))
            except InputError as error:
                self._outcomes[key] = error
        if isinstance(outcome := self._outcomes[key], InputError):
            raise outcome
        return outcome

    def bot(self, game: Game[Any], spec: Spec) -> UserBot:
        """For one setting of a spec that has passed."""
        if is_engine(spec):
            exact, rough = _engine_keys(game, engine := self._untried_engine(game, spec))
            if rough not in self._findings:
                self.try_engine(game, spec)
            return replace(engine, **vars(self._findings.get(exact) or self._findings[rough]))
        bot, passed = self._untried(spec), self._outcomes[_key(game, spec)]
        assert isinstance(passed, Passed)
        return replace(
            bot,
            code=_with_opened_files(bot, passed),
            defaults=passed.defaults,
            shape=passed.shape,
            remark=passed.remark,
            cautions=passed.cautions,
            is_repeatable=passed.is_repeatable and not ignores_seeds(bot.code.values()),
        )

    def try_engine(self, game: Game[Any], spec: Spec) -> None:
        """Raises its refusal. As with a bot, a sweep's first setting stands for the others."""
        exact, rough = _engine_keys(game, engine := self._untried_engine(game, spec.setting(0)))
        if exact not in self._findings:
            found = self._examine(game, engine, _setting(spec))
            found = replace(found, remark=found.remark + _tried(spec))
            self._findings[exact] = self._findings[rough] = found

    def _untried_engine(self, game: Game[Any], spec: Spec) -> Engine:
        engine = make_engine(spec, move_time=self._move_time, memory=self._memory, time=self._time)
        engine.check_use(game)
        return engine

    def _examine(self, game: Game[Any], engine: Engine, setting: str) -> Findings:
        """From a copy, as in a run, so that a file which it would lack there is missed now."""
        self._process, printed = self._process or ProcessWorker(), list[str]()

        def hear(_: str, lines: bytes) -> None:
            printed[:] = [*printed, *lines.decode(errors="replace").splitlines()][-_LAST_WORDS:]

        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            copy = replace(engine, code={name: Path(folder, name) for name in engine.code})
            try:
                for name, path in copy.code.items():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(engine.code[name], path)
            except OSError as error:
                raise InputError(f"Cannot copy {name} ({error.strerror}): mend that.") from None
            try:
                with Progress(f"Trying {engine.title}"):
                    names = [engine.title]
                    return supervise(self._process, try_engine, game, copy, names=names, hear=hear)
            except BotLost as lost:
                cause = lost.memory or "had to be killed"
                raise InputError(f"{engine.title} {cause} in its trial: mend that.") from None
            except InputError as error:
                if setting:
                    error.args = (f"{error} It was tried with {setting}.",)
                for line in printed:
                    error.add_note(printable(f"  [{engine.title}] {line.expandtabs():.200}"))
                raise

    def _try(self, game: Game[Any], spec: Spec) -> Passed:
        try:
            passed: Passed = self.call(try_bot, game, spec)
        except BotLost:
            return self.call(try_bot, game, spec, False)
        if passed.was_late and self._process:
            self._process.kill()
            return passed
        with suppress(BotLost, InputError):  # its games will tell
            return self.call(try_again, game, spec, passed)
        return passed

    def _untried(self, spec: Spec) -> UserBot:
        if not spec.path.is_file():
            raise InputError(f"There is no file {spec.path}: check the path.")
        try:
            json.dumps(spec.arguments, allow_nan=False)
        except (TypeError, ValueError):
            raise InputError(
                f"{spec.text}: give finite numbers, text, or tuples of them."
            ) from None
        code = files_of(spec.path)
        return UserBot(
            title=spec.name,
            attribute=spec.attribute,
            code=code,
            arguments={k: _as_input(value, spec.folder) for k, value in spec.arguments.items()},
            defaults={},
            move_time=self._move_time,
            memory=self._memory,
            time=self._time,
            original=Path.cwd() if spec.path.suffix == ".pickle" else root_of(code),
            users_folder=Path.cwd(),
        )


def _setting(spec: Spec) -> str:
    """The values of a sweep that its trial is given."""
    first = spec.setting(0).arguments
    return ", ".join(f"{name}={value_text(first[name])}" for name in spec.sweeps)


def _tried(spec: Spec) -> str:
    return f"; it was tried with {_setting(spec)}" if spec.sweeps else ""


def _key(game: Game[Any], spec: Spec) -> tuple[Any, ...]:
    return game.name, spec.folder, spec.name, repr(spec.arguments.get("shape")), *spec.arguments


def _engine_keys(game: Game[Any], engine: Engine) -> tuple[str, str]:
    """With its arguments' values, and with only their names."""
    same = game.name, engine.title, engine.arguments["command"], engine.arguments["protocol"]
    return repr((same, engine.arguments)), repr((same, [*engine.arguments]))


def _as_input(value: Any, folder: Path) -> Any:
    with suppress(OSError, ValueError):
        if isinstance(value, str) and (path := folder / user_path(value)).is_file():
            return path
    return value


def _with_opened_files(bot: UserBot, passed: Passed) -> dict[str, Path]:
    """With the files in its folders that it read, and without those that it wrote.

    A file has one folder. A pickle has the user's, and those that its modules are imported from.
    """
    main, code = next(iter(bot.code)), dict(bot.code)
    roots = {name: root_of({name: path}) for name, path in code.items()}
    given = {value.absolute() for value in bot.arguments.values() if isinstance(value, Path)}
    given.add(roots[main] / main)
    roots[main] = bot.original or roots[main]
    for root in dict.fromkeys(roots.values()):
        for path in sorted(passed.read - given):
            if path.is_relative_to(root) and _is_data(path, root):
                name = path.relative_to(root).as_posix()
                code.setdefault(name, path)
                roots.setdefault(name, root)
    return {k: path for k, path in code.items() if k == main or roots[k] / k not in passed.written}


def _is_data(path: Path, root: Path) -> bool:
    is_hidden = any(
        part[0] == "." or part == "__pycache__" for part in path.relative_to(root).parts
    )
    return path.is_file() and not (is_hidden or path.is_relative_to(sys.prefix))
