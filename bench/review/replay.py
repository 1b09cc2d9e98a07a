"""`playout replay`: one game of a run, from its stored moves, or else from the seed."""

import contextlib
import sys
from pathlib import Path

from rich.text import Text

from ...kernels.errors import InputError
from ...kernels.game import DRAWN, LOST, WON
from ...reports.folder.bot_records import read_faults
from ...reports.folder.chunks import Forfeit
from ...reports.folder.judged_moves import judged_games
from ...reports.folder.manifest import Manifest, Matchup, read_manifest
from ...reports.folder.short_labels import with_short_labels
from ...reports.wording.user_text import printable
from ..planning.restoring import as_played, restore_lineup
from ..playing.lineup import Lineup
from ..screens import screen_for
from ..screens._display import Display
from .grades import is_quick_to_grade
from .past_games import Wanted, past_games
from .replayed import Replayed, Row


def replay(
    folder: Path,
    index: int,
    number: int | None = None,
    form: str = "text",
    every_board: bool = False,
) -> str | None:
    """Shows the game. Gives a line that says how it differs from its stored row, if it does."""
    manifest = with_short_labels(read_manifest(folder))
    matchup = _find_matchup(folder, manifest, number)
    if not 0 <= index < matchup.games:
        raise InputError(
            f"Matchup {matchup.number} has no game {index}: "
            f"give an --index from 0 to {matchup.games - 1}."
        )
    lineup = restore_lineup(folder, matchup := as_played(folder, matchup, index))
    if form not in (formats := ("text", "html", *screen_for(lineup.game).formats)):
        raise InputError(f"{matchup.game.name} has no format {form!r}: use {' or '.join(formats)}.")
    [past] = past_games(folder, manifest.seed, [Wanted(matchup, lineup, [index])], 1, True)
    row, stored = past.rows.row(0, named=True), next(past.stored.iter_rows(named=True), None)
    if stored and "moves" in stored:
        _tell_kept_fault(folder, matchup, index)
    mismatch = (
        _mismatch(stored, row | _refereed(manifest.seed, matchup, lineup, row)) if stored else None
    )
    if form not in ("text", "html"):
        game = Replayed(manifest.seed, matchup, lineup, row)
        game.finish()
        print(game.screen.export(form, game.single, game.names).rstrip("\n"))
        return mismatch
    can_grade = is_quick_to_grade(lineup.game) or judged_games(folder, matchup) > 0
    game = Replayed(manifest.seed, matchup, lineup, row, can_grade)
    heading = f"Game {index} of matchup {matchup.number}, {matchup.title}"
    check = "This matches the stored row."
    if not stored:
        check = "The run has not stored this game, so there is no row to check it against."
    if form == "html":
        from ...reports.output.viewer import game_page

        with contextlib.redirect_stdout(sys.stderr):  # a game's own code may print
            filmed = game.filmed()
        print(game_page(folder, filmed, heading, mismatch or check))
        return mismatch
    show = Display(game.screen, game.names)
    show.line(heading, style="bold")
    if number is None and len(manifest.matchups) > 1:
        show.line(
            f"This is the first of the run's {len(manifest.matchups):,} matchups: "
            "choose another with --matchup."
        )
    _show_moves(game, show, every_board)
    if not mismatch:
        show.line(check, style="green" if stored else "")
    return mismatch


def _tell_kept_fault(folder: Path, matchup: Matchup, index: int) -> None:
    """Stored moves run no bot, so what went wrong comes from the run's record."""
    for name in {entry.name for entry in (matchup.strategy, matchup.opponent) if entry}:
        for fault in read_faults(folder, name):
            if (fault.matchup, fault.game_index) == (matchup.number, index):
                print(*map(printable, fault.detail.splitlines()), sep="\n", file=sys.stderr)


def _refereed(seed: int, matchup: Matchup, lineup: Lineup, row: Row) -> Row:
    """What the rules make of a row's moves."""
    game = Replayed(seed, matchup, lineup, row)
    game.finish()
    for_first = {WON: 1, LOST: -1, DRAWN: 0}.get(game.single.status)
    outcome = for_first and for_first * (1 if row.get("strategy_first", True) else -1)
    return {"turns": len(game.single.moves)} | ({} if row["forfeit"] else {"outcome": outcome})


def _show_moves(game: Replayed, show: Display, every_board: bool) -> None:
    """The boards that matter are the last, and the one on which the game was thrown away."""
    single, solve = game.single, ""
    if opening := game.opening():
        show.line(opening)
    turning = game.thrown.grade.turn if game.thrown else None
    if every_board or (turning == len(single.moves)):
        show.position(single, None)
    for move in game.steps():
        number = len(single.moves)
        remark = Text(f"  [{move.grade}]" * bool(move.grade), "dim")
        if move.is_mistake:
            best = printable(f"; best: {move.best}") * bool(move.best)
            remark = Text(f"  [mistake: {move.grade}{best}]", "bold red")
        show.move(single, move.seat, move.said, remark)
        solve = move.solve if number - 1 == turning else solve
        if every_board or number == turning:
            show.position(single, None)
    if not every_board:
        show.position(single, None)
    show.line(game.result(), style="bold")
    if verdict := game.verdict():
        show.line(verdict)
    if solve:
        show.line("To study that position: ", solve)


def _find_matchup(folder: Path, manifest: Manifest, number: int | None) -> Matchup:
    for matchup in manifest.matchups:
        if number in (None, matchup.number):
            return matchup
    raise InputError(
        f"{folder} has no matchup {number}: give a --matchup from 0 to "
        f"{len(manifest.matchups) - 1}, as `playout summary --format csv` lists them."
    )


def _mismatch(stored: Row, replayed: Row) -> str | None:
    differences = [
        f"{name} is {replayed[name]} here and {value} there"
        for name, value in stored.items()
        if name in replayed and replayed[name] != value
    ]
    if not differences:
        return None
    timed_out = Forfeit.TIME_OUT in (abs(stored["forfeit"]), abs(replayed["forfeit"]))
    cause = (
        "A time-out depends on the machine and its load."
        if timed_out
        else "A bot may use unseeded chance or remember earlier games, or the folder has changed."
    )
    return f"Mismatch: this game differs from the stored row: {'; '.join(differences)}. {cause}"
