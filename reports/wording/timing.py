"""Warnings that a match at equal time was not quite that."""

from collections.abc import Sequence
from typing import NamedTuple

from ..folder.manifest import Entry, Matchup
from .digits import duration
from .user_text import printable

_TOO_BUSY = 0.1  # of a move's time, spent waiting for a core
_OVER_BUDGET = 1.2
_MOVES_A_BANK = 15


class Timing(NamedTuple):
    """Totals, by side, over so many games."""

    matchup: Matchup
    thinking: Sequence[float]
    waiting: Sequence[float]
    moves: Sequence[float]
    games: int


def unfair_time(timings: Sequence[Timing]) -> list[str]:
    worst, over = 0.0, dict[str, str]()
    for each in timings:
        matchup, totals = each.matchup, (each.thinking, each.waiting, each.moves)
        for entry, thinking, waiting, moves in zip(matchup.players, *totals, strict=False):
            if not (time := matchup.time) or not moves:
                continue
            budget = time.think or (time.bank or 0) / _MOVES_A_BANK + time.increment
            worst = max(worst, waiting / max(thinking, budget * moves))
            if time.think and thinking > _OVER_BUDGET * budget * moves:
                over[entry.key] = _overrun(entry, thinking / moves, budget, "move")
            allowed = (time.bank or 0) * each.games + time.increment * moves
            if time.bank and not entry.is_bot and thinking > _OVER_BUDGET * allowed > 0:
                over[entry.key] = _overrun(
                    entry, thinking / each.games, allowed / each.games, "game"
                )
    busy = (
        f"The machine was too busy for a fair match: waiting for a core added up to {worst:.0%} to "
        "a player's time. That is not charged, but a bot that goes by the wall clock thinks less, "
        "and one that sleeps is charged too little: use fewer --jobs, or a quieter machine."
    )
    return [*[busy] * (worst > _TOO_BUSY), *over.values()]


def _overrun(entry: Entry, took: float, budget: float, unit: str) -> str:
    fix = (
        ": make it keep to its time, or use --clock"
        if entry.is_bot
        else ", and a built-in strategy never forfeits on time: give it a smaller size or none, "
        "or allow more time"
    )
    return printable(
        f"{entry.label} took {duration(took)} a {unit}, on a budget of {duration(budget)}{fix}."
    )
