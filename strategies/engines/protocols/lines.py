"""Playout's own protocol, for every game. docs/engines.md promises it for ever.

< ready
> GAME SEAT KEY MS BANK INCREMENT COUNT MOVE... POSITION...
< MOVE
"""

import math
from collections.abc import Callable
from functools import cache
from time import thread_time
from typing import Any, ClassVar

from ....kernels.errors import InputError
from ....kernels.game import Game
from ....kernels.plain_game import PlainGame
from ....kernels.plugins import find_plugin
from ...clock import Clock, TimeControl
from .. import positions
from ..positions._wording import Wording, as_word
from ..program import Program
from ._protocol import Mover, Options, Protocol


class Lines(Protocol):
    """Playout's own, for every game: one line a move, and one line back."""

    advice_on_illegal: ClassVar = "answer with one of the moves that its line lists after COUNT"

    def check_use(self, game: Game[Any], time: TimeControl | None, options: Options) -> None:
        _words_for(game.name, game.families)

    def arguments(self, options: Options) -> list[str]:
        return [f"{name}={value}" for name, value in options.items()]

    def greet(self, program: Program, game: Game[Any], options: Options) -> None:
        program.expect("ready")

    def new_game(
        self, program: Program, game: Game[Any], plain: PlainGame, seat: int, clock: Clock | None
    ) -> Mover:
        name, wording = _words_for(game.name, game.families)
        write, read = wording(game, plain)
        ask = program.ask
        untimed = b"%b %d %%d 0 0 0 %%b\n" % (name.replace(b"%", b"%%"), seat)

        def move(plain: PlainGame, key: int) -> Any:
            return read(ask(untimed % (key, write(plain))))

        def timed_move(plain: PlainGame, key: int) -> Any:
            assert clock
            clock.excused = math.inf  # so that it is not cut off meanwhile
            began, position = thread_time(), write(plain)
            clock.excused = thread_time() - began  # Scrabble's moves take long to list
            return read(
                ask(b"%b %d %d %d %d %d %b\n" % (name, seat, key, *_times(clock), position))
            )

        return timed_move if clock else move

    def quit(self, program: Program) -> bool:
        return True  # by the end of its input

    def advice(self, game: Game[Any]) -> str:
        return "check how it reads the moves and the position in each line"

    def advice_on_starting(self, game: Game[Any], lines: str) -> str:
        return (
            'have it print "ready" and flush before it reads, or name the protocol that it '
            "speaks, as in protocol=ugi"
        )

    def advice_after(self, game: Game[Any], fix: str) -> str:
        return fix


@cache
def _words_for(name: str, families: tuple[str, ...]) -> tuple[bytes, Callable[..., Wording]]:
    if not (module := find_plugin(positions.__name__, families)):
        raise InputError(f"The protocol lines has no words for {name}: use a Python bot.")
    return as_word(name.rpartition(":")[2]).encode(), module.wording


def _times(clock: Clock) -> tuple[int, int, int]:
    """In milliseconds. A time that applies is at least 1."""
    bank = max(int(clock.left * 1000), 1) if clock.control.bank else 0
    return max(int(clock.seconds * 1000 + 1e-6), 1), bank, round(clock.control.increment * 1000)
