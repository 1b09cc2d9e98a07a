"""The best of a strategy's settings, those that cannot be told from it, and how to confirm it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..folder.manifest import Entry, Matchup
from ..statistics.intervals import ALPHA, Z
from ..statistics.significance import holm
from .claims import Claims
from .differences import Difference, comparable, paired_differences
from .ratings import rating_model
from .results import Result, is_deterministic
from .tournament import Tournament

MOST_CONFIRMED = 3  # rivals in the command
MOST_REPLAYED = 12  # strategies of a round robin
_LEVEL = 1e-9  # in log odds: a smaller gap is the fit's rounding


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


def best_by_score(
    family: Sequence[Result], known: Sequence[Difference], claims: Claims, seed: int
) -> Best | None:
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
        return bool(gap and claims.is_clear(gap) and gap.ahead is leader)

    matchup = leader.matchup
    rivals = tuple(each.matchup.strategy for each in others if not is_beaten(each))
    if matchup.exact and all(is_deterministic(each.matchup) for each in ranked):
        return Best(matchup.strategy, rivals, None)
    players = [matchup.strategy, *(rivals[:MOST_CONFIRMED] or [others[0].matchup.strategy])]
    against = [matchup.opponent] if matchup.opponent else []
    return Best(matchup.strategy, rivals, Rematch(matchup, players, against, seed))


def best_by_rating(name: str, tournament: Tournament, seed: int) -> Best | None:
    """Compares ratings with the leader as their anchor, so that errors they share cancel."""
    leader, *others = [
        each.player for each in tournament.ratings if each.player.name == name and each.is_known
    ]
    met = tournament.fit.results
    if all(each.repeats for each in met if leader.key in each.matchup.key[1:]):
        return None
    players, model = rating_model(met)
    numbers = {player.key: number for number, player in enumerate(players)}
    gaps = model.fit_tier(numbers[leader.key])

    def p_value(other: Entry) -> float:
        if gap := gaps.get(numbers[other.key]):
            if gap.is_exact:
                return float(gap.value > -_LEVEL)
            errors = Z * max(0, -gap.value) / (gap.high - gap.value)
            return math.erfc(errors / math.sqrt(2))
        # No finite gap: what is left is the sign test, where the leader won every game.
        pairs = sum(
            math.inf if is_exact else float(count)
            for each, count, is_exact in zip(met, model.pairs, model.is_exact, strict=True)
            if set(each.matchup.key[1:]) == {leader.key, other.key}
            if each.games == (each.wins if each.matchup.key[1] == leader.key else each.losses)
        )
        return min(1.0, 2 * math.pow(0.5, pairs))

    settings = Counter(each.player.name for each in tournament.ratings if each.is_known)
    comparisons = sum(math.comb(count, 2) for count in settings.values())  # of all the sweeps
    adjusted = holm([p_value(each) for each in others], comparisons)
    rivals = tuple(each for each, p in zip(others, adjusted, strict=True) if p >= ALPHA)
    if model.is_exact.all():
        return Best(leader, rivals, None)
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
