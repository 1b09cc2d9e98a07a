"""The loop for a bot that plays one game at a time. The kernels then referee all the games."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...kernels.game import ILLEGAL, LIVE, MOST_IDLE_MOVES, TIME_OUT, Array, Deals
from ...kernels.plain_game import IllegalMove, PlainGame
from ...kernels.single_game import plain_games
from ...strategies.player import Player, Seating, Turn
from ..supervision.faults import Forfeited, fault_status
from .guarded import GuardedPlayer
from .referee import Played, Referee, Stopped


class OneByOne(Referee):
    def play(self, deals: Deals, keep_moves: bool = False) -> Played:
        scripts, ends = [], np.zeros(deals.count, np.int8)
        for lane, plain in enumerate(plain_games(self.game, deals)):
            if self.stop.is_set():
                raise Stopped
            ends[lane] = self._play_through(plain, self.seatings(deals.one(lane)))
            scripts.append(self.game.move_codes(plain.moves))
        return self._referee(deals, scripts, ends)

    def _play_through(self, plain: PlainGame, seatings: list[Seating]) -> int:
        """Gives the status of a game that a fault cuts short, or else `LIVE`."""
        status, askers, players = LIVE, [], self.players
        try:
            for seat, player in enumerate(players):
                askers.append(player.new_game(seatings[seat], plain))
            while not plain.game_finished and plain.idle < MOST_IDLE_MOVES:
                seat = plain.seat_to_move
                plain.make_move(askers[seat](plain))
        except Forfeited as fault:
            status = fault_status(fault.kind, seat)
        except IllegalMove as move:
            if isinstance(player := players[seat], GuardedPlayer):
                player.refuse(move)
            status = ILLEGAL + seat
        for number, player in enumerate(players):
            player.end_game(failed=status == TIME_OUT + number)
        return status

    def _referee(self, deals: Deals, scripts: list[Sequence[int]], ends: Array) -> Played:
        lengths = np.array(list(map(len, scripts)))
        script = np.zeros((len(scripts), lengths.max() + 1), self.game.move_type)
        script[np.arange(script.shape[1]) < lengths[:, None]] = list(chain.from_iterable(scripts))

        def recite(turn: Turn[Any]) -> None:
            turn.moves[:] = script[:, turn.number]
            ended = (lengths == turn.number) & (turn.over == LIVE)
            assert ends[ended].all(), "a game's plain twin ended a game that its kernels did not"
            turn.over[ended] = ends[ended]

        reciters = [Player(recite) for _ in self.players]
        played = Referee(self.game, reciters).play(deals, keep_moves=True)
        for player, reciter in zip(self.players, reciters, strict=True):
            player.moves += reciter.moves
        return played
