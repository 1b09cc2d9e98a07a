"""`choose_moves(view, live, keys)`: a whole batch at once, as read-only NumPy arrays."""

import random
from functools import cached_property
from typing import Any

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import LIVE, Array
from ...kernels.whole_numbers import as_flags
from ..bots.shape import Bot, Candidate, Shape
from ..player import Policy, Turn


def _read_only(values: Array) -> Array:
    """A copy, since anyone can make a read-only view writable again."""
    values = values.copy()
    values.flags.writeable = False
    return values


class _View:
    """Each array is worked out when it is first asked for."""

    def __init__(self, game: Any, turn: Turn[Any], lanes: Array | slice) -> None:
        self._game, self._view, self._lanes, self.turn = game, turn.view, lanes, turn.number
        self._over = turn.over[lanes]

    @cached_property
    def legal(self) -> Array:
        return _read_only(
            as_flags(self._view.legal[self._lanes], self._game.positions.span.move_count)
        )


class BoardsView(_View):
    @cached_property
    def cells(self) -> Array:
        return _read_only(self._view.cells()[self._lanes])


class LettersView(_View):
    @property
    def alphabet(self) -> str:
        return self._game.alphabet

    @cached_property
    def shown(self) -> Array:
        return _read_only(self._view.shown[self._lanes])

    @cached_property
    def lives(self) -> Array:
        return _read_only(self._view.lives[self._lanes])


class StatesView(_View):
    @property
    def game(self) -> Any:
        return self._view.game

    @cached_property
    def state(self) -> Array:
        return self._own(self._view.states[self._lanes])

    @cached_property
    def legal(self) -> Array:
        return self._own(as_flags(self._view.legal[self._lanes], self._game.rules.move_count))

    def _own(self, rows: Array) -> Array:
        """Another seat's lanes would show its secrets."""
        if self._game.has_secrets:
            rows = np.where((self._over == LIVE)[:, None], rows, rows.dtype.type(0))
        return _read_only(rows)


class WholeBatch(Shape):
    usage = "choose_moves(view, live, keys)"
    names = ("choose_moves",)
    block = None
    priority = 20
    takes_pnum = False

    def __init__(self, family: str, view: type[_View]) -> None:
        self.games, self._view = (family,), view

    def fits(self, candidate: Candidate) -> bool:
        named = candidate.parameters[:3] == ("view", "live", "keys")
        return named and candidate.takes(3) and not candidate.is_compiled

    def policy(self, game: Any, bot: Bot) -> Policy:
        from ...kernels.chance import turn_keys

        def play(turn: Turn[Any]) -> None:
            live, keys = turn.over == LIVE, turn_keys(turn.keys, turn.number)
            if not live.any():
                return
            lanes = np.flatnonzero(live) if turn.is_part else slice(None)
            view, live, keys = self._view(game, turn, lanes), live[lanes], keys[lanes]
            before = _generators()
            answer = np.asarray(bot.call(view, *map(_read_only, (live, keys))))
            if _generators() != before:
                raise InputError(
                    f"{bot.function.__name__} uses np.random or random, which would make its "
                    "games depend on --jobs: take chance from keys, as in keys % n."
                )
            if answer.shape != live.shape or answer.dtype.kind not in "iu":
                raise TypeError(
                    f"{bot.function.__name__} must return one whole number a lane, "
                    f"not {answer.dtype} of shape {answer.shape}"
                )
            fits = (answer >= 0) & (answer <= np.iinfo(turn.moves.dtype).max)
            turn.moves[lanes] = np.where(fits, answer.astype(np.int64), -1)

        return play


def _generators() -> tuple[Any, ...]:
    state: Any = np.random.get_state()
    return random.getstate(), state[1].tobytes(), *state[2:]


SHAPES = [
    WholeBatch("boards", BoardsView),
    WholeBatch("hangman", LettersView),
    WholeBatch("custom", StatesView),
]
