"""A table's folder. A move is made when the one table file is replaced; the trays only follow."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ...kernels.errors import InputError
from ..progress import warn
from .names import folded
from .table import Kind, Table, key_for, parse_move
from .table_file import encode, read_table
from .wording import tray_text

TABLE_FILE = "table.playout"
_LOCK, _PARTIAL = ".lock", ".partial"
_HARMLESS = {_LOCK, _PARTIAL, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}
_PATIENCE = 30.0  # seconds to wait for the lock


@dataclass(frozen=True)
class TableFolder:
    """The settings are those asked for: None takes the table's own, or the default."""

    path: Path
    players: tuple[str, ...] | None = None
    tiles: str | None = None
    seed: int | None = None

    def has_table(self) -> bool:
        """Refuses a place that has none and is not fit for one."""
        if not self.path.exists():
            return False
        if not self.path.is_dir():
            raise InputError(f"{self.path} is a file: give a folder for the table.")
        # Listed first, since another command may start a table here at any moment.
        others = {item.name for item in self.path.iterdir()} - _HARMLESS
        if (self.path / TABLE_FILE).exists():
            return True
        if "trays" in others:
            raise InputError(
                f"{self.path} has trays but no {TABLE_FILE}: put it back, or deal in a new folder."
            )
        if others:
            raise InputError(
                f"{self.path} holds other files, such as {min(others)}: deal in a new folder."
            )
        return False

    def start_or_carry_on(self) -> Table:
        if self.players is not None and not self.has_table():
            table = Table(self.players, self.tiles or "english", key_for(self.seed))
            self.path.mkdir(parents=True, exist_ok=True)
            with self._locked():
                if not self.has_table():
                    self._store(table)
        with self._table() as table:
            return table

    def move(self, player: str, kind: Kind, typed: str) -> Table:
        with self._table() as table:
            table.make(parse_move(table.seat(player), kind, typed))
            self._store(table)
            return table

    def undo(self) -> tuple[Table, Table]:
        """The table before and after."""
        with self._table() as table:
            earlier = table.before_last_turn()
            self._store(earlier)
            return table, earlier

    def tray_file(self, name: str) -> Path:
        return self.path / "trays" / name / "tray.txt"

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with FileLock(self.path / _LOCK, timeout=_PATIENCE):
                yield
        except Timeout:
            raise InputError(
                f"Another command is holding {self.path}: let it end, and try again."
            ) from None

    @contextmanager
    def _table(self) -> Iterator[Table]:
        """Holds the lock, and leaves the trays true to the stored table whatever the outcome."""
        if not self.has_table():
            raise InputError(
                f"{self.path} has no table yet: start one with --players Ann,Bo and no move."
            )
        with self._locked():
            table = read_table(self.path / TABLE_FILE)
            try:
                self._check_settings(table)
                yield table
            finally:
                self._mend_trays(read_table(self.path / TABLE_FILE))

    def _check_settings(self, table: Table) -> None:
        if self.players and list(map(folded, self.players)) != list(map(folded, table.players)):
            has, flag = f"the players {', '.join(table.players)}", "--players"
        elif self.tiles not in (None, table.tiles):
            has, flag = f"{table.tiles} tiles", "--tiles"
        elif self.seed is not None and key_for(self.seed) != table.key:
            has, flag = "another seed", "--seed"
        else:
            return
        raise InputError(
            f"{self.path} has a table with {has}: "
            f"leave out {flag} to carry on, or deal in a new folder."
        )

    def _store(self, table: Table) -> None:
        _replace(self.path / TABLE_FILE, encode(table), mode=0o600)

    def _mend_trays(self, table: Table) -> None:
        for seat, name in enumerate(table.players):
            path, text = self.tray_file(name), tray_text(table, seat).encode()
            with suppress(OSError):
                if path.is_file() and path.read_bytes() == text:
                    path.with_name(_PARTIAL).unlink(missing_ok=True)
                    continue
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                _replace(path, text, mode=0o666)
            except OSError as error:
                # An error would suggest that the move failed, and invite making it twice.
                warn(
                    f"{path} is out of date ({error.strerror}), but the table is safe: "
                    "mend that, and the next command rewrites it."
                )


def _replace(path: Path, content: bytes, mode: int) -> None:
    """All or nothing. The partial file is made anew, so that a link in its place leads nowhere."""
    partial = path.with_name(_PARTIAL)
    partial.unlink(missing_ok=True)
    with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
