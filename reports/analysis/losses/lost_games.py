"""How judged games were lost: from the start, by one move, or by a forfeit."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

import polars as pl


@dataclass(frozen=True)
class Losses:
    """Each lost game is in one of the three counts."""

    dealt: int = 0  # the loser never had better than a loss
    thrown_at: Counter[int] = field(default_factory=Counter)  # games, by the move's number
    forfeited: int = 0

    @property
    def thrown(self) -> int:
        return self.thrown_at.total()

    @property
    def total(self) -> int:
        return self.dealt + self.thrown + self.forfeited

    def __add__(self, other: Losses) -> Losses:
        thrown_at = self.thrown_at + other.thrown_at
        return Losses(self.dealt + other.dealt, thrown_at, self.forfeited + other.forfeited)

    def thrown_by(self, share: float) -> int:
        """The move by which at least this share of the thrown games had gone."""
        so_far = 0
        for move in sorted(self.thrown_at):
            if (so_far := so_far + self.thrown_at[move]) >= share * self.thrown:
                return move
        return 0


def losses_of(moves: pl.DataFrame, games: pl.DataFrame, is_strategy: bool) -> Losses:
    """From both sides' graded `moves`, and the judged games' `outcome` and `forfeit`.

    A game is thrown away by the loser's last move from a position that was not lost: any
    earlier blunder was given back.
    """
    sign = 1 if is_strategy else -1
    lost = games.filter(pl.col("outcome") == -sign)
    played_out = lost.filter(forfeit=0).join(moves, on="game_index", how="semi")
    throws = moves.filter(pl.col("before") > -1, after=-1, by_strategy=is_strategy)
    throws = throws.join(played_out, on="game_index", how="semi")
    last = throws.group_by("game_index").agg(pl.col("move_number").max())["move_number"]
    forfeited = len(lost.filter(pl.col("forfeit") != 0))
    return Losses(len(played_out) - len(last), Counter(last.to_list()), forfeited)
