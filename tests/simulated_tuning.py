"""The search of `tune`, against strengths in Elo that are known. Games are coin tosses."""

import numpy as np

from playout.bench.tuning.duels import Duel
from playout.bench.tuning.gain import Gain
from playout.bench.tuning.search import Search
from playout.bench.tuning.space import Range, Space
from playout.kernels.spec import Between

START, TOP = np.array([0.3, 0.3, 0.7, 0.25, 0.6]), np.array([0.55, 0.6, 0.4, 0.5, 0.35])
UNIT = [Range(f"x{k}", Between(0.0, 1.0), float(each)) for k, each in enumerate(START)]
WIDE = [Range("x0", Between(0.0, 1000.0), 0.3), *UNIT[1:]]
RATIOS = [Range("x0", Between(0.001, 1000.0, log=True), 0.3), *UNIT[1:]]


def bowl(x):
    return -((x - TOP) ** 2).sum()


def ridge(x):
    off = x - TOP
    return bowl(x) - 20 * (off[0] + off[1] + 2 * off[2]) ** 2 - 20 * (off[3] + off[4]) ** 2


def by_ratio(x):
    return -0.02 * np.log((x[0] + 0.01) / 5) ** 2 - ((x - TOP)[1:] ** 2).sum()


# Each has its top at 0. They are scaled so that the start is 100 Elo below that.
SHAPES = {
    "a bowl": (UNIT, bowl),
    "a ridge": (UNIT, ridge),
    "a cliff beside the top": (UNIT, lambda x: bowl(x) - (x[0] > 0.58)),
    "a wide range": (WIDE, by_ratio),
    "a wide range, with `log=True`": (RATIOS, by_ratio),
    "unequal scales": (UNIT, lambda x: -((x - TOP) ** 2 @ [100, 10, 1, 0.3, 0.1])),
    "three parameters that do nothing": (UNIT, lambda x: -((x - TOP)[:2] ** 2).sum()),
    "the top at an edge": (UNIT, lambda x: 0.3 * (x[0] - 1) - ((x - TOP)[1:] ** 2).sum()),
}


def scores(chance, one, other, deals, opponent):
    """Each deal's: of one strength against the other, or of each against the opponent's."""
    gaps = [one - other] if opponent is None else [one - opponent, other - opponent]
    return [chance.binomial(2, 1 / (1 + 10 ** (-gap / 400)), deals) / 2 for gap in gaps]


def search(space, strength, games, seed, opponent=None):
    """The true strength of the winner, the quoted gain, and the search. A fifth is for the gain."""
    chance, each_deal = np.random.default_rng(seed), 2 if opponent is None else 4

    def play(pairs, deals):
        duels = []
        for pair in pairs:
            values = scores(chance, *map(strength, pair), deals, opponent)
            duels.append(Duel.of(*pair, [each - 0.5 * (opponent is None) for each in values]))
        return duels

    (found := Search(space, seed, play)).spend(int(0.8 * games) // each_deal)
    sides, gain = (strength(found.best), strength(space.start)), Gain("elo")
    gain.add(scores(chance, *sides, int(0.2 * games) // each_deal, opponent))
    return sides[0], gain.estimate(), found


def climb(shape, seed, opponent=None, games=20_000):
    ranges, function = SHAPES[shape]
    space, scale = Space([{}], ranges), -100 / function(START)

    def strength(point):
        return scale * function(np.array(list(space.values(point).values())))

    return search(space, strength, games, seed, opponent)


def race(seed, opponent=None):
    """How far the winner of 30 choices is behind the best."""
    strengths = np.random.default_rng([seed, 1]).normal(0, 30, 30)
    space = Space([{"k": k} for k in range(30)], [])
    return strengths.max() - search(space, lambda p: strengths[p.choice], 45_000, seed, opponent)[0]
