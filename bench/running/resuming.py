"""What a command plays in a folder that has games already, so that no two versions of a bot mix."""

from dataclasses import replace
from typing import Any

from ...kernels.errors import InputError
from ...reports.folder.chunks import list_chunks
from ...reports.folder.judged_moves import judged_games
from ...reports.folder.manifest import Entry, Matchup
from ...reports.folder.stored_games import sound_chunks
from ...strategies.bots.user_bot import UserBot
from ...strategies.strategy import Strategy
from ..planning.plan import Planned
from ..planning.restoring import restore_game, restore_lineup
from ..playing.lineup import Lineup
from ..progress import warn
from ..store.changed_bots import NOTES
from ..store.consistency import ELSEWHERE
from ..store.holdings import Holdings
from ..workers.backlog import gaps_between
from .stored_samples import differing

Bot = tuple[str, str]  # the name of a game, and a stored entry's key


class Resumption:
    def __init__(self, held: Holdings, planned: list[Planned], replacing: bool) -> None:
        self._held, self._planned, self._replacing = held, planned, replacing
        self._asked = {item.matchup.key: item for item in planned}
        self._games = {item.matchup.game.key: item.lineup.game for item in planned}
        self._strategies = {
            (item.matchup.game.name, entry.key): strategy
            for item in planned
            for entry, strategy in zip(item.matchup.players, item.lineup.strategies, strict=True)
        }
        self._told: set[str] = set()

    def settle(self, jobs: int) -> list[Planned]:
        """What to play. It may add to the folder's outdated matchups, or refuse."""
        self._compare_readings(jobs)
        staying = self._staying()
        own = [self._as_stored(item, staying.get(item.matchup.key)) for item in self._planned]
        return own + (self._unasked() if self._replacing else [])

    def _staying(self) -> dict[Any, Matchup]:
        stored = self._held.manifest.matchups
        return {each.key: each for each in stored if each.number not in self._held.outdated}

    def _lacks_games(self, stored: Matchup | None, games: int) -> bool:
        if stored is None:
            return True
        chunks = sound_chunks(list_chunks(self._held.folder, stored), [])
        return bool(gaps_between(chunks, replace(stored, games=games).games_due))

    def _reread(self, stored: Matchup) -> dict[Bot, tuple[Entry, Entry]]:
        """Its bots that the command reads as another shape: each as it was, and as it is."""
        game, bots = stored.game.name, self._held.bots
        return {
            (game, old.key): (old, now.entry)
            for old in stored.players
            if old.is_bot and (now := bots.now(game, old)) and now.entry.shape != old.shape
        }

    def _compare_readings(self, jobs: int) -> None:
        """Before a bot gets more games, checks that it still plays those that it has."""
        held, staying = self._held, self._staying()
        if not (reread := [each for each in staying.values() if self._reread(each)]):
            return
        growing = {
            (item.matchup.game.name, entry.key)
            for item in self._planned
            if self._replacing
            or self._lacks_games(staying.get(item.matchup.key), item.matchup.games)
            for entry in item.matchup.players
        }
        doubted = [
            (each, item.lineup)
            for each in reread
            if not growing.isdisjoint(self._reread(each)) and (item := self._today(each))
        ]
        verdicts = differing(held.folder, held.manifest.seed, doubted, jobs) if doubted else {}
        cleared = {
            bot for each, _ in doubted if verdicts.get(each.number) is False for bot in _bots(each)
        }
        blamed: dict[Bot, tuple[Entry, Entry]] = {}
        for matchup in (each for each, _ in doubted if verdicts.get(each.number)):
            suspects = self._reread(matchup)
            blamed |= {bot: x for bot, x in suspects.items() if bot not in cleared} or suspects
        if blamed and not self._replacing:
            raise InputError(self._refusal(*next(iter(blamed.values())), len(blamed) - 1))
        held.outdated |= {x.number for x in staying.values() if not _bots(x).isdisjoint(blamed)}

    def _refusal(self, old: Entry, new: Entry, others: int) -> str:
        why = (
            f'it was read as shape="{old.shape}", and now as shape="{new.shape}"'
            if old.shape
            else "Playout now gives each bot its own generators, fresh state and its host's life "
            "cycle, or reads it as another shape, or the bot has chance of its own"
        )
        who = f"{old.name} and {others:,} more no longer play" if others else ""
        return (
            f"{who or f'{old.name} no longer plays'} the games stored in {self._held.folder} "
            f"({why}): add --replace to set those aside and play anew, {ELSEWHERE}."
        )

    def _as_stored(self, item: Planned, stored: Matchup | None) -> Planned:
        """A finished matchup keeps its bots as they were read, so that it replays as it went."""
        if not (stored and self._reread(stored)) or self._lacks_games(stored, item.matchup.games):
            return item
        pairs = list(zip(stored.players, item.matchup.players, strict=True))
        for old, new in pairs:
            if old.shape and old.shape != new.shape and not self._replacing:
                self._tell_once(
                    f'{old.name} is now read as shape="{new.shape}", but its stored games are '
                    f'those of "{old.shape}": --replace plays them again if they differ.'
                )
        entries = [
            replace(
                old,
                label=old.label if new.label == new.spec != old.spec else new.label,
                cautions=tuple(each for each in old.cautions if each not in NOTES),
            )
            if old.shape != new.shape
            else new
            for old, new in pairs
        ]
        matchup = item.matchup.with_players(entries)
        if any(old.inputs != new.inputs for old, new in pairs):
            return replace(item, matchup=matchup, lineup=restore_lineup(self._held.folder, matchup))
        strategies = tuple(
            replace(each, shape=entry.shape) if isinstance(each, UserBot) else each
            for each, entry in zip(item.lineup.strategies, entries, strict=True)
        )
        return replace(item, matchup=matchup, lineup=replace(item.lineup, strategies=strategies))

    def _tell_once(self, line: str) -> None:
        if line not in self._told:
            self._told.add(line)
            warn(line)

    def _unasked(self) -> list[Planned]:
        """The replaced bots' other matchups, and any that a stopped --replace left unfinished."""
        found: dict[Any, Planned] = {}
        for stored in self._held.manifest.matchups:
            if stored.number not in self._held.outdated:
                has_bot = any(self._held.bots.now(stored.game.name, x) for x in stored.players)
                if stored.key in self._asked or not has_bot:
                    continue
                if not self._lacks_games(stored, stored.games):
                    continue
            if (item := self._today(stored)) and item.matchup.key not in self._asked:
                found.setdefault(item.matchup.key, item)
        return list(found.values())

    def _today(self, stored: Matchup) -> Planned | None:
        """With the command's bots, and the others from their copies. None if one has no heir."""
        if asked := self._asked.get(stored.key):
            return asked.with_luck(stored.mirrored)
        held, game = self._held, stored.game.name
        heirs = [held.bots.now(game, each) if each.is_bot else None for each in stored.players]
        changed = {entry.key for entry, _ in held.bots.of(stored)}
        pairs = list(zip(stored.players, heirs, strict=True))
        if any(old.key in changed and not heir for old, heir in pairs):
            return None
        try:
            rules = self._games.get(stored.game.key) or restore_game(stored.game, held.folder)
            strategies = [heir.strategy if heir else self._kept(stored, old) for old, heir in pairs]
        except InputError:  # a copy is missing, or a built-in has another version
            return None
        matchup = stored.with_players([heir.entry if heir else old for old, heir in pairs])
        lineup = Lineup(rules, tuple(strategies), stored.mirrored, self._planned[0].lineup.time)
        matchup = replace(matchup, keeps_moves=stored.keeps_moves or not lineup.is_repeatable)
        judged = min(judged_games(held.folder, stored), stored.games)
        return Planned(replace(matchup, retirement=None), lineup, judged)

    def _kept(self, stored: Matchup, player: Entry) -> Strategy[Any]:
        if asked := self._strategies.get((stored.game.name, player.key)):
            return asked
        alone = stored.with_players([player])
        return restore_lineup(self._held.folder, alone).strategies[0]


def _bots(matchup: Matchup) -> set[Bot]:
    return {(matchup.game.name, entry.key) for entry in matchup.players if entry.is_bot}
