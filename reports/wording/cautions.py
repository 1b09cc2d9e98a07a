"""Warnings about a run: one line each, with the cause and what to do."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..analysis.marks import Player, never_played, players_of
from ..analysis.results import Result
from ..analysis.run_analysis import Analysis
from ..analysis.tuning_parts import BEST, START, part_of
from ..folder.chunks import Chunk, Forfeit
from ..folder.tuning import Tuning
from .digits import counted
from .timing import Timing, unfair_time
from .user_text import printable

MOST_OF_A_KIND = 10
_FORFEIT_CAUSES = {kind.value: kind.cause for kind in Forfeit}
_STRIKES = {
    Forfeit.TIME_OUT.value: ("time-out", "time-outs"),
    Forfeit.ERROR.value: ("crash", "crashes"),
}
_NO_FAIR_SAMPLE = (
    "An exact run plays its deals in order, so a part of it is no fair sample: "
    "its intervals allow any result in the games that are missing."
)


def run_warnings(analysis: Analysis) -> list[str]:
    tuning = analysis.tuning
    players = _tuning_players(analysis.results, tuning) if tuning else players_of(analysis.results)
    timings = [Timing(x.matchup, x.thinking, x.waiting, x.moves, x.games) for x in analysis.results]
    unloaded = [f"Left out: {why}" for why in analysis.manifest.unloaded.values()]
    lines = [
        *first_few(unloaded, "failed to load: `playout summary --roster` lists them"),
        *(_unfinished_tuning(analysis) or partial_run(analysis.results)),
        *damaged_chunks(analysis.left_out),
        *repeated_games(analysis.results),
        *first_few(unfair_time(timings), "players went over their budgets"),
        *retired_bots(players),
        *forfeited_games(players),
        *first_few(analysis.problems, "breakdowns are left out", "breakdown is left out"),
    ]
    return list(dict.fromkeys(lines))


def _tuning_players(results: Sequence[Result], tuning: Tuning) -> list[Player]:
    """Those of each part, labelled to open a sentence. All the settings of a search are one."""
    by_part: dict[tuple[str, int | None], list[Result]] = defaultdict(list)
    for result in results:
        sides = [replace(each, part="") for each in result.matchup.players]
        matchup = result.matchup.with_players(sides)
        by_part[part_of(matchup)].append(replace(result, matchup=matchup))
    names = {BEST: "the best setting", START: "the starting point"}
    players = []
    for (part, stage), its_results in by_part.items():
        where = f"In the {part}" + f" of stage {stage}" * bool(stage and tuning.budgets[1:])
        for player in players_of(its_results):
            who = names.get(player.entry.label, player.entry.label)
            players.append(replace(player, entry=replace(player.entry, label=f"{where}, {who}")))
    return players


def _unfinished_tuning(analysis: Analysis) -> list[str]:
    tuning = analysis.tuning
    if not tuning or (tuning.answer and tuning.answer.part.endswith(f" {len(tuning.budgets)}")):
        return []
    played = sum(result.games for result in analysis.results)
    return [f"This tuning has played {played:,} of {counted(max(tuning.budgets), 'game')} so far."]


def partial_run(results: Sequence[Result]) -> list[str]:
    unfinished = [result for result in results if result.is_partial]
    if not unfinished:
        return []
    planned = sum(result.matchup.games_due for result in results)
    missing = sum(result.matchup.games_due - result.games for result in unfinished)
    lines = [
        f"This is a partial run, with {planned - missing:,} of {counted(planned, 'game')}: "
        "repeat its command with the same --out to finish it."
    ]
    if any(result.matchup.exact and result.games for result in unfinished):
        lines.append(_NO_FAIR_SAMPLE)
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
        f"{result.matchup.title}: {distinct_games(result)}, {_cause_and_cure(result)}."
        for result in results
        if (result.repeats or result.variety.has_run_out) and not result.matchup.game.part
    ]
    return first_few(lines, "matchups repeat their games", "matchup repeats its games")


def _cause_and_cure(result: Result) -> str:
    traits = result.matchup.traits
    if result.repeats:
        return f"so more games add nothing: {traits.variety}"
    cause = f"since each {traits.deal_name} always gives the same ones"
    if not traits.deals:
        return f"{cause}. The verdict is for those {traits.deal_name}s"
    return f"{cause}: --exact gives the exact score, in {counted(2 * traits.deals, 'game')}"


def distinct_games(result: Result) -> str:
    which = "the first " if result.variety.games < result.games else ""
    return (
        f"only {result.distinct_games:,} of {which}{result.variety.games:,} games "
        f"{'was' if result.distinct_games == 1 else 'were'} distinct"
    )


def retired_bots(players: Sequence[Player]) -> list[str]:
    lines = [f"{_who(each)} {retirement_of(each)}." for each in players if each.retired]
    lines = first_few(lines, "bots were retired", "bot was retired")
    if any(side.result.matchup.exact for each in players for side in each.retired):
        lines.append(_NO_FAIR_SAMPLE)
    return lines


def retirement_of(player: Player) -> str:
    matchups = [side.result.matchup for side in player.retired]
    retirements = [each.retirement for each in matchups if each.retirement]
    strikes = Counter[int]()
    for each in retirements:
        strikes[abs(each.forfeit)] += each.strikes
    after = " and ".join(
        f"{count:,} {_STRIKES.get(code, ('fault', 'faults'))[count > 1]}"
        for code, count in sorted(strikes.items())
    )
    where = f" from {len(matchups):,} of {len(player.results):,} matchups"
    unplayed = sum(map(never_played, matchups))
    return (
        f"was retired{where if player.results[1:] else ''} after {after}, and "
        f"{counted(unplayed, 'game')} {'was' if unplayed == 1 else 'were'} never played"
    )


def forfeited_games(players: Sequence[Player]) -> list[str]:
    lines = [
        f"{_who(each)} {forfeits_of(each)}. A forfeit counts as a loss."
        for each in players
        if each.forfeits
    ]
    return first_few(lines, "players forfeited games", "player forfeited games")


def forfeits_of(player: Player) -> str:
    counts = player.forfeits
    causes = ", ".join(f"{games:,} by {cause_of(code)}" for code, games in sorted(counts.items()))
    return f"forfeited {counts.total():,} of {counted(player.games, 'game')} ({causes})"


def cause_of(forfeit: int) -> str:
    return _FORFEIT_CAUSES.get(abs(forfeit), "another fault")


def _who(player: Player) -> str:
    games = {each.matchup.game.label for each in player.results if not each.matchup.game.part}
    return f"{games.pop()}: {player.entry.label}" if len(games) == 1 else player.entry.label


def first_few(lines: Sequence[str], the_rest: str, just_one: str | None = None) -> list[str]:
    """Keeps a sweep of hundreds from burying the other warnings."""
    kept = [printable(line) for line in lines[:MOST_OF_A_KIND]]
    rest = len(lines) - len(kept)
    words = just_one if just_one and rest == 1 else the_rest
    return [*kept, f"{rest:,} more {words}."] if rest else kept
