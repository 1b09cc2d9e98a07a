"""A player's life, the same for a built-in strategy and for any bot, in every command.

Strategy.load -> for each game or batch: new_game or new_batch -> moves -> end_game; then close
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from statistics import median
from time import perf_counter, thread_time
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernels.game import Array, Deals, Game, View
from ..kernels.plain_game import PlainGame
from ..kernels.single_game import SingleGame
from .clock import Clock

Lanes = tuple[Any, Array, Array, int, Array]

# For one lane, where a wait for a core would swamp the work. Windows counts it too coarsely.
own_time = perf_counter if sys.platform == "win32" else thread_time
_MEASURE_EVERY = 13  # moves; a prime, so that it falls on every move of a game
_MEASURED_LANES = 2048


class Turn(Generic[View]):
    """One seat's turn on a batch of boards. Each array has one value a lane.

    Lanes that are `over` may be given any move. Between turns they may be dropped, from `memory`
    too, so a player keeps what it knows about a game there and nowhere else.
    """

    view: View  # what this seat may see
    over: NDArray[np.int8]  # 0 while the lane is live
    number: int  # moves made so far, by both seats
    moves: Array  # to fill in
    seconds = 0.0  # for this move, in a timed game
    is_part = False  # after a fault: it is asked again, with only some of the lanes live

    def __init__(self, make_keys: Callable[[], NDArray[np.uint64]]) -> None:
        self._make_keys = make_keys
        self.memory: dict[str, Array] = {}  # starts empty in each batch

    @property
    def keys(self) -> NDArray[np.uint64]:
        """This seat's random key in each game, for `playout.kernels.chance`."""
        if "keys" not in self.memory:
            self.memory["keys"] = self._make_keys()
        return self.memory["keys"]

    def lanes(self, arrays: Any) -> Lanes:
        """For a kernel: some arrays of the view, then `over`, `keys`, `number` and `moves`."""
        return arrays, self.over, self.keys, self.number, self.moves

    def ask(self, policy: Policy, single: SingleGame, view: Any = None) -> int:
        """The policy's move in one game. It is not made."""
        self.view = single.batch.view() if view is None else view
        self.over, self.number = single.batch.status.copy(), single.batch.turn
        self.moves = single.lane(0)
        policy(self)
        return int(self.moves.item(0))


Policy = Callable[[Turn[Any]], None]
Ask = Callable[[Any], Any]  # from a `PlainGame` to the move in it


class Seating(NamedTuple):
    """A player's place in some games."""

    game: Game[Any]
    deals: Deals
    seat: int
    swapped: bool = False  # in the second game of each pair
    mirrored: bool = False  # a seat has the same luck in both games of a pair
    clock: Clock | None = None  # in a timed game, which is played by itself

    @property
    def first_game(self) -> int:
        return self.deals.first * self.game.players + self.swapped

    def keys(self) -> NDArray[np.uint64]:
        """This seat's random key in each game."""
        first = self.first_game - (self.swapped and self.mirrored)
        return _seat_keys()(self.deals.seed, self.seat, first, self.game.players, self.deals.count)

    def new_turn(self) -> Turn[Any]:
        return Turn(self.keys)


@cache
def _seat_keys() -> Callable[..., NDArray[np.uint64]]:
    """Imported late, since it needs Numba, and once, since importing costs more than a key."""
    from ..kernels.chance import DEAL_STREAM, stream_keys

    return lambda seed, seat, *games: stream_keys(seed, DEAL_STREAM + 1 + seat, *games)


class _TimedCall:
    """What a call of a policy costs. With no lanes, that is what a large batch hardly pays."""

    def __init__(self, game: Game[Any], policy: Policy, lanes: int = 0) -> None:
        deals = Deals(0, 0, lanes)
        self._batch, self._turn = game.start(deals), Seating(game, deals, 0).new_turn()
        self._turn.over, self._turn.number = self._batch.status, self._batch.turn
        self._turn.moves = np.empty(lanes, game.move_type)
        self._samples: deque[float] = deque(maxlen=1)
        self.measure(policy)
        self._samples = deque(maxlen=9)  # the first call also sets things up

    def measure(self, policy: Policy) -> None:
        self._turn.view = self._batch.view()
        began = own_time()
        policy(self._turn)
        self._samples.append(own_time() - began)
        self.seconds = median(self._samples)


def new_turn(single: SingleGame) -> Turn[Any]:
    """For the seat to move, with the random keys that it has in a run."""
    return Seating(single.game, single.deals, single.seat_to_move).new_turn()


class Player:
    """A loaded strategy, and the tally of its work. This base follows a policy."""

    # Deals that it plays at once. 1 suits a bot with state in globals. A larger number is always
    # played as a whole, aligned block, so that a bot's seeded chance does not depend on --jobs.
    # None is for a function of the view and the keys alone, which takes batches of any size.
    block: int | None = None
    # The programs that make its moves, which a guard then times. `new_game` may start them, and has
    # as long as loading does. None for a player that is not a program.
    programs: list[int] | None = None

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.seconds, self.moves = 0.0, 0
        self.waited = 0.0  # seconds for a core, in timed games
        self._overhead: _TimedCall | None = None

    def new_batch(self, seating: Seating) -> Policy:
        def timed(turn: Turn[Any]) -> None:
            began = perf_counter()
            self.policy(turn)
            self.seconds += perf_counter() - began

        return timed

    def _untimed(self, seating: Seating) -> Policy:
        return self.policy

    def new_game(self, seating: Seating, plain: PlainGame) -> Ask:
        """For one game. A policy gets a batch of one lane, which follows that game's moves.

        It is charged only what that lane adds to a call, as it would be in a large batch.
        """
        game, policy, turn = seating.game, self._untimed(seating), seating.new_turn()
        lane = plain if isinstance(plain, SingleGame) else SingleGame(game, seating.deals)

        turn.keys  # noqa: B018  (made off the clock)

        def timed(turn: Turn[Any]) -> None:
            if self._overhead is None or self.moves % _MEASURE_EVERY == 0:
                self._overhead = self._overhead or _TimedCall(game, policy)
                self._overhead.measure(policy)
            began = own_time()
            policy(turn)
            self.seconds += own_time() - began - self._overhead.seconds
            self.moves += 1

        def on_the_clock(turn: Turn[Any]) -> None:
            with self.charging(seating.clock) as turn.seconds:
                policy(turn)

        play = on_the_clock if seating.clock else timed

        def ask(plain: PlainGame) -> Any:
            for code in game.move_codes(plain.moves[len(lane.moves) :]):
                lane.make(code)
            return game.plain_move(turn.ask(play, lane))

        return ask

    @contextmanager
    def charging(self, clock: Clock | None) -> Iterator[float]:
        """For one move of a built-in, which keeps its own time. Gives the seconds that it has."""
        wall, began = perf_counter(), own_time()
        yield clock.seconds if clock else 0.0
        spent = own_time() - began
        self.seconds, self.moves = self.seconds + spent, self.moves + 1
        if clock:
            self.waited += max(perf_counter() - wall - spent, 0.0)
            clock.charge(spent)

    def end_game(self, failed: bool) -> None:
        """After a game or a batch. `failed` if its own fault cut that short."""

    def close(self) -> None:
        """It will not play again."""


class TwinnedPlayer(Player):
    """For a policy that is far quicker than a call of it, and as quick in any position.

    In one game its twin moves instead: a plain function of the `PlainGame` and the seat's key,
    which gives the same move. That move is charged what the policy takes for a lane of a batch.
    """

    def __init__(self, policy: Policy, twin: Callable[[Any, int], Any]) -> None:
        super().__init__(policy)
        self._twin = twin
        self._lane_seconds: float | None = None

    def new_game(self, seating: Seating, plain: PlainGame) -> Ask:
        if seating.clock:
            return super().new_game(seating, plain)
        if self._lane_seconds is None:
            self._lane_seconds = self._measure(seating.game)
        twin, key, seconds = self._twin, seating.keys().item(0), self._lane_seconds

        def ask(plain: PlainGame) -> Any:
            self.seconds += seconds
            self.moves += 1
            return twin(plain, key)

        return ask

    def _measure(self, game: Game[Any]) -> float:
        calls = [_TimedCall(game, self.policy, lanes) for lanes in (0, _MEASURED_LANES)]
        for call in calls * 3:
            call.measure(self.policy)
        return max(calls[1].seconds - calls[0].seconds, 0.0) / _MEASURED_LANES
