"""The tables that people read, as text, for the terminal, Markdown and HTML alike."""

from collections.abc import Callable, Sequence

from ..analysis.breakdowns import ByValue
from ..analysis.game_results import GameResults
from ..analysis.losses.blunders import Judged
from ..analysis.marks import never_played
from ..analysis.results import Result
from ..folder.manifest import Breakdown
from .digits import Shown, counted, number, percent, roughly, time_a_move
from .text_table import NOTHING, TextTable


def players(result: Result) -> str:
    strategy, opponent = result.matchup.strategy, result.matchup.opponent
    return f"{strategy.label} vs {opponent.label}" if opponent else strategy.label


def size_of(game: GameResults) -> str:
    """How many games the table stands on."""
    results = game.ranked
    played = sum(result.games for result in results)
    if any(result.is_partial for result in results):
        planned = sum(max(result.games, result.matchup.games_due) for result in results)
        return f"partial run: {played:,} of {counted(planned, 'game')}"
    if unplayed := sum(never_played(result.matchup) for result in results):
        return f"{counted(played, 'game')}, and {unplayed:,} never played"
    if len(results) > 1 and len({result.games for result in results}) == 1:
        size = f"{counted(results[0].games, 'game')} each"
    else:
        size = counted(played, "game")
    size += ", every deal once" * game.exact
    return f"{size}, {' '.join(time.option)}" if (time := results[0].matchup.time) else size


def ranking_table(
    game: GameResults, *, detailed: bool = False, most: int | None = None
) -> TextTable:
    """Leaves out the columns with nothing to say. `detailed` swaps the time for the counts."""
    results = game.ranked
    has_draws = not game.is_solo or any(result.draws for result in results)
    columns: dict[str, Callable[[Result], Shown]] = {}
    columns["Strategy" if game.is_solo else "Matchup"] = lambda each: Shown(players(each))
    columns["Score" if has_draws else "Win rate"] = lambda each: (
        percent(each.score) if each.score else NOTHING
    )
    if not game.is_solo:
        columns["Elo"] = lambda each: number(each.elo, sign="+") if each.elo else NOTHING
    if game.traits.points:
        columns["Points"] = lambda each: number(each.points) if each.points else NOTHING
    if len({each.games for each in results}) > 1 or any(each.is_short for each in results):
        columns["Games"] = _games
    if detailed:
        columns["Won"] = lambda each: Shown(f"{each.wins:,}")
        if has_draws:
            columns["Drawn"] = lambda each: Shown(f"{each.draws:,}")
        columns["Lost"] = lambda each: Shown(f"{each.losses:,}")
    if any(result.forfeits for result in results):
        columns["Forfeits"] = lambda each: _both(
            each, f"{each.own_forfeits:,}", f"{each.opponent_forfeits:,}"
        )
    if not detailed:
        columns["Time a move"] = _time_a_move
    rows = tuple(tuple(cell(result) for cell in columns.values()) for result in results[:most])
    return TextTable(tuple(columns), rows, left_out=len(results) - len(rows))


def settings_table(results: Sequence[Result], heading: str, measure: str = "Score") -> TextTable:
    """Results at many settings of one game."""
    has_points = results[0].matchup.traits.points
    rows = tuple(
        (
            Shown(f"{each.matchup.game.label}: {players(each)}"),
            percent(each.score) if each.score else NOTHING,
            *[number(each.points) if each.points else NOTHING] * has_points,
            _games(each),
        )
        for each in results
    )
    return TextTable((heading, measure, *["Points"] * has_points, "Games"), rows)


def _games(result: Result) -> Shown:
    if result.is_partial:
        return Shown(f"{result.games:,}", f"of {result.matchup.games_due:,}")
    return Shown(f"{result.games:,}", "(retired)" if result.matchup.retirement else "")


def differences_table(
    game: GameResults, *, points: bool = False, most: int | None = None
) -> TextTable:
    rows: list[tuple[Shown, ...]] = []
    left_out = 0
    for field in game.fields:
        against = f"against {field.opponent.label}" if field.opponent else ""
        for each in field.point_differences if points else field.differences:
            if len(rows) == most:
                left_out += 1
                continue
            verdict = "clear" if each.is_clear else "level" if each.gap.is_exact else "too close"
            if each.ahead.repeats or each.behind.repeats:
                verdict = "repeats"
            ahead, behind = each.ahead.matchup.strategy, each.behind.matchup.strategy
            names = Shown(f"{ahead.label} over {behind.label} {against}".rstrip())
            gap = number(each.gap) if points else percent(each.gap, "")
            rows.append((names, gap, Shown(verdict), Shown(f"{each.games:,}")))
    unit = "points a game" if points else "percentage points"
    return TextTable(
        ("Comparison", f"Gap in {unit}", "Verdict", "Games"), tuple(rows), left_out=left_out
    )


def hardest_table(breakdown: Breakdown, hardest: ByValue) -> TextTable:
    """Counts, with no interval: the lowest of thousands of scores are lower than the truth."""
    counts = ["games", "wins", "draws"] if hardest.rows["draws"].sum() else ["games", "wins"]
    rows = tuple(
        (Shown(str(value)), *(Shown(f"{count:,}") for count in numbers))
        for value, *numbers in hardest.rows.select("value", *counts).iter_rows()
    )
    return TextTable((capitalized(breakdown.label), *map(capitalized, counts)), rows)


def hardest_for_each_table(breakdown: Breakdown, results: Sequence[Result]) -> TextTable:
    rows = tuple(
        (
            Shown(players(result)),
            Shown(", ".join(str(value) for value in hardest.rows["value"])),
            Shown(f"{hardest.never_scored:,}", f"of {hardest.values_met:,}"),
        )
        for result in results
        if (hardest := result.by_value.get(breakdown))
    )
    return TextTable(("Strategy", "Hardest", "Always lost"), rows, text_columns=2)


def blunder_table(game: GameResults) -> TextTable:
    rows = tuple(
        (
            Shown(f"{side.player.label} vs {other.player.label}{_which_side(result, side)}"),
            percent(side.rate) if side.rate else NOTHING,
            Shown(f"{side.wins_thrown:,}"),
            Shown(f"{side.blunders - side.wins_thrown:,}"),
            Shown(f"{side.moves:,}"),
            Shown(f"{side.games:,}"),
        )
        for result in game.ranked
        for side, other in zip(result.judged, result.judged[::-1], strict=True)
    )
    return TextTable(("Judged", "Blunder rate", "Wins lost", "Draws lost", "Moves", "Games"), rows)


def speed_table(game: GameResults) -> TextTable:
    rows = tuple(
        (
            Shown(players(result)),
            Shown(roughly(result.games_per_second)) if result.games_per_second else NOTHING,
            _time_a_move(result),
        )
        for result in game.ranked
    )
    return TextTable(
        ("Strategy" if game.is_solo else "Matchup", "Games a second", "Time a move"), rows
    )


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _which_side(result: Result, side: Judged) -> str:
    """Tells apart the two rows of a strategy that played itself."""
    return " (other side)" if result.is_self_play and side is not result.judged[0] else ""


def _time_a_move(result: Result) -> Shown:
    own, opponent = result.seconds_per_move, result.opponent_seconds_per_move
    # Beside a plain bot, a compiled strategy is timed a move at a time.
    sides = zip(result.matchup.players, (own, opponent), strict=False)
    floor = 1e-6 if any(each.is_bot and (pace or 0) > 1e-6 for each, pace in sides) else 1e-9
    times = time_a_move(own, floor), time_a_move(opponent, floor)
    return _both(result, *times) if result.games else NOTHING


def _both(result: Result, own: str, opponent: str) -> Shown:
    return Shown(own, f"vs {opponent}" if result.matchup.opponent else "")
