"""Warnings about a run: one line each, with the cause and what to do."""

from collections.abc import Sequence

from ..analysis.results import Result
from ..analysis.run_analysis import Analysis
from ..folder.chunks import Chunk, Forfeit
from .digits import counted
from .user_text import printable

MOST_OF_A_KIND = 10
_FORFEIT_CAUSES = {kind.value: kind.cause for kind in Forfeit}


def run_warnings(analysis: Analysis) -> list[str]:
    return [
        *(f"Left out: {why}" for why in analysis.manifest.unloaded.values()),
        *partial_run(analysis.results),
        *damaged_chunks(analysis.left_out),
        *repeated_games(analysis.results),
        *forfeited_games(analysis.results),
        *first_few(analysis.problems, "breakdowns are left out"),
    ]


def partial_run(results: Sequence[Result]) -> list[str]:
    unfinished = [result for result in results if result.is_partial]
    if not unfinished:
        return []
    planned = sum(result.matchup.games for result in results)
    missing = sum(result.matchup.games - result.games for result in unfinished)
    lines = [
        f"This is a partial run, with {planned - missing:,} of {counted(planned, 'game')}: "
        "repeat its command with the same --out to finish it."
    ]
    if any(result.matchup.exact and result.games for result in unfinished):
        lines.append(
            "An exact run plays its deals in order, so a part of it is no fair sample: "
            "its intervals allow any result in the games that are missing."
        )
    return lines


def damaged_chunks(chunks: Sequence[Chunk]) -> list[str]:
    return [
        printable(
            f"{chunk.path} is damaged or repeats another chunk, and is left out: "
            "repeat the run's command with the same --out to play what is missing."
        )
        for chunk in chunks
    ]


def repeated_games(results: Sequence[Result]) -> list[str]:
    lines = [
        f"{result.matchup.title}: {distinct_games(result)}, so more games add nothing. "
        "Use random openings, or a strategy that varies its moves."
        for result in results
        if result.repeats
    ]
    return first_few(lines, "matchups repeat their games")


def distinct_games(result: Result) -> str:
    which = "the first " if result.fingerprinted_games < result.games else ""
    return (
        f"only {result.distinct_games:,} of {which}{result.fingerprinted_games:,} games "
        f"{'was' if result.distinct_games == 1 else 'were'} distinct"
    )


def forfeited_games(results: Sequence[Result]) -> list[str]:
    lines = []
    for result in results:
        for sign, player in ((1, result.matchup.strategy), (-1, result.matchup.opponent)):
            counts = {code * sign: n for code, n in result.forfeits.items() if code * sign > 0}
            if player and counts:
                causes = ", ".join(
                    f"{games:,} by {_FORFEIT_CAUSES.get(code, 'another fault')}"
                    for code, games in sorted(counts.items())
                )
                lines.append(
                    f"{result.matchup.title}: {player.label} forfeited {sum(counts.values()):,} "
                    f"of {counted(result.games, 'game')} ({causes}). A forfeit counts as a loss."
                )
    return first_few(lines, "players forfeited games")


def first_few(lines: Sequence[str], the_rest: str) -> list[str]:
    """Keeps a sweep of hundreds from burying the other warnings."""
    kept = [printable(line) for line in lines[:MOST_OF_A_KIND]]
    rest = len(lines) - len(kept)
    return [*kept, f"{rest:,} more {the_rest}."] if rest else kept
