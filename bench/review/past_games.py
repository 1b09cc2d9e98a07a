"""A run's games with their moves: the stored ones, or else played again from the seed."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ...kernels.errors import InputError
from ...reports.folder.manifest import Matchup
from ...reports.folder.stored_games import read_rows
from ..playing.lineup import Lineup
from ..playing.task import TaskResult
from ..supervision.fault_log import FaultLog
from ..supervision.retirement import grounds
from ..workers.backlog import Backlog, Pending
from ..workers.local import local_pool
from ..workers.scheduler import Scheduler, passing_store


class Wanted(NamedTuple):
    matchup: Matchup
    lineup: Lineup
    indexes: Sequence[int]  # in order


class PastGames(NamedTuple):
    rows: pl.DataFrame  # as `--record moves` stores them
    stored: pl.DataFrame  # those that the run has

    def sound(self) -> pl.DataFrame:
        """The rows that agree with the stored ones."""
        shared = [name for name, kind in self.stored.schema.items() if not kind.is_nested()]
        return self.rows.join(self.stored, on=shared, how="semi", maintain_order="left")


def past_games(
    folder: Path,
    seed: int,
    wanted: list[Wanted],
    jobs: int,
    tell_faults: bool = False,
    afresh: bool = False,  # play even those whose moves are stored
) -> list[PastGames]:
    wanted = [_before_retirement(each) for each in wanted]
    stored = [read_rows(folder, each.matchup, each.indexes) for each in wanted]
    backlog = Backlog(
        _pending(each)
        for each, rows in zip(wanted, stored, strict=True)
        if afresh or "moves" not in rows.columns or len(rows) < len(each.indexes)
    )
    told = {index for each in wanted for index in each.indexes} if tell_faults else ()
    again: dict[int, list[pl.DataFrame]] = defaultdict(list)

    def keep(number: int, done: TaskResult) -> None:
        again[number].append(pl.read_parquet(done.path.read_bytes()))

    with passing_store(seed, "moves", keep) as store:
        Scheduler(store, backlog, local_pool(jobs), fault_log=FaultLog(games=told)).play()
    return [
        PastGames(
            pl.concat(again.get(each.matchup.number, [rows]))
            .filter(pl.col("game_index").is_in(list(each.indexes)))
            .sort("game_index"),
            rows,
        )
        for each, rows in zip(wanted, stored, strict=True)
    ]


def _before_retirement(wanted: Wanted) -> Wanted:
    if not (retirement := wanted.matchup.retirement) or not wanted.indexes:
        return wanted
    if not (indexes := [index for index in wanted.indexes if index < retirement.games]):
        raise InputError(
            f"Game {wanted.indexes[0]} was never played, since its matchup ended after "
            f"{grounds(retirement)}: give an --index from 0 to {retirement.games - 1}."
        )
    return wanted._replace(indexes=indexes)


def _pending(wanted: Wanted) -> Pending:
    """Whole pairs are played."""
    players, gaps = wanted.lineup.game.players, list[tuple[int, int]]()
    for start in dict.fromkeys(index - index % players for index in wanted.indexes):
        gaps.append((gaps.pop()[0] if gaps and gaps[-1][1] == start else start, start + players))
    return Pending(wanted.matchup.number, wanted.lineup, wanted.matchup.exact, gaps)
