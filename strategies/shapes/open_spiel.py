"""An OpenSpiel bot, or a function `(game, player)` that makes one. Moves are numbered alike."""

import inspect
import random
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from ...kernels.errors import InputError
from ...kernels.games.boards.board import Board
from ...kernels.games.boards.plain import PlainBoard
from ..bots.roles import Cast, Outline, cast
from ..bots.shape import Bot, Candidate, Makers, Reading, Shape, Style
from ..player import Ask

_SEAT_NAMES = ("player", "player_id", "player_index", "pid", "seat")
_ROLES = {"game": "game", "seat": "player pid seat", "generator": "rng randomstate", "seed": "seed"}


class MakeBot(Shape):
    games = ("boards",)
    tag = "open_spiel"
    usage = "make_bot(game, player)"
    names = ("make_bot", "create_bot", "build_bot", "get_bot")
    priority = 4
    takes_pnum = False

    def fits(self, candidate: Candidate) -> bool:
        given = candidate.parameters[:2]
        if len(given) < 2 or not set(candidate.required) <= set(given):
            return False
        return candidate.name in self.names or (
            given[0].endswith("game") and given[1] in _SEAT_NAMES
        )

    def prepare(self, plain: PlainBoard) -> Makers:
        their_game(plain.grid)
        return {}

    def asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        made = bot.call(their_game(plain.grid), seat)
        if not hasattr(made, "step"):
            raise InputError(
                f"A function (game, player) must return an OpenSpiel bot, not {made!r}."
            )
        return _refereed(made, their_game(plain.grid))


class BotClass(Reading):
    tag = "open_spiel"
    usage = "an OpenSpiel bot"

    def __init__(self, built: Cast) -> None:
        self.called, self.built = Cast(), built

    def for_class(self, plain: PlainBoard, seat: int) -> dict[str, Any]:
        known = {"game": their_game(plain.grid), "seat": seat, "generator": np.random}
        return self.built.values(lambda role: known.get(role, random.getrandbits(31)))

    def asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        return _refereed(bot.instance, their_game(plain.grid))


class BotClasses(Style):
    games = ("boards",)
    usage = "a subclass of pyspiel.Bot"

    def readings(self, bot: Outline, plain: Any, asked: Collection[str]) -> Iterator[Reading]:
        bases = {base.__module__ for base in bot.owner.__mro__} if bot.owner else set()
        if bot.name == "step" and "pyspiel" in bases:
            yield BotClass(cast(bot.build, _ROLES))


def _refereed(made: Any, game: Any) -> Ask:
    """As OpenSpiel's referees do: it is restarted, and hears of every move but its own."""
    state, inform = game.new_initial_state(), getattr(made, "inform_action", None)
    own = [n for n in ("restart", "restart_at") if inspect.ismethod(getattr(made, n, None))]
    own = [name for name in own if inspect.isfunction(getattr(made, name).__func__)]
    with suppress(NotImplementedError):
        if own == ["restart_at"]:
            made.restart_at(state.clone())
        elif hasattr(made, "restart"):
            made.restart()
    chosen = -1  # the number of the bot's own last move

    def ask(plain: PlainBoard) -> Any:
        nonlocal chosen
        for number in range(state.move_number(), len(plain.moves)):
            if inform and number != chosen:
                inform(state.clone(), number % 2, plain.moves[number])
            state.apply_action(plain.moves[number])
        chosen = len(plain.moves)
        return made.step(state.clone())

    return ask


@cache
def their_game(grid: Board) -> Any:
    try:
        import pyspiel
    except ImportError:
        raise InputError(
            "An OpenSpiel bot needs the extra openspiel: run pip install open_spiel."
        ) from None
    name = "connect_four" if grid.gravity else "tic_tac_toe"
    if not grid.gravity or (grid.columns, grid.rows, grid.in_a_row) == (7, 6, 4):
        return pyspiel.load_game(name)
    size = {"columns": grid.columns, "rows": grid.rows, "x_in_row": grid.in_a_row}
    if not size.keys() <= pyspiel.load_game(name).get_parameters().keys():
        raise InputError(
            "This OpenSpiel plays only four in a row on 7 x 6: use that board, or upgrade the "
            "extra openspiel with pip install -U open_spiel."
        )
    return pyspiel.load_game(name, size)


SHAPES, STYLES = [MakeBot()], [BotClasses()]
