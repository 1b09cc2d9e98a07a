"""Four in a row, as TheAIGames and riddles.io both spoke it."""

from abc import abstractmethod
from time import monotonic
from typing import Any, ClassVar

from ....kernels.errors import InputError
from ....kernels.game import Game
from ....kernels.games.boards.plain import PlainBoard
from ....kernels.plain_game import PlainGame
from ...clock import Clock, TimeControl
from ..program import USE_STDERR, EngineFault, Program
from ._boards import board_of, milliseconds, no_move, number_in
from ._protocol import START_UP, Mover, Options, Protocol

_SITE_BANK = 10.0  # seconds


class FourInARow(Protocol):
    """A dialect fills in the rest."""

    is_one_process_a_game: ClassVar = True
    allowance: ClassVar = START_UP

    first_id: ClassVar[int]  # the first player's
    size_keys: ClassVar[tuple[str, str]]  # for columns and rows
    site_increment: ClassVar[float]  # seconds
    other_dialect: ClassVar[str]

    @abstractmethod
    def updates(self, plain: PlainBoard, has_moved: bool) -> list[str]:
        """The lines before `action`."""

    @abstractmethod
    def answer(self, program: Program) -> str: ...

    def check_use(self, game: Game[Any], time: TimeControl | None, options: Options) -> None:
        board = board_of(game, self.name)
        if not board.gravity or board.in_a_row != 4 or board.steal:
            raise InputError(
                f"The protocol {self.name} is only for four in a row, with no steal: "
                "play connect_four, and leave out in_a_row and steal."
            )
        super().check_use(game, time, options)

    def new_game(
        self, program: Program, game: Game[Any], plain: PlainGame, seat: int, clock: Clock | None
    ) -> Mover:
        board, first = board_of(game, self.name), self.first_id
        full = clock.control.first if clock else _SITE_BANK
        increment = self.site_increment
        if clock:
            increment = clock.control.think or clock.control.increment
        settings = {
            "timebank": milliseconds(full),
            "time_per_move": round(increment * 1000),
            "player_names": f"player{first},player{first + 1}",
            "your_bot": f"player{first + seat}",
            "your_botid": first + seat,
            self.size_keys[0]: board.columns,
            self.size_keys[1]: board.rows,
        }
        program.send("\n".join(f"settings {key} {value}" for key, value in settings.items()))
        bank, has_moved = full, False  # in an untimed game it runs as on the site, but binds no one

        def move(plain: PlainBoard, key: int) -> int | str:
            nonlocal bank, has_moved
            left, began = milliseconds(min(clock.left, full) if clock else bank), monotonic()
            program.send("\n".join([*self.updates(plain, has_moved), f"action move {left}"]))
            line = self.answer(program)
            used = monotonic() - began - (0 if has_moved else self.allowance)
            bank, has_moved = min(max(bank - used, 0) + increment, full), True
            return read_disc(line)

        return move

    def advice(self, game: Game[Any]) -> str:
        board = board_of(game, self.name)
        size = "" if (board.columns, board.rows) == (7, 6) else ", or the board of 7 x 6"
        return f"try the other dialect, protocol={self.other_dialect}{size}"


def read_disc(line: str) -> int | str:
    command, word, *_ = *line.split(), "", ""
    if command != "place_disc" or not word:
        fix = "" if command in ("place_disc", "no_moves") else USE_STDERR
        raise EngineFault(f"It answered {no_move(line)!r}, and not place_disc with a column.", fix)
    return no_move(word) if (column := number_in(word)) is None else column
