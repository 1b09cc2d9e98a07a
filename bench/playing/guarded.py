"""Loads strategies, and puts each of users' bots under a watch."""

from functools import cache, partial
from typing import Any, cast

import numpy as np

from ...kernels.game import LIVE, Game
from ...kernels.plain_game import IllegalMove, PlainGame
from ...reports.folder.chunks import Forfeit
from ...strategies.bots.user_bot import BotPlayer, UserBot, seat_together
from ...strategies.player import Ask, Player, Policy, Seating, Turn
from ...strategies.strategy import Strategy
from ..supervision.faults import Forfeited, fault_status
from ..supervision.guard import Guard, Watch
from .lineup import Lineup

# Players that no match is using, oldest first. A player has scratch arrays, so none is shared.
idle_players: dict[tuple[Game[Any], Strategy[Any], int], Player] = {}
_MOST_IDLE_PLAYERS = 4
_MOST_IDLE_BOTS = 64  # more, since one may have loaded a model


class GuardedPlayer(Player):
    """A bot whose faults forfeit its games, and nothing more."""

    def __init__(self, bot: BotPlayer, watch: Watch) -> None:
        super().__init__(bot.policy)
        self.bot, self.block, self._watch = bot, bot.block, watch

    def new_game(self, seating: Seating, plain: PlainGame) -> Ask:
        self._begin(seating)
        return partial(
            self._watch.call, self._watch.call(partial(self.bot.new_game, seating), plain)
        )

    def new_batch(self, seating: Seating) -> Policy:
        self._begin(seating)
        policy = cache(partial(self.bot.new_batch, seating))  # at its first turn, under the watch
        return partial(self._ask, lambda turn: policy()(turn), seating.seat)

    def end_game(self, failed: bool) -> None:
        self.seconds = self._watch.seconds
        self.bot.end_game(failed)

    def refuse(self, move: IllegalMove) -> Forfeited:
        return self._watch.forfeit(Forfeit.ILLEGAL_MOVE, move.detail)

    def _begin(self, seating: Seating) -> None:
        self._watch.begin(game := seating.first_game, seating.deals.count)
        self.bot.seed(seating.deals.seed, game)

    def _ask(self, policy: Policy, seat: int, turn: Turn[Any]) -> None:
        """A batch that raises is asked again in halves, so that only the game at fault forfeits."""
        try:
            self._watch.call(policy, turn)
        except Forfeited as fault:
            over, moves, live = turn.over, turn.moves, np.flatnonzero(turn.over == LIVE)
            if len(live) < 2 or fault.kind is not Forfeit.ERROR or self._watch.is_out:
                over[live] = fault_status(fault.kind, seat)
                return
            for half in np.array_split(live, 2):
                turn.over, turn.moves = np.ones_like(over), np.zeros_like(moves)
                turn.over[half] = LIVE
                self._ask(policy, seat, turn)
                over[half], moves[half] = turn.over[half], turn.moves[half]
            turn.over, turn.moves = over, moves


def take_players(lineup: Lineup, guard: Guard) -> list[Player]:
    """By side. Each is loaded, unless an earlier match has left it."""
    players = list[Player]()
    for side, key in enumerate(_keys(lineup)):
        strategy, idle = key[1], idle_players.pop(key, None)
        if isinstance(strategy, UserBot):
            with guard.loading(side, strategy.move_time):
                bot = cast(BotPlayer, idle or strategy.load(lineup.game))
            watch = Watch(guard, side, strategy.move_time, bot.enter)
            players.append(GuardedPlayer(bot, watch))
        else:
            players.append(idle or strategy.load(lineup.game))
            players[-1].seconds = players[-1].moves = 0
    seat_together([each.bot for each in players if isinstance(each, GuardedPlayer)])
    return players


def leave_players(lineup: Lineup, players: list[Player]) -> None:
    """For a later match. The oldest are closed."""
    for key, player in zip(_keys(lineup), players, strict=True):
        idle_players[key] = player.bot if isinstance(player, GuardedPlayer) else player
    for are_bots, most in (False, _MOST_IDLE_PLAYERS), (True, _MOST_IDLE_BOTS):
        kind = [key for key in list(idle_players) if isinstance(key[1], UserBot) == are_bots]
        for oldest in filter(None, (idle_players.pop(key, None) for key in kind[:-most])):
            oldest.close()


def _keys(lineup: Lineup) -> list[tuple[Game[Any], Strategy[Any], int]]:
    sides = lineup.strategies
    return [(lineup.game, each, sides[:side].count(each)) for side, each in enumerate(sides)]
