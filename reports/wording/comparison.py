"""The result of `playout compare`, as data and as sentences."""

import math
from dataclasses import dataclass
from typing import Any

from ..analysis.variety import Variety
from ..statistics.elo import elo_estimate
from ..statistics.intervals import Estimate, bounded_mean, open_mean
from ..statistics.sequential_test import SequentialTest
from ..statistics.tally import divided
from .digits import counted, number, percent, roughly

BETTER, NOT_BETTER, UNDECIDED = "better", "not better", "undecided"
_NARROWING = 5  # a margin that is offered is this many times less than the room for it


@dataclass(frozen=True)
class Question:
    """Is `strategy` ahead of `other` by `gaps[1]`, or only by `gaps[0]`?"""

    game: str
    strategy: str
    other: str
    metric: str  # "elo", "wins" or "points"
    gaps: tuple[float, float]
    players: int  # and so the games in a unit
    most_forfeits: int | None = None  # of `strategy`

    def size_text(self, gap: float) -> str:
        size = f"{abs(gap) * (100 if self.metric == 'wins' else 1):g}"
        s = "s" * (size != "1")
        units = {"elo": "Elo", "wins": f"percentage point{s}", "points": f"point{s} a game"}
        return f"{size} {units[self.metric]}"

    def lead_text(self, gap: float) -> str:
        return f"a {'lead' if gap > 0 else 'loss'} of {self.size_text(gap)}" if gap else "no lead"

    def claim(self, is_better: bool) -> str:
        """What a verdict shows, which is only that the lead is clear of the gap that it rejects."""
        other, gap = self.other, self.gaps[not is_better]
        size = self.size_text(gap)
        if gap < 0:
            return f"is {'no ' * is_better}more than {size} worse than {other}"
        if is_better:
            return f"is better than {other}" + f" by more than {size}" * (gap > 0)
        return f"is not better than {other} by {size}" if gap else f"is worse than {other}"


@dataclass(frozen=True)
class Dealing:
    """What the game says of its deals."""

    name: str
    advice: str  # for games that repeat
    listed: int | None  # how many `run --exact` plays


@dataclass(frozen=True)
class Comparison:
    question: Question
    test: SequentialTest
    forfeits: tuple[int, int]
    variety: Variety
    dealing: Dealing
    same_moves: bool  # in every unit
    other_wins: Estimate | None = None  # its rate, where the metric is wins

    @property
    def _repeats(self) -> bool:
        """Sides that move alike are level, however few the games that they have."""
        return self.variety.repeats and not self.same_moves

    @property
    def verdict(self) -> str:
        if self._repeats or self.test.is_better is None:
            return UNDECIDED
        return BETTER if self.test.is_better else NOT_BETTER

    @property
    def forfeits_too_often(self) -> bool:
        most = self.question.most_forfeits
        return most is not None and self.forfeits[0] > int(most)

    @property
    def passed(self) -> bool:
        return self.verdict == BETTER and not self.forfeits_too_often

    @property
    def failed(self) -> bool:
        return self.verdict == NOT_BETTER or self.forfeits_too_often

    @property
    def games(self) -> int:
        """In a solo game, for each strategy."""
        return self.test.units * self.question.players

    @property
    def _mean(self) -> Estimate:
        """The score, or else the difference."""
        if self.question.metric == "elo":
            return bounded_mean(divided(self.test.counts, 4), 0, 1)
        if self.question.metric == "wins":
            return bounded_mean(divided(self.test.counts, 2), -1, 1)
        return open_mean(divided(self.test.tally(), self.question.players))

    def record(self) -> dict[str, Any]:
        question, mean = self.question, self._mean
        estimate = elo_estimate(mean) if question.metric == "elo" else mean
        estimates = {("estimate", "estimate_low", "estimate_high"): estimate}
        estimates["score" if question.metric == "elo" else "difference", "low", "high"] = mean
        if question.metric == "elo":
            estimates["elo", "elo_low", "elo_high"] = estimate
        return {
            "verdict": self.verdict,
            "passed": self.passed,
            "games": self.games,
            "llr": self.test.llr,
            "llr_lower": self.test.bounds[0],
            "llr_upper": self.test.bounds[1],
            "metric": question.metric,
            **{
                key: value if math.isfinite(value) else None
                for keys, e in estimates.items()
                for key, value in zip(keys, (e.value, e.low, e.high), strict=True)
            },
            "interval": "nominal 95%",
            "game": question.game,
            "strategy": question.strategy,
            "other": question.other,
            "forfeits": self.forfeits[0],
            "other_forfeits": self.forfeits[1],
            "sentence": self.sentences()[0],
        }

    def sentences(self) -> list[str]:
        """The first line has all that qualifies the verdict."""
        parts = [*self._forfeits(), *self._verdict()]
        if self._repeats or self.same_moves:
            return [" ".join(parts)]
        lower, upper = self.test.bounds
        lead = {
            "elo": lambda: number(elo_estimate(self._mean), " Elo", "+"),
            "wins": lambda: percent(self._mean, " percentage points"),
            "points": lambda: number(self._mean, " points a game", "+"),
        }[self.question.metric]()
        return [
            " ".join(parts),
            f"The lead of {self.question.strategy} is {lead}, after {self._games_text}.",
            "That 95% interval is nominal: stopping early tends to overstate a gap.",
            f"Log-likelihood ratio {self.test.llr:.2f}, with bounds {lower:.2f} and {upper:.2f}.",
        ]

    @property
    def _games_text(self) -> str:
        return counted(self.games, "game") + " each" * (self.question.players == 1)

    def _forfeits(self) -> list[str]:
        question = self.question
        limit = f", and so fails --max-forfeits {question.most_forfeits}" * self.forfeits_too_often
        sides = zip((question.strategy, question.other), self.forfeits, (limit, ""), strict=True)
        return [
            f"{name} forfeited {count:,} of {counted(self.games, 'game')}{more}."
            for name, count, more in sides
            if count
        ]

    def _verdict(self) -> list[str]:
        question, variety, dealing = self.question, self.variety, self.dealing
        one, other = question.strategy, question.other
        if self.forfeits_too_often and self.verdict == UNDECIDED:
            return [f"Its strength against {other} is undecided."]
        if self._repeats:
            return [
                f"No verdict on {one} against {other}: only {variety.distinct:,} of "
                f"{variety.games:,} games were distinct, so {dealing.advice}."
            ]
        alike = f"they played the same moves in all {self._games_text}"
        if self.verdict == UNDECIDED:
            though = f", though {alike}" * self.same_moves
            return [f"{one} against {other} is undecided{though}: raise --max-games."]
        is_better = self.verdict == BETTER
        nearer, rather = map(question.lead_text, question.gaps[:: -1 if is_better else 1])
        reason = alike if self.same_moves else f"the games favour {nearer} over {rather}"
        said = [f"{one} {question.claim(is_better)}: {reason}.", *self._no_room()]
        if variety.repeats:
            said.append(f"Those games repeat, so to try more positions, {dealing.advice}.")
        elif few := variety.few_deals(dealing.listed):
            can_be_exact = variety.has_run_out and dealing.listed is not None
            exact = "; `playout run --exact` gives the exact score" * can_be_exact
            deals = counted(few, dealing.name)
            said.append(f"That holds only for these {deals}{exact}.")
        return said

    def _no_room(self) -> list[str]:
        """If the other's wins leave no room for the margin, the verdict was bound to come."""
        question, rate = self.question, self.other_wins
        if rate is None or self.same_moves:
            return []
        is_lead = question.gaps[1] > 0
        gap = question.gaps[1] - question.gaps[0]
        room, least = (1 - rate.value, 1 - rate.high) if is_lead else (rate.value, rate.low)
        if is_lead == (self.verdict == BETTER) or gap < least:
            return []
        flag, limit = "--no-worse-than", f"lost below {100 * gap:g}%"
        if is_lead:
            flag, limit = "--margin", f"met above {100 - 100 * gap:g}%"
        smaller = roughly(min(room or gap, gap) / _NARROWING, 1)
        return [
            f"A margin of {question.size_text(gap)} cannot be {limit}, and {question.other} won "
            f"{percent(rate)}: try {flag} {smaller}."
        ]
