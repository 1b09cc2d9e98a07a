"""The best of a strategy's settings, those that cannot be told from it, and how to confirm it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..folder.manifest import Entry, Matchup
from ..statistics.intervals import ALPHA, Z
from ..statistics.significance import holm
from .differences import Difference, comparable, paired_differences
from .ratings import rating_model
from .results import Result, is_deterministic
from .tournament import Tournament

MOST_CONFIRMED = 3  # rivals in the command
MOST_REPLAYED = 12  # strategies of a round robin


class Rematch(NamedTuple):
    """The games that would confirm a winner, given another seed."""

    like: Matchup
    players: Sequence[Entry]
    against: Sequence[Entry]
    seed: int


@dataclass(frozen=True)
class Best:
    player: Entry
    rivals: tuple[Entry, ...]  # not clearly worse, strongest first
    rematch: Rematch | None  # None where there is no sampling error


def best_by_score(family: Sequence[Result], known: Sequence[Difference], seed: int) -> Best | None:
    """`family` is best first. `known` are its field's differences, which may save a reading."""
    ranked = comparable(family)
    if len(ranked) < 2 or ranked[0].repeats:
        return None
    leader, others = ranked[0], ranked[1:]
    gaps = _gaps_from(leader, known)
    if any(each.matchup.number not in gaps for each in others):
        gaps = _gaps_from(leader, paired_differences(ranked, lambda _: None))

    def is_beaten(other: Result) -> bool:
        gap = gaps.get(other.matchup.number)
        return bool(gap and gap.is_clear and gap.ahead is leader and not other.repeats)

    matchup = leader.matchup
    rivals = tuple(each.matchup.strategy for each in others if not is_beaten(each))
    if matchup.exact and all(is_deterministic(each.matchup) for each in ranked):
        return Best(matchup.strategy, rivals, None)
    players = [matchup.strategy, *(rivals[:MOST_CONFIRMED] or [others[0].matchup.strategy])]
    against = [matchup.opponent] if matchup.opponent else []
    return Best(matchup.strategy, rivals, Rematch(matchup, players, against, seed))


def best_by_rating(
    name: str, tournament: Tournament, results: Sequence[Result], seed: int
) -> Best | None:
    """Compares ratings with the leader as their anchor, so that errors they share cancel."""
    leader, *others = [
        each.player for each in tournament.ratings if each.player.name == name and each.is_known
    ]
    rated = {each.player.key for each in tournament.ratings}
    met = [r for r in results if r.games and not r.is_self_play and r.matchup.key[1] in rated]
    if all(each.repeats for each in met if leader.key in each.matchup.key[1:]):
        return None
    players, model = rating_model(met)
    numbers = {player.key: number for number, player in enumerate(players)}
    gaps = model.fit_tier(numbers[leader.key])

    def p_value(other: Entry) -> float:
        if gap := gaps.get(numbers[other.key]):
            errors = Z * max(0, -gap.value) / (gap.high - gap.value)
            return math.erfc(errors / math.sqrt(2))
        # No finite gap: what is left is the sign test, where the leader won every game.
        pairs = sum(
            float(count)
            for each, count in zip(met, model.pairs, strict=True)
            if set(each.matchup.key[1:]) == {leader.key, other.key}
            if each.games == (each.wins if each.matchup.key[1] == leader.key else each.losses)
        )
        return min(1.0, 2 * math.pow(0.5, pairs))

    adjusted = holm([p_value(each) for each in others], math.comb(len(others) + 1, 2))
    rivals = tuple(each for each, p in zip(others, adjusted, strict=True) if p >= ALPHA)
    # A rating depends on the field, so a small one is played again whole.
    if len(players) > MOST_REPLAYED:
        anchor = next(each.player for each in tournament.ratings if each.is_anchor)
        chosen = (anchor, leader, *(rivals[:MOST_CONFIRMED] or others[:1]))
        players = list({each.key: each for each in chosen}.values())
    return Best(leader, rivals, Rematch(met[0].matchup, players, [], seed))


def _gaps_from(leader: Result, differences: Sequence[Difference]) -> dict[int, Difference]:
    """By the number of the other matchup."""
    return {
        (each.behind if each.ahead is leader else each.ahead).matchup.number: each
        for each in differences
        if leader is each.ahead or leader is each.behind
    }
