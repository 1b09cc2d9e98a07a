"""Plays from the record of past games. `playout train` makes that record."""

import hashlib
from functools import partial
from pathlib import Path

from ...kernels.errors import InputError
from ...kernels.games.boards.board import Board
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.jit.cache import Tables, cached_tables
from ...kernels.parameters import parameter
from ..player import Policy
from ..strategy import Strategy
from ._database import Database, recover
from ._records import Values, both_place_values, choose_by_record

_SMALLEST_TO_CACHE = 1_000_000  # bytes; a smaller database loads in a moment


class Learner(Strategy[BoardGame]):
    """Moves to the position with the best record so far. Untrained, it plays at random."""

    database: Path | None = parameter(default=None, help="the SQLite file of `playout train`")

    def check(self) -> None:
        if self.database is not None:
            recover(self.database)  # a run is about to copy it

    def policy(self, game: BoardGame) -> Policy:
        game.board.refuse_steal("learner")
        table = Values.with_room(0) if self.database is None else _load(self.database, game)
        for array in table:
            array.flags.writeable = False  # as cached tables are, so one compilation serves both
        return record_policy(game.board, table)


def record_policy(board: Board, table: Values, exploration: float = 0.0) -> Policy:
    choose = partial(choose_by_record, board, both_place_values(board), table, exploration)
    return lambda turn: choose(turn.lanes((turn.view.mine, turn.view.theirs)))


def _load(path: Path, game: BoardGame) -> Values:
    database = Database(path, game)
    database.check()
    stamp = _stamp(path)

    def build() -> Tables:
        table, size = Values.with_room(database.positions()), 0
        for rows in database.records():
            if _stamp(path) != stamp:
                raise InputError(f"{path.name} changed while it was read: try again.")
            table.put(size, rows)
            size += len(rows)
        return table._asdict()

    if path.stat().st_size < _SMALLEST_TO_CACHE:
        return Values(**build())
    with path.open("rb") as file:
        content = hashlib.file_digest(file, "sha256").hexdigest()
    return Values(**cached_tables(__name__, (content,), build))


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size
