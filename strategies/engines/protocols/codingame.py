"""CodinGame's connect four, and the tic-tac-toe of its lowest league."""

import random
from typing import Any, ClassVar

from ....kernels.errors import InputError
from ....kernels.game import Game
from ....kernels.games.boards.board import TIC_TAC_TOE, Board
from ....kernels.games.boards.board_game import BoardGame
from ....kernels.games.boards.plain import PlainBoard
from ....kernels.plain_game import PlainGame
from ...clock import Clock, TimeControl
from ..program import Program
from ._boards import board_of, no_move, number_in
from ._protocol import START_UP, Mover, Options, Protocol

CONNECT_FOUR = Board(columns=9, rows=7, in_a_row=4, gravity=True, steal=True)
_SPECS = {True: "'connect_four(columns=9, rows=7, steal=True)'", False: "tic_tac_toe"}  # by gravity
_FIRST_MOVE, _LATER_MOVE = 1.0, 0.1  # seconds: the site's limits, which its bots have built in
_NO_ACTION, _STEAL = -1, -2


class CodinGame(Protocol):
    """Its bots follow a game by its moves, and are never told the board's size or their time."""

    is_one_process_a_game: ClassVar = True
    takes_any_position: ClassVar = False
    allowance: ClassVar = START_UP + _FIRST_MOVE

    def check_use(self, game: Game[Any], time: TimeControl | None, options: Options) -> None:
        board = board_of(game, self.name)
        assert isinstance(game, BoardGame)
        fix = f"play {_SPECS[board.gravity]}"
        if board not in (CONNECT_FOUR, TIC_TAC_TOE):
            raise InputError(f"CodinGame's connect four is on 9 x 7, with a steal: {fix}.")
        if game.opening or game.openings:
            raise InputError(f"A CodinGame bot cannot start from an opening: {fix}.")
        if time and (time.think or 0) < _LATER_MOVE:
            raise InputError(
                "A CodinGame bot cannot be told its time, and counts on 100 ms a move: "
                "use --think 100ms or more, or no time control."
            )
        super().check_use(game, time, options)

    def new_game(
        self, program: Program, game: Game[Any], plain: PlainGame, seat: int, clock: Clock | None
    ) -> Mover:
        def drop(plain: PlainBoard, key: int) -> int | str:
            program.send("\n".join(_connect_four_turn(plain)))
            return read_column(program.receive())

        def mark(plain: PlainBoard, key: int) -> int | str:
            program.send("\n".join(_tic_tac_toe_turn(plain, key)))
            return read_cell(program.receive())

        return drop if board_of(game, self.name).gravity else mark

    def advice(self, game: Game[Any]) -> str:
        if board_of(game, self.name).gravity:
            return "check that it is a bot for CodinGame's connect four"
        return "check that it plays on 3 x 3, since most are for ultimate tic-tac-toe"


def _connect_four_turn(plain: PlainBoard) -> list[str]:
    turn, columns = len(plain.moves), CONNECT_FOUR.columns
    marks = "".join(".01"[cell] for cell in plain.cells)
    *actions, last = (
        str(_STEAL if move == columns else move)
        for move in (*plain.get_move_list(), plain.moves[-1] if turn else _NO_ACTION)
    )
    players = [f"{turn} {1 - turn}"] if turn < 2 else []
    rows = (marks[start : start + columns] for start in range(0, len(marks), columns))
    return [*players, str(turn), *rows, str(len(actions)), *actions, last]


def _tic_tac_toe_turn(plain: PlainBoard, key: int) -> list[str]:
    """Shuffled as on the site, where a bot that takes the first move plays at random."""
    free = [f"{cell // 3} {cell % 3}" for cell in plain.get_move_list()]
    random.Random(key).shuffle(free)
    row, column = divmod(plain.moves[-1], 3) if plain.moves else (_NO_ACTION, _NO_ACTION)
    return [f"{row} {column}", str(len(free)), *free]


def read_column(line: str) -> int | str:
    """What follows the first word is chat."""
    word = next(iter(line.split()), "")
    if (number := number_in(word)) == _STEAL or word.lower() == "steal":
        return CONNECT_FOUR.placings
    return number if number is not None and 0 <= number < CONNECT_FOUR.columns else no_move(word)


def read_cell(line: str) -> int | str:
    row, column, *_ = map(number_in, [*line.split()[:2], "", ""])
    if row is None or column is None or not (0 <= row < 3 and 0 <= column < 3):
        return no_move(line)
    return 3 * row + column
