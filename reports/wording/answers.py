"""A game's answer in a few sentences: who is best, and whom the games cannot tell apart."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ..analysis.differences import MOST_FOR_ALL_PAIRS
from ..analysis.game_results import GameResults
from ..analysis.results import Result
from ..analysis.standings import Lead, Place, Standings, lead_in, standings_of
from .digits import Shown, number, percent
from .sweep_sentences import sweep_sentences
from .tournaments import listed, tournament_sentences
from .verdicts import (
    AS_OBSERVED,
    MOST_SWEEPS,
    gap_sentence,
    head_to_head,
    point_verdicts,
    scope_of,
    verdicts,
    with_commands_last,
)

MOST_RANKINGS = 4  # of one game, which has one for each opponent
ORDER_KEY = "a > b: a clear lead. ~: too close. =: level."
_FEW = 3  # verdicts, which need no summing up
_FEW_OF_A_SWEEP = 6
_MOST_PAIRS = 4
_SIGNS = {Lead.CLEAR: " > ", Lead.CLOSE: " ~ ", Lead.LEVEL: " = "}


def answer(game: GameResults) -> list[str]:
    """The first sentence can stand alone. Nothing is claimed that `game.claims` does not allow."""
    in_full, rankings = verdicts(game), standings_of(game)
    played = [result for result in game.ranked if result.games]
    if game.round_robin and rankings:
        sentences = _on_ratings(game, rankings[0])
    elif game.sweeps and len(in_full) <= _FEW_OF_A_SWEEP:
        return in_full
    elif rankings and not any(result.repeats for result in played):
        parts = [_on_scores(game, each) for each in rankings[:MOST_RANKINGS]]
        sentences = [part[0] for part in parts] if parts[1:] else parts[0]
    elif in_full[_FEW:] and not game.is_solo and len({r.matchup.strategy.key for r in played}) == 1:
        sentences = [_on_opponents(game, played)]
    else:
        return in_full
    if scope := scope_of(played[0]).lower():
        sentences.append(f"These results hold {scope}, and may not on others.")
    sweeps = [each for each in game.sweeps[:MOST_SWEEPS] if each.points[2:]]
    sentences += with_commands_last([line for each in sweeps for line in sweep_sentences(each)])
    return sentences + [AS_OBSERVED] * (AS_OBSERVED in in_full)


def headline(game: GameResults, sentences: Sequence[str]) -> str:
    """The first of the `answer`, with the doubts without which it would mislead."""
    said = [sentences[0], *(each for each in sentences[1:] if each.startswith("These results"))]
    if game.round_robin and game.round_robin.fits_badly:
        said.append("The ratings fit some matchups badly.")
    return " ".join(said)


def strength_of(standings: Standings, place: Place, unit: str = "") -> Shown:
    if not standings.anchor:
        return percent(place.strength)
    if place.player.key == standings.anchor.key:
        return Shown(f"0{unit}", "(the anchor)")
    return number(place.strength, unit, "+")


def order_line(standings: Standings, width: int) -> str:
    """Such as "a > b ~ c, and 4 more", with as many names as fit, and at least two."""
    places, line = standings.places, standings.places[0].player.label
    for count, (one, other) in enumerate(pairwise(places), 2):
        longer = line + _SIGNS.get(one.lead, ", ") + other.player.label
        if count > 2 and len(longer) + len(", and 99 more") * (count < len(places)) > width:
            return f"{line}, and {len(places) - count + 1:,} more"
        line = longer
    return line


def _on_ratings(game: GameResults, standings: Standings) -> list[str]:
    assert game.round_robin
    first, *rest = tournament_sentences(game.round_robin)
    leader, *others = standings.places
    if others[MOST_FOR_ALL_PAIRS:] and any(len(each.points) > len(others) for each in game.sweeps):
        return [first, *rest]  # the sweep names the leader's rivals, by all their games
    record = _record({each.player.label: each.leader_lead for each in others})
    against = [f"In their own games, {leader.player.label} {record}."] if record else []
    return [first, *against, *_neighbours(standings.places, " in their own games"), *rest]


def _on_opponents(game: GameResults, played: Sequence[Result]) -> str:
    leads = {
        each.matchup.players[1].label: lead_in(each, game.claims)
        for each in played
        if not each.is_self_play
    }
    record = _record(leads) or "has no verdict, since its games repeat"
    return f"{played[0].matchup.strategy.label} {record}."


def _record(leads: dict[str, Lead]) -> str:
    """What one strategy did against each of these."""
    names = defaultdict(list)
    for name, lead in leads.items():
        names[lead].append(name)
    beaten = names[Lead.CLEAR]
    parts = [f"clearly beats {listed(beaten)}"] if beaten else []
    if beaten[3:]:
        which = "all" if len(beaten) == len(leads) else f"{len(beaten):,} of the"
        parts = [f"clearly beats {which} {len(leads):,} others"]
    verbs = {
        Lead.BEHIND: "loses to",
        Lead.LEVEL: "is level with",
        Lead.CLOSE: "cannot be told from",
    }
    parts += [f"{verb} {listed(names[lead])}" for lead, verb in verbs.items() if names[lead]]
    return "; it ".join(parts)


def _on_scores(game: GameResults, standings: Standings) -> list[str]:
    field, places = standings.field, standings.places
    assert field
    sentences = [_best_score(game, standings)]
    if field.opponent:
        sentences.append(head_to_head(field.ranked[0], game.claims))
    top = {place.player.key for place in places[:2]}
    sentences += [
        gap_sentence(each, game.claims)
        for each in field.differences
        if {each.ahead.matchup.strategy.key, each.behind.matchup.strategy.key} == top
    ]
    sentences += point_verdicts(field, game.claims)[:1]
    if len(places) > MOST_FOR_ALL_PAIRS:
        return [
            *sentences,
            "The best of many is partly lucky: confirm its score with another seed.",
        ]
    return sentences + _neighbours(places, "")


def _best_score(game: GameResults, standings: Standings) -> str:
    assert standings.field
    leader, *others = standings.places
    opponent, name, score = standings.field.opponent, leader.player.label, percent(leader.strength)
    where = f"Against {opponent.label}, " if opponent else ""
    measure = "score" if opponent or any(each.draws for each in game.ranked) else "win rate"
    rivals = [each for each in others if each.leader_lead is not Lead.CLEAR]
    if not rivals:
        return f"{where}{name} is clearly best, with a {measure} of {score}."
    ended = (each.matchup for each in standings.field.ranked)
    retired = {each.strategy.key for each in ended if each.retirement and not each.retirement.side}
    if not (rivals := [each for each in rivals if each.player.key not in retired]):
        leads = "clearly leads all that were not retired"
        return f"{where}{name} has the highest {measure}, {score}, and {leads}."
    names = listed([each.player.label for each in rivals])
    if all(each.leader_lead is Lead.LEVEL for each in rivals):
        return f"{where}{name} shares the highest {measure} with {names}: {score}."
    verb = "shares" if others[0].strength.value == leader.strength.value else "has"
    return f"{where}{name} {verb} the highest {measure}, {score}, but cannot be told from {names}."


def _neighbours(places: Sequence[Place], how: str) -> list[str]:
    if len(places) < 3:
        return []
    leads = [place.lead for place in places[:-1]]
    if set(leads) == {Lead.CLEAR}:
        return [f"Down the ranking, each is clearly ahead of the next{how}."]
    close = [
        f"{one.player.label} and {other.player.label}"
        for one, other in pairwise(places)
        if one.lead in (Lead.CLOSE, Lead.LEVEL)
    ]
    if close[_MOST_PAIRS:] and len(close) == len(leads):
        return [f"No two neighbours can be told apart{how}."]
    if close[_MOST_PAIRS:]:
        return [
            f"{len(close):,} of the {len(leads):,} pairs of neighbours cannot be told apart{how}."
        ]
    if not close:
        return []
    rest = " Each of the others is clearly ahead of the next."
    is_complete = Lead.CLEAR in leads and leads.count(Lead.CLEAR) + len(close) == len(leads)
    return [f"Neighbours that cannot be told apart{how}: {'; '.join(close)}." + rest * is_complete]
