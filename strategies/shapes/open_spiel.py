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
from ...kernels.games.objects.play import Play
from ..bots.roles import Cast, Outline, cast
from ..bots.shape import Bot, Candidate, Makers, Reading, Shape, Style
from ..player import Ask

Position = PlainBoard | Play

_SEAT_NAMES = ("player", "player_id", "player_index", "pid", "seat")
_ROLES = {"game": "game", "seat": "player pid seat", "generator": "rng randomstate", "seed": "seed"}


class MakeBot(Shape):
    games = "boards", "open_spiel"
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

    def prepare(self, plain: Position) -> Makers:
        _game_of(plain)
        return {}

    def asker(self, plain: Position, bot: Bot, seat: int) -> Ask:
        made = bot.call(_game_of(plain), seat)
        if not hasattr(made, "step"):
            raise InputError(
                f"A function (game, player) must return an OpenSpiel bot, not {made!r}."
            )
        return _asker(made, plain)


class BotClass(Reading):
    tag = "open_spiel"
    usage = "an OpenSpiel bot"

    def __init__(self, built: Cast) -> None:
        self.called, self.built = Cast(), built

    def for_class(self, plain: Position, seat: int) -> dict[str, Any]:
        known = {"game": _game_of(plain), "seat": seat, "generator": np.random}
        return self.built.values(lambda role: known.get(role, random.getrandbits(31)))

    def asker(self, plain: Position, bot: Bot, seat: int) -> Ask:
        return _asker(bot.instance, plain)


class BotClasses(Style):
    games = "boards", "open_spiel"
    usage = "a subclass of pyspiel.Bot"

    def readings(self, bot: Outline, plain: Any, asked: Collection[str]) -> Iterator[Reading]:
        bases = {base.__module__ for base in bot.owner.__mro__} if bot.owner else set()
        if bot.name == "step" and "pyspiel" in bases:
            yield BotClass(cast(bot.build, _ROLES))


def _game_of(plain: Any) -> Any:
    return plain.game.theirs if isinstance(plain, Play) else their_game(plain.grid)  # type: ignore[attr-defined]


def _asker(made: Any, plain: Position) -> Ask:
    """As OpenSpiel's referees do: it is restarted, and hears of every move but its own."""
    return (
        _Briefing(made, _game_of(plain)).ask
        if isinstance(plain, Play)
        else _on_board(made, _game_of(plain))
    )


def _in_python(made: Any, *names: str) -> list[str]:
    """Those of these methods that its own class has written."""
    own = [name for name in names if inspect.ismethod(getattr(made, name, None))]
    return [name for name in own if inspect.isfunction(getattr(made, name).__func__)]


def _restart(made: Any, state: Any) -> None:
    with suppress(NotImplementedError):
        if _in_python(made, "restart", "restart_at") == ["restart_at"]:
            made.restart_at(state.clone())
        elif hasattr(made, "restart"):
            made.restart()


class _Briefing:
    """Tells a bot of the history of the state that it is shown, chance included.

    Where secrets are dealt again, that history may contradict the last. A bot that can be
    restarted is then told the new one from the start.
    """

    def __init__(self, made: Any, game: Any) -> None:
        self._made = made
        self._listens = bool(_in_python(made, "inform_action"))
        self._can_restart = bool(_in_python(made, "restart", "restart_at"))
        self._known: list[int] = []  # the history that it has heard, and its own last move
        _restart(made, game.new_initial_state())

    def ask(self, play: Play) -> Any:
        shown = play.look(lambda state, luck: state.shown(luck))  # type: ignore[attr-defined]
        history = shown.history()
        if self._listens:
            self._tell(history, shown.get_game())
        move = self._made.step(shown)
        self._known = [*history, move]
        return move

    def _tell(self, history: list[int], game: Any) -> None:
        state, heard = game.new_initial_state(), len(self._known)
        if self._can_restart and history[:heard] != self._known:
            _restart(self._made, state)
            heard = 0
        for number, action in enumerate(history):
            if number >= heard:
                self._made.inform_action(state.clone(), state.current_player(), action)
            state.apply_action(action)


def _on_board(made: Any, game: Any) -> Ask:
    state, inform = game.new_initial_state(), getattr(made, "inform_action", None)
    _restart(made, state)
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
    grid.refuse_steal("An OpenSpiel bot")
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
