"""`playout play`: a person at the terminal."""

from __future__ import annotations

import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from ...kernels.errors import InputError
from ...kernels.game import DRAWN, MOST_IDLE_MOVES, WON, Deals, Game
from ...strategies.bots.user_bot import seed_global_chance, users_traceback
from ...strategies.shapes import IllegalMove
from ...strategies.strategy import Player, Strategy, Turn
from ..planning.bot_finder import make_strategy
from ..planning.experiment import check_seed
from ..planning.spec import Spec, parse_spec
from ..playing.referee import Referee, Seat
from ..playing.single_game import SingleGame
from ..progress import Progress
from ..screens import screen_for
from ..screens._display import Display
from ..threads import interruptibly

T = TypeVar("T")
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
    _TerminalGame(game, spec, hints, seat, seed).play()


class _TerminalGame:
    def __init__(
        self, game: Game[Any], opponent: Spec | None, hints: Spec | None, seat: int, seed: int
    ) -> None:
        self._game, self._screen = game, screen_for(game)
        names = ["You"] if game.players == 1 else ["Player 1", "Player 2"]
        self._bot_seat = 1 - seat if opponent else None
        self._bot: Player | None = None
        self._bot_turn: Turn[Any] | None = None
        if opponent:
            names[seat], names[1 - seat] = "You", opponent.label or opponent.text
            self._bot = _waiting("Getting ready", make_strategy(game, opponent).player, game)
        self._hints = hints or (parse_spec(a) if (a := self._screen.adviser) else opponent)
        self._adviser: Strategy[Any] | None = make_strategy(game, hints) if hints else None
        self._single = _waiting("Dealing", _deal, game, seed)
        self._names, self._display = names, Display(self._screen, names)

    def play(self) -> None:
        show, single = self._display, self._single
        if sys.stdin and sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` its arrow keys)
        show.line(f"{self._game.name}, with --seed {single.deals.seed}", style="bold")
        self._help()
        try:
            while not single.is_over:
                if single.seat != self._bot_seat:
                    show.position(single, single.seat)
                    self._person_moves()
                elif fault := self._bot_moves():
                    show.line(show.name(single.seat), f" forfeits: {fault}.")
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
            typed = self._read_line()
            try:
                if typed.lower() in ("quit", "exit"):
                    raise _Left
                if typed.lower() == "hint":
                    self._hint()
                elif typed.lower() in ("help", ""):
                    self._help()
                elif self._make(self._screen.read(self._single, typed)):
                    return
                else:
                    raise InputError(f"{typed[:40]!r} is not a legal move here: choose another.")
            except InputError as error:
                self._display.line(str(error), style="yellow")

    def _read_line(self) -> str:
        prompt = f"{self._display.name(self._single.seat).plain}> "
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
        single, seat = self._single, self._single.seat
        try:
            said = self._screen.say(single, move)
        except IndexError:
            return False
        if made := _waiting("Checking the move", single.make, move):
            self._display.move(single, seat, said)
        return made

    def _bot_moves(self) -> str | None:
        """Gives its fault, if it has one."""
        single = self._single
        self._bot_turn = self._bot_turn or single.new_turn()
        self._seed_bots()
        try:
            move = _waiting("Thinking", single.ask, self._bot, self._bot_turn)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            return _fault(error)
        if not self._make(move):
            return "it made an illegal move"
        if single.batch.idle is not None and single.batch.idle[0] >= MOST_IDLE_MOVES:
            return f"{MOST_IDLE_MOVES} moves in a row changed nothing"
        return None

    def _seed_bots(self) -> None:
        """At each move, so that asking for a hint does not change the opponent's chance."""
        seed_global_chance(self._single.deals.seed << 16 | len(self._single.moves))

    def _hint(self) -> None:
        if self._hints is None:
            raise InputError("Nobody is here to give hints: start again with --hints STRATEGY.")
        self._adviser = self._adviser or make_strategy(self._game, self._hints)
        name, single = self._hints.label or self._hints.text, self._single
        try:
            move = _waiting("Thinking", self._screen.hint, single, self._adviser)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(f"{name} has no hint: {_fault(error)}.") from None
        trial = SingleGame(self._game, single.deals)
        if not all(map(trial.make, [*single.moves[single.dealt :], move])):
            raise InputError(f"{name} has no hint: it chose an illegal move.")
        self._display.line(f"Hint from {name}: {self._screen.say(single, move)}", style="cyan")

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
    """It also compiles the rules, which would else hold up the first move or hint."""
    Referee(game, [Seat(lambda turn: None)] * game.players).compile()
    return SingleGame(game, Deals(seed, 0, 1))


def _waiting(doing: str, function: Callable[..., T], *arguments: Any) -> T:
    with Progress(doing):
        return interruptibly(function, *arguments)


def _fault(error: BaseException) -> str:
    """In words. The frames of the user's own code go to standard error."""
    if isinstance(error, IllegalMove):
        return f"it chose an illegal move, {error}"
    trace = users_traceback(error)
    print("".join(trace.format()), end="", file=sys.stderr, flush=True)
    return f"{type(error).__name__}: {error}"
