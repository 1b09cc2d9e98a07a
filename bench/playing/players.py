"""Loads a match's players, and keeps them for later matches."""

import gc
import os
from collections.abc import Sequence
from functools import partial
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...strategies.bots.user_bot import BotPlayer, UserBot, seat_together
from ...strategies.player import Player
from ...strategies.strategy import Strategy
from ...strategies.worlds.world import World
from ..supervision.guard import Guard
from ..supervision.usage import children, end_children
from .guarded import AbsentPlayer, GuardedPlayer, Loaded
from .lineup import Lineup
from .referee import compile_rules_of

Key = tuple[Game[Any], Strategy[Any], int]

# Those that no match is using, oldest first. A player has scratch arrays, so none is shared.
idle_players: dict[Key, Player] = {}
_idle_bots: dict[Key, Loaded] = {}
_MOST_IDLE_PLAYERS = 4
_MOST_IDLE_BOTS = 64  # more, since one may have loaded a model
_MOST_IDLE_ENGINES = 2  # of those, with a process


def take_players(lineup: Lineup, guard: Guard) -> list[Player]:
    """By side. Each is loaded, unless an earlier match has left it."""
    players = list[Player]()
    if guard.rulings.careful:  # so that the rules' memory is no bot's
        compile_rules_of(lineup.game)
    for side, key in enumerate(keys := _keys(lineup)):
        if side in guard.rulings.absent:
            players.append(AbsentPlayer(guard, side))
        elif isinstance(strategy := key[1], UserBot):
            idle, donor = _idle_bots.pop(key, None), partial(_spare_world, strategy, keys)
            players.append(GuardedPlayer(guard, side, strategy, lineup.game, idle, donor))
        else:
            kept = idle_players.pop(key, None)
            players.append(kept or strategy.load(lineup.game))
            players[-1].seconds = players[-1].waited = players[-1].moves = 0
    _seat(players)
    return players


def renew_players(players: Sequence[Player], guard: Guard) -> None:
    """Between games: a bot that was stopped half way is loaded afresh, with its children gone."""
    bots = [each for each in players if isinstance(each, GuardedPlayer)]
    bots.sort(key=lambda each: each.watch.side)
    if not (stale := [each for each in bots if each.watch.cut_short]):
        return
    lost = stale[0].watch.cut_short
    assert lost
    if guard.rulings.loads_once and not lost.memory:
        raise lost
    guard.leave()
    for each in bots if _clear_out(guard) else stale:
        each.bot.close()
        try:
            each.load()
        except InputError:
            if lost.memory:
                raise
            raise lost from None  # it may yet load in a new process
    gc.collect()
    _seat(bots)


def leave_players(lineup: Lineup, players: list[Player], guard: Guard) -> None:
    """For a later match. The oldest are closed."""
    for key, player in zip(_keys(lineup), players, strict=True):
        if isinstance(player, GuardedPlayer):
            _idle_bots[key] = player.loaded
        elif not isinstance(player, AbsentPlayer):
            idle_players[key] = player
    for key in list(idle_players)[:-_MOST_IDLE_PLAYERS]:
        if oldest := idle_players.pop(key, None):
            oldest.close()
    for engine in [bot for bot, _ in _idle_bots.values() if bot.programs][:-_MOST_IDLE_ENGINES]:
        engine.close()  # its next game starts it again
    while len(_idle_bots) > _MOST_IDLE_BOTS:
        bot, room = _idle_bots.pop(next(iter(_idle_bots)))
        bot.close()
        if room.children:
            _clear_out(guard)


def close_idle_players() -> None:
    while idle_players:
        idle_players.popitem()[1].close()
    _close_idle_bots()


def _close_idle_bots() -> None:
    while _idle_bots:
        _idle_bots.popitem()[1].bot.close()


def end_strays(guard: Guard) -> None:
    """Before a task. With no bot loaded, a child process is one that a trial has left."""
    if guard.meter and not _idle_bots and children(os.getpid()):
        end_children()


def _spare_world(strategy: UserBot, wanted: list[Key]) -> World | None:
    """That of the idle setting which played last, if it is as it was loaded."""
    for key, (bot, room) in reversed(_idle_bots.items()):
        if key not in wanted and isinstance(bot, BotPlayer) and bot.strategy.code == strategy.code:
            if room.children or not bot.can_make_way_for(strategy):
                return None
            return _idle_bots.pop(key).bot.world
    return None


def _seat(players: Sequence[Player]) -> None:
    bots = (each.bot for each in players if isinstance(each, GuardedPlayer))
    seat_together([bot for bot in bots if isinstance(bot, BotPlayer)])


def _clear_out(guard: Guard) -> bool:
    """Ends a worker's child processes. If it had some, any bot may have lost its own."""
    if had_children := guard.meter is not None and end_children():
        _close_idle_bots()
    return had_children


def _keys(lineup: Lineup) -> list[Key]:
    sides = lineup.strategies
    return [(lineup.game, each, sides[:side].count(each)) for side, each in enumerate(sides)]
