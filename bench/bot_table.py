"""The engine's loop, for tables at which a user's bot sits."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from ..kernels.game import ILLEGAL, LIVE, Array, Deals
from ..reports.chunks import Forfeit
from ..strategies.bots.sources import imported_names
from ..strategies.bots.user_bot import BotPlayer, UserBot, seed_global_chance
from ..strategies.shapes import SoloShape
from ..strategies.strategy import Strategy, Turn
from .engine import Played, Seat, Table
from .guard import BEGAN, GAME, GAMES, LIMIT, SIDE, TURN, Doomed, Fault, Guard, TimeOut


@dataclass
class _Bot:
    side: int
    player: BotPlayer
    move_time: float


@dataclass
class BotTable:
    """Plays as `table` does, in the blocks that its bots need, each seeded by its index."""

    table: Table
    strategies: tuple[Strategy[Any], ...]  # by seat
    guard: Guard
    _bots: dict[int, _Bot] = field(default_factory=dict)  # by seat
    _first_game = 0

    def __post_init__(self) -> None:
        seats, imported = list(self.table.seats), set[str]()
        for number, (seat, strategy) in enumerate(zip(seats, self.strategies, strict=True)):
            if isinstance(strategy, UserBot) and isinstance(seat.player, BotPlayer):
                self._bots[number] = _Bot(
                    number ^ self.table.swapped, seat.player, strategy.move_time
                )
                for path in strategy.code.values():
                    imported |= {"anything"} if path.suffix == ".pickle" else imported_names(path)
        # Seeding costs as much as a quick bot's whole game, so it is done only where it can matter.
        self._seeds_numpy = bool(
            imported - sys.stdlib_module_names or imported & {"importlib", "pickle"}
        )
        self._seeds = self._seeds_numpy or bool(imported & {"random", "statistics"})
        blocks = [bot.player.shape.block for bot in self._bots.values()]
        self.block = 1 if self.guard.verdicts.singly else min(filter(None, blocks), default=None)

    def play(self, deals: Deals, keep_moves: bool = False) -> Played:
        if isinstance(self._bots.get(0) and self._bots[0].player.shape, SoloShape):
            return self._play_alone(deals, keep_moves)
        if self.block is None:
            return self._play_block(deals, keep_moves)
        skipped = deals.first % self.block
        firsts = range(deals.first - skipped, deals.first + deals.count, self.block)
        parts = [self._play_block(replace(deals, first=f, count=self.block), True) for f in firsts]
        wanted = slice(skipped, skipped + deals.count)
        columns = {
            k: np.concatenate([p.columns[k] for p in parts])[wanted] for k in parts[0].columns
        }
        histories = [part.moves for part in parts if part.moves is not None]
        moves = np.zeros(
            (len(parts) * self.block, max(h.shape[1] for h in histories)), histories[0].dtype
        )
        for number, history in enumerate(histories):
            moves[number * self.block : (number + 1) * self.block, : history.shape[1]] = history
        return Played(columns, moves[wanted])

    def _play_block(self, deals: Deals, keep_moves: bool) -> Played:
        players, seats = self.table.game.players, self.table.seats
        self._first_game = deals.first * players + self.table.swapped
        self._seed(deals.seed, self._first_game)
        for number, bot in self._bots.items():
            seats[number].player = partial(self._ask, bot, number)
        try:
            played = self.table.play(deals, keep_moves)
        finally:
            for number, bot in self._bots.items():
                seats[number].player = bot.player
        status = played.columns["status"]
        for number, bot in self._bots.items() if status.max() >= ILLEGAL else ():
            for kind in Forfeit:
                for lane in np.flatnonzero(status == _status(kind, number))[:1].tolist():
                    game = self._first_game + lane * players
                    fault = self.guard.faults.get((bot.side, kind))
                    if fault and fault.game < 0:  # lanes move, so only now is its game known
                        self.guard.faults[bot.side, kind] = fault._replace(game=game)
                    elif kind in (Forfeit.ILLEGAL_MOVE, Forfeit.STALLED):
                        self.guard.note(Fault(bot.side, kind, game, ""))
        return played

    def _seed(self, seed: int, game: int) -> None:
        if self._seeds:
            seed_global_chance(seed << 64 | game, self._seeds_numpy)
            if torch := sys.modules.get("torch"):
                torch.manual_seed(int(np.random.randint(2**31)))

    def _ask(self, bot: _Bot, seat: int, turn: Turn[Any]) -> None:
        guard, box, lanes = self.guard, self.guard.box, len(turn.moves)
        box[LIMIT], box[SIDE], box[TURN] = bot.move_time, bot.side, turn.number
        box[GAME], box[GAMES] = self._first_game, lanes
        try:
            try:
                if (
                    turn.number
                    >= guard.fatal_turn(bot.side, self._first_game if lanes == 1 else -1)[0]
                ):
                    raise Doomed
                box[BEGAN] = began = perf_counter()
                bot.player(turn)
            finally:
                box[BEGAN] = 0
            if perf_counter() - began > bot.move_time:
                raise TimeOut
        except BaseException as error:
            live = np.flatnonzero(turn.over == LIVE)
            if len(live) > 1 and isinstance(error, Exception | SystemExit):
                self._ask_in_halves(bot, seat, turn, live)
            else:
                kind = guard.blame(bot.side, self._first_game if lanes == 1 else -1, error)
                turn.over[live] = _status(kind, seat)

    def _ask_in_halves(self, bot: _Bot, seat: int, turn: Turn[Any], live: Array) -> None:
        """So that an error in one of a batch's games forfeits only that one."""
        over, moves = turn.over, turn.moves
        for half in np.array_split(live, 2):
            turn.over, turn.moves = np.ones_like(over), np.zeros_like(moves)
            turn.over[half] = LIVE
            self._ask(bot, seat, turn)
            over[half], moves[half] = turn.over[half], turn.moves[half]
        turn.over, turn.moves = over, moves

    def _play_alone(self, deals: Deals, keep_moves: bool) -> Played:
        """The bot plays each game through in plain Python, and the kernel referees its moves."""
        game, bot, seat = self.table.game, self._bots[0], self.table.seats[0]
        shape, box, limit = bot.player.shape, self.guard.box, bot.move_time
        assert isinstance(shape, SoloShape)
        scripts: list[list[int]] = []
        ends = np.zeros(deals.count, np.int8)  # the status of a game whose script runs out

        def tick() -> None:
            now = perf_counter()
            if now - box[BEGAN] > limit:
                raise TimeOut
            box[BEGAN], box[TURN] = now, len(moves)
            if len(moves) >= fatal:
                raise Doomed

        bot.player.modules.activate()
        box[LIMIT], box[SIDE], box[GAMES] = limit, 0, 1
        secrets, began = shape.secrets(game, deals), perf_counter()
        for index, secret in enumerate(secrets, deals.first):
            self._seed(deals.seed, index)
            moves: list[int] = []
            scripts.append(moves)
            fatal = self.guard.fatal_turn(0, index)[0]
            try:
                try:
                    box[GAME], box[TURN], box[BEGAN] = index, 0, perf_counter()
                    tick()
                    shape.play_alone(game, bot.player.begin(0), secret, moves, tick)
                    tick()
                finally:
                    box[BEGAN] = 0
            except BaseException as error:
                del moves[int(box[TURN]) :]
                ends[index - deals.first] = _status(self.guard.blame(0, index, error), 0)
        seat.seconds += perf_counter() - began
        lengths = np.array(list(map(len, scripts)))
        seat.moves += int(lengths.sum())
        script = np.zeros((len(scripts), lengths.max() + 1), game.move_type)
        script[np.arange(script.shape[1]) < lengths[:, None]] = np.concatenate(scripts)

        def recite(turn: Turn[Any]) -> None:
            turn.moves[:] = script[:, turn.number]
            ended = (lengths == turn.number) & (turn.over == LIVE)
            turn.over[ended] = ends[ended]

        played = Table(game, [Seat(recite)]).play(deals, keep_moves=True)
        for lane in np.flatnonzero(played.columns["status"] == _status(Forfeit.STALLED, 0))[
            :1
        ].tolist():
            self.guard.note(Fault(0, Forfeit.STALLED, deals.first + lane, ""))
        return played


def _status(kind: Forfeit, seat: int) -> int:
    return ILLEGAL + 2 * (kind - Forfeit.ILLEGAL_MOVE) + seat
