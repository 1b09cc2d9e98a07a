"""What a bot can do wrong."""

from dataclasses import astuple, dataclass, field
from typing import Any, NamedTuple

from ...kernels.game import ILLEGAL
from ...reports.folder.chunks import Forfeit


class Forfeited(Exception):
    """A bot's call has lost it the game."""

    def __init__(self, kind: Forfeit) -> None:
        self.kind = kind


@dataclass(eq=False)
class BotLost(Exception):
    """A bot killed its process, or was killed with it."""

    kind: Forfeit
    side: int
    game: int
    games: int  # how many the call was for; 0 while it loaded
    call: int
    detail: str
    memory: str | None = None  # if that was the cause: "used more than 2GB of memory ..."

    def __reduce__(self) -> tuple[Any, ...]:
        return BotLost, astuple(self)


class Fault(NamedTuple):
    side: int  # 0 for the strategy, 1 for its opponent
    kind: Forfeit
    game: int
    detail: str


class Strike(NamedTuple):
    """A forfeit that costs time: a time-out, or an error that took the process with it."""

    game: int
    side: int
    kind: int


@dataclass
class Rulings:
    """What earlier tries at a task have settled."""

    # By side and game: the call that cost a process, and is not to be made again.
    fatal: dict[tuple[int, int], BotLost] = field(default_factory=dict)
    absent: dict[int, BotLost] = field(default_factory=dict)  # by side: it is not even loaded
    too_wide: list[range] = field(default_factory=list)  # deals that failed as one batch
    loads_once: bool = False  # a bot that must be loaded afresh gets a new process
    careful: bool = False  # memory is measured around every call


@dataclass
class Incidents:
    """What happened in some games."""

    faults: dict[tuple[int, Forfeit], Fault] = field(default_factory=dict)  # the first of each
    strikes: list[Strike] = field(default_factory=list)

    def note(self, fault: Fault) -> None:
        self.faults.setdefault((fault.side, fault.kind), fault)


def fault_status(kind: Forfeit, seat: int) -> int:
    """A lane's status after this seat's fault."""
    return ILLEGAL + 2 * (kind - Forfeit.ILLEGAL_MOVE) + seat
