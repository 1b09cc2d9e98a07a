"""Settings that kernels are compiled for. This module itself needs no Numba."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any


class Constant:
    """A frozen record that is its own Numba type, so a kernel compiles once for each value.

    Kernels read its whole numbers, constants and compiled functions as literals. Pass it as an
    argument of its own: inside a tuple it makes each call slow.
    """

    @cached_property
    def _numba_type_(self) -> Any:
        from .tracing import ConstantType

        return ConstantType(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_numba_type_"}


@dataclass(frozen=True)
class Span(Constant):
    """The moves of a game with no `Board`, which has the same two attributes."""

    move_count: int

    @property
    def moves_width(self) -> int:
        return width_for(self.move_count, least=8)


def width_for(bits: int, least: int = 32) -> int:
    """A width that holds this many bits: a power of two, since LLVM pads others in arrays."""
    return max(least, 1 << (bits - 1).bit_length())
