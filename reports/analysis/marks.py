"""A player's results from its own side, and scores and ranks that compare fairly."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from statistics import mean

from ..folder.manifest import Entry, Matchup, Retirement
from .results import Result

Test = tuple[str, str | None]  # the keys of a game and of an opponent


@dataclass(frozen=True)
class Side:
    """One matchup, as one of its players had it."""

    result: Result
    side: int  # 0 for the strategy, 1 for its opponent

    @property
    def opponent(self) -> Entry | None:
        return self.result.matchup.strategy if self.side else self.result.matchup.opponent

    @property
    def record(self) -> tuple[int, int, int]:
        """Wins, draws and losses."""
        won, drawn, lost = self.result.wins, self.result.draws, self.result.losses
        return (lost, drawn, won) if self.side else (won, drawn, lost)

    @property
    def forfeits(self) -> Counter[int]:
        """Its own, by `Forfeit` code."""
        sign = -1 if self.side else 1
        return Counter({sign * k: n for k, n in self.result.forfeits.items() if sign * k > 0})

    @property
    def retirement(self) -> Retirement | None:
        retirement = self.result.matchup.retirement
        return retirement if retirement and retirement.side == self.side else None


@dataclass(eq=False)
class Player:
    """One setting of a strategy, over the whole run. It has both sides when it plays itself."""

    entry: Entry
    sides: list[Side] = field(default_factory=list)
    tests: dict[Test, list[Side]] = field(default_factory=dict)  # without those against itself

    @property
    def results(self) -> list[Result]:
        return list({each.result.matchup.number: each.result for each in self.sides}.values())

    @property
    def games(self) -> int:
        return sum(result.games for result in self.results)

    @property
    def forfeits(self) -> Counter[int]:
        return sum((each.forfeits for each in self.sides if each.result.forfeits), Counter[int]())

    @property
    def retired(self) -> list[Side]:
        return [each for each in self.sides if each.retirement]

    @property
    def seconds_per_move(self) -> float | None:
        moves = sum(each.result.moves[each.side] for each in self.sides)
        seconds = sum(each.result.thinking[each.side] for each in self.sides)
        return seconds / moves if moves else None

    def score(self, tests: Collection[Test]) -> Fraction | None:
        """Each setting of a game weighs the same, and within it each opponent."""
        by_game = defaultdict(list)
        for test in tests:
            records = [each.record for each in self.tests.get(test, ())]
            if games := sum(map(sum, records)):
                halves = sum(2 * won + drawn for won, drawn, _ in records)
                by_game[test[0]].append(Fraction(halves, 2 * games))
        return mean(map(mean, by_game.values())) if by_game else None


@dataclass(frozen=True)
class Mark:
    score: float | None = None
    rank: int | None = None
    ranking: int = 0  # which one: players of different games are ranked apart


def players_of(results: Iterable[Result]) -> list[Player]:
    """In the order of their first matchups."""
    players: dict[tuple[str | None, str], Player] = {}
    for result in results:
        game, *keys = result.matchup.key
        for number, entry in enumerate(result.matchup.players):
            scope = None if entry.is_bot else result.matchup.game.name  # each has its own `random`
            name = scope, keys[number] or ""
            player = players.get(name) or players.setdefault(name, Player(entry))
            player.sides.append(side := Side(result, number))
            if keys[0] != keys[1]:
                player.tests.setdefault((game, keys[1 - number]), []).append(side)
    return list(players.values())


def marks_of(players: Sequence[Player]) -> dict[Player, Mark]:
    """Only players that took the same tests are ranked, and on those tests alone."""
    marks = {player: _unranked(player) for player in players}
    waiting, ranking = list(players), 0
    while takers := _largest_field(waiting):
        tests = _shared_tests(takers)
        scores = {each: score for each in takers if (score := each.score(tests)) is not None}
        ranks: dict[Fraction, int] = {}
        for place, score in enumerate(sorted(scores.values(), reverse=True), 1):
            ranks.setdefault(score, place)
        marks |= {each: Mark(float(s), ranks[s], ranking) for each, s in scores.items()}
        games = {game for game, _ in tests}
        waiting = [each for each in waiting if games.isdisjoint(game for game, _ in each.tests)]
        ranking += 1
    return marks


def never_played(matchup: Matchup) -> int:
    return matchup.games - matchup.games_due


def _unranked(player: Player) -> Mark:
    if player.tests:
        score = player.score(player.tests)
        return Mark(None if score is None else float(score))
    return Mark(0.5 if player.games else None)  # it had both sides of every game


def _largest_field(players: Sequence[Player]) -> list[Player]:
    """Those who all took one player's tests, for the player with whom most results count.

    So a few extra matchups, or a latecomer with too few, change nobody else's mark.
    """
    covered = {each: _covered(each) for each in players}
    fields = []
    # One that is never the first named may be only the yardstick of --against.
    named = [each for each in players if any(side.side == 0 for side in each.sides)] or players
    for tests in dict.fromkeys(frozenset(each.tests) for each in named if each.tests):
        takers = [each for each in players if tests <= covered[each]]
        fields.append((sum(len(tests.intersection(each.tests)) for each in takers), takers))
    return max(fields, key=lambda each: (each[0], len(each[1])), default=(0, []))[1]


def _shared_tests(players: Sequence[Player]) -> set[Test]:
    return set.intersection(*map(_covered, players))


def _covered(player: Player) -> set[Test]:
    """Nobody needs to have met itself."""
    key = player.entry.key
    return {*player.tests, *((game, key) for game, opponent in player.tests if opponent)}
