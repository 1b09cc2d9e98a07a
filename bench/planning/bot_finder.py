"""From a spec that names a user's file or folder to the bots in it."""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.spec import Spec
from ...reports.folder.manifest import Entrant
from ...reports.wording.user_text import printable
from ...strategies.bots.listing import Listed, Listing
from ...strategies.bots.user_bot import UserBot, how_to_write
from ...strategies.catalog import one_setting
from ...strategies.clock import TimeControl
from ...strategies.engines.engine import Engine
from ...strategies.engines.specs import by_command, engine_hint, is_engine, title_of
from ...strategies.strategy import Strategy
from .. import trials
from ..progress import warn
from .bot_folders import (
    FolderEntry,
    declared_engine,
    entries_of,
    imported_beside,
    may_hold_a_bot,
    misnamed,
    programs_in,
    unrunnable,
)
from .bot_trials import BotTrials
from .catalog import make_built_in, strategy_names
from .experiment import DEFAULT_MOVE_TIME
from .roll import Roll

_NEVER = 99  # parameters, for a function with no telling name to count
_PEOPLE = re.compile("(player|human|user)_")


class _NoBot(InputError):
    """Nothing in a file has failed, but nothing there plays."""


class BotFinder:
    """Finds bots, and puts each through its trial. Use it in a `with`."""

    def __init__(
        self,
        move_time: float = DEFAULT_MOVE_TIME,
        memory: int | None = None,
        roll: Roll | None = None,
        keep_going: bool = False,
        time: TimeControl | None = None,
    ) -> None:
        """With `keep_going`, a bot that fails is listed in `roll`, and the others go on."""
        self._trials, self._roll = BotTrials(move_time, memory, time), roll or Roll()
        self._keep_going, self.bot = keep_going, self._trials.bot

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self._trials.close()

    def find(self, game: Game[Any], spec: Spec) -> list[Spec]:
        """A spec for each bot that this one stands for, each with its name."""
        if is_engine(spec):
            return [each for each in by_command(spec) if self._engine_plays(game, each)]
        if not spec.attribute and spec.path.is_dir():
            return self._in_folder(game, spec)
        try:
            return self._named(game, spec) if spec.attribute else self._in_file(game, spec, 1)
        except InputError as error:
            if (hint := engine_hint(spec)) and hint not in str(error):
                error.args = (f"{error} {hint}",)
            self._fail(spec.name, error)
            return []

    def _engine_plays(self, game: Game[Any], spec: Spec) -> bool:
        try:
            self._trials.try_engine(game, spec)
        except InputError as error:
            self._fail(title_of(spec.setting(0)), error)
            return False
        return True

    def _named(self, game: Game[Any], spec: Spec) -> list[Spec]:
        if methods := self._trials.call(trials.methods, game, spec):
            file = replace(spec, name=spec.name.removesuffix(f":{spec.attribute}"))
            found, errors = self._that_play(game, file, methods)
            if not found:
                raise _likeliest(errors)[1]
            return _specs(file, found)
        self._trials.passed(game, spec)
        return [spec]

    def _in_file(
        self, game: Game[Any], spec: Spec, fewest: int, is_helper: bool = False
    ) -> list[Spec]:
        """Those whose names tell a shape; else those whose parameters do; else what plays.

        A file that helps another's bot gives only the first kind.
        """
        listing: Listing = self._trials.call(trials.candidates, game, spec, fewest)
        found, errors = self._that_play(game, spec, listing.told)
        if not (found or is_helper) and all(_is_passed_over(*each) for each in errors.items()):
            found, more = self._that_play(game, spec, listing.nameless)
            if not any(self._trials.passed(game, _spec(spec, each)).is_told for each in found):
                others = {each.name: each for each in (*listing.nameless, *listing.others)}
                found, more = self._that_play(game, spec, others.values())
            errors |= more
        errors = {k: e for k, e in errors.items() if not any(k.name in each.uses for each in found)}
        for listed, error in errors.items() if found else ():
            is_missed = _deserves_a_word(listed, error, found)
            is_broken = listed.is_told and not _is_passed_over(listed, error)
            if is_broken or (is_missed and self._keep_going):
                self._fail(_spec(spec, listed).name, error)
            elif is_missed:
                warn(f"{error} It is left out.")
        if found:
            return _specs(spec, found)
        if errors:
            listed, error = _likeliest(errors)
            is_near = isinstance(error, trials.NeedsSetting)
            if listed.is_likely or listed.is_told or is_near or fewest == 1:
                raise error
        raise _NoBot(f"{spec.name} holds no {game.name} bot: {how_to_write(game)}")

    def _that_play(
        self, game: Game[Any], file: Spec, candidates: Iterable[Listed]
    ) -> tuple[list[Listed], dict[Listed, InputError]]:
        """Less the helpers of those that do."""
        candidates, found, errors = list(candidates), list[Listed](), {}
        for listed in sorted(candidates, key=lambda each: -len(each.uses)):
            if listed.is_told or not any(_serves(listed, bot) for bot in found):
                try:
                    self._trials.passed(game, _spec(file, listed))
                    found.append(listed)
                except InputError as error:
                    errors[listed] = error
        return sorted(found, key=candidates.index), errors

    def _in_folder(self, game: Game[Any], spec: Spec) -> list[Spec]:
        found = []
        for entry in entries_of(spec.path):
            bots, failures = self._in_entry(game, spec, entry)
            found += bots
            failures += (unread := misnamed(entry.path) + ([] if bots else unrunnable(entry.path)))
            for note in unread:
                warn(f"In {spec.name}, {entry.path.name}: {note}")
            if bots or failures or not entry.serves_others:
                path, none = _inside(spec, entry.path).name, not (bots or failures)
                what = (
                    f"no {game.name} bot" if entry.levels else "no Python file, notebook or program"
                )
                self._roll.entrants[path] = Entrant(
                    entry.path.name,
                    path,
                    tuple(bot.name for bot in bots),
                    tuple(failures),
                    f"It holds {what}." if none else None,
                )
                if none and (entry.levels or entry.path.is_dir()):
                    warn(f"{path} holds {what}, and is left out.")
        if not (found or self._roll.unloaded):
            raise InputError(f"{spec.name} holds no {game.name} bot: {how_to_write(game)}")
        return found

    def _in_entry(
        self, game: Game[Any], folder: Spec, entry: FolderEntry
    ) -> tuple[list[Spec], list[str]]:
        """It looks no deeper than it must."""
        found, before = list[Spec](), set(self._roll.unloaded)
        errors: dict[str, InputError] = {}
        declared = declared_engine(entry.path)
        is_searched = not declared and (entry.path.is_file() or not entry.serves_others)
        for files in entry.levels if is_searched else ():
            neighbours = set(filter(imported_beside, files))
            for file in sorted(files, key=lambda each: each in neighbours):
                spec, is_neighbour = _inside(folder, file), file in neighbours
                is_helper = is_neighbour and bool(found)
                if may_hold_a_bot(file) or not files[1:]:
                    try:
                        found += self._in_file(game, spec, _NEVER if is_neighbour else 2, is_helper)
                    except InputError as error:
                        if not (isinstance(error, _NoBot) or is_neighbour):
                            errors[spec.name] = error
            if found:
                break
        if not (found or errors or entry.serves_others) or declared:
            for program in [declared] if declared else programs_in(entry.path):
                try:
                    for each in by_command(spec := _inside(folder, program)):
                        self._trials.try_engine(game, each)
                    found.append(spec)
                except InputError as error:
                    errors[spec.name] = error
            errors = {} if found else errors  # the others may be its tests or its tools
        for name, fault in errors.items():
            if not (found and isinstance(fault, trials.NoMove | trials.WaitsForInput)):
                self._fail(name, fault)
        return found, [why for name, why in self._roll.unloaded.items() if name not in before]

    def _fail(self, name: str, error: InputError) -> None:
        if not self._keep_going:
            raise error
        self._roll.unloaded[name] = str(error)


def _likeliest(errors: dict[Listed, InputError]) -> tuple[Listed, InputError]:
    """The one that its author most likely means as the bot."""

    def rank(listed: Listed) -> tuple[Any, ...]:
        is_person = isinstance(errors[listed], trials.WaitsForInput)
        is_helper = any(_serves(listed, other) for other in errors if other.is_likely)
        is_near = isinstance(errors[listed], trials.NeedsSetting)
        is_person |= bool(_PEOPLE.match(listed.name))
        return (
            not is_person,
            listed.is_told,
            is_near,
            listed.is_likely,
            not is_helper,
            len(listed.uses),
        )

    listed = max(errors, key=rank)
    return listed, errors[listed]


def _serves(helper: Listed, bot: Listed) -> bool:
    """A base class's method is no helper of its subclass."""
    owner, _, _ = helper.name.rpartition(".")
    is_inherited = owner and bot.name.endswith(helper.name.removeprefix(owner))
    return helper.name in bot.uses and not is_inherited


def _is_passed_over(listed: Listed, error: InputError) -> bool:
    """A person's seat, a base class, or a function that only has a bot's name."""
    is_idle = isinstance(error, trials.NoMove) and (listed.is_base or listed.name.islower())
    return isinstance(error, trials.WaitsForInput) or is_idle


def _deserves_a_word(listed: Listed, error: InputError, found: list[Listed]) -> bool:
    """It may be the bot that its author means, and what plays only a part of it."""
    is_person = isinstance(error, trials.WaitsForInput)
    is_whole = any(_serves(bot, listed) for bot in found)
    is_near = not isinstance(error, trials.NoMove) or is_whole or listed.is_told
    is_likely = listed.is_likely or isinstance(error, trials.NeedsSetting)
    return is_likely and is_near and not (is_person or listed.is_base)


def _spec(file: Spec, listed: Listed) -> Spec:
    return replace(file, name=f"{file.name}:{listed.name}")


def _specs(file: Spec, found: list[Listed]) -> list[Spec]:
    labels = [file.label and file.label + f":{each.name}" * (len(found) > 1) for each in found]
    return [
        replace(_spec(file, each), label=label) for each, label in zip(found, labels, strict=True)
    ]


def _inside(folder: Spec, path: Path) -> Spec:
    part = path.relative_to(folder.path)
    label = folder.label and f"{folder.label}/{part.as_posix()}"
    return replace(folder, name=(Path(folder.name) / part).as_posix(), label=label)


def is_bot(game: Game[Any], spec: Spec) -> bool:
    """A bare word is a folder or a program only if no strategy has that name."""
    if spec.is_user_code:
        return True
    return (spec.path.is_dir() or is_engine(spec)) and spec.name not in strategy_names(type(game))


def introduce_bots(
    strategies: Iterable[Strategy[Any]], labels: dict[str, str] | None = None
) -> None:
    """Says how each of users' bots is read, and what its trial warns of."""
    bots = {(s.title, s.shape, s.remark): s for s in strategies if isinstance(s, UserBot)}
    for bot in bots.values():
        name = (labels or {}).get(bot.title, bot.title)
        print(printable(f"{name} {bot.remark}."), file=sys.stderr, flush=True)
        for caution in bot.cautions:
            warn(f"{name} {caution}.")
        for line in bot.evidence if isinstance(bot, Engine) else ():
            print(line, file=sys.stderr, flush=True)


def make_strategy(
    game: Game[Any], spec: Spec, move_time: float = DEFAULT_MOVE_TIME, memory: int | None = None
) -> Strategy[Any]:
    """The one strategy, built in or a user's, that a spec names."""
    if not (spec.is_user_code or (is_engine(spec) and is_bot(game, spec))):
        return make_built_in(game, spec)
    one_setting(spec)
    with BotFinder(move_time, memory) as finder:
        found = finder.find(game, spec)
    if len(found) > 1:
        raise InputError(f"{spec.name} holds {len(found)} bots: name one, such as {found[0].name}.")
    introduce_bots([bot := finder.bot(game, found[0])])
    return bot
