"""A game's strategies in order, and which neighbours the games tell apart."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from ..folder.manifest import Entry
from ..statistics.intervals import Estimate
from .claims import Claims
from .differences import Field
from .game_results import GameResults
from .results import Result
from .tournament import Tournament


class Lead(Enum):
    """Of one strategy over another, by the game's `Claims`."""

    CLEAR = auto()
    CLOSE = auto()  # too close to call
    LEVEL = auto()  # exactly, or on every deal
    BEHIND = auto()  # clearly, in their own games
    UNTESTED = auto()


@dataclass(frozen=True)
class Place:
    player: Entry
    strength: Estimate
    leader_lead: Lead  # of the first place over this one
    lead: Lead  # of this place over the next


@dataclass(frozen=True)
class Standings:
    """By rating, or else by score in one field."""

    places: tuple[Place, ...]
    field: Field | None = None
    anchor: Entry | None = None


def standings_of(game: GameResults) -> list[Standings]:
    """Those with something to rank: none for a single matchup, and one for each opponent."""
    if game.round_robin:
        rated = _by_rating(game.round_robin, game.claims)
        return [rated] if rated.places[1:] else []
    return [
        _by_score(field, game.claims)
        for field in game.fields
        if sum(each.games > 0 and not each.is_self_play for each in field.ranked) > 1
    ]


def lead_in(result: Result, claims: Claims) -> Lead:
    """Of a matchup's strategy over its opponent."""
    if not result.score or result.repeats:
        return Lead.UNTESTED
    if claims.has_winner(result):
        return Lead.CLEAR if result.score.value > 0.5 else Lead.BEHIND
    return Lead.LEVEL if result.score.is_exact else Lead.CLOSE


def _by_score(field: Field, claims: Claims) -> Standings:
    leads = {}
    for each in field.differences:
        if not (each.ahead.repeats or each.behind.repeats):
            keys = each.ahead.matchup.strategy.key, each.behind.matchup.strategy.key
            lead = Lead.LEVEL if each.is_identical or each.gap.is_exact else Lead.CLOSE
            is_clear = claims.is_clear(each)
            leads[keys] = Lead.CLEAR if is_clear else lead
            leads[keys[::-1]] = Lead.BEHIND if is_clear else lead
    ranked = [(each.matchup.strategy, each.score) for each in field.ranked if each.score]
    return Standings(_places(ranked, lambda *keys: leads.get(keys, Lead.UNTESTED)), field)


def _by_rating(held: Tournament, claims: Claims) -> Standings:
    """Two strategies are judged by their own games, of which there may be two matchups."""
    flipped = {Lead.CLEAR: Lead.BEHIND, Lead.BEHIND: Lead.CLEAR}
    found: dict[tuple[str | None, ...], set[Lead]] = defaultdict(set)
    for result in held.fit.results:
        lead, keys = lead_in(result, claims), result.matchup.key[1:]
        found[keys].add(lead)
        found[keys[::-1]].add(flipped.get(lead, lead))

    def lead_of(one: str, other: str) -> Lead:
        leads = found.get((one, other), set())
        if {Lead.CLEAR, Lead.BEHIND} <= leads:
            return Lead.CLOSE
        return next((each for each in (*flipped, *Lead) if each in leads), Lead.UNTESTED)

    ranked = [(each.player, each.elo) for each in held.ratings if each.is_known]
    return Standings(_places(ranked, lead_of), anchor=held.ratings[held.anchor].player)


def _places(
    ranked: Sequence[tuple[Entry, Estimate]], lead_of: Callable[[str, str], Lead]
) -> tuple[Place, ...]:
    keys = [player.key for player, _ in ranked]
    return tuple(
        Place(player, strength, lead_of(keys[0], player.key), lead_of(player.key, following))
        for (player, strength), following in zip(ranked, [*keys[1:], ""], strict=False)
    )
