"""The Universal Game Interface. It leaves the names of moves and positions to each engine."""

from difflib import get_close_matches
from itertools import takewhile
from string import ascii_lowercase
from typing import Any, ClassVar

from ....kernels.errors import InputError
from ....kernels.game import Game
from ....kernels.games.boards.board import Board
from ....kernels.games.boards.plain import PlainBoard
from ....kernels.parameters import declared_parameters, parameter
from ....kernels.plain_game import PlainGame
from ...clock import Clock, TimeControl
from ..program import EngineFault, Program
from ._boards import board_of, milliseconds, no_move
from ._protocol import Mover, Options, Protocol

UNTIMED_MOVETIME = 100  # milliseconds
_NAMINGS = "from_0", "from_1", "letters"
_SIZES = "depth", "nodes", "movetime"


class Ugi(Protocol):
    """UGI, for the board games."""

    skips_other_lines: ClassVar = True

    start: str = parameter(default="startpos", help="the empty board: startpos, or its FEN")
    moves: str = parameter(default="from_0", help="how moves are named", choices=_NAMINGS)
    depth: int | None = parameter(default=None, help="a fixed depth for each move", low=1)
    nodes: int | None = parameter(default=None, help="a fixed count of nodes for each", low=1)
    movetime: int | None = parameter(default=None, help="fixed milliseconds for each", low=1)

    def check(self) -> None:
        if len(sizes := self._sizes) > 1:
            raise InputError(f"ugi: {' and '.join(sizes)} each limit the search: give only one.")
        if not _is_one_line(self.start):
            raise InputError("ugi: start must be one line: give startpos, or the board's FEN.")

    def check_use(self, game: Game[Any], time: TimeControl | None, options: Options) -> None:
        if board_of(game, self.name).move_count > len(ascii_lowercase) and self.moves == "letters":
            raise InputError("ugi: this board has more moves than there are letters: use numbers.")
        for name, value in options.items():
            if not _is_one_line(value):
                raise InputError(f"ugi: the option {name} must be one line of text: give it one.")

    def greet(self, program: Program, game: Game[Any], options: Options) -> None:
        program.send("ugi")
        program.expect("ugiok", greeting := list[list[str]]())
        listed = [
            " ".join(takewhile(lambda word: word != "type", words[2:]))
            for words in greeting
            if words[:2] == ["option", "name"]
        ]
        settings = [
            f"setoption name {_as_listed(name, listed)} value {_tidy(text)}"
            for name, text in options.items()
        ]
        program.send("\n".join([*settings, "isready"]))
        program.expect("readyok")
        self._check_that_it_follows(program, board_of(game, self.name))

    def new_game(
        self, program: Program, game: Game[Any], plain: PlainGame, seat: int, clock: Clock | None
    ) -> Mover:
        program.send("uginewgame\nisready")
        program.expect("readyok")
        names = move_names(board_of(game, self.name), self.moves)

        def move(plain: PlainBoard, key: int) -> int | str:
            position = self._position([names[move] for move in plain.moves])
            program.send(f"{position}\ngo {self._limit(clock, seat)}")
            return read_move(program.expect("bestmove"), names)

        return move

    def quit(self, program: Program) -> bool:
        program.send("quit")
        return True

    def advice(self, game: Game[Any]) -> str:
        others = " or ".join(f"moves={naming}" for naming in _NAMINGS if naming != self.moves)
        tries = [f"leave out {size}" for size in self._sizes if size != "movetime"]
        if self.start == "startpos":
            fen = _empty_fen(board_of(game, self.name))
            tries.append(f'give the empty board in its own FEN, such as start="{fen}"')
        return ", or ".join([*tries, f"try {others}", "check that it plays this board"])

    def advice_on_starting(self, game: Game[Any], lines: str) -> str:
        if "> position " in lines or "> uginewgame" in lines:
            return self.advice(game)
        return (
            "have it answer ugi with ugiok and isready with readyok, and flush, "
            "or name the protocol that it speaks"
        )

    @property
    def _sizes(self) -> list[str]:
        return [name for name in _SIZES if getattr(self, name)]

    def _position(self, names: list[str]) -> str:
        start = _tidy(self.start).removeprefix("fen ")
        words = ["position", start if start == "startpos" else f"fen {start}"]
        return " ".join([*words, "moves", *names] if names else words)

    def _limit(self, clock: Clock | None, seat: int) -> str:
        if sizes := self._sizes:
            return f"{sizes[0]} {getattr(self, sizes[0])}"
        if clock is None:
            return f"movetime {UNTIMED_MOVETIME}"
        if clock.control.think:
            return f"movetime {milliseconds(clock.control.think)}"
        first, second = (clock.rival, clock) if seat else (clock, clock.rival)
        increment = round(clock.control.increment * 1000)
        return (
            f"p1time {milliseconds(first.left)} p2time {milliseconds(second.left)} "
            f"p1inc {increment} p2inc {increment}"
        )

    def _check_that_it_follows(self, program: Program, board: Board) -> None:
        """One that drops a position without a word would play legal moves, and only look weak.

        The query may go unanswered.
        """
        position = self._position([move_names(board, self.moves)[board.placings // 2]])
        program.send(f"{position}\nquery p1turn\nisready")
        while (words := program.receive().split())[:1] != ["readyok"]:
            if words == ["response", "true"]:
                raise EngineFault(f"It ignores `{position}`, and says that player 1 is to move.")


def _as_listed(name: str, listed: list[str]) -> str:
    """In the engine's spelling, whatever its case, and with a space for `_`."""
    if not listed or name in listed:
        return name
    written = {each.replace(" ", "_"): each for each in listed}
    by_lower = {each.lower(): each for each in written}
    if name.lower() in by_lower:
        return written[by_lower[name.lower()]]
    by_lower = {each: each for each in declared_parameters(Ugi)} | by_lower
    close = get_close_matches(name.lower(), by_lower, 1)
    others = f"use one of {', '.join(written):.300}"
    raise EngineFault(
        f"It has no option {name}.",
        f"write {by_lower[close[0]]}, or leave it out" if close else f"leave it out, or {others}",
    )


def move_names(board: Board, naming: str) -> list[str]:
    """With letters, a cell is a square as in chess: a1 is at the bottom left."""
    if naming != "letters":
        return [str(move + (naming == "from_1")) for move in range(board.move_count)]
    if board.gravity:
        return list(ascii_lowercase[: board.move_count])
    places = (divmod(cell, board.columns) for cell in range(board.cells))
    return [f"{ascii_lowercase[column]}{board.rows - row}" for row, column in places]


def read_move(words: list[str], names: list[str]) -> int | str:
    """From those after `bestmove`. By its name, since `0000` means no move, and not column 0."""
    if not words:
        raise EngineFault("It answered bestmove with no move.")
    return names.index(name) if (name := words[0].lower()) in names else no_move(words[0])


def _empty_fen(board: Board) -> str:
    return "/".join([str(board.columns)] * board.rows) + " 1"


def _is_one_line(text: str) -> bool:
    return text.isprintable() and bool(text.strip())


def _tidy(text: str) -> str:
    return " ".join(text.split())
