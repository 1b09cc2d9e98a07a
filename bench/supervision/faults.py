"""What a bot can do wrong, and when that retires it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ...kernels.game import ILLEGAL
from ...reports.folder.chunks import Forfeit

# A bot is retired after this many strikes of a kind, if they are also this share of its games.
_RETIRING = {Forfeit.TIME_OUT: (3, 0.02), Forfeit.ERROR: (5, 0.5)}


class Forfeited(Exception):
    """A bot's call has lost it the game."""

    def __init__(self, kind: Forfeit) -> None:
        self.kind = kind


class Fault(NamedTuple):
    side: int  # 0 for the strategy, 1 for its opponent
    kind: Forfeit
    game: int
    detail: str


@dataclass(frozen=True)
class Rulings:
    """Forfeits that are settled before play."""

    retired: dict[int, Forfeit] = field(default_factory=dict)  # by side
    # By side and game: the call that hung or crashed a process, and is not to be made again.
    fatal: dict[tuple[int, int], tuple[int, Forfeit]] = field(default_factory=dict)
    singly: bool = False  # play one game at a time, to find which of a batch is fatal


@dataclass
class Incidents:
    """What happened in some games. A strike is a time-out, or a crash of the process."""

    faults: dict[tuple[int, Forfeit], Fault] = field(default_factory=dict)  # the first of each
    strikes: Counter[tuple[int, Forfeit]] = field(default_factory=Counter)  # by side and kind
    retired: dict[int, Forfeit] = field(default_factory=dict)  # by side

    def note(self, fault: Fault) -> None:
        self.faults.setdefault((fault.side, fault.kind), fault)


def retires(kind: Forfeit, strikes: int, games: int) -> bool:
    fewest, share = _RETIRING[kind]
    return strikes >= max(fewest, share * games)


def fault_status(kind: Forfeit, seat: int) -> int:
    """A lane's status after this seat's fault."""
    return ILLEGAL + 2 * (kind - Forfeit.ILLEGAL_MOVE) + seat
