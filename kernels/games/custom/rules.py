"""What the author of a small game writes."""

from typing import Any, ClassVar

from ...parameters import Configurable


class Rules(Configurable):
    """A game in which players take turns and see the whole state: an array of whole numbers.

    A subclass has its parameters, `state_size`, `move_count` and three `@njit` methods, in which
    `self` holds the parameters and those two sizes:

    - `start(self, state, chance)` fills in a state of zeros, perhaps with `chance.random(n)`.
    - `is_legal(self, state, move)`, for a move from 0 to `move_count - 1`.
    - `apply(self, state, move)` changes the state, and returns `self.WIN`, `self.LOSS` or
      `self.DRAW` if that ends the game for the mover, else `self.PLAY_ON`.
    """

    PLAY_ON: ClassVar = 0
    WIN: ClassVar = 1
    LOSS: ClassVar = 2
    DRAW: ClassVar = 3

    players: ClassVar[int] = 2
    most_turns: ClassVar[int] = 1000  # a game that lasts this long is drawn
    state_size: ClassVar[Any]
    move_count: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__
        super().__init_subclass__()
