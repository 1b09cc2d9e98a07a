"""What a protocol is: the lines of an engine's life, and what it cannot be asked to do.

    check_use; then for each process: greet -> for each game: new_game -> moves; then quit

The player starts and ends the processes, and its guard keeps the time. So a protocol only sends
and receives, and raises `EngineFault` for an answer that it cannot read.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from ....kernels.errors import InputError
from ....kernels.game import Game
from ....kernels.parameters import Configurable
from ....kernels.plain_game import PlainGame
from ...clock import Clock, TimeControl
from ..program import Program

Options = Mapping[str, str]  # the engine's own, in the spec's order; True is "true"

# From the plain game, and a random key below 2**31 that is new at each move, to the move as
# `make_move` takes it. The move need not be legal.
Mover = Callable[[Any, int], Any]

START_UP = 1.0  # seconds; the usual `allowance`


class Protocol(Configurable, ABC):
    """Its parameters are its settings. A spec's further arguments are the engine's options.

    It is frozen, and shared by both seats: keep a game's state in what `new_game` gives.
    """

    is_one_process_a_game: ClassVar[bool] = False
    # If not, its trial is by whole games, and it is never asked to join a game that has begun.
    takes_any_position: ClassVar[bool] = True
    # With no line that says ready: the seconds of a process's first move that are not charged.
    allowance: ClassVar[float] = 0.0
    skips_other_lines: ClassVar[bool] = False  # so text on standard output does no harm
    advice_on_illegal: ClassVar[str] = ""  # in place of `advice`, for a move that is not legal

    def check_use(self, game: Game[Any], time: TimeControl | None, options: Options) -> None:
        """Raises `InputError` for a game, openings, a time control or options that it cannot do."""
        if options:
            raise InputError(
                f"The protocol {self.name} has no way to send {next(iter(options))}: "
                "leave it out, or put it in the command."
            )

    def arguments(self, options: Options) -> list[str]:
        """Words to add to the command, if that is how the engine gets its options."""
        return []

    def greet(self, program: Program, game: Game[Any], options: Options) -> None:
        """The handshake with a new process. It has as long as loading does."""

    @abstractmethod
    def new_game(
        self, program: Program, game: Game[Any], plain: PlainGame, seat: int, clock: Clock | None
    ) -> Mover:
        """Off the clock. `plain` may hold an opening, and `clock` is None in an untimed game."""

    def quit(self, program: Program) -> bool:
        """Says whether it has asked the engine to exit. If not, the engine is killed at once."""
        return False

    def advice(self, game: Game[Any]) -> str:
        """What to try with an engine that fails its trial: a clause, with no full stop."""
        return "check that this is the protocol that it speaks"

    def advice_on_starting(self, game: Game[Any], lines: str) -> str:
        """In place of `advice`, if it never began a game. `lines` are the last each way."""
        return self.advice(game)

    def advice_after(self, game: Game[Any], fix: str) -> str:
        """For a fault that suggests `fix`, but may come of the wrong protocol or settings."""
        return f"{fix}, or {self.advice(game)}"
