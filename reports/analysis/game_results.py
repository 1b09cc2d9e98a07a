"""The results of one game, and of a sweep over a game's settings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..folder.manifest import Breakdown, Entry, Traits
from .breakdowns import ByValue
from .claims import Claims
from .differences import Field, is_round_robin
from .losses.openings import Openings
from .results import Result
from .sweeps import Sweep, as_asked, score_sweep
from .tournament import Tournament

MOST_SEPARATE_GAMES = 12  # more settings of one game are one sweep, whoever played them


@dataclass(frozen=True)
class GameResults:
    """Everything about one game with one setting."""

    game: Entry
    traits: Traits
    exact: bool
    fields: tuple[Field, ...]
    hardest: Mapping[Breakdown, ByValue]  # over all its matchups together
    claims: Claims
    tournament: Tournament | None = None
    sweeps: tuple[Sweep, ...] = ()  # over the parameters of strategies and opponents
    openings: Openings | None = None  # where they are listed

    @property
    def ranked(self) -> tuple[Result, ...]:
        """Opponent by opponent, since scores against different ones do not compare."""
        return tuple(result for field in self.fields for result in field.ranked)

    @property
    def is_solo(self) -> bool:
        return self.fields[0].opponent is None

    @property
    def round_robin(self) -> Tournament | None:
        """The tournament, where its ratings and not the scores are the answer."""
        return self.tournament if is_round_robin(self.fields) else None


@dataclass(frozen=True)
class GameSweep:
    """Settings of one game that read as one section."""

    games: tuple[GameResults, ...]
    sweep: Sweep


def game_sweeps(games: Sequence[GameResults]) -> tuple[GameSweep, ...]:
    """Settings of a game that other strategies played are other experiments, not a sweep."""
    by_name: dict[tuple[str, bool], list[GameResults]] = defaultdict(list)
    for game in games:
        by_name[game.game.name, game.exact].append(game)
    groups: dict[object, list[GameResults]] = defaultdict(list)
    for name, settings in by_name.items():
        for game in settings:
            players = frozenset(
                (each.matchup.strategy.name, each.matchup.opponent and each.matchup.opponent.name)
                for each in game.ranked
            )
            groups[name, players if len(settings) <= MOST_SEPARATE_GAMES else None].append(game)
    return tuple(
        GameSweep(
            tuple(group),
            score_sweep(
                "game", group[0].game.name, as_asked(r for game in group for r in game.ranked)
            ),
        )
        for group in groups.values()
        if len(group) > 1
    )
