"""How a budget is spent: on races among choices and starts, and on the climb in ranges.

It knows no game. Its chance comes from the seed and the round, and never from the order of play.
"""

from collections.abc import Callable

import numpy as np

from . import race
from .climb import Climb
from .duels import Duel, Point
from .race import Race
from .space import Space

# Plays each pair of settings on that many deals. A resumed search may get other settings back.
Play = Callable[[list[tuple[Point, Point]], int], list[Duel]]

_STARTS, _DEALS_A_START = 32, 25
_CLIMB_ROUNDS, _SHORT_ROUNDS, _FEWEST_DUELS, _FEWEST_DEALS = 40, 11, 8, 2
# Shares of a stage: to race the starts, and then to climb. The rest races the choices.
_SHARES = {"ranges": (0.12, 0.88), "choices": (0.0, 0.0), "both": (0.3, 0.45)}


class Search:
    def __init__(self, space: Space, seed: int, play: Play) -> None:
        self._space, self._seed, self._play = space, seed, play
        self.best, self.duels = space.start, list[Duel]()
        self.path: list[tuple[int, Point]] = [(0, self.best)]  # the best after so many deals
        self._climb: Climb | None = None
        self._climbed = 0  # deals

    def spend(self, deals: int) -> None:
        """One stage. A race that is soon settled leaves some over."""
        space, end = self._space, self.path[-1][0] + deals
        kind = "choices" if not space.ranges else "both" if space.choices[1:] else "ranges"
        for_starts, for_climb = _SHARES[kind]
        if space.ranges:
            if self._climb is None:
                self._race(self._starts(int(deals * for_starts)), int(deals * for_starts))
            self._go_uphill(end - self.path[-1][0] - int(deals * (1 - for_starts - for_climb)))
        if space.choices[1:]:
            others = (Point(k, self.best.place) for k in range(len(space.choices)))
            self._race([self.best, *others], end - self.path[-1][0])

    def _starts(self, deals: int) -> list[Point]:
        """The defaults with each choice, and then others spread evenly over the ranges."""
        space, count = self._space, min(_STARTS, deals // _DEALS_A_START)
        chance, choices = self._chance(), len(space.choices)
        strata = np.array([chance.permutation(count) for _ in space.ranges]).T
        spread = [space.point(k % choices, (row + 0.5) / count) for k, row in enumerate(strata)]
        return [space.start, *(Point(k, space.start.place) for k in range(choices)), *spread[1:]]

    def _race(self, runners: list[Point], deals: int) -> None:
        contest = Race(list(dict.fromkeys(runners)))
        contest.learn(self.duels)
        for number in range(race.ROUNDS):
            # The first round has room for them all, if the budget has.
            own = max(deals // (race.ROUNDS - number), min(deals, len(runners) + 1) * (not number))
            if pairs := contest.draw(number, own // _FEWEST_DEALS, self._chance()):
                self.duels += self._play(pairs, each := own // len(pairs))
                contest.learn(self.duels)
                deals -= self._reach(contest.best, each * len(pairs))

    def _go_uphill(self, deals: int) -> None:
        space, choice = self._space, self.best.choice
        steps = [each.step for each in space.ranges]
        climb = self._climb = self._climb or Climb(self.best.place, space.start.place, steps)
        count, total = max(_FEWEST_DUELS, 3 * len(space.ranges) // 2), self._climbed + deals
        rounds = min(_CLIMB_ROUNDS, deals // (4 * count * _FEWEST_DEALS) or 1)
        # While the cloud is still growing, a round is short.
        sizes = (
            np.minimum(np.arange(rounds) + (_SHORT_ROUNDS if self._climbed else 0), _SHORT_ROUNDS)
            + 3
        )
        for number in range(rounds):
            own = int((total - self._climbed) * sizes[number] / sizes[number:].sum())
            if not (duels := min(count, own // _FEWEST_DEALS)):
                continue
            points = [space.point(choice, row) for row in climb.draw(2 * duels, self._chance())]
            self.duels += self._play(
                list(zip(points[::2], points[1::2], strict=True)), own // duels
            )
            self._climbed += (played := own // duels * duels)
            alike = [each for each in self.duels if each.one.choice == each.other.choice == choice]
            climb.learn(alike, self._climbed / total)
            self._reach(space.point(choice, climb.best), played)

    def _reach(self, best: Point, deals: int) -> int:
        self.best = best
        self.path.append((self.path[-1][0] + deals, best))
        return deals

    def _chance(self) -> np.random.Generator:
        return np.random.default_rng([self._seed, len(self.path)])
