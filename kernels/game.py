"""What a game is: its parameters, and a batch of boards that it moves in lock step.

A batch keeps one board in each *lane* of some parallel arrays. Every live lane is at the same
turn, and has the same seat to move unless the batch has `seats`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from .parameters import Configurable
from .plain_game import PlainGame

if TYPE_CHECKING:
    import polars as pl

Array = NDArray[Any]
View = TypeVar("View")

# A lane's status. WON and LOST are from the first seat's side. A fault adds the seat at fault.
LIVE, WON, LOST, DRAWN = 0, 1, 2, 3
ILLEGAL, ERROR, TIME_OUT, STALLED = 4, 6, 8, 10


@dataclass(unsafe_hash=True)  # not frozen, which is slow to make, and a plain bot needs one a game
class Deals:
    """Which deals a batch plays: `first`, `first + 1` and so on. A pair of games shares one."""

    seed: int
    first: int
    count: int
    exact: bool = False  # deal k is the game's k-th case, not a random one

    def one(self, lane: int) -> Deals:
        return Deals(self.seed, self.first + lane, 1, self.exact)

    def cases(self, count: int) -> NDArray[np.int32]:
        """Which of a list's items each lane gets."""
        from .chance import draw_below

        if self.exact:
            return (np.arange(self.first, self.first + self.count) % count).astype(np.int32)
        return draw_below(self.keys(), count)

    def keys(self) -> NDArray[np.uint64]:
        """One random key a lane, for all the chance that belongs to the game."""
        from .chance import DEAL_STREAM, stream_keys  # here, so that this module needs no Numba

        return stream_keys(self.seed, DEAL_STREAM, self.first, 1, self.count)


class Batch(ABC, Generic[View]):
    """Boards in play."""

    status: NDArray[np.int8]  # (lanes,)
    turn: int = 0  # moves made so far in each live lane
    seats: NDArray[np.int8] | None = None  # (lanes,) who moves next; else it is `turn % players`
    opening: Array | None = None  # (lanes, turn at the start): moves that the deal made
    # (lanes, turns): where the deal's moves go on past the start in some lanes, else negative.
    longer_opening: Array | None = None
    idle: Array | None = None  # (lanes,) moves in a row that changed nothing, if any can

    @abstractmethod
    def view(self) -> View:
        """In each lane, what the seat to move may see."""

    @abstractmethod
    def step(self, moves: Array) -> int:
        """Makes one move in each live lane, and returns how many are still live.

        Any value may arrive as a move. An illegal one changes only the status, to
        `ILLEGAL + seat`. The caller then adds one to `turn`.
        """

    @abstractmethod
    def columns(self) -> dict[str, Array]:
        """`turns` (int16, legal moves made) and the game's own columns, one value a lane.

        With two players, `x` is the first seat's and `opponent_x` the second's.
        """

    def select(self, lanes: NDArray[np.int32]) -> Self:
        """A batch of just these lanes, all live. Needed where `Game.shrink_below` is set."""
        raise NotImplementedError


class Breakdown(NamedTuple):
    """A view that the report should draw; `playout.reports.manifest.Breakdown` lists the kinds."""

    kind: str
    column: str
    title: str
    label: str


class Game(Configurable, ABC, Generic[View]):
    """A game's rules. `kernels/games/NAME.py` or `NAME/game.py` holds one subclass."""

    players: ClassVar[int] = 1
    # The names of its plug-ins, nearest first: its strategies, bot shapes, screen and solver.
    families: ClassVar[tuple[str, ...]]
    can_be_searched: ClassVar[bool] = False  # its positions have all that searchers need
    has_points: ClassVar[bool] = False
    pays_at_the_end: ClassVar[bool] = False  # it may, so a forfeit cannot keep its points so far
    has_board_ids: ClassVar[bool] = False
    has_solver: ClassVar[bool] = False
    deal_name: ClassVar[str] = "deal"
    breakdowns: ClassVar[tuple[Breakdown, ...]] = ()
    move_type: ClassVar[type[np.integer]] = np.int32
    lanes: ClassVar[int] = 16384  # boards in a batch: the most that stay in the processor's cache
    shrink_below: ClassVar[float] = 0.0  # finished lanes are dropped below this share of live ones

    @abstractmethod
    def start(self, deals: Deals) -> Batch[View]:
        """One new board for each deal."""

    @cached_property
    def positions(self) -> Any:
        """Its `Positions` (see `position.py`), or None where compiled code sees only batches."""
        return None

    @property
    def searched(self) -> Any:
        """The `Positions` for searchers, where `can_be_searched`."""
        return self.positions

    def guarded(self, policy: Callable[[Any], None]) -> Callable[[Any], None]:
        """A built-in policy, in which a fault of the rules is told as the game's."""
        return policy

    def plain_games(self, deals: Deals) -> Iterable[PlainGame] | None:
        """The plain twin of each lane that `start` would give, if the game has twins."""
        return None

    def move_codes(self, moves: Sequence[Any]) -> Sequence[int]:
        """A twin's moves, as the kernels number them."""
        return moves

    def plain_move(self, code: int) -> Any:
        """The reverse of `move_codes`, for one."""
        return code

    def dealt(self, deals: Deals) -> Array:
        """A row for each deal, equal where the deals are."""
        return deals.keys()[:, None]

    def exact_games(self) -> int | None:
        """How many different deals there are, if `--exact` can play each once."""
        return None

    @property
    def variety(self) -> str:
        """The cure for games that repeat."""
        return "use a strategy that varies its moves"

    def why_not_exact(self) -> str:
        return "has no list of deals for --exact to play: use --games"

    def most_points(self) -> float:
        """No game earns more. A close bound lets `compare --metric points` decide sooner."""
        return 1000

    def notes(self) -> tuple[str, ...]:
        """Sentences for the summary."""
        return ()

    def lookup(self, exact: bool = False) -> dict[str, Sequence[Any] | Array | pl.Series] | None:
        """A table that explains one of the columns: first that column, counting from 0."""
        return None

    def stored_moves(self, moves: Array) -> pl.Series:
        """A flat array of moves as the `moves` column holds them."""
        import polars as pl

        return pl.Series(moves)

    def board_ids(self, moves: Array, turns: Array, every_move: bool) -> pl.Series:
        """From `moves` (games, most turns): each game's last board ID, or the ID at every place
        of `moves`, flattened. Needed where `has_board_ids` is set."""
        raise NotImplementedError
