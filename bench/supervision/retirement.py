"""When a bot's strikes end a matchup. Only the order of the games' indexes counts."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ...reports.folder.chunks import Forfeit
from ...reports.folder.manifest import Retirement

# A bot is retired after this many strikes of a kind, if they are also this share of the games.
_RETIRING = {Forfeit.TIME_OUT: (3, 0.02), Forfeit.ERROR: (5, 0.5)}
_HOPELESS = 2  # time-outs, if there has been no other game


class Standing:
    """One matchup's strikes. A stretch of games ends with the first pair that has one."""

    def __init__(self) -> None:
        self.retirement: Retirement | None = None
        self._early: dict[int, tuple[int, Counter[tuple[int, Forfeit]]]] = {}  # by start
        self._reached = self._games = 0  # with no gap; in all
        self._counted = Counter[tuple[int, Forfeit]]()  # by side and kind, up to `_reached`
        self._seen = Counter[tuple[int, Forfeit]]()

    def add(self, start: int, stop: int, strikes: Iterable[Sequence[int]]) -> None:
        """Stretches may come in any order."""
        counts = Counter((side, Forfeit(kind)) for _, side, kind in strikes)
        self._early[start] = stop, counts
        self._seen += counts
        self._games += stop - start
        while self._reached in self._early and not self.retirement:
            self._reached, counts = self._early.pop(self._reached)
            self._counted += counts
            for side, kind in sorted(counts, key=lambda key: (self._counted[key], key)):
                if _retires(kind, count := self._counted[side, kind], self._reached):
                    self.retirement = Retirement(side, int(kind), count, self._reached)

    @property
    def is_in_doubt(self) -> bool:
        """Whether strikes come so often that games far ahead would be played for nothing."""
        seen = self._seen.items()
        return any(count >= _RETIRING[kind][1] * self._games for (_, kind), count in seen)


def _retires(kind: Forfeit, strikes: int, games: int) -> bool:
    fewest, share = _RETIRING[kind]
    is_hopeless = kind is Forfeit.TIME_OUT and strikes == games >= _HOPELESS
    return is_hopeless or strikes >= max(fewest, share * games)


def grounds(retirement: Retirement) -> str:
    """Such as "3 time-outs in 40 games"."""
    noun = "time-outs" if retirement.forfeit == Forfeit.TIME_OUT else "crashes"
    return f"{retirement.strikes:,} {noun} in {retirement.games:,} games"


def remedy(retirement: Retirement) -> str:
    return "mend it" + ", or raise --move-time" * (retirement.forfeit == Forfeit.TIME_OUT)
