"""Any legal move."""

from typing import Any

from ...kernels.chance import any_move
from ...kernels.game import Array, Game
from ...kernels.jit.compiling import in_place_kernel
from ...kernels.jit.constants import Span
from ...kernels.jit.lanewise import lanewise
from ...kernels.jit.tracing import Bits
from ..player import Policy
from ..strategy import Strategy


class Random(Strategy[Game[Any]]):
    """Plays any legal move, or in hangman any untried letter, each as likely as the next."""

    def policy(self, game: Game[Any]) -> Policy:
        span = game.positions.span
        return lambda turn: _choose(span, turn.view.legal, turn.keys, turn.number, turn.moves)


@in_place_kernel
def _choose(span: Span, legal: Array, keys: Array, turn: int, moves: Array) -> None:
    _pick(span, legal, keys, turn, moves)


@lanewise  # runs it on each lane's item of those arrays
def _pick(span: Span, legal: Bits, key: Bits, turn: int, move: Bits) -> dict[str, Bits]:
    return {"move": any_move(span, legal, key, turn)}
