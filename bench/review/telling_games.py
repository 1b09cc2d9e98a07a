"""Draws a sample of a run's games move by move, and stores them for the report's viewer."""

import contextlib
import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from time import monotonic

from ...kernels.solver.solver import forget_solvers
from ...reports.folder.manifest import Matchup, read_manifest
from ...reports.folder.short_labels import with_short_labels
from ...reports.folder.telling_games import TellingGame, write_telling_games
from ..planning.restoring import restore_lineup
from .loss_sample import Pick, sample_losses
from .past_games import Wanted, past_games
from .replayed import Replayed

_MOST_SETTINGS = 12  # of games; the report draws no more
_MOST_BYTES = 900_000  # in all
_MOST_MOVES = 300  # of a game
# Seconds of play for one setting, going by the stored speeds: for each strategy's first game, and
# for all the others.
_FIRST_SECONDS, _LATER_SECONDS = 2.0, 0.2
_WORTH_WORKERS = 1.0  # seconds of play
# Nothing more is begun after these seconds. They are for what the stored speeds leave out: slow
# loading, and grading.
_LAST_START, _LAST_START_EACH = 8.0, 3.0


def store_telling_games(folder: Path, jobs: int) -> None:
    """Never fails: a game that cannot be read, played again or drawn is left out."""
    with contextlib.suppress(Exception):
        write_telling_games(folder, list(_telling_games(folder, jobs)))
    forget_solvers()  # to make room for the report


def _telling_games(folder: Path, jobs: int) -> Iterator[TellingGame]:
    manifest = with_short_labels(read_manifest(folder))
    by_game: dict[tuple[str, bool], list[Matchup]] = defaultdict(list)
    for matchup in manifest.matchups:
        by_game[matchup.game.key, matchup.exact].append(matchup)
    settings, room = list(by_game.values())[:_MOST_SETTINGS], _MOST_BYTES
    end = monotonic() + _LAST_START
    for done, matchups in enumerate(settings):
        picks = _affordable(sample_losses(folder, matchups, manifest.record == "moves"))
        left, now = len(settings) - done, monotonic()
        until = now + min(2 * (end - now) / (left + 1), _LAST_START_EACH)
        drawn = dict(_drawn(folder, manifest.seed, picks, jobs, until))
        share, kept = room // left, defaultdict(list)
        for number in sorted(drawn):
            if (size := len(drawn[number].to_json())) <= share:
                share, room = share - size, room - size
                kept[drawn[number].subject].append(drawn[number])
        yield from (game for games in kept.values() for game in games)


def _affordable(picks: list[Pick]) -> list[Pick]:
    left, kept = [_FIRST_SECONDS, _LATER_SECONDS], {}
    for pick in picks:
        key = pick.matchup.number, pick.index, pick.matchup.players[pick.side].key
        if pick.seconds <= left[pick.place > 0] and key not in kept:
            left[pick.place > 0] -= pick.seconds
            kept[key] = pick
    return list(kept.values())


def _drawn(
    folder: Path, seed: int, picks: list[Pick], jobs: int, until: float
) -> Iterator[tuple[int, TellingGame]]:
    """With each one's place in `picks`. The first matchup is drawn whatever the time."""
    by_matchup: dict[int, dict[int, Pick]] = defaultdict(dict)
    for number, pick in enumerate(picks):
        by_matchup[pick.matchup.number][number] = pick
    lineup = None
    for own in by_matchup.values():
        matchup = picks[min(own)].matchup
        with contextlib.suppress(Exception):
            earlier, lineup = lineup, restore_lineup(folder, matchup)
            if earlier:  # whose game has its word list, or its compiled rules
                lineup = replace(lineup, game=earlier.game)
            wanted = Wanted(matchup, lineup, sorted({pick.index for pick in own.values()}))
            is_slow = sum(pick.seconds for pick in own.values()) > _WORTH_WORKERS
            with contextlib.redirect_stderr(io.StringIO()):  # the run has shown its bots' faults
                [past] = past_games(folder, seed, [wanted], jobs if is_slow else 1)
            rows = {row["game_index"]: row for row in past.sound().iter_rows(named=True)}
            for number, pick in own.items():
                if pick.index in rows and (not pick.place or monotonic() < until):
                    game = Replayed(seed, matchup, lineup, rows[pick.index], pick.is_judged)
                    yield number, _titled(game.filmed(_MOST_MOVES), pick, rows[pick.index]["turns"])
        if monotonic() > until:
            return


def _titled(game: TellingGame, pick: Pick, turns: int) -> TellingGame:
    labels = [entry.label for entry in pick.matchup.players]
    subject = labels.pop(pick.side)
    verb, word = {1: ("wins", "against"), 0: ("draws", "with"), -1: ("loses", "to")}[pick.outcome]
    title = " ".join([subject, verb, *(f"{word} {other}" for other in labels), f"in {turns:,}"])
    return replace(game, subject=subject, title=title + " move" + "s" * (turns != 1))
