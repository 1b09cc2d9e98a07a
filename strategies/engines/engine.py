"""An outside program as a strategy, and as a player."""

from __future__ import annotations

import os
import shlex
from contextlib import suppress
from dataclasses import field
from hashlib import blake2b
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
_GOLDEN, _MIXER, _64_BITS = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 2**64 - 1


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
        self._asked: tuple[PlainGame, int] | None = None  # last, after so many moves

    enter = staticmethod(WorkingFolder.leave_any)

    def seed(self, seed: int, game: int, seat: int | None = None) -> None:
        """Its chance comes with each move."""

    def new_game(self, seating: Seating, plain: PlainGame) -> Ask:
        protocol, seat, clock = self._protocol, seating.seat, seating.clock
        if not protocol.takes_any_position and len(plain.moves) > seat:
            raise EngineFault(f"The protocol {protocol.name} cannot join a game that has begun.")
        program = self._running()
        self._is_sound, self._asked = False, None
        move = protocol.new_game(program, self._game, plain, seat, clock)
        self._is_sound, base = True, _key_of(seating)
        if clock and self._is_fresh:
            clock.allowance = protocol.allowance

        def ask(plain: PlainGame) -> Any:
            self._asked = plain, (made := len(plain.moves))
            self._is_fresh = self._is_sound = False
            bits = (base + made * _GOLDEN) & _64_BITS
            answer = move(plain, ((bits ^ bits >> 32) * _MIXER & _64_BITS) >> 33)
            self._is_sound = True
            return answer

        return ask

    def end_game(self, failed: bool) -> None:
        """One whose answer was refused may have more to say, so it too starts again."""
        was_refused = self._asked is not None and len(self._asked[0].moves) == self._asked[1]
        self._is_sound &= not (failed or was_refused)
        self._asked = None
        if not self._is_sound or self._protocol.is_one_process_a_game:
            self.close()

    def last_lines(self) -> str:
        return self.program.last_lines() if self.program else ""

    def close(self) -> None:
        """It ends the process. A later game would start another."""
        if (program := self.program) and self.programs:
            is_asked = False
            with suppress(EngineFault):
                is_asked = self._is_sound and program.is_running and self._protocol.quit(program)
            program.end(patient=is_asked)
            self.programs.clear()

    def _running(self) -> Program:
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


def _key_of(seating: Seating) -> int:
    """A hash, since the seed and so the deal could be worked out from a key of the kernels."""
    game = seating.first_game - (seating.swapped and seating.mirrored)
    text = b"%d %d %d" % (seating.deals.seed, game, seating.seat)
    return int.from_bytes(blake2b(text, digest_size=8).digest(), "little")
