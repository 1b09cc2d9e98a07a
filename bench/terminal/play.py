"""`playout play`: a person at the terminal."""

import secrets
import sys
from contextlib import closing, suppress
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import DRAWN, WON, Deals, Game
from ...kernels.plain_game import MOST_IDLE_MOVES
from ...kernels.single_game import SingleGame
from ...kernels.spec import Spec, parse_spec
from ...strategies.bots.user_bot import UserBot
from ..planning.experiment import check_seed
from ..playing.referee import compile_rules_of
from ..progress import waiting
from ..screens import screen_for
from ..screens._display import Display
from ..workers.processes import idle_processes
from .strategies import Strategies

_NEW_SEEDS = 10**9  # short enough to type again


class _Left(Exception):
    """The person has left the game."""


def play_at_terminal(
    game: Game[Any],
    spec: Spec | None,
    *,
    seat: int = 0,
    seed: int | None = None,
    word: str | None = None,
    hints: Spec | None = None,
) -> None:
    """Plays one game. `spec` is the opponent, or in a solo game gives the hints."""
    if seat >= game.players:
        raise InputError(f"{game.name} is for one player: leave out --seat.")
    seed = secrets.randbelow(_NEW_SEEDS) if seed is None else seed
    check_seed(seed)
    if word is not None:
        game = screen_for(game).with_word(word)
    if game.players == 1:
        spec, hints = None, hints or spec
    with idle_processes.sharing(), closing(Strategies(game)) as strategies:
        _TerminalGame(game, strategies, spec, hints, seat, seed).play()


class _TerminalGame:
    def __init__(
        self,
        game: Game[Any],
        strategies: Strategies,
        opponent: Spec | None,
        hints: Spec | None,
        seat: int,
        seed: int,
    ) -> None:
        self._game, self._screen = game, screen_for(game)
        names = ["You"] if game.players == 1 else ["Player 1", "Player 2"]
        self._bot_seat = 1 - seat if opponent else None
        self._strategies, self._opponent = strategies, opponent
        if opponent:
            names[seat], names[1 - seat] = "You", opponent.label or opponent.text
        self._hints = hints or (parse_spec(a) if (a := self._screen.adviser) else opponent)
        for spec in filter(None, (opponent, hints)):
            strategies.named(spec)  # so that a bad one is refused before the game
        self._single = waiting("Dealing", _deal, game, seed)
        self._names, self._display = names, Display(self._screen, names)

    def play(self) -> None:
        show, single = self._display, self._single
        if sys.stdin and sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` its arrow keys)
        show.line(f"{self._game.name}, with --seed {single.deals.seed}", style="bold")
        self._help()
        try:
            while not single.game_finished:
                if single.seat_to_move != self._bot_seat:
                    show.position(single, single.seat_to_move)
                    self._person_moves()
                elif fault := self._bot_moves():
                    show.line(show.name(single.seat_to_move), f" forfeits: {fault}.")
                    show.line("You win.", style="bold")
                    return
        except KeyboardInterrupt:
            show.line()
            raise KeyboardInterrupt("You left the game.") from None
        except _Left:
            show.line("You left the game.")
            return
        show.position(single, None)
        show.line(self._result(), " ", self._screen.ending(single), style="bold")

    def _help(self) -> None:
        self._display.line(self._screen.instructions())
        self._display.line("You can also type hint, help or quit.")

    def _person_moves(self) -> None:
        while True:
            typed, move = self._read_line(), None
            try:
                if typed.lower() in ("quit", "exit"):
                    raise _Left
                if typed.lower() == "hint":
                    self._hint()
                elif typed.lower() in ("help", ""):
                    self._help()
                else:
                    move = self._screen.read(self._single, typed)
            except InputError as error:
                self._display.line(str(error), style="yellow")
            if move is not None:
                if self._make(move):  # a fault of the rules ends the game
                    return
                refusal = f"{typed[:40]!r} is not a legal move here: choose another."
                self._display.line(refusal, style="yellow")

    def _read_line(self) -> str:
        prompt = f"{self._display.name(self._single.seat_to_move).plain}> "
        if sys.stdin is None:
            raise _Left
        try:
            typed = input(prompt)
        except EOFError:
            self._display.line()
            raise _Left from None
        except UnicodeDecodeError:
            typed = "\N{REPLACEMENT CHARACTER}"
        if not sys.stdin.isatty():  # nothing has echoed it
            self._display.line(typed.rstrip("\r"))
        return typed.removeprefix("\ufeff").strip()

    def _make(self, move: int) -> bool:
        single, seat = self._single, self._single.seat_to_move
        say = self._screen.say_to_rival if seat == self._bot_seat else self._screen.say
        try:
            said = say(single, move)
        except IndexError:
            return False
        if made := waiting("Checking the move", single.make, move):
            self._display.move(single, seat, said)
        return made

    def _bot_moves(self) -> str | None:
        """Gives its fault, if it has one."""
        assert self._opponent
        move = self._strategies.move(self._opponent, self._single, anew=False)
        if isinstance(move, str):
            return move
        self._make(move)
        is_stalled = self._single.idle >= MOST_IDLE_MOVES
        return f"{MOST_IDLE_MOVES} moves in a row changed nothing" if is_stalled else None

    def _hint(self) -> None:
        if self._hints is None:
            raise InputError("Nobody is here to give hints: start again with --hints STRATEGY.")
        name, single = self._hints.label or self._hints.text, self._single
        if isinstance(adviser := self._strategies.named(self._hints), UserBot):
            move = self._strategies.move(self._hints, single, anew=True)
        else:
            move = waiting("Thinking", self._screen.hint, single, adviser)
        if isinstance(move, str):
            raise InputError(f"{name} has no hint: {move}.")
        said = self._screen.say_hint(single, move)
        self._display.line(f"Hint from {name}: {said}", style="cyan")

    def _result(self) -> str:
        status = self._single.status
        if status == DRAWN:
            return "It is a draw."
        if self._game.players == 1:
            return "You win." if status == WON else "You lose."
        winner = int(status != WON)
        if self._bot_seat is None:
            return f"{self._display.name(winner).plain} wins."
        return f"You lose: {self._names[winner]} wins." if winner == self._bot_seat else "You win."


def _deal(game: Game[Any], seed: int) -> SingleGame:
    compile_rules_of(game)
    return SingleGame(game, Deals(seed, 0, 1))
