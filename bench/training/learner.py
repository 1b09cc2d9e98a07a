"""Trains `learner`: play a batch, count it in the records, and now and then measure and save."""

import threading
from contextlib import redirect_stderr
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import psutil

from ...kernels.errors import InputError
from ...kernels.game import Deals
from ...kernels.games.boards.board_game import BoardGame
from ...reports.output import learning_curve
from ...reports.output.learning_curve import Evaluation, History, Training
from ...strategies.boards._database import Database, write_records
from ...strategies.boards._records import Records, Values
from ...strategies.boards.learner import Learner, record_policy
from ...strategies.search.random import Random
from ...strategies.strategy import Strategy
from ..playing.lineup import Lineup
from ..playing.match import Match
from ..playing.referee import Played, Stopped, joined
from ..progress import Progress, waiting
from ..supervision.fault_log import FaultLog
from ..supervision.faults import Incidents
from ..supervision.retirement import Standing, grounds, remedy
from ..threads import interruptibly
from . import Trained, TrainingRequest

SELF_PLAY_EXPLORATION = 0.2  # the share of moves made at random
# Both are past any run's deals, so that no benchmark replays a game that was learnt from.
_FIRST_TRAINING_DEAL, _FIRST_EVALUATION_DEAL = 2**50, 2**60
_MOST_PAIRS_A_BATCH = 1024
_EVALUATIONS = 20  # in a training, evenly spaced; a new file gets more at its start
_EVALUATION_PAIRS = 5_000
_CHUNK_GAMES, _CHUNK_SECONDS = 250_000, 10.0
_BYTES_TO_GROW = 80  # of memory for each record, when the table moves to a larger one


def train(request: TrainingRequest) -> Trained:
    game, strategy = request.game, request.strategy
    assert isinstance(game, BoardGame) and isinstance(strategy, Learner)
    if (path := strategy.database) is None:
        raise InputError(
            'learner needs a file for what it learns: write "learner(database=bot.sqlite)".'
        )
    # Beside a bot, the working folder and the standard streams may be the bot's.
    place, page = path.absolute() if request.guard else path, f"{path.name}.html"
    stderr = request.guard.streams.real_stderr if request.guard and request.guard.streams else None
    database, stop = Database(place, game), threading.Event()
    try:
        opponents = waiting("Getting ready", _evaluation_matches, request, stop)
        with database.held():
            with Progress("Training", request.games, "games", stream=stderr) as progress:
                session = interruptibly(_Session, request, database, opponents, stop)
                interruptibly(session.run, progress)
            history = _history(database, path, game)
            learning_curve.write_report(history, place.with_name(page))
    except KeyboardInterrupt:
        stop.set()
        raise KeyboardInterrupt(
            f"Stopped. {path} keeps what was saved: train again to continue."
        ) from None
    except MemoryError:
        raise InputError(
            f"There is not enough memory for more positions. {path} keeps what was saved: "
            "free some memory to train further."
        ) from None
    return Trained(learning_curve.sentences(history), path.with_name(page))


def _evaluation_matches(request: TrainingRequest, stop: threading.Event) -> dict[str, Match]:
    """`random` is always one, so that all trainings share a measure. The teacher comes last."""
    opponents: dict[str, Strategy[Any]] = {"random": Random()}
    if request.opponent is not None and request.opponent_spec is not None:
        opponents[request.opponent_spec] = request.opponent
    return {
        label: Match(Lineup(request.game, (Learner(), opponent)), stop, request.guard)
        for label, opponent in opponents.items()
    }


class _Session:
    """One training. What it learns depends on the file and the request, never on the clock."""

    def __init__(
        self,
        request: TrainingRequest,
        database: Database,
        matches: dict[str, Match],
        stop: threading.Event,
    ) -> None:
        assert isinstance(request.game, BoardGame)
        self._request, self._game, self._database = request, request.game, database
        self._matches, self._stop, self._fault_log = matches, stop, FaultLog()
        self._standing, self._met = Standing(), 0  # a bot's strikes, and its games
        self._is_self_play = request.opponent is None
        self._exploration = SELF_PLAY_EXPLORATION if self._is_self_play else 0.0
        self._lessons = [*matches.values()][-1]
        if self._is_self_play:
            self._lessons = Match(Lineup(self._game, (Learner(), Learner())), stop)
        self._records = Records(self._game.board, database.positions() * 5 // 4)
        for rows in database.records():
            self._records.put(rows)
        totals = "SELECT coalesce(max(training), 0) + 1, coalesce(sum(games), 0) FROM trainings"
        [(self._number, self._before)] = database.query(totals)
        self._started = datetime.now(UTC).isoformat(timespec="seconds")
        self._games = self._before  # in the file's whole life
        self._evaluations: list[tuple[Any, ...]] = []  # not saved yet

    def run(self, progress: Progress) -> None:
        end = self._before + self._request.games
        spacing = 2 * -(-self._request.games // (2 * _EVALUATIONS))
        self._evaluate()
        evaluated = saved = self._games
        saved_at = monotonic()
        while self._games < end:
            due = min(end, evaluated + min(spacing, max(evaluated, 1000)))
            self._learn(due)
            if self._games == due:
                self._evaluate()
                evaluated = due
            progress.update(self._games - self._before, note=f"{self._records.size:,} positions")
            # A save copies the file, so chunks grow with it.
            scale = max(1.0, self._records.size / 10_000_000)
            played = (self._games - saved) / _CHUNK_GAMES, (monotonic() - saved_at) / _CHUNK_SECONDS
            if self._games == end or max(played) >= scale:
                self._save()
                saved, saved_at = self._games, monotonic()
                spare = psutil.virtual_memory().available
                if self._games < end and spare < self._records.size * _BYTES_TO_GROW:
                    raise MemoryError

    def _table(self) -> Values:
        """Read-only views, for which the kernel is already compiled."""
        views = [array.view() for array in self._records.table]
        for view in views:
            view.flags.writeable = False
        return Values(*views)

    def _learn(self, until: int) -> None:
        """A batch plays by the records as they were before it, so early batches are small."""
        pairs = min(8 + self._games // 200, _MOST_PAIRS_A_BATCH, (until - self._games) // 2)
        match = self._lessons
        for player in match.players[: 1 + self._is_self_play]:
            player.policy = record_policy(self._game.board, self._table(), self._exploration)
        deals = Deals(self._request.seed, _FIRST_TRAINING_DEAL + self._games // 2, pairs)
        rows = self._play(match, deals)
        assert rows.moves is not None
        columns = match.settled(rows.columns)
        outcomes = np.where(columns["strategy_first"], columns["outcome"], -columns["outcome"])
        self._records.learn(rows.moves, columns["turns"], outcomes)
        self._games += 2 * pairs

    def _evaluate(self) -> None:
        for label, match in self._matches.items():
            pairs = _EVALUATION_PAIRS
            if label != "random":  # it may be slow, so it gets a fifth as many games as training
                pairs = min(pairs, max(50, self._request.games // (10 * _EVALUATIONS)))
            match.players[0].policy = record_policy(self._game.board, self._table())
            first = _FIRST_EVALUATION_DEAL + self._games * _EVALUATION_PAIRS
            rows = self._play(match, Deals(self._request.seed, first, pairs))
            half_points = match.settled(rows.columns)["outcome"].reshape(-1, 2).sum(axis=1) + 2
            tally = np.bincount(half_points, minlength=5).tolist()
            self._evaluations.append((self._number, self._games, label, *tally))

    def _play(self, match: Match, deals: Deals) -> Played:
        """A bot's faults are told as in a run. Once it is retired, there is nothing to learn."""
        guard, opponent = self._request.guard, self._request.opponent
        if not (guard and guard.streams and opponent and match is [*self._matches.values()][-1]):
            return match.play(deals, True)
        parts = []
        while deals.count:
            parts.append(played := match.play(deals, True))
            incidents, guard.incidents = guard.incidents, Incidents()
            guard.rulings.too_wide.clear()
            games = range(2 * deals.first, 2 * deals.first + len(played))
            with redirect_stderr(guard.streams.real_stderr):
                self._fault_log.record(0, (Learner(), opponent), games, incidents)
            self._standing.add(self._met, self._met + len(played), incidents.strikes)
            self._met += len(played)
            if retirement := self._standing.retirement:
                raise InputError(
                    f"{opponent.name} cannot go on after {grounds(retirement)}: "
                    f"{remedy(retirement)}. What was saved is kept."
                )
            deals = replace(deals, first=games.stop // 2, count=deals.count - len(played) // 2)
        return joined(parts)

    def _save(self) -> None:
        request = self._request
        how = request.opponent_spec, self._game.opening, self._exploration, str(request.seed)
        with self._database.saving() as connection:
            write_records(connection, self._records.changed())
            connection.execute(
                "INSERT OR REPLACE INTO trainings VALUES (?, ?, ?, ?, ?, ?, ?)",
                (self._number, self._started, *how, self._games - self._before),
            )
            connection.executemany(
                "INSERT INTO evaluations VALUES (?, ?, ?, ?, ?, ?, ?, ?)", self._evaluations
            )
            if self._stop.is_set():
                raise Stopped
        self._evaluations.clear()


def _history(database: Database, path: Path, game: BoardGame) -> History:
    trainings = database.query(
        "SELECT started, opponent, opening, seed, games FROM trainings ORDER BY training"
    )
    evaluations = database.query(
        "SELECT trained_games, e.opponent, opening, pairs_0, pairs_1, pairs_2, pairs_3, pairs_4 "
        "FROM evaluations AS e JOIN trainings USING (training) ORDER BY e.rowid"
    )
    board = game.board
    return History(
        file=str(path),
        game=f"{game.name}, {board.columns} x {board.rows}, {board.in_a_row} in a row",
        positions=database.positions(),
        trainings=tuple(Training(*row) for row in trainings),
        evaluations=tuple(Evaluation(row[0], row[1], row[2], row[3:]) for row in evaluations),
    )
