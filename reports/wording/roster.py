"""The roster as people read it."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from ..analysis.marks import Player, Side
from ..analysis.roster import Line, Roster
from ..folder.manifest import as_unicode
from .cautions import forfeits_of, retirement_of
from .digits import Shown, counted, time_a_move
from .text_table import NOTHING, TextTable
from .user_text import printable

LEGEND = "A draw counts half, a forfeit is a loss, and each opponent weighs the same."
_HEADINGS = ("Entry", "Strategy", "Status", "Rank", "Score", "Games", "Forfeits", "Time a move")


def rankings(roster: Roster) -> list[tuple[str, str, list[Line]]]:
    """The title, size and lines of each table. There is one, unless the games had other players."""
    ranked = defaultdict(list)
    for line in roster.lines:
        ranked[line.mark.ranking if line.mark.rank else None].append(line)
    unranked = ranked.pop(None, [])
    if len(ranked) < 2:
        return [("Ranking", _size(roster.lines), list(roster.lines))]
    tables = [(f"Ranking in {_games(lines)}", lines) for lines in ranked.values()]
    tables += [("Not ranked", unranked)] if unranked else []
    return [(title, _size(lines), lines) for title, lines in tables]


def roster_table(lines: Sequence[Line]) -> TextTable:
    rows = tuple(
        (Shown(line.submission.name), _code(line), *_marks(line), Shown(problem(line) or ""))
        for line in lines
    )
    return TextTable((*_HEADINGS, "Problem"), rows, text_columns=3, ends_in_text=True)


def narrow_roster(lines: Sequence[Line]) -> tuple[TextTable, list[str]]:
    """For a terminal: one name for each line, and the problems as sentences."""
    rows = tuple((Shown(_name(line)), *_marks(line)) for line in lines)
    problems = [f"{_name(line)}: {text}" for line in lines if (text := problem(line))]
    return TextTable((_HEADINGS[0], *_HEADINGS[2:]), rows), problems


def problem(line: Line) -> str | None:
    """The line that matters most, and after forfeits a caution, which may give their cause."""
    sides = line.player.sides if line.player else ()
    texts = dict.fromkeys(
        [*problems(line)[:1], *[c for side in sides for c in _cautions(side)][:1]]
    )
    return printable(" ".join(" ".join(texts).splitlines())) or None


def problems(line: Line) -> list[str]:
    """The gravest first."""
    player, failures = line.player, line.submission.failures
    if player is None:
        return failures or [line.submission.problem or "It holds no bot."]
    found = [f"It {retirement_of(player)}."] if player.retired else []
    found += [f"It {forfeits_of(player)}."] if player.forfeits else []
    found += dict.fromkeys(each for side in player.sides for each in _cautions(side))
    found += failures
    if not player.games:
        found.append("None of its games has been played yet.")
    elif not player.tests:
        found.append("It played only itself, and so has no rank.")
    elif not line.mark.rank:
        found.append("It did not play the same opponents and games as the rest, so has no rank.")
    return found


def standing(line: Line, roster: Roster) -> str:
    """Such as "Rank 2 of 30, with a score of 61.5% in 2,900 games"."""
    assert line.player
    if line.mark.score is None:
        return "No score yet."
    score = f"score of {_percent(line.mark.score)} in {counted(line.player.games, 'game')}"
    pace = line.player.seconds_per_move
    score += "." if pace is None else f", at {time_a_move(pace)} a move."
    if not line.mark.rank:
        return f"A {score}"
    field = sum(bool(x.mark.rank) and x.mark.ranking == line.mark.ranking for x in roster.lines)
    return f"Rank {line.mark.rank:,} of {field:,}, with a {score}" if field > 1 else f"A {score}"


def results_table(player: Player) -> TextTable:
    """A row for each of its matchups."""
    several = len({side.result.matchup.game.label for side in player.sides}) > 1
    is_solo = not any(side.opponent for side in player.sides)
    rows = []
    for side in player.sides:
        result, (won, drawn, _) = side.result, side.record
        names = [result.matchup.game.label] if several or not side.opponent else []
        if side.opponent:
            itself = f"itself{' (other side)' * side.side}"
            names.append(itself if result.is_self_play else side.opponent.label)
        retired = result.matchup.retirement
        note = "" if not retired else "(this bot retired)" if side.retirement else "(retired)"
        rows.append(
            (
                Shown(": ".join(names), note),
                Shown(_percent((won + drawn / 2) / result.games)) if result.games else NOTHING,
                *(Shown(f"{count:,}") for count in (*side.record, side.forfeits.total())),
            )
        )
    headings = "Game" if is_solo else "Opponent", "Score", "Won", "Drawn", "Lost", "Forfeits"
    return TextTable(headings, tuple(rows))


def _cautions(side: Side) -> tuple[str, ...]:
    return side.result.matchup.players[side.side].cautions


def _marks(line: Line) -> tuple[Shown, ...]:
    if not (player := line.player):
        return Shown(line.status), *[NOTHING] * 5
    return (
        Shown(line.status),
        Shown(f"{line.mark.rank:,}") if line.mark.rank else NOTHING,
        NOTHING if line.mark.score is None else Shown(_percent(line.mark.score)),
        Shown(f"{player.games:,}"),
        Shown(f"{player.forfeits.total():,}"),
        Shown(time_a_move(player.seconds_per_move)),
    )


def _percent(score: float) -> str:
    """Only all and none show as 100% and 0%."""
    return f"{score if score in (0, 1) else min(max(score, 0.001), 0.999):.1%}"


def _name(line: Line) -> str:
    return line.player.entry.label if line.player else line.submission.name


def _code(line: Line) -> Shown:
    """Which of the submission's bots it is."""
    if not line.player:
        return NOTHING
    entry = line.player.entry
    if not entry.is_bot or entry.stored_label != as_unicode(entry.spec):
        return Shown(entry.label)
    file = entry.file.removeprefix(f"{line.submission.path.rstrip('/')}/")
    file = PurePosixPath(file).name if file == entry.file else file
    return Shown(as_unicode(file + entry.name.removeprefix(entry.file) + entry.arguments_text))


def _games(lines: Sequence[Line]) -> str:
    results = lines[0].player.results if lines[0].player else []
    games = {result.matchup.game.label: result.matchup.game.name for result in results}
    return " and ".join(games if len(games) == 1 else dict.fromkeys(games.values()))


def _size(lines: Sequence[Line]) -> str:
    entries = len({line.submission for line in lines})
    results = (result for line in lines if line.player for result in line.player.results)
    partial = "partial run: " * any(result.is_partial for result in results)
    return f"{partial}{entries:,} {'entry' if entries == 1 else 'entries'}"
