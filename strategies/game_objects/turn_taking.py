"""What the game objects share: taking turns, asking a person, and calling a bot."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, cast

from ...kernels.errors import InputError
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.plain_game import MOST_IDLE_MOVES, PlainGame, game_over
from ...kernels.whole_numbers import whole_setting
from ..bots.instances import Instances
from ..bots.matching import fit_of
from ..bots.shape import shapes_for
from ..player import Ask


def seed_or_new(seed: int | None, most: int = 2**63 - 1) -> int:
    return secrets.randbits(63) if seed is None else whole_setting("seed", seed, 0, most)


class TurnTaking(ABC):
    """A game in which each seat has a bot, a built-in strategy, or a person at the keyboard."""

    _families: ClassVar[tuple[str, ...]]
    _bots: list[Ask | None]  # by seat
    game_finished: Any
    make_move: Callable[[Any], Any]

    def do_turn(self) -> None:
        """Asks the seat to move for one move, and makes it."""
        self._check_unfinished()
        bot = self._bots[self._plain.seat_to_move]
        if bot is None:
            self._ask_person()
        else:
            self.make_move(bot(self._plain))
            if self._plain.idle >= MOST_IDLE_MOVES:
                raise InputError(
                    f"The bot made {self._plain.idle} moves in a row that changed nothing."
                )
        if self.game_finished and None in self._bots:
            print(f"\n{self}\n{self._ending()}")

    def play_game(self) -> Any:
        """Plays to the end. Gives `game_won`, or with two players `winner`."""
        while not self.game_finished:
            self.do_turn()
        return getattr(self, "winner" if self._bots[1:] else "game_won")

    def _check_unfinished(self) -> None:
        if self.game_finished:
            raise game_over()

    def _ask_person(self) -> None:
        print(f"\n{self}")
        while True:
            try:
                self.make_move(self._read(input(self._prompt()).strip()))
            except InputError as mistake:
                print(mistake)
            else:
                return

    def _seat_bots(self, *players: Any, seed: int | None) -> None:
        self._bots, seed = [], seed_or_new(seed)
        for seat, player in enumerate(players):
            if isinstance(player, str):
                self._bots.append(self._seat_built_in(player, seat, seed))
            else:
                self._bots.append(None if player is None else self._seat_bot(player, seat))

    def _seat_bot(self, player: Any, seat: int) -> Ask:
        shapes = [shape for shape in shapes_for(self._families) if shape.block]
        name = getattr(player, "__name__", type(player).__name__)
        if not (fit := fit_of(shapes, player, name, set(), sure=True)):
            usages = "; ".join(shape.usage for shape in shapes)
            raise InputError(f"{player!r} is not a bot: write one of {usages}.")
        bot = Instances(fit, self._plain, name, {}, copies=False).for_game(seat)
        return fit.shape.asker(self._plain, bot, seat)

    @property
    def _plain(self) -> PlainGame:
        """The game as it stands, for a bot."""
        return cast(PlainGame, self)

    @abstractmethod
    def _seat_built_in(self, spec: str, seat: int, seed: int) -> Ask:
        """Only this imports `built_in`, which loads Numba."""

    @abstractmethod
    def _prompt(self) -> str: ...

    @abstractmethod
    def _read(self, typed: str) -> Any:
        """The move that a person means, or an `InputError`."""

    @abstractmethod
    def _ending(self) -> str: ...


class Solo(TurnTaking):
    """It comes before a plain twin among a class's bases."""

    def make_move(self, move: Any) -> None:
        """Makes a move as a bot would return it. An illegal one raises `ValueError`."""
        self._check_unfinished()
        super().make_move(move)


class TwoPlayers(TurnTaking):
    """A game of making lines. `winner` is None until the end, then 1, 2, or 0 for a draw."""

    def __init__(self, player1: Any, player2: Any, seed: int | None) -> None:
        self.winner: int | None = None
        self.moves: list[int] = []
        self._seat_bots(player1, player2, seed=seed)

    @property
    def game_finished(self) -> bool:
        return self.winner is not None

    @property
    @abstractmethod
    def _plain(self) -> PlainBoard: ...

    def _seat_built_in(self, spec: str, seat: int, seed: int) -> Ask:
        from .built_in import board_player

        return board_player(spec, self._plain.grid, seat, seed)

    def _prompt(self) -> str:
        return f"{self._plain.grid.move_noun.capitalize()} for {'XO'[self._plain.seat_to_move]}: "

    def _read(self, typed: str) -> int:
        """People count from 1, and code from 0."""
        shown, noun = (
            [str(move + 1) for move in self._plain.get_move_list()],
            self._plain.grid.move_noun,
        )
        if typed not in shown:
            raise InputError(
                f"{typed[:40]!r} is not a free {noun}: choose from {', '.join(shown)}."
            )
        return int(typed) - 1

    def _ending(self) -> str:
        return ("A draw.", "X wins.", "O wins.")[self.winner or 0]
