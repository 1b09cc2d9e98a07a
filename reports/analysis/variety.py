"""Whether a matchup's first games differ enough to judge by, going by deals and moves together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

_ONLY_A_FEW = 4  # games, which chance does not repeat even once each
_FEW_DEALS = 100


@dataclass(frozen=True)
class Variety:
    games: int
    distinct: int
    deals: int | None  # the different ones. Format 1 did not store them
    is_deterministic: bool

    @classmethod
    def of(cls, moves: Sequence[int], deals: Sequence[int], is_deterministic: bool) -> Self:
        """From each game's hashes, as `ChunkNotes` has them."""
        if len(deals) != len(moves):
            return cls(len(moves), len(set(moves)), None, is_deterministic)
        distinct = len(set(zip(deals, moves, strict=True)))
        return cls(len(moves), distinct, len(set(deals)), is_deterministic)

    @property
    def repeats(self) -> bool:
        """One start gave the same few games again and again, which say nothing of strength."""
        times = 2 if self.is_deterministic or self.distinct <= _ONLY_A_FEW else 10
        return (self.deals or 1) == 1 and 0 < self.distinct * times <= self.games

    @property
    def has_run_out(self) -> bool:
        """Each of a few deals gives the same two games. The score is sound, for those deals."""
        deals = self.deals or 0
        return deals > 1 and self.distinct <= 2 * deals and 2 * self.distinct <= self.games

    def few_deals(self, listed: int | None) -> int | None:
        """How many the result is for, if that is worth saying. `listed` are all that there are."""
        is_short = listed is not None and listed <= _FEW_DEALS and self.games > 0
        return listed or self.deals if is_short or self.has_run_out else None
