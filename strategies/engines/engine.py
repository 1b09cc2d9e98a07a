"""An outside program as a strategy, and as a player."""

from __future__ import annotations

import os
import shlex
import struct
from contextlib import suppress
from dataclasses import field
from hashlib import shake_128
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError, unknown
from ...kernels.game import Game
from ...kernels.parameters import declared_parameters
from ...kernels.plain_game import PlainGame
from ...kernels.plugins import plugins
from ..bots.user_bot import UserBot
from ..catalog import class_in
from ..player import Ask, Player, Seating
from ..worlds.sources import root_of
from ..worlds.working_folder import WorkingFolder
from . import protocols
from .program import EngineFault, Program
from .protocols._protocol import Options, Protocol

SHAPE = "engine"  # what a run folder knows one by
OURS = "command", "protocol", "files", "log"  # the arguments that neither protocol nor engine gets
_KEYS = 42  # that one round of the hash gives


def protocol_names() -> list[str]:
    return sorted(plugins(protocols.__name__))


def find_protocol(name: Any) -> type[Protocol]:
    if name not in protocol_names():
        raise unknown("protocol", str(name), protocol_names())
    return class_in(plugins(protocols.__name__)[name], Protocol)


class Engine(UserBot):
    """Its `arguments` have its `protocol`, and its `command` for the folder that holds `code`."""

    attribute: str = ""
    defaults: dict[str, Any] = field(default_factory=dict)
    shape: str | None = SHAPE
    is_repeatable: bool = False
    installed: dict[str, str] = field(default_factory=dict)  # see `Command`
    log: Path | bool = False  # True is standard error
    evidence: tuple[str, ...] = ()  # for its cautions: lines each way

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.title

    def __hash__(self) -> int:
        return hash(self.title)

    @property
    def protocol(self) -> Protocol:
        kind = find_protocol(self.arguments["protocol"])
        return kind(**{k: v for k, v in self.arguments.items() if k in declared_parameters(kind)})

    @property
    def options(self) -> Options:
        taken = *OURS, *declared_parameters(find_protocol(self.arguments["protocol"]))
        return {k: self._as_text(v) for k, v in self.arguments.items() if k not in taken}

    def check_use(self, game: Game[Any]) -> None:
        try:
            self.protocol.check_use(game, self.time, self.options)
        except InputError as error:
            raise InputError(f"{self.title}: {error}") from None

    def load(self, game: Game[Any]) -> EnginePlayer:  # type: ignore[override]
        return EnginePlayer(self, game)

    def start(self) -> Program:
        code = {name: self._absolute(path) for name, path in self.code.items()}
        folder = root_of(code) if code else self._absolute(Path())
        program, *rest = shlex.split(self.arguments["command"])
        program = str(folder / program) if program.startswith("./") else program
        command = program, *rest, *self.protocol.arguments(self.options)
        return Program(command, folder, self._write_log if self.log else None)

    def _as_text(self, value: Any) -> str:
        if isinstance(value, Path):
            return str(self._absolute(value))
        return str(value).lower() if isinstance(value, bool) else str(value)

    def _write_log(self, pid: int, arrow: str, lines: str) -> None:
        """Each in one write at the file's end, so that several workers may share it."""
        start = f"{self.title} {pid} " if isinstance(self.log, Path) else f"{pid} "
        text = "".join(f"{start}{arrow} {line}\n" for line in lines.split("\n"))
        content = text.encode(errors="replace")
        if isinstance(self.log, Path):
            with suppress(OSError):  # a cluster's worker may lack its folder
                file = os.open(self.log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
                try:
                    os.write(file, content)
                    return
                finally:
                    os.close(file)
        os.write(2, content)


class EnginePlayer(Player):
    """Only a `GuardedPlayer` calls it. Its process starts with a game that finds none running."""

    block = 1
    programs: list[int]

    def __init__(self, strategy: Engine, game: Game[Any]) -> None:
        super().__init__(lambda turn: None)
        self.strategy, self._game, self._protocol = strategy, game, strategy.protocol
        self.programs = []
        self.program: Program | None = None  # the latest, though it may have ended
        self._is_fresh = False  # it has yet to be asked for a move
        self._is_sound = False  # what it reads and writes next will be in step
        self._plain: PlainGame | None = None  # its game
        self._asked_after = -1  # so many moves of that, when it was last asked

    enter = staticmethod(WorkingFolder.leave_any)

    def seed(self, seed: int, game: int, seat: int | None = None) -> None:
        """Its chance comes with each move."""

    def new_game(self, seating: Seating, plain: PlainGame) -> Ask:
        protocol, seat, clock = self._protocol, seating.seat, seating.clock
        if not protocol.takes_any_position and len(plain.moves) > seat:
            raise EngineFault(f"The protocol {protocol.name} cannot join a game that has begun.")
        program = self._running()
        self._is_sound, self._plain, self._asked_after = False, plain, -1
        move = protocol.new_game(program, self._game, plain, seat, clock)
        self._is_sound, keys = True, _keys(seating, _KEYS)
        if clock and self._is_fresh:
            clock.allowance = protocol.allowance

        def ask(plain: PlainGame) -> Any:
            nonlocal keys
            self._asked_after = made = len(plain.moves)
            if made >= len(keys):
                keys = _keys(seating, 2 * made)
            return move(plain, keys[made] >> 1)

        return ask

    def end_game(self, failed: bool) -> None:
        self._settle()
        self._is_sound &= not failed
        if not self._is_sound or self._protocol.is_one_process_a_game:
            self.close()

    def last_lines(self) -> str:
        return self.program.last_lines() if self.program else ""

    def close(self) -> None:
        """It ends the process. A later game would start another."""
        if (program := self.program) and self.programs:
            self._settle()
            is_asked = False
            with suppress(EngineFault):
                is_asked = self._is_sound and program.is_running and self._protocol.quit(program)
            program.end(patient=is_asked)
            self.programs.clear()

    def _settle(self) -> None:
        """One whose last turn led to no move may have more to say, and must start again."""
        if self._plain and self._asked_after >= 0:
            self._is_fresh = False
            self._is_sound &= len(self._plain.moves) > self._asked_after
        self._plain = None

    def _running(self) -> Program:
        self._settle()
        if (program := self.program) and self.programs:
            is_used = self._protocol.is_one_process_a_game
            if self._is_sound and not is_used and program.is_running:
                return program
            self.close()
        self.program, self._is_sound, self._is_fresh = None, False, True
        self.program = program = self.strategy.start()
        self.programs.append(program.pid)
        self._protocol.greet(program, self._game, self.strategy.options)
        return program


def _keys(seating: Seating, count: int) -> tuple[int, ...]:
    """By turn. A hash, since the kernels' keys can be worked back to the seed, and so the deal."""
    game = seating.first_game - (seating.swapped and seating.mirrored)
    text = b"%d %d %d" % (seating.deals.seed, game, seating.seat)
    return struct.unpack(f"<{count}I", shake_128(text).digest(4 * count))
