"""The engine's loop, for tables at which a user's bot sits."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from ...kernels.game import ILLEGAL, LIVE, Array, Deals
from ...reports.folder.chunks import Forfeit
from ...strategies.bots.sources import imported_names
from ...strategies.bots.user_bot import BotPlayer, UserBot, seed_global_chance
from ...strategies.shapes import PlainShape
from ...strategies.strategy import Strategy, Turn
from ..supervision.guard import (
    BEGAN,
    GAME,
    GAMES,
    LIMIT,
    SIDE,
    TURN,
    Doomed,
    Fault,
    Guard,
    TimeOut,
    fault_status,
)
from .plain_table import play_through
from .referee import Played, Referee


@dataclass
class _Bot:
    side: int
    player: BotPlayer
    move_time: float


@dataclass
class BotTable:
    """Plays as `table` does, in the blocks that its bots need, each seeded by its index."""

    table: Referee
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
        plain = [b.player for b in self._bots.values() if isinstance(b.player.shape, PlainShape)]
        if len(plain) == len(self.table.seats):
            move_time = self._bots[0].move_time
            played = play_through(self.table, plain, move_time, self.guard, self._seed, deals)
            return self._with_faults_noted(played, deals)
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
        seats = self.table.seats
        self._first_game = deals.first * len(seats) + self.table.swapped
        self._seed(deals.seed, self._first_game)
        for number, bot in self._bots.items():
            seats[number].player = partial(self._ask, bot, number)
        try:
            played = self.table.play(deals, keep_moves)
        finally:
            for number, bot in self._bots.items():
                seats[number].player = bot.player
        return self._with_faults_noted(played, deals)

    def _with_faults_noted(self, played: Played, deals: Deals) -> Played:
        status, players = played.columns["status"], self.table.game.players
        for number, bot in self._bots.items() if status.max() >= ILLEGAL else ():
            for kind in Forfeit:
                for lane in np.flatnonzero(status == fault_status(kind, number))[:1].tolist():
                    game = (deals.first + lane) * players + self.table.swapped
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
                turn.over[live] = fault_status(kind, seat)

    def _ask_in_halves(self, bot: _Bot, seat: int, turn: Turn[Any], live: Array) -> None:
        """So that an error in one of a batch's games forfeits only that one."""
        over, moves = turn.over, turn.moves
        for half in np.array_split(live, 2):
            turn.over, turn.moves = np.ones_like(over), np.zeros_like(moves)
            turn.over[half] = LIVE
            self._ask(bot, seat, turn)
            over[half], moves[half] = turn.over[half], turn.moves[half]
        turn.over, turn.moves = over, moves
