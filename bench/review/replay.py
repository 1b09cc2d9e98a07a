"""`playout replay`: one game of a run, from its stored moves, or else from the seed."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import DRAWN, LOST, WON, Deals
from ...kernels.games.objects.object_game import ObjectGame
from ...kernels.single_game import SingleGame
from ...reports.folder.bot_records import read_faults
from ...reports.folder.chunks import Forfeit
from ...reports.folder.manifest import Manifest, Matchup, read_manifest
from ...reports.folder.short_labels import with_short_labels
from ...reports.wording.digits import counted
from ...reports.wording.user_text import printable
from ..planning.restoring import as_played, restore_lineup
from ..playing.lineup import Lineup
from ..screens import screen_for
from ..screens._display import Display
from ..threads import interruptibly
from .past_games import Wanted, past_games

Row = dict[str, Any]


class Replayed:
    """A row that has its moves, and the game that they make."""

    def __init__(self, seed: int, matchup: Matchup, lineup: Lineup, row: Row) -> None:
        self.row, self.screen = row, screen_for(lineup.game)
        deal, self._strategy_seat = divmod(row["game_index"], lineup.game.players)
        labels = [entry.label for entry in (matchup.strategy, matchup.opponent) if entry]
        self.names = labels[::-1] if self._strategy_seat else labels  # in seat order
        self.single = interruptibly(
            SingleGame, lineup.game, Deals(seed ^ matchup.salt, deal, 1, matchup.exact)
        )

    def steps(self) -> Iterator[tuple[int, str]]:
        """Makes each move in turn, and yields its seat and its words."""
        single = self.single
        for stored in self.row["moves"][len(single.moves) :]:
            seat, move = single.seat_to_move, self.screen.stored_move(single, stored)
            said = self.screen.say(single, move)
            if not single.make(move):
                fix = "draw all of its chance from `deals.keys()`"
                if isinstance(single.game, ObjectGame):
                    fix = "if it goes through a set of text, replay it with PYTHONHASHSEED=0"
                raise InputError(
                    f"{single.game.name} refuses move {len(single.moves) + 1} ({said}), which it "
                    f"took before: {fix}."
                )
            yield seat, said

    def finish(self) -> None:
        for _ in self.steps():
            pass

    def result(self) -> str:
        outcome, forfeit = self.row["outcome"], self.row["forfeit"]
        moves = counted(self.row["turns"], "move")
        if forfeit:
            name = self._name(self._strategy_seat ^ (forfeit < 0))
            return f"{name} forfeits by {Forfeit(abs(forfeit)).cause}, after {moves}."
        if not outcome:
            return f"A draw, after {moves}."
        if len(self.names) == 1:
            return f"{self.names[0]} {'wins' if outcome > 0 else 'loses'} in {moves}."
        winner = self._strategy_seat ^ (outcome < 0)
        return f"{self._name(winner)} beats {self._name(1 - winner)} in {moves}."

    def _name(self, seat: int) -> str:
        mark = self.screen.mark(seat)
        return self.names[seat] + f" ({mark})" * bool(mark)


def replay(folder: Path, index: int, number: int | None = None, form: str = "text") -> str | None:
    """Shows the game. Gives a line that says how it differs from its stored row, if it does."""
    manifest = with_short_labels(read_manifest(folder))
    matchup = _find_matchup(folder, manifest, number)
    if not 0 <= index < matchup.games:
        raise InputError(
            f"Matchup {matchup.number} has no game {index}: "
            f"give an --index from 0 to {matchup.games - 1}."
        )
    lineup = restore_lineup(folder, matchup := as_played(folder, matchup, index))
    if form not in (formats := ("text", *screen_for(lineup.game).formats)):
        raise InputError(f"{matchup.game.name} has no format {form!r}: use {' or '.join(formats)}.")
    [past] = past_games(folder, manifest.seed, [Wanted(matchup, lineup, [index])], 1, True)
    row, stored = past.rows.row(0, named=True), next(past.stored.iter_rows(named=True), None)
    if stored and "moves" in stored:
        _tell_kept_fault(folder, matchup, index)
    game = Replayed(manifest.seed, matchup, lineup, row)
    mismatch = (
        _mismatch(stored, row | _refereed(manifest.seed, matchup, lineup, row)) if stored else None
    )
    if form != "text":
        game.finish()
        print(game.screen.export(form, game.single, game.names).rstrip("\n"))
        return mismatch
    show = Display(game.screen, game.names)
    show.line(f"Game {index} of matchup {matchup.number}, {matchup.title}", style="bold")
    if number is None and len(manifest.matchups) > 1:
        show.line(
            f"This is the first of the run's {len(manifest.matchups):,} matchups: "
            "choose another with --matchup."
        )
    _show_moves(game, show)
    if not stored:
        show.line("The run has not stored this game, so there is no row to check it against.")
    elif not mismatch:
        show.line("This matches the stored row.", style="green")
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


def _show_moves(game: Replayed, show: Display) -> None:
    single = game.single
    if single.moves:
        show.line("The deal opens: ", ", ".join(game.screen.opening(single)))
    show.position(single, None)
    for seat, said in game.steps():
        show.move(single, seat, said)
        show.position(single, None)
    show.line(game.result(), " ", game.screen.ending(single), style="bold")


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
