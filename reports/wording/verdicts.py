"""What a game's results show, in sentences."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ..analysis.claims import Claims
from ..analysis.differences import MOST_FOR_ALL_PAIRS, Difference, Field, by_points, comparable
from ..analysis.game_results import GameResults, GameSweep
from ..analysis.results import Result
from ..analysis.run_analysis import Analysis
from .cautions import distinct_games
from .digits import counted, number, percent
from .settling import exact_advice, how_to_settle
from .sweep_sentences import is_command, sweep_sentences
from .tournaments import tournament_sentences

MOST_VERDICTS = 12  # of one game
MOST_SWEEPS = 4  # likewise
AS_OBSERVED = "A bot's score counts as exact where it played the same moves again under other luck."


def verdicts(game: GameResults) -> list[str]:
    is_observed = any(result.matchup.repeatable for result in game.ranked)
    return _answers(game) + [AS_OBSERVED] * is_observed


def _answers(game: GameResults) -> list[str]:
    """The ratings, then what the sweeps show, then the matchups."""
    played = [result for result in game.ranked if result.games]
    if not played:
        return ["No games have been played yet."]
    sentences = [each for sweep in game.sweeps[:MOST_SWEEPS] for each in sweep_sentences(sweep)]
    sentences = with_commands_last(sentences)
    if game.round_robin:
        sentences = tournament_sentences(game.round_robin) + sentences
        if game.sweeps or len(played) > MOST_VERDICTS:
            scope = scope_of(played[0]).lower()
            return [f"These results hold {scope}, and may not on others."] * bool(scope) + sentences
    if game.sweeps:
        # Each setting's own result is in the table. The best stands for its sweep.
        left_out = {
            point.player.key
            for sweep in game.sweeps
            if sweep.best
            for point in sweep.points
            if point.player.key != sweep.best.player.key
        } - {sweep.best.player.key for sweep in game.sweeps if sweep.best}
        played = [result for result in played if result.matchup.strategy.key not in left_out]
    return sentences + _matchup_verdicts(game, played)


def sweep_verdicts(analysis: Analysis) -> list[str]:
    """What the sweeps over games' parameters show."""
    return [line for each in analysis.game_sweeps for line in game_sweep_verdicts(each)]


def game_sweep_verdicts(swept: GameSweep) -> list[str]:
    varied = " and ".join(swept.sweep.own_axes)
    opening = f"{swept.sweep.subject} was played at {len(swept.games):,} settings of {varied}."
    return [opening, *_leads(swept.games), *sweep_sentences(swept.sweep)]


def with_commands_last(sentences: list[str]) -> list[str]:
    """Sweeps share one warning, which the sentence before each command gives."""
    commands = [each for each in sentences if is_command(each)]
    if len(commands) < 2:
        return sentences
    warning = sentences[sentences.index(commands[0]) - 1]
    rest = [each for each in sentences if each != warning and not is_command(each)]
    return [*rest, warning, *dict.fromkeys(commands)]


def _leads(games: Sequence[GameResults]) -> list[str]:
    """Who comes first at how many of a game's settings."""
    firsts, clear = Counter[str](), Counter[str]()
    for game in games:
        field = game.fields[0]
        ranked = comparable(field.ranked)
        if game.round_robin:
            firsts[game.round_robin.ratings[0].player.label] += 1
        elif len(game.fields) == 1 and len(ranked) > 1:
            leader, label = ranked[0], ranked[0].matchup.strategy.label
            if leader.score and ranked[1].score and leader.score.value > ranked[1].score.value:
                firsts[label] += 1
            beaten = sum(
                game.claims.is_clear(each) and each.ahead is leader for each in field.differences
            )
            clear[label] += beaten == len(ranked) - 1
    return [
        f"{label} comes first at {count:,} of them"
        + (f", and is clearly ahead at {clear[label]:,}, each judged alone." if clear else ".")
        for label, count in firsts.most_common(MOST_SWEEPS)
    ]


def _matchup_verdicts(game: GameResults, played: list[Result]) -> list[str]:
    shown = {result.matchup.number for result in played}
    fields = [
        replace(field, ranked=tuple(r for r in field.ranked if r.matchup.number in shown))
        for field in game.fields
    ]
    claims = game.claims
    if game.is_solo:
        is_said = game.sweeps and len(played) == 1
        comparisons = _field_verdicts(fields[0], set(), claims)
        sentences = [] if is_said else [_solo_leader(played), *comparisons]
    else:
        met = {frozenset(result.matchup.key[1:]) for result in played}
        played.sort(key=lambda result: result.is_self_play)
        sentences = [head_to_head(result, claims) for result in played]
        comparisons = [each for field in fields for each in _field_verdicts(field, met, claims)]
        # In a large gauntlet the comparisons are the answer, and must not be cut off.
        sentences = (
            comparisons + sentences if len(played) > MOST_VERDICTS else sentences + comparisons
        )
    if len(sentences) > MOST_VERDICTS:
        sentences = [*sentences[:MOST_VERDICTS], "The table has the other results."]
    on_points = [each for field in game.fields for each in point_verdicts(field, claims)]
    return sentences + on_points[: MOST_SWEEPS if game.sweeps else MOST_VERDICTS]


def point_verdicts(field: Field, claims: Claims) -> list[str]:
    """Each strategy against the next by points, an order that may not be that of the scores."""
    by_pair = _by_pair(field.point_differences)
    sentences = []
    for one, other in pairwise(by_points(field.ranked)):
        difference = by_pair.get(frozenset((one.matchup.number, other.matchup.number)))
        if difference and not (one.repeats or other.repeats):
            sentences.append(gap_sentence(difference, claims, in_points=True))
    return sentences


def _by_pair(differences: Sequence[Difference]) -> dict[frozenset[int], Difference]:
    return {
        frozenset((each.ahead.matchup.number, each.behind.matchup.number)): each
        for each in differences
    }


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


def head_to_head(result: Result, claims: Claims) -> str:
    one, other = (each.label for each in result.matchup.players)
    if result.repeats:
        return (
            f"No verdict on {one} against {'itself' if result.is_self_play else other}: it won "
            f"{result.wins:,}, drew {result.draws:,} and lost {result.losses:,}, "
            f"but {distinct_games(result)}."
        )
    verdict = _on_its_deals(result, one, other, claims)
    if not (scope := scope_of(result)):
        return verdict
    return f"{scope}, {verdict.replace('When', 'when', result.is_self_play)}"


def scope_of(result: Result) -> str:
    """The deals for which a result holds, where they are a list or only a few."""
    name = result.matchup.traits.deal_name
    if result.matchup.exact and not result.is_short:
        which, count = "all", result.games // 2
    else:
        which, count = "these", result.variety.few_deals(result.matchup.traits.deals) or 0
    return f"On {which} {count:,} {name}s" if count > 1 else f"On its one {name}" * count


def _on_its_deals(result: Result, one: str, other: str, claims: Claims) -> str:
    score, elo = result.score, result.elo
    assert score and elo and result.first_player_score
    if result.is_self_play:
        first = percent(result.first_player_score)
        return f"When {one} plays itself, the first player scores {first}."
    if score.value < 0.5:
        one, other, elo = other, one, -elo
    if score.is_exact and score.value == 0.5:
        return f"{one} and {other} are exactly level."
    if score.is_exact and math.isinf(elo.value):
        return f"{one} beats {other} in every game."
    if claims.has_winner(result):
        sweep = f", winning all {result.games:,} games" if math.isinf(elo.value) else ""
        return f"{one} beats {other} by {number(elo, ' Elo')}{sweep}."
    if result.draws == result.games:
        return f"{one} and {other} drew all {result.games:,} games: {number(elo, ' Elo')}."
    close = f"{one} against {other} is too close to call"
    if score.value == 0.5:
        return f"{close}: they are level, at {number(elo, ' Elo')}{exact_advice([result])}."
    among = _among(claims, elo.low)
    if math.isinf(elo.value):
        close = f"{one} won all {result.games:,} games against {other}, too few to call it{among}"
    else:
        close += f"{among}, at {number(elo, ' Elo', '+')}"
    lead = abs(score.value - 0.5)
    return f"{close}{how_to_settle([result], lead, score, result.games, claims.comparisons)}."


def _among(claims: Claims, least_lead: float) -> str:
    """Says why an interval that leaves out 0 gives no verdict."""
    return f" among {claims.comparisons:,} comparisons" if least_lead > 0 else ""


def _field_verdicts(field: Field, met: set[frozenset[str | None]], claims: Claims) -> list[str]:
    """Each strategy against the next in rank, unless the two have played each other."""
    by_pair = _by_pair(field.differences)
    sentences = []
    for one, other in pairwise(field.ranked):
        difference = by_pair.get(frozenset((one.matchup.number, other.matchup.number)))
        have_met = frozenset((one.matchup.strategy.key, other.matchup.strategy.key)) in met
        if difference and not (have_met or one.repeats or other.repeats):
            sentences.append(gap_sentence(difference, claims))
    if sentences and len(comparable(field.ranked)) > MOST_FOR_ALL_PAIRS:
        sentences.append(_leader_of_many(field, claims))
    return sentences


def _leader_of_many(field: Field, claims: Claims) -> str:
    leader = comparable(field.ranked)[0]
    beaten = sum(claims.is_clear(each) and each.ahead is leader for each in field.differences)
    return (
        f"{leader.matchup.strategy.label} is clearly ahead of {beaten:,} of the "
        f"{len(field.differences):,} others, allowing for so many comparisons. "
        "The best of many is partly lucky: confirm its score with another seed."
    )


def gap_sentence(difference: Difference, claims: Claims, *, in_points: bool = False) -> str:
    one, other = difference.ahead.matchup.strategy.label, difference.behind.matchup.strategy.label
    opponent = difference.ahead.matchup.opponent
    lead_in = f"Against {opponent.label}, " if opponent else ""
    gap = percent(difference.gap, " percentage points")
    if in_points:
        lead_in = f"In points against {opponent.label}, " if opponent else "In points, "
        gap = number(difference.gap, " a game")
    if claims.is_clear(difference):
        return f"{lead_in}{one} {'outscores' if opponent else 'beats'} {other} by {gap}."
    both = f"{lead_in}{one} and {other}"
    if difference.is_identical:
        games = counted(difference.games, "game")
        return f"{both} had the same result on every deal, over {games}."
    if difference.gap.is_exact:
        return f"{both} have exactly the same score."
    results, estimate = (difference.ahead, difference.behind), difference.gap
    if estimate.value == 0:
        return f"{both} are too close to call: they are level, at {gap}{exact_advice(results)}."
    if math.isinf(estimate.high):
        return f"{both} are {gap} apart, on too few deals to tell."
    advice = how_to_settle(results, estimate.value, estimate, difference.games, claims.comparisons)
    return f"{both} are too close to call{_among(claims, estimate.low)}, {gap} apart{advice}."
