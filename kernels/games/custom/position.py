"""A user's game as a compiled bot sees it."""

from typing import Any, ClassVar

from ...jit.bits import load
from ...jit.constants import Span
from ...jit.user_functions import merged
from ...position import Position, Positions


class CustomPosition(Position):
    fields: ClassVar[Any] = *Position.fields, "game", "state"


_new = CustomPosition.maker()


class CustomPositions(Positions):
    @staticmethod
    @merged  # not `inlined`, since it counts references to an array
    def at(span: Span, arrays: Any, lane: int, key: Any, turn: int) -> Any:
        game, states, legal = arrays
        return _new((key, turn, span, load(legal, lane), game, states[lane]))
