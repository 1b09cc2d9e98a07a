"""A game's joint ratings: which results they stand on, and their errors, from the chunks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..folder.chunks import Chunk
from ..folder.manifest import Entry
from ..statistics.bradley_terry import Floats, Indexes, RatingModel, graph_of
from ..statistics.intervals import Estimate
from .differences import comparable
from .results import Result

_WINDOW_CELLS = 1 << 22  # players x pairs, summed at a time
_WIDEST_WINDOW = 1 << 16  # pairs: few enough to stay in the processor's cache
_MOST_HELD = 1 << 27  # pairs, a byte each, kept from one window for the next


@dataclass(frozen=True)
class Rating:
    """`elo` is exactly 0 for the anchor, and has two infinite ends where nothing is known."""

    player: Entry
    elo: Estimate
    games: int
    score: float  # over all its games against others
    is_anchor: bool

    @property
    def is_known(self) -> bool:
        return math.isfinite(self.elo.low) or math.isfinite(self.elo.high)


@dataclass(frozen=True)
class Fit:
    ratings: tuple[Rating, ...]  # best first
    results: tuple[Result, ...]  # those that the ratings stand on
    expected: Floats  # each one's score according to the ratings
    expected_error: Floats  # and its standard error
    unlinked: tuple[Entry, ...]  # no chain of games joins these to the anchor


def fit_ratings(results: Sequence[Result], fewest_players: int = 2) -> Fit | None:
    """Rates the largest group that games link, among the results of one game."""
    meetings = [each for each in results if each.matchup.opponent and not each.is_self_play]
    played = comparable(meetings)
    everyone, _ = _numbered(meetings)
    players, sides = _numbered(played)
    if len(players) < fewest_players:
        return None
    from scipy.sparse.csgraph import connected_components

    _, groups = connected_components(graph_of(len(players), sides), directed=False)
    is_linked = groups == np.bincount(groups).argmax()
    if is_linked.sum() < fewest_players:
        return None
    linked = [each for each, one in zip(played, sides[0], strict=True) if is_linked[one]]
    players, model = rating_model(linked)
    anchor, elos = model.ranking()
    games, own = np.array([(each.games, each.wins + each.draws / 2) for each in linked]).T
    totals = np.bincount(model.sides.ravel(), np.concatenate([games, games]))
    scores = np.bincount(model.sides.ravel(), np.concatenate([own, games - own])) / totals
    ratings = tuple(
        Rating(players[n], elo, int(totals[n]), float(scores[n]), n == anchor)
        for n, elo in elos.items()
    )
    rated = {each.player.key for each in ratings}
    unlinked = tuple(each for each in everyone if each.key not in rated)
    return Fit(ratings, tuple(linked), model.expected, model.expected_error, unlinked)


def rating_model(results: Sequence[Result]) -> tuple[list[Entry], RatingModel]:
    """The players, in the order of their numbers in the model."""
    players, sides = _numbered(results)
    scores = [each.score for each in results if each.score]
    games = [max(each.distinct_games or 0, 2) if each.repeats else each.games for each in results]
    repeats = np.array([each.repeats for each in results])

    def scatter_of(chosen: list[int]) -> Floats:
        return _scatter([results[n] for n in chosen], sides[:, chosen], len(players))

    return players, RatingModel(sides, scores, np.array(games) / 2, repeats, scatter_of)


def _numbered(results: Sequence[Result]) -> tuple[list[Entry], Indexes]:
    """The players in order of appearance, and the numbers (2, results) of each result's two."""
    numbers: dict[str, int] = {}
    players: list[Entry] = []
    sides = []
    for result in results:
        for player in (result.matchup.strategy, result.matchup.opponent):
            assert player
            sides.append(numbers.setdefault(player.key, len(players)))
            if len(numbers) > len(players):
                players.append(player)
    return players, np.array(sides, dtype=np.intp).reshape(-1, 2).T


def _scatter(results: Sequence[Result], sides: Indexes, players: int) -> Floats:
    """See `RatingModel`. Summing within a deal first is what clusters the errors."""
    scatter = np.zeros((players, players))
    width = max(1, min(_WIDEST_WINDOW, _WINDOW_CELLS // players))
    windows: dict[int, list[tuple[int, Chunk]]] = {}
    for number, result in enumerate(results):
        for chunk in result.chunks:
            windows.setdefault(chunk.start // 2 // width, []).append((number, chunk))
    held: dict[Chunk, NDArray[np.int8]] = {}
    held_pairs = 0
    while windows:
        window = min(windows)
        start, due = window * width, windows.pop(window)
        stop = min(start + width, max(chunk.stop // 2 for _, chunk in due))
        surplus = np.zeros((players, stop - start))
        for number, chunk in due:
            totals = held.pop(chunk, None)
            if totals is None:
                outcomes = results[number].read(chunk, "outcome")
                totals = outcomes[0::2] + outcomes[1::2]
            else:
                held_pairs -= len(totals)
            if chunk.stop // 2 > stop:
                windows.setdefault(window + 1, []).append((number, chunk))
                if held_pairs < _MOST_HELD:
                    held[chunk] = totals
                    held_pairs += len(totals)
            result, offset = results[number], chunk.start // 2
            first, last = max(start, offset), min(stop, chunk.stop // 2)
            usual = 2 * (result.wins - result.losses) / result.games
            part = totals[first - offset : last - offset] - usual
            surplus[sides[0, number], first - start : last - start] += part
            surplus[sides[1, number], first - start : last - start] -= part
        scatter += surplus @ surplus.T
    return scatter / 16  # a pair's outcomes span 4, and its score 1
