"""From the options of `compare` to its question and its test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from ...kernels.errors import InputError, unknown
from ...kernels.game import Deals, Game
from ...reports.statistics.sequential_test import (
    PAIR_VALUES,
    OpenEndedTest,
    SequentialTest,
    llr_bounds,
    score_for,
)
from ...reports.statistics.tally import LARGEST
from ...reports.wording.comparison import Question

MOST_ELO = 2000
_METRICS = "wins", "points"
_DEFAULT_MARGINS = {("wins", 1): 0.01, ("points", 1): 0.1, ("points", 2): 1.0}  # with the players


@dataclass(frozen=True)
class Hypotheses:
    """None is the default for the kind of game."""

    elo0: float | None = None
    elo1: float | None = None
    margin: float | None = None
    no_worse_than: float | None = None
    metric: str | None = None
    alpha: float = 0.05
    beta: float = 0.05
    max_forfeits: int | None = None

    def __post_init__(self) -> None:
        gaps = {"--elo0": self.elo0, "--elo1": self.elo1, "--margin": self.margin}
        for flag, gap in (gaps | {"--no-worse-than": self.no_worse_than}).items():
            if gap is not None and not _is_a(gap, Real):
                raise InputError(f"{flag} must be a number, not {gap!r}.")
            if gap is not None and flag in gaps and self.no_worse_than is not None:
                raise InputError(f"--no-worse-than sets both leads itself: leave out {flag}.")
        if not all(_is_a(rate, Real) and 0 < rate < 0.5 for rate in (self.alpha, self.beta)):
            raise InputError("--alpha and --beta are error rates: give each between 0 and 0.5.")
        if self.metric not in (None, *_METRICS):
            raise unknown("metric", str(self.metric), _METRICS)
        if (most := self.max_forfeits) is not None and not (_is_a(most, Integral) and most >= 0):
            raise InputError(f"--max-forfeits must be a whole number from 0, not {most!r}.")

    def for_game(self, game: Game[Any], labels: Sequence[str]) -> tuple[Question, SequentialTest]:
        """`labels` are the game's and the two strategies'."""
        metric = self.metric or "wins"
        if metric == "points" and not game.has_points:
            raise InputError(f"{game.name} has no points: leave out --metric.")
        is_open = metric == "points" and _has_open_points(game)
        possible: Sequence[float]
        if metric == "wins" and game.players == 2:
            metric, gaps, possible = "elo", self._elos(game), PAIR_VALUES
            means = 4 * score_for(gaps[0]), 4 * score_for(gaps[1])
        else:
            # A unit adds up its games' points, and in outcomes a win is 2 over a loss.
            most, step = (game.most_points(), game.players) if metric == "points" else (1, 2)
            gaps, possible = self._margins(game, metric, most, is_open), (-step * most, step * most)
            means = step * gaps[0], step * gaps[1]
        name, one, other = labels
        test = OpenEndedTest if is_open else SequentialTest
        return (
            Question(name, one, other, metric, gaps, game.players, self.max_forfeits),
            test(means, possible, llr_bounds(self.alpha, self.beta)),
        )

    def _elos(self, game: Game[Any]) -> tuple[float, float]:
        if self.margin is not None:
            points = ", or add --metric points" * game.has_points
            raise InputError(
                f"{game.name} has two players: use --elo0 and --elo1, not --margin{points}."
            )
        if self.no_worse_than is not None:
            if not 0 < self.no_worse_than <= MOST_ELO:
                raise InputError(
                    f"--no-worse-than is the Elo that may be lost: give above 0, up to {MOST_ELO}."
                )
            return -float(self.no_worse_than), 0.0
        elo0, elo1 = float(self.elo0 or 0), 10.0 if self.elo1 is None else float(self.elo1)
        if not -MOST_ELO <= elo0 < elo1 <= MOST_ELO:
            raise InputError(
                f"--elo1 ({elo1:g}) must be above --elo0 ({elo0:g}), both within {MOST_ELO} of 0."
            )
        return elo0, elo1

    def _margins(
        self, game: Game[Any], metric: str, most: float, is_open: bool
    ) -> tuple[float, float]:
        if self.elo0 is not None or self.elo1 is not None:
            cause = f"{game.name} is a solo game" if game.players == 1 else "Points have no Elo"
            raise InputError(f"{cause}: use --margin or --no-worse-than, not --elo0 or --elo1.")
        is_loss = self.no_worse_than is not None
        flag, given = (
            ("--no-worse-than", self.no_worse_than) if is_loss else ("--margin", self.margin)
        )
        default = _DEFAULT_MARGINS[metric, game.players]
        if is_open:  # the power of ten that is nearest to a hundredth of `most`
            default, most = 10.0 ** (round(math.log10(most or 1)) - 2), LARGEST
        size = default if given is None else float(given)
        if not 0 < size < most:
            example = (
                "0.01 is one percentage point" if metric == "wins" else "it is in points a game"
            )
            allowed = "a number above 0" if is_open else f"between 0 and {most}"
            raise InputError(f"{flag} must be {allowed}: {example}.")
        return (-size, 0.0) if is_loss else (0.0, size)


def _has_open_points(game: Game[Any]) -> bool:
    """Users' games keep points in 64 bits, and their `most_points` is only an estimate."""
    return game.start(Deals(0, 0, 1)).columns()["points"].itemsize == 8


def _is_a(value: Any, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)
