"""The learner's SQLite file. docs/learner.md gives the format.

The file is never written in place: a save changes a copy, which then takes its name. So at every
moment, even after a kill, the one file holds a whole state that a run can copy byte for byte.
"""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from filelock import FileLock, Timeout

from ...kernels.errors import InputError
from ...kernels.games.boards.board_game import BoardGame

if TYPE_CHECKING:
    import polars as pl

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"PlLr")
_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE settings (
    game TEXT NOT NULL, columns INTEGER NOT NULL, rows INTEGER NOT NULL, in_a_row INTEGER NOT NULL
);
CREATE TABLE positions (
    board_id TEXT PRIMARY KEY, wins INTEGER NOT NULL, draws INTEGER NOT NULL,
    losses INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE trainings (
    training INTEGER PRIMARY KEY, started TEXT NOT NULL, opponent TEXT, opening INTEGER NOT NULL,
    exploration REAL NOT NULL, seed TEXT NOT NULL, games INTEGER NOT NULL
);
CREATE TABLE evaluations (
    training INTEGER NOT NULL REFERENCES trainings, trained_games INTEGER NOT NULL,
    opponent TEXT NOT NULL, pairs_0 INTEGER NOT NULL, pairs_1 INTEGER NOT NULL,
    pairs_2 INTEGER NOT NULL, pairs_3 INTEGER NOT NULL, pairs_4 INTEGER NOT NULL
);
"""
# A draft that fails is thrown away, so it needs no journal. The cache is in kilobytes.
_DRAFT_SETTINGS = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000"
_ROWS_A_READ = 50_000
_ROWS_A_STATEMENT = 200  # four values each, and older SQLites take at most 999
_SIDE_FILES = "-journal", "-wal"


class Database:
    """One learner's file, for one board."""

    def __init__(self, path: Path, game: BoardGame) -> None:
        game.board.refuse_steal("learner")
        self._path, self._name = path.resolve(), path.name
        self._draft = self._path.with_name(f".{self._path.name}.saving")
        self._board = game.board
        self._settings = game.name, game.board.columns, game.board.rows, game.board.in_a_row

    def check(self) -> None:
        """Refuses a file that this board's learner cannot use."""
        if not self._path.is_file():
            raise InputError(f"There is no file {self._path}: make it with `playout train`.")
        if self.query("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise self._not_ours()
        if (version := self.query("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
            raise InputError(
                f"{self._name} has format {version}, and this Playout reads format "
                f"{FORMAT_VERSION}: upgrade Playout."
            )
        stored = self.query("SELECT game, columns, rows, in_a_row FROM settings")
        if len(stored) != 1:
            raise self._damaged("its settings are missing")
        if stored[0] != self._settings:
            raise InputError(
                f"{self._name} was made for {_in_words(*stored[0])}, not for "
                f"{_in_words(*self._settings)}: play that game, or name another database."
            )

    def query(self, statement: str) -> list[Any]:
        with self._reading() as connection:
            return connection.execute(statement).fetchall()

    def positions(self) -> int:
        return int(self.query("SELECT count(*) FROM positions")[0][0])

    def records(self) -> Iterator[pl.DataFrame]:
        """The table of positions, a part at a time."""
        import polars as pl

        # One CSV text for many rows is several times faster than a Python tuple for each.
        statement = f"""
            SELECT CAST(group_concat(board_id || ',' || wins || ',' || draws || ',' || losses,
                                     char(10)) AS BLOB), max(board_id)
            FROM (SELECT * FROM positions WHERE board_id > ? ORDER BY 1 LIMIT {_ROWS_A_READ})
        """
        counts = dict.fromkeys(["wins", "draws", "losses"], pl.Int64())
        schema = pl.Schema({"board_id": pl.Int128()} | counts)
        is_id = pl.col("board_id") < pl.lit(3**self._board.cells, pl.Int128)
        sound = (pl.all_horizontal(pl.all() >= 0) & is_id).all(ignore_nulls=False)
        last = ""
        with self._reading() as connection:
            while (part := connection.execute(statement, [last]).fetchone())[0]:
                text, last = part
                try:
                    rows = pl.read_csv(text, has_header=False, schema=schema)
                except pl.exceptions.PolarsError:
                    rows = None
                if rows is None or not rows.select(sound).item():
                    raise self._damaged("a position has an impossible ID or count")
                yield rows

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other trainings out, and makes the file if there is none. Needed for `saving`."""
        path = self._path
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file: give the path of a database.")
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent}: make it, or check the path.")
        is_new = not path.exists() or not path.stat().st_size
        if not is_new:
            self.check()
        if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise InputError(f"Cannot write {path}: make it and its folder writable.")
        lock = FileLock(path.with_name(f".{path.name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another training is using {self._name}: let it finish, or name another database."
            ) from None
        try:
            if not path.exists() or not path.stat().st_size:
                with self.saving() as connection:
                    connection.executescript(_SCHEMA)
                    connection.execute("INSERT INTO settings VALUES (?, ?, ?, ?)", self._settings)
            self.check()
            yield
        finally:
            with suppress(OSError):
                self._draft.unlink()
            lock.release()

    @contextmanager
    def saving(self) -> Iterator[sqlite3.Connection]:
        """What is written through this connection is stored all together, or not at all."""
        try:
            self._draft.unlink(missing_ok=True)
            if self._path.exists():
                recover(self._path)
                shutil.copy(self._path, self._draft)
            with closing(sqlite3.connect(self._draft)) as connection:
                connection.executescript(_DRAFT_SETTINGS)
                yield connection
                connection.commit()
            with self._draft.open("r+b") as file:
                os.fsync(file.fileno())
            self._draft.replace(self._path)
        except (OSError, sqlite3.OperationalError) as error:
            raise InputError(
                f"Cannot save {self._name} ({getattr(error, 'strerror', None) or error}): free "
                "some space, as a save needs room for a second copy. What was saved before is kept."
            ) from None
        except sqlite3.DatabaseError as error:
            raise self._damaged(str(error)) from None

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        # "Immutable" needs no lock and no side file, so a read-only folder will do.
        try:
            with _opened(self._path, "mode=ro&immutable=1") as connection:
                yield connection
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_CANTOPEN:
                raise InputError(f"Cannot read {self._path}: check its permissions.") from None
            raise (
                self._not_ours() if code == sqlite3.SQLITE_NOTADB else self._damaged(str(error))
            ) from None

    def _not_ours(self) -> InputError:
        return InputError(
            f"{self._name} is not a learner's database: name one that `playout train` made, "
            "or train a new file."
        )

    def _damaged(self, reason: str) -> InputError:
        return InputError(f"{self._name} is damaged ({reason}): restore it, or train a new file.")


def write_records(connection: sqlite3.Connection, rows: pl.DataFrame) -> None:
    """In the table's own order, so that each page is visited once."""
    for part in rows.sort("board_id").iter_slices(_ROWS_A_STATEMENT * 100):
        columns = [column.to_list() for column in part]
        for first in range(0, len(part), _ROWS_A_STATEMENT):
            count = min(_ROWS_A_STATEMENT, len(part) - first)
            values: list[Any] = [None] * (4 * count)
            for k, column in enumerate(columns):
                values[k::4] = column[first : first + count]
            marks = ",".join(["(?,?,?,?)"] * count)
            connection.execute(f"INSERT OR REPLACE INTO positions VALUES {marks}", values)


def recover(path: Path) -> None:
    """Folds into the file whatever another SQLite client has left beside it."""
    path = path.resolve()

    def unsettled() -> bool:
        sides = (Path(f"{path}{ending}") for ending in _SIDE_FILES)
        return any(side.is_file() and side.stat().st_size for side in sides)

    if not path.is_file() or not unsettled():
        return
    with suppress(sqlite3.Error), _opened(path, "mode=rw") as connection:
        if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            return
        connection.execute("PRAGMA journal_mode = DELETE")
    if unsettled():
        raise InputError(
            f"Another program has unfinished changes to {path.name}: close it, and see that the "
            "folder is writable."
        )


def _opened(path: Path, options: str) -> closing[sqlite3.Connection]:
    """Not by `as_uri`, which gives a UNC path a host, and SQLite takes none."""
    address = f"file:{quote(bytes(path), safe='')}?{options}"
    return closing(sqlite3.connect(address, uri=True, timeout=1))


def _in_words(game: str, columns: int, rows: int, in_a_row: int) -> str:
    return f"{game} on {columns} x {rows} with {in_a_row} in a row"
