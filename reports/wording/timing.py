"""Warnings that a match at equal time was not quite that."""

from collections.abc import Sequence
from typing import NamedTuple

from ..folder.manifest import Matchup
from .digits import duration
from .user_text import printable

_TOO_BUSY = 0.1  # of a move's time, spent waiting for a core
_OVER_BUDGET = 1.2
_MOVES_A_BANK = 15


class Timing(NamedTuple):
    """Totals, by side."""

    matchup: Matchup
    thinking: Sequence[float]
    waiting: Sequence[float]
    moves: Sequence[float]


def unfair_time(timings: Sequence[Timing]) -> list[str]:
    worst, over = 0.0, dict[str, str]()
    for matchup, *totals in timings:
        for entry, thinking, waiting, moves in zip(matchup.players, *totals, strict=False):
            if not (time := matchup.time) or not moves:
                continue
            budget = time.think or (time.bank or 0) / _MOVES_A_BANK + time.increment
            worst = max(worst, waiting / max(thinking, budget * moves))
            if entry.is_bot and time.think and thinking > _OVER_BUDGET * budget * moves:
                over[entry.key] = printable(
                    f"{entry.label} took {duration(thinking / moves)} a move, on a budget of "
                    f"{duration(budget)}: make it keep to its time, or use --clock."
                )
    busy = (
        f"The machine was too busy for a fair match: waiting for a core added up to {worst:.0%} to "
        "a player's time. That is not charged, but a bot that goes by the wall clock thinks less: "
        "use fewer --jobs, or a quieter machine."
    )
    return [*[busy] * (worst > _TOO_BUSY), *over.values()]
