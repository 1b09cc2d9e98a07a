"""A trial before the run chooses each bot's shape. It takes place in a supervised process.

A module named for one of a game's `families` has `choose(examiner, game, fits)`, and may have
`opponent_move(plain, chance)`.
"""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.plugins import find_plugin
from ...kernels.user_code import loading
from ...strategies.bots.listing import Listed, Listing, list_bots, methods_of
from ...strategies.bots.matching import Fit, parameters_of, required
from ...strategies.bots.roles import remark_on
from ...strategies.bots.shape import Reading, Shape, shapes_for, styles_for
from ...strategies.bots.subject import Subject
from ...strategies.bots.user_bot import BotPlayer, UserBot, first_game, how_to_write
from ...strategies.worlds.world import World
from ..supervision.guard import Guard
from . import _whole_games
from ._cautions import cautions_about
from ._engines import Findings as Findings
from ._engines import try_engine as try_engine
from ._examiner import Examiner, Failure, Verdict
from ._examiner import WaitsForInput as WaitsForInput

_QUICK_TO_LOAD = 1.0  # seconds
_REMEMBERS = (
    "played one game in two ways, under the same seed: it remembers earlier games or has chance "
    "of its own, so its results may depend on --jobs. Keep its state in an instance, and take "
    "chance from random or numpy.random"
)
_PARTS_OF_A_GAME = {"move", "action", "col", "column", "row", "board", "node", "x", "y", "letter"}
_SETTING = re.compile("(?i)depth|ply|level|difficulty|iterations|simulations|rollouts")
_worlds: dict[tuple[Any, ...], World] = {}  # the latest, since one may take long to load


class NoMove(InputError):
    """No reading gives a legal move."""


class NeedsSetting(InputError):
    """It may well play, once its spec gives a parameter such as a depth."""


@dataclass(frozen=True)
class Passed:
    shape: str
    is_told: bool  # by the bot's parameters
    defaults: dict[str, Any]
    remark: str
    cautions: tuple[str, ...]
    read: frozenset[Path] = frozenset()  # the files that it opened
    written: frozenset[Path] = frozenset()
    was_late: bool = False

    @property
    def is_repeatable(self) -> bool:
        return _REMEMBERS not in self.cautions


def candidates(guard: Guard, game: Game[Any], bot: UserBot, fewest: int) -> Listing:
    """In a bare file."""
    with _loading(guard, game, bot) as world:
        return list_bots(shapes_for(game.families), world, set(bot.arguments) - {"shape"}, fewest)


def methods(guard: Guard, game: Game[Any], bot: UserBot) -> list[Listed] | None:
    """Of a class or an instance that a spec names, unless it has a shape's method."""
    with _loading(guard, game, bot) as world:
        subject = bot.subject(game, world)
        if subject.plain_fit or subject.declared:
            return None
        return methods_of(bot.attribute, subject.target, world)


def try_bot(guard: Guard, game: Game[Any], bot: UserBot, asks: bool = True) -> Passed:
    """Without `asks`, for a bot that has killed its trial, its parameters must tell its shape."""
    with _loading(guard, game, bot) as world:
        subject, plain = bot.subject(game, world), first_game(game)
        fits = _fits(subject, game)
        first = next(fits)
        if not isinstance(first.shape, Reading):  # this refuses bad arguments, and compiles
            BotPlayer(replace(bot, shape=None), game, plain, subject)
    examiner = Examiner(guard, subject, plain, bot.move_time)
    if first.shape.block is None or (not asks and subject.plain_fit):
        verdict = Verdict((subject.plain_fit or first).shape)
    elif not asks:
        raise InputError(f"{bot.title} hung or killed its process in its trial: mend that.")
    else:
        trial: Any = find_plugin(__name__, game.families) or _whole_games
        verdict = trial.choose(examiner, game, itertools.chain([first], fits))
    world.folder.leave()
    if not (shape := verdict.shape):
        raise _refusal(subject, game, verdict.failure)
    fit = replace(first, shape=shape)
    cautions = [*examiner.cautions, *filter(None, [verdict.doubt]), *cautions_about(subject, shape)]
    return Passed(
        " ".join(shape.tags),
        not isinstance(shape, Reading),
        {k: v for k, v in fit.defaults().items() if k != "seconds" or not subject.is_told_seconds},
        _remark(subject, shape, verdict),
        tuple(cautions),
        frozenset(world.folder.read),
        frozenset(world.folder.written),
        examiner.was_late,
    )


def try_again(guard: Guard, game: Game[Any], bot: UserBot, passed: Passed) -> Passed:
    """Plays one game twice, with others between."""
    with _loading(guard, game, bot, anew=True) as world:
        subject, plain = bot.subject(game, world), first_game(game)
        fit = subject.fit_for(plain, passed.shape)
    if fit.shape.block is None:
        return passed
    examiner = Examiner(guard, subject, plain, bot.move_time)
    opponent = getattr(find_plugin(__name__, game.families), "opponent_move", None)
    is_alike = _whole_games.plays_alike(examiner, game, fit, opponent)
    world.folder.leave()
    cautions = *passed.cautions, *examiner.cautions, *[_REMEMBERS] * (not (is_alike or bot.time))
    return replace(
        passed,
        cautions=tuple(dict.fromkeys(cautions)),
        read=passed.read | world.folder.read,
        written=passed.written | world.folder.written,
    )


def forget_trials() -> None:
    while _worlds:
        _worlds.popitem()[1].close()


@contextmanager
def _loading(guard: Guard, game: Game[Any], bot: UserBot, anew: bool = False) -> Iterator[World]:
    first_game(game)
    is_notebook = next(iter(bot.code)).endswith(".ipynb")
    key = *bot.code.values(), bot.attribute.partition(".")[0] * is_notebook
    with guard.loading(0, bot.move_time, bot.memory), loading(bot.title):
        world = _worlds.get(key)
        if not world or (anew and world.load_seconds < _QUICK_TO_LOAD):
            forget_trials()
            world = _worlds[key] = bot.new_world()
        yield world


def _fits(subject: Subject, game: Game[Any]) -> Iterator[Fit]:
    """Those for which every parameter has a value. There is one at least, or else a refusal."""
    plain, lacking, count = first_game(game), list[str](), 0
    for fit in subject.fits(plain, subject.asked):
        shape = fit.shape
        unknown = shape.called.unknown + shape.built.unknown if isinstance(shape, Reading) else []
        lacking = unknown if not lacking or len(unknown) < len(lacking) else lacking
        if not unknown:
            count += 1
            yield fit
    if count:
        return
    if subject.asked and (some := list(itertools.islice(subject.fits(plain, []), 5000))):
        ways = [way for fit in some[:9] for way in getattr(fit.shape, "ways", lambda _: [])([])]
        tags = dict.fromkeys(t for each in (*(f.shape for f in some), *ways) for t in each.tags)
        raise InputError(
            f'{subject.title} cannot have the shape "{" ".join(subject.asked)}": '
            f"choose from the words {', '.join(tags)}."
        )
    lacking += subject.lacking
    if _PARTS_OF_A_GAME & set(lacking):  # like `make_move(board, column)`, it serves a bot
        lacking.clear()
    if lacking:
        error = _needs(subject.title, lacking)
        raise error if isinstance(error, NeedsSetting) else _with_adapter(error, subject, game)
    cause = f"is no {game.name} bot: {how_to_write(game)}"
    if not subject.declared and styles_for(game.families):
        cause = "has no parameter for the position: write a function that tells it and asks it."
    raise _with_adapter(NoMove(f"{subject.title} {cause}"), subject, game)


def _refusal(subject: Subject, game: Game[Any], failure: Failure | None) -> InputError:
    is_told = any(subject.method in shape.names for shape in shapes_for(game.families))
    if subject.lacking and is_told and not (failure and failure.given):
        return _needs(subject.title, subject.lacking)
    given, cause, _ = failure or Failure("", "")
    error = NoMove(
        f"{subject.title} did not pass its trial ({cause[:1].lower()}{cause[1:-1]}): "
        "mend that, or adapt it to a shape."
    )
    if given:
        error.add_note(f"  It was given: {given}")
    return _with_adapter(error, subject, game)


def _needs(title: str, lacking: list[str]) -> InputError:
    names = list(dict.fromkeys(lacking))
    kind = NeedsSetting if any(_SETTING.search(name) for name in names) else InputError
    given = ", ".join(f"{name}=..." for name in names)
    return kind(f"{title} needs {' and '.join(names)}: write '{title}({given})'.")


def _with_adapter(error: InputError, subject: Subject, game: Game[Any]) -> InputError:
    adapter = next((style.adapter for style in styles_for(game.families) if style.adapter), "")
    if not adapter:
        return error
    outline, owner = subject.outline, subject.attribute.partition(".")[0]
    made = (
        f"{owner}({', '.join(required(parameters_of(subject.target)))})"
        if isinstance(subject.target, type)
        else owner
    )
    callee = f"{made}.{subject.method}" if subject.method else subject.attribute
    file = subject.title.rpartition(":")[0]
    error.add_note(f"  To adapt it, add these lines to its code, and play {file}:adapted")
    for line in adapter.format(call=f"{callee}({', '.join(outline.call.required)})").splitlines():
        error.add_note(f"    {line}")
    return error


def _remark(subject: Subject, shape: Shape, verdict: Verdict) -> str:
    world = subject.world
    fixed = remark_on(shape.called, shape.built) if isinstance(shape, Reading) else ""
    told = f"it is told the position by {subject.teller}" if subject.teller else ""
    parts = told, fixed, verdict.remark, world.script.remark if world.script else ""
    read = f'is read as {shape.usage}, shape="{" ".join(shape.tags)}"'
    return "; ".join([read, *filter(None, parts)])
