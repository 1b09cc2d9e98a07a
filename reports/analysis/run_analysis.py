"""Turns a run folder into the one record that the summary and the report are made from."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import polars as pl

from ..errors import ReportError
from ..folder.chunks import MOST_GAMES, Chunk
from ..folder.lookup import Lookup
from ..folder.manifest import FILE_NAME, Breakdown, Manifest, Matchup, read_manifest
from ..folder.short_labels import with_short_labels
from ..folder.stored_games import find_chunks, read_together, sound_chunks
from ..folder.tuning import Tuning, read_tuning
from .breakdowns import OutcomeCounts
from .claims import claims_of, lead_p_value
from .differences import Field, by_points, paired_differences
from .game_results import GameResults, GameSweep, game_sweeps
from .losses.blunders import read_judged
from .losses.lost_words import MOST_WORDS, Feature, Spellings
from .losses.openings import OpeningTotals
from .results import FEW_GAMES, Result, Totals
from .roster import Roster, roster_of
from .sweeps import as_asked, player_sweeps
from .tournament import tournament
from .tuning_parts import with_roles

_MOST_THREADS = 4  # each holds a chunk
_MOST_TOGETHER = 128  # matchups of few games, read at once
_PAIRING_SHARE = 0.2  # of the time for a game, spent reading its outcome again to pair it


@dataclass(frozen=True)
class Analysis:
    folder: Path
    manifest: Manifest  # as it is stored
    results: tuple[Result, ...]  # in the manifest's order, with short labels
    games: tuple[GameResults, ...]  # of a tuning, only its answer's
    left_out: tuple[Chunk, ...]  # damaged, or repeats of others
    problems: tuple[str, ...]  # why a breakdown could not be made
    game_sweeps: tuple[GameSweep, ...] = ()
    tuning: Tuning | None = None

    @property
    def is_class(self) -> bool:
        """As the roster says, which takes a while to make."""
        players = (each for result in self.results for each in result.matchup.players)
        has_bots = self.manifest.roster or self.manifest.unloaded or any(p.is_bot for p in players)
        return bool(has_bots) and self.roster.is_class

    @cached_property
    def roster(self) -> Roster:
        if self.tuning:
            answer = [result for game in self.games for result in game.ranked]
            return replace(roster_of(self.manifest, answer), is_class=False)
        return roster_of(self.manifest, self.results)


def analyse(folder: Path, progress: Callable[[int, int], None] | None = None) -> Analysis:
    """Reads a run folder, a chunk at a time, and calls `progress(games_read, games_total)`."""
    tuning = read_tuning(folder)
    if tuning and not (folder / FILE_NAME).exists():  # it was stopped before its first game
        manifest = Manifest(tuning.question.get("--seed", 0), "outcomes", ())
    else:
        manifest = read_manifest(folder)
    # Listed once, so that a run in progress gives one consistent picture.
    chunks = {each.number: find_chunks(folder, each) for each in manifest.matchups}
    labelled = with_short_labels(manifest)
    shown = _analyse(folder, with_roles(labelled, tuning) if tuning else labelled, chunks, progress)
    if tuning:
        part = tuning.answer and tuning.answer.part
        games = tuple(each for each in shown.games if each.game.part == part)
        shown = replace(shown, games=games, game_sweeps=(), tuning=tuning)
    return replace(shown, manifest=manifest)


def with_stored_labels(analysis: Analysis) -> Analysis:
    """The same games, which are read again if any label was shortened."""
    if tuple(result.matchup for result in analysis.results) == analysis.manifest.matchups:
        return analysis
    chunks = {result.matchup.number: result.chunks for result in analysis.results}
    return _analyse(analysis.folder, analysis.manifest, chunks, None)


def _analyse(
    folder: Path,
    manifest: Manifest,
    chunks: Mapping[int, Sequence[Chunk]],
    progress: Callable[[int, int], None] | None,
) -> Analysis:
    reading = _Reading(folder, manifest, chunks, progress)
    by_game: dict[tuple[str, bool], list[Matchup]] = defaultdict(list)
    for matchup in manifest.matchups:
        by_game[matchup.game.key, matchup.exact].append(matchup)
    games = tuple(reading.game(matchups) for matchups in by_game.values())
    by_number = {result.matchup.number: result for game in games for result in game.ranked}
    results = tuple(by_number[matchup.number] for matchup in manifest.matchups)
    problems = tuple(dict.fromkeys(reading.problems))
    return Analysis(
        folder, manifest, results, games, tuple(reading.left_out), problems, game_sweeps(games)
    )


class _Reading:
    """The state of one walk through a folder."""

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        chunks: Mapping[int, Sequence[Chunk]],
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self.left_out: list[Chunk] = []
        self.problems: list[str] = []
        self._folder = folder
        self._seed = manifest.seed
        self._chunks = chunks
        self._progress = progress
        self._total = self._stored(manifest.matchups)
        self._read = 0.0
        self._limit = 0  # of `_read`, until the current field is finished
        self._leads: dict[int, float] = {}  # of the current game, as in `Claims`
        self._lookups: dict[str, Lookup] = {}  # only the latest: one may be large
        self._spellings: dict[str, Spellings] = {}  # of that table, by column
        self._openings = OpeningTotals()  # of the current game

    def game(self, matchups: Sequence[Matchup]) -> GameResults:
        by_opponent: dict[str | None, list[Matchup]] = defaultdict(list)
        for matchup in matchups:
            by_opponent[matchup.key[2]].append(matchup)
        first = matchups[0]
        lookup = self._lookup(first.traits.lookup)
        most_games = self._stored(matchups)
        pooled: dict[Breakdown, OutcomeCounts] = {}
        self._leads, self._openings = {}, OpeningTotals()
        fields = [self._field(each, lookup, most_games, pooled) for each in by_opponent.values()]
        hardest = {breakdown: counts.finish() for breakdown, counts in pooled.items()}
        results = [result for field in fields for result in field.ranked]
        claims = claims_of(fields, self._leads)
        rated = tournament(as_asked(results), claims)
        sweeps = player_sweeps(fields, rated, claims, self._seed)
        openings = self._openings.finish(lookup)
        return GameResults(
            first.game,
            first.traits,
            first.exact,
            tuple(fields),
            hardest,
            claims,
            rated,
            sweeps,
            openings,
        )

    def _field(
        self,
        matchups: Sequence[Matchup],
        lookup: Lookup | None,
        most_games: int,
        pooled: dict[Breakdown, OutcomeCounts],
    ) -> Field:
        self._limit += self._stored(matchups)
        pairing = _PAIRING_SHARE if len(matchups) > 1 else 0
        results = []
        for start in range(0, len(matchups), _MOST_TOGETHER):
            batch = matchups[start : start + _MOST_TOGETHER]
            small = [each for each in batch if each.games <= FEW_GAMES]
            chunks = [chunk for each in small for chunk in self._chunks[each.number]]
            read = read_together(chunks, Totals(batch[0], lookup, 0).columns) if small[1:] else {}
            for matchup in batch:
                totals = self._totals(matchup, lookup, most_games, 1 - pairing, read)
                results.append(self._result(totals, pooled))
        results.sort(key=lambda result: -result.score.value if result.score else 1)
        differences = paired_differences(results, lambda games: self._advance(games * pairing))
        in_points = paired_differences(by_points(results), lambda _: None, "points")
        self._advance(self._total)
        return Field(matchups[0].opponent, tuple(results), differences, in_points)

    def _totals(
        self,
        matchup: Matchup,
        lookup: Lookup | None,
        most_games: int,
        share: float,
        read: Mapping[Chunk, pl.DataFrame],
    ) -> Totals:
        """Threads take the chunks in turn, each into sums of its own."""
        threads = min(pl.thread_pool_size(), _MOST_THREADS, self._stored([matchup]) // MOST_GAMES)
        first, *others = parts = [Totals(matchup, lookup, most_games) for _ in range(threads or 1)]
        chunks = sound_chunks(self._chunks[matchup.number], self.left_out, read)
        with ThreadPoolExecutor(len(parts)) if others else nullcontext() as pool:
            while taken := list(islice(chunks, len(parts))):
                list((pool.map if pool else map)(Totals.add, parts, taken, map(read.get, taken)))
                self._advance(sum(chunk.stop - chunk.start for chunk in taken) * share)
        for other in others:
            first.merge(other)
        return first

    def _result(self, totals: Totals, pooled: dict[Breakdown, OutcomeCounts]) -> Result:
        judged = read_judged(self._folder, totals.matchup, totals.chunks)
        result = totals.finish(judged, self._lost_features(totals))
        if totals.openings:
            self._openings.add(totals.matchup, totals.by_opening)
        if (p := lead_p_value(result, totals)) is not None:
            self._leads[result.matchup.number] = p
        for breakdown, reason in totals.unusable.items():
            game = totals.matchup.game.label
            self.problems.append(f'{game}: "{breakdown.title}" is left out, as {reason}.')
        for breakdown, counts in totals.breakdowns.items():
            if breakdown.kind == "hardest" and isinstance(counts, OutcomeCounts) and result.games:
                if breakdown in pooled:
                    pooled[breakdown].merge(counts)
                else:
                    pooled[breakdown] = counts
        return result

    def _lost_features(self, totals: Totals) -> tuple[Feature, ...]:
        """Where a solo game asks for the hardest values of a column of text."""
        for breakdown, counts in totals.breakdowns.items() if totals.unit == 1 else ():
            lookup, name = counts.column.lookup, breakdown.column
            is_text = lookup is not None and lookup.schema[name] == pl.String
            if lookup and is_text and breakdown.kind == "hardest":
                assert isinstance(counts, OutcomeCounts)
                spellings = self._spellings.setdefault(name, Spellings(lookup, name))
                return spellings.features_of(*counts.lost_shares(MOST_WORDS))
        return ()

    def _lookup(self, name: str | None) -> Lookup | None:
        if name and name not in self._lookups:
            try:
                self._lookups, self._spellings = {name: Lookup(self._folder, name)}, {}
            except ReportError as error:  # the scores do not need it
                self.problems.append(str(error))
        return self._lookups.get(name) if name else None

    def _stored(self, matchups: Sequence[Matchup]) -> int:
        return sum(
            chunk.stop - chunk.start for each in matchups for chunk in self._chunks[each.number]
        )

    def _advance(self, games: float) -> None:
        self._read = min(self._read + games, self._limit)
        if self._progress:
            self._progress(int(self._read), self._total)
