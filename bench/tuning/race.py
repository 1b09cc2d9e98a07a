"""The search among choices: all start, and each round goes to fewer, those that could be best."""

import math
from collections.abc import Sequence

import numpy as np

from .duels import Duel, Evidence, Fit, Point, sides

ROUNDS = 12
_HOPE, _CLEARLY = 1.0, 3.5  # standard errors
_FEWEST_DUELS = 4  # in a round, so that it can be shared out


class Race:
    def __init__(self, runners: Sequence[Point]) -> None:
        """Ties go to the first."""
        self._runners, self._numbers = list(runners), {each: k for k, each in enumerate(runners)}
        self.fit = Fit(np.zeros(len(runners)), np.eye(len(runners)))

    @property
    def best(self) -> Point:
        return self._runners[int(self.fit.weights.argmax())]

    def draw(
        self, number: int, most: int, chance: np.random.Generator
    ) -> list[tuple[Point, Point]]:
        """The duels of a round, from 0. There are none once all but one are clearly behind."""
        strengths, covariance = self.fit
        leader = strengths.argmax()
        gaps = strengths[leader] - strengths
        errors = np.sqrt(
            np.abs(covariance.diagonal() + covariance[leader, leader] - 2 * covariance[leader])
        )
        hopeful = np.flatnonzero(gaps <= _CLEARLY * errors)
        places = max(math.ceil(len(strengths) ** (1 - number / ROUNDS)), 2)
        rest = hopeful[np.argsort((gaps - _HOPE * errors)[hopeful], kind="stable")]
        field = [leader, *rest[rest != leader]][: min(places, 2 * most)]
        if len(field) < 2:
            return []
        order: list[int] = []
        while len(order) < 2 * min(_FEWEST_DUELS, most) or len(order) % 2:
            turn = chance.permutation(field).tolist()
            order += turn[::-1] if order and order[-1] == turn[0] else turn
        pairs = list(zip(order[::2], order[1::2], strict=True))[:most]
        return [(self._runners[one], self._runners[other]) for one, other in pairs]

    def learn(self, duels: Sequence[Duel]) -> None:
        """Strengths are drawn together by as much as their own spread suggests."""
        known, size = self._numbers, len(self._runners)
        if not (own := [each for each in duels if each.one in known and each.other in known]):
            return
        evidence, identity = Evidence(own), np.eye(size)
        rows = evidence.rows(*(identity[[known[each] for each in side]] for side in sides(own)))
        spread = evidence.noise / 25
        for _ in range(4):
            self.fit = evidence.fit(rows, identity / spread)
            spread = float((self.fit.weights**2 + self.fit.covariance.diagonal()).mean())
