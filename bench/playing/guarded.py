"""Puts a user's bot under a watch."""

from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from ...kernels.game import LIVE, Deals, Game
from ...kernels.plain_game import IllegalMove, PlainGame
from ...reports.folder.chunks import Forfeit
from ...strategies.bots.user_bot import BotPlayer, UserBot
from ...strategies.player import Ask, Player, Policy, Seating, Turn
from ...strategies.worlds.world import World
from ..supervision.faults import Forfeited, fault_status
from ..supervision.guard import Guard, Watch, load_time
from ..supervision.rooms import Room

_SLOW_MOVE = 0.001  # seconds; beside this, Playout's share of a call is nothing
_QUICK_MOVE, _TRUSTED_AFTER = 20e-6, 500  # seconds; moves


class TooWide(Exception):
    """A batch of these deals ran over the time for one move, and must be played in parts."""

    def __init__(self, deals: Deals) -> None:
        self.deals = range(deals.first, deals.first + deals.count)


class Loaded(NamedTuple):
    bot: BotPlayer
    room: Room


class GuardedPlayer(Player):
    """A bot whose faults forfeit its games, and nothing more."""

    def __init__(
        self,
        guard: Guard,
        side: int,
        strategy: UserBot,
        game: Game[Any],
        loaded: Loaded | None,
        donor: Callable[[], World | None] = lambda: None,
    ) -> None:
        """Unless it is `loaded`, `donor` may give it the world of another of its settings."""
        super().__init__(lambda turn: None)
        self._guard, self._side, self._strategy, self._game = guard, side, strategy, game
        self._is_one_game = False
        self.load(loaded, donor)

    def load(
        self, loaded: Loaded | None = None, donor: Callable[[], World | None] = lambda: None
    ) -> None:
        """Afresh, unless it is given."""
        guard, side, strategy = self._guard, self._side, self._strategy
        if loaded is None:
            with guard.loading(side, strategy.move_time, strategy.memory):
                bot = (
                    strategy.load(self._game, world)
                    if (world := donor())
                    else strategy.load(self._game)
                )
                loaded = Loaded(bot, guard.rooms[side])
        self.loaded, self.bot = loaded, loaded.bot
        self.policy, self.block = self.bot.policy, self.bot.block
        last_lines = getattr(self.bot, "last_lines", None)
        self.watch = Watch(guard, side, strategy.move_time, self.bot.enter, loaded.room, last_lines)
        if self.bot.programs is not None:
            self.watch.programs = lambda: self.bot.programs or ()
        self._start = self.watch.guarded(lambda given: self.bot.new_game(given[0], given[1]))

    def new_game(self, seating: Seating, plain: PlainGame) -> Ask:
        self._is_one_game = True
        self._begin(seating, 1)
        try:
            ask = (
                self._start((seating, plain))
                if self.bot.programs is None
                else self._start_program(seating, plain)
            )
        finally:
            self.watch.seconds = 0.0  # setting up is no move
        return self.watch.on_clock(ask, seating.clock) if seating.clock else self.watch.guarded(ask)

    def _start_program(self, seating: Seating, plain: PlainGame) -> Ask:
        watch, before = self.watch, [*self.watch.programs()]
        ask = watch.extended(load_time(watch.limit) - watch.limit, self._start, (seating, plain))
        if self.bot.programs != before and (meter := self._guard.meter):
            meter.adopt(self._side)
            watch.start_stopwatch()
        return ask

    def new_batch(self, seating: Seating) -> Policy:
        self._is_one_game = False
        self._begin(seating, seating.deals.count)
        policy: Policy | None = None

        def play(turn: Turn[Any]) -> None:
            nonlocal policy
            try:
                policy = policy or self._aside(self.bot.new_batch, seating)
            except Forfeited as fault:
                self._forfeit(fault, seating, turn)
            else:
                self._ask(policy, seating, turn)

        return play

    @property
    def is_quick(self) -> bool:
        """Whether a watch over each move costs much beside the move, and none has been needed."""
        rulings = self._guard.rulings
        is_trusted = not (rulings.too_wide or rulings.fatal or rulings.careful)
        return (
            is_trusted and self.moves > _TRUSTED_AFTER and self.seconds < _QUICK_MOVE * self.moves
        )

    def play_alone(self, games: Iterator[PlainGame], deals: Deals) -> tuple[list[PlainGame], int]:
        """Several solo games in one call, as a batch is, up to the first fault.

        It gives them, and the status of the last if that has a fault.
        """
        watch, bot, played = self.watch, self.bot, list[PlainGame]()

        def play(_: None) -> tuple[Any, ...]:
            for lane in range(deals.count):
                played.append(plain := next(games))
                bot.seed(deals.seed, deals.first + lane)
                ask = bot.new_game(Seating(self._game, deals.one(lane), 0), plain)
                began = perf_counter()
                while plain.seat_to_ask() is not None:
                    answer = ask(plain)
                    try:
                        plain.make_move(answer)
                    except (Exception, SystemExit):
                        return (answer,)
                self.seconds += perf_counter() - began
                self.moves += len(plain.moves)
            return ()

        watch.begin(deals.first, deals.count)
        try:
            for answer in self._aside(play, None):
                refusal = self._aside(partial(_refusal, played[-1]), answer)
                raise watch.forfeit(Forfeit.ILLEGAL_MOVE, refusal or "")
        except Forfeited as fault:
            if fault.kind is Forfeit.TIME_OUT:
                raise TooWide(deals) from None
            return played, fault_status(fault.kind, 0)
        finally:
            watch.calls = 0
        return played, LIVE

    def end_game(self, failed: bool) -> None:
        watch = self.watch
        if self._is_one_game and self.block is None:  # it has timed itself, as a built-in does
            if watch.seconds < _SLOW_MOVE * watch.calls:
                watch.seconds = self.bot.seconds
            self.bot.seconds = 0.0
        self.seconds += watch.seconds
        if self._is_one_game and watch.calls:
            self.moves += watch.calls - 1
        self.waited += watch.waited
        watch.seconds = watch.waited = watch.calls = 0
        self.bot.end_game(failed)

    def make_move(self, plain: PlainGame, answer: Any) -> None:
        """On the clock, since an answer's `__index__` or `__repr__` is the bot's code."""
        self.moves -= 1  # this call is none
        if (refusal := self._aside(partial(_refusal, plain), answer)) is not None:
            raise self.watch.forfeit(Forfeit.ILLEGAL_MOVE, refusal)

    def _begin(self, seating: Seating, games: int) -> None:
        self.watch.begin(first := seating.first_game, games)
        self.bot.seed(seating.deals.seed, first, seating.seat if seating.mirrored else None)

    def _aside(self, function: Any, argument: Any) -> Any:
        """A call whose time is no move's."""
        seconds = self.watch.seconds
        try:
            return self.watch.call(function, argument)
        finally:
            self.watch.seconds = seconds

    def _ask(self, policy: Policy, seating: Seating, turn: Turn[Any]) -> None:
        """A batch that raises is asked again in halves, so that only the game at fault forfeits."""
        faults, key = self._guard.incidents.faults, (self._side, Forfeit.ERROR)
        is_first = key not in faults
        try:
            self.watch.call(policy, turn)
        except Forfeited as fault:
            over, moves, live = turn.over, turn.moves, np.flatnonzero(turn.over == LIVE)
            # A bot that takes any batch was also shown the games that are over.
            was_alone = len(live) < 2 and (turn.is_part or self.block or seating.deals.count == 1)
            if was_alone or fault.kind is not Forfeit.ERROR:
                self._forfeit(fault, seating, turn)
                return
            if is_first:
                del faults[key]
            was_part, turn.is_part = turn.is_part, True
            for half in filter(len, np.array_split(live, 2)):
                turn.over, turn.moves = np.ones_like(over), np.zeros_like(moves)
                turn.over[half] = LIVE
                self._ask(policy, seating, turn)
                over[half], moves[half] = turn.over[half], turn.moves[half]
            turn.over, turn.moves, turn.is_part = over, moves, was_part

    @staticmethod
    def _forfeit(fault: Forfeited, seating: Seating, turn: Turn[Any]) -> None:
        if fault.kind is Forfeit.TIME_OUT and seating.deals.count > 1:
            raise TooWide(seating.deals)
        turn.over[turn.over == LIVE] = fault_status(fault.kind, seating.seat)


class AbsentPlayer(Player):
    """Stands for a bot that costs a process before it can be asked anything."""

    block = 1

    def __init__(self, guard: Guard, side: int) -> None:
        super().__init__(lambda turn: None)
        self._watch, self._lost = Watch(guard, side, 0, lambda: None), guard.rulings.absent[side]

    def new_game(self, seating: Seating, plain: PlainGame) -> Ask:
        self._watch.begin(seating.first_game, 1)
        raise self._watch.ruled_out(self._lost)


def _refusal(plain: PlainGame, answer: Any) -> str | None:
    """Makes the move, or says what was wrong with it."""
    try:
        try:
            plain.make_move(answer)
        except IllegalMove as move:
            return move.detail
    except (Exception, SystemExit) as error:
        kinds = type(answer).__name__, type(error).__name__
        return "It returned an object of type {}, and reading that raised {}.".format(*kinds)
    return None
