"""What a game's results show, in sentences."""

from __future__ import annotations

import math
from itertools import pairwise
from statistics import NormalDist

from .analysis import Field, GameResults
from .cautions import distinct_games
from .differences import MOST_FOR_ALL_PAIRS, Difference, comparable
from .digits import counted, number, percent, roughly
from .intervals import ALPHA, Estimate, Z
from .results import Result

POWER = 0.8  # the chance with which "more games would show a gap of this size"
MOST_VERDICTS = 12  # of one game


def verdicts(game: GameResults) -> list[str]:
    played = [result for result in game.ranked if result.games]
    if not played:
        return ["No games have been played yet."]
    if game.is_solo:
        sentences = [_solo_leader(played), *_field_verdicts(game.fields[0], set())]
    else:
        met = {frozenset(result.matchup.key[1:]) for result in played}
        played.sort(key=lambda result: result.is_self_play)
        sentences = [_head_to_head(result) for result in played]
        comparisons = [each for field in game.fields for each in _field_verdicts(field, met)]
        # In a large gauntlet the comparisons are the answer, and must not be cut off.
        sentences = (
            comparisons + sentences if len(played) > MOST_VERDICTS else sentences + comparisons
        )
    if len(sentences) > MOST_VERDICTS:
        return [*sentences[:MOST_VERDICTS], "The table has the other results."]
    return sentences


def games_to_show(gap: float, estimate: Estimate, games: int, comparisons: int = 1) -> int:
    """The further games with which a true gap of this size is clear, with a chance of POWER."""
    normal = NormalDist()
    error = (estimate.high - estimate.low) / (2 * Z)
    errors_needed = normal.inv_cdf(1 - ALPHA / 2 / comparisons) + normal.inv_cdf(POWER)
    return max(10, math.ceil(games * ((errors_needed * error / gap) ** 2 - 1)))


def _solo_leader(played: list[Result]) -> str:
    best = played[0]
    assert best.score
    name, score = best.matchup.strategy.label, percent(best.score)
    points = f", with {number(best.points, ' points a game')}" if best.points else ""
    if len(played) == 1:
        verb = "scores" if best.draws else "wins"
        games = counted(best.games, "game")
        return f"{name} {verb} {score} {'in' if best.draws else 'of'} {games}{points}."
    runner_up = played[1].score
    verb = "shares" if runner_up and runner_up.value == best.score.value else "has"
    measure = "score" if any(result.draws for result in played) else "win rate"
    return f"{name} {verb} the highest {measure}, {score}{points}."


def _head_to_head(result: Result) -> str:
    score, elo, opponent = result.score, result.elo, result.matchup.opponent
    assert score and elo and opponent and result.first_player_score
    one, other = result.matchup.strategy.label, opponent.label
    if result.repeats:
        return (
            f"No verdict on {one} against {'itself' if result.is_self_play else other}: it won "
            f"{result.wins:,}, drew {result.draws:,} and lost {result.losses:,}, "
            f"but {distinct_games(result)}."
        )
    if result.is_self_play:
        first = percent(result.first_player_score)
        return f"When {one} plays itself, the first player scores {first}."
    if score.value < 0.5:
        one, other, elo = other, one, -elo
    if elo.low > 0:
        sweep = f", winning all {result.games:,} games" if math.isinf(elo.value) else ""
        return f"{one} beats {other} by {number(elo, ' Elo')}{sweep}."
    if result.draws == result.games:
        return f"{one} and {other} drew all {result.games:,} games: {number(elo, ' Elo')}."
    close = f"{one} against {other} is too close to call"
    if score.value == 0.5:
        return f"{close}: they are level, at {number(elo, ' Elo')}."
    more = roughly(games_to_show(abs(score.value - 0.5), score, result.games))
    return (
        f"{close}, at {number(elo, ' Elo', '+')}; "
        f"about {more} more games would show a gap of this size."
    )


def _field_verdicts(field: Field, met: set[frozenset[str | None]]) -> list[str]:
    """Each strategy against the next in rank, unless the two have played each other."""
    by_pair = {
        frozenset((each.ahead.matchup.number, each.behind.matchup.number)): each
        for each in field.differences
    }
    sentences = []
    for one, other in pairwise(field.ranked):
        difference = by_pair.get(frozenset((one.matchup.number, other.matchup.number)))
        have_met = frozenset((one.matchup.strategy.key, other.matchup.strategy.key)) in met
        if difference and not (have_met or one.repeats or other.repeats):
            sentences.append(_difference(difference))
    if sentences and len(comparable(field.ranked)) > MOST_FOR_ALL_PAIRS:
        sentences.append(_leader_of_many(field))
    return sentences


def _leader_of_many(field: Field) -> str:
    leader = comparable(field.ranked)[0]
    beaten = sum(each.is_clear and each.ahead is leader for each in field.differences)
    return (
        f"{leader.matchup.strategy.label} is clearly ahead of {beaten:,} of the "
        f"{len(field.differences):,} others. The best of many is partly lucky: "
        "confirm its score with another seed."
    )


def _difference(difference: Difference) -> str:
    one, other = difference.ahead.matchup.strategy.label, difference.behind.matchup.strategy.label
    opponent = difference.ahead.matchup.opponent
    lead_in = f"Against {opponent.label}, " if opponent else ""
    gap = percent(difference.gap, " percentage points")
    if difference.is_clear:
        return f"{lead_in}{one} {'outscores' if opponent else 'beats'} {other} by {gap}."
    both = f"{lead_in}{one} and {other}"
    if difference.is_identical:
        games = counted(difference.games, "game")
        return f"{both} had the same result on every deal, over {games}."
    if difference.gap.is_exact:
        return f"{both} have exactly the same score."
    if difference.gap.value == 0:
        return f"{both} are too close to call: they are level, at {gap}."
    more = games_to_show(
        difference.gap.value, difference.gap, difference.games, difference.comparisons
    )
    allowing = f" among {difference.comparisons:,} comparisons" if difference.gap.low > 0 else ""
    return (
        f"{both} are too close to call{allowing}, {gap} apart; "
        f"about {roughly(more)} more games each would show a gap of this size."
    )
