"""The loop for a bot that plays one game at a time. The kernels then referee all the games."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ...kernels.game import ILLEGAL, LIVE, TIME_OUT, Deals
from ...kernels.plain_game import IllegalMove, PlainGame, RefereedGame
from ...kernels.single_game import plain_games
from ...strategies.clock import new_clocks
from ...strategies.player import Player, Seating, Turn
from ..supervision.faults import Forfeited, fault_status
from ..supervision.guard import Guard
from .guarded import GuardedPlayer
from .players import renew_players
from .referee import Played, Referee, Stopped

_STRETCH = 64  # games that a quick bot plays alone in one call: a fifth quicker than by the move


def play_one_by_one(tables: Sequence[Referee], deals: Deals, guard: Guard) -> list[Played]:
    """Each deal at each table, in the order of the games, up to the first deal with a strike."""
    stop, strikes = tables[0].stop, guard.incidents.strikes
    sheets = [_Sheet(table, deals) for table in tables]
    player, done = tables[0].players[0], sheets[0].ends
    alone = player if isinstance(player, GuardedPlayer) and not tables[1:] else None
    alone = None if tables[0].time else alone
    while (left := deals.count - len(done)) and not strikes:
        if stop.is_set():
            raise Stopped
        deal = deals.one(len(done))
        if alone and left > 1 and alone.is_quick and not sheets[0].rows:
            stretch = replace(deal, count=min(left, _STRETCH))
            sheets[0].add(*alone.play_alone(sheets[0].games, stretch))
            continue
        for sheet in sheets:
            plain = next(sheet.games)
            sheet.add([plain], end := _play_through(sheet.table, plain, deal))
            if end:
                renew_players(sheet.table.players, guard)
    guard.leave()
    return [sheet.refereed(deals) for sheet in sheets]


def _play_through(table: Referee, plain: PlainGame, deal: Deals) -> int:
    """Gives the status of a game that a fault cuts short, or else `LIVE`."""
    status, askers, players = LIVE, [], table.players
    clocks = new_clocks(table.time, len(players))
    try:
        for seat, player in enumerate(players):
            seating = Seating(table.game, deal, seat, table.swapped, table.mirrored, clocks[seat])
            askers.append(player.new_game(seating, plain))
        while (asked := plain.seat_to_ask()) is not None:
            seat = asked
            answer = askers[seat](plain)
            if (kind := type(answer)) is str or kind is int:
                try:
                    plain.make_move(answer)
                    continue
                except ValueError:  # also from the `repr` of a huge number
                    pass
            make_move(players[seat], plain, answer)
    except Forfeited as fault:
        status = fault_status(fault.kind, seat)
    except IllegalMove:
        status = ILLEGAL + seat
    for number, player in enumerate(players):
        player.end_game(status == TIME_OUT + number)
    return status


def make_move(player: Player, plain: PlainGame, answer: Any) -> None:
    if isinstance(player, GuardedPlayer):
        player.make_move(plain, answer)
    else:
        plain.make_move(answer)


class _Sheet:
    """One table's games."""

    def __init__(self, table: Referee, deals: Deals) -> None:
        self.table, self.games = table, iter(plain_games(table.game, deals))
        self.scripts: list[Sequence[Any]] = []
        self.ends: list[int] = []
        self.rows: list[dict[str, float]] = []  # of games that referee themselves

    def add(self, games: list[PlainGame], last_end: int) -> None:
        self.scripts += [plain.moves for plain in games]
        self.ends += [LIVE] * (len(games) - 1) + [last_end]
        if isinstance(plain := games[-1], RefereedGame):
            self.ends[-1] = last_end or plain.status
            self.rows.append(plain.columns())

    def refereed(self, deals: Deals) -> Played:
        game, scripts, ends = self.table.game, self.scripts, np.array(self.ends, np.int8)
        lengths = np.array(list(map(len, scripts)))
        script = np.zeros((len(scripts), lengths.max() + 1), game.move_type)
        codes = game.move_codes(list(chain.from_iterable(scripts)))
        script[np.arange(script.shape[1]) < lengths[:, None]] = codes
        if self.rows:
            own = {name: np.array([row[name] for row in self.rows]) for name in self.rows[0]}
            return Played({"status": ends, "turns": lengths.astype(np.int16), **own}, script)

        def recite(turn: Turn[Any]) -> None:
            turn.moves[:] = script[:, turn.number]
            ended = (lengths == turn.number) & (turn.over == LIVE)
            assert ends[ended].all(), "a game's plain twin ended a game that its kernels did not"
            turn.over[ended] = ends[ended]

        reciters = [Player(recite) for _ in self.table.players]
        return Referee(game, reciters).play(replace(deals, count=len(scripts)), keep_moves=True)
