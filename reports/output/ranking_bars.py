"""A ranking as the page shows it: a row a strategy, with its interval on a shared scale."""

import math
from dataclasses import dataclass

from ..analysis.differences import MOST_FOR_ALL_PAIRS
from ..analysis.game_results import GameResults
from ..analysis.standings import Lead, Standings, standings_of
from ..charts.canvas import Scale, span_of
from ..wording.answers import MOST_RANKINGS, strength_of
from ..wording.digits import Shown

_NOTES = {
    Lead.CLOSE: "too close to the next",
    Lead.LEVEL: "level with the next",
    Lead.BEHIND: "loses to the next",
}


@dataclass(frozen=True)
class Bar:
    """Places are percentages of the width."""

    rank: int
    name: str
    strength: Shown
    note: str
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class RankingBars:
    measure: str
    is_share: bool  # so a bar may be filled from 0
    bars: list[Bar]


def ranking_bars(game: GameResults) -> list[RankingBars]:
    return [_bars(game, each) for each in standings_of(game)[:MOST_RANKINGS]]


def _bars(game: GameResults, standings: Standings) -> RankingBars:
    scale, measure = Scale(0, 1, 0, 100), "Score"
    if not standings.field:
        strengths = [place.strength for place in standings.places]
        ends = (end for each in strengths for end in (each.value, each.low, each.high))
        scale, measure = Scale(*span_of(ends, 0.03), 0, 100), "Rating in Elo"
    elif standings.field.opponent:
        measure = f"Score against {standings.field.opponent.label}"
    elif not any(result.draws for result in game.ranked):
        measure = "Win rate"

    def place_of(value: float) -> float:
        return round(min(max(scale(value), 0), 100), 1)

    bars: list[Bar] = []
    for index, place in enumerate(standings.places):
        strength = place.strength
        is_tied = index > 0 and standings.places[index - 1].strength.value == strength.value
        rank = bars[-1].rank if is_tied and math.isfinite(strength.value) else index + 1
        shown, note = strength_of(standings, place), _NOTES.get(place.lead, "")
        if place.lead is Lead.CLOSE and standings.places[MOST_FOR_ALL_PAIRS:]:
            note = ""  # nearly every row would have it
        note += " in their own games" * bool(note and not standings.field)
        places = map(place_of, (strength.value, strength.low, strength.high))
        bars.append(Bar(rank, place.player.label, shown, note, *places))
    return RankingBars(measure, standings.field is not None, bars)
