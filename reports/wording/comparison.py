"""The result of `playout compare`, as data and as sentences."""

import math
from dataclasses import dataclass
from typing import Any

from ..statistics.elo import elo_estimate
from ..statistics.intervals import Estimate, bounded_mean, open_mean
from ..statistics.sequential_test import SequentialTest
from ..statistics.tally import divided
from .digits import counted, number, percent

BETTER, NOT_BETTER, UNDECIDED = "better", "not better", "undecided"


@dataclass(frozen=True)
class Question:
    """Is `strategy` ahead of `other` by `gaps[1]`, or only by `gaps[0]`?"""

    game: str
    strategy: str
    other: str
    metric: str  # "elo", "wins" or "points"
    gaps: tuple[float, float]

    def lead_text(self, which: int) -> str:
        if not (gap := self.gaps[which] * (100 if self.metric == "wins" else 1)):
            return "no lead"
        s = "s" * (abs(gap) != 1)
        units = {"elo": "Elo", "wins": f"percentage point{s}", "points": f"point{s} a game"}
        return f"a lead of {gap:g} {units[self.metric]}"


@dataclass(frozen=True)
class Comparison:
    question: Question
    test: SequentialTest
    forfeits: tuple[int, int]
    repeats: tuple[int, int] | None  # (distinct games, among how many), if too few to judge by

    @property
    def verdict(self) -> str:
        if self.repeats or self.test.is_better is None:
            return UNDECIDED
        return BETTER if self.test.is_better else NOT_BETTER

    @property
    def games(self) -> int:
        """In a solo game, for each strategy."""
        return self.test.units * (2 if self.question.metric == "elo" else 1)

    @property
    def _mean(self) -> Estimate:
        """The score, or in a solo game the difference."""
        if self.question.metric == "elo":
            return bounded_mean(divided(self.test.counts, 4), 0, 1)
        if self.question.metric == "wins":
            return bounded_mean(divided(self.test.counts, 2), -1, 1)
        return open_mean(divided(self.test.counts, 1))

    def record(self) -> dict[str, Any]:
        question, mean = self.question, self._mean
        estimate = elo_estimate(mean) if question.metric == "elo" else mean
        estimates = {("estimate", "estimate_low", "estimate_high"): estimate}
        estimates["score" if question.metric == "elo" else "difference", "low", "high"] = mean
        if question.metric == "elo":
            estimates["elo", "elo_low", "elo_high"] = estimate
        return {
            "verdict": self.verdict,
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
        question, (lower, upper) = self.question, self.test.bounds
        one, other = question.strategy, question.other
        if self.repeats:
            verdict = (
                f"No verdict on {one} against {other}: only {self.repeats[0]:,} of "
                f"{self.repeats[1]:,} games were distinct. Use random openings, such as opening=4."
            )
            return [verdict]
        nearer, rather = (1, 0) if self.verdict == BETTER else (0, 1)
        verdict = f"{one} against {other} is undecided: raise --max-games."
        if self.verdict != UNDECIDED:
            verdict = (
                f"{one} is {self.verdict} than {other}: the games favour "
                f"{question.lead_text(nearer)} over {question.lead_text(rather)}."
            )
        lead = {
            "elo": lambda: number(elo_estimate(self._mean), " Elo", "+"),
            "wins": lambda: percent(self._mean, " percentage points"),
            "points": lambda: number(self._mean, " points a game", "+"),
        }[question.metric]()
        each = "" if question.metric == "elo" else " each"
        return [
            verdict,
            f"Its lead is {lead}, after {counted(self.games, 'game')}{each}.",
            "That 95% interval is nominal: stopping early tends to overstate a gap.",
            f"Log-likelihood ratio {self.test.llr:.2f}, with bounds {lower:.2f} and {upper:.2f}.",
            *(
                f"{name} forfeited {counted(count, 'game')}."
                for name, count in zip((one, other), self.forfeits, strict=True)
                if count
            ),
        ]
