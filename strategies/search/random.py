"""Any legal move."""

from typing import Any

from ...kernels.chance import any_move, below, plain_below
from ...kernels.game import Array, Game
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.games.custom.frames import count_members, nth_member
from ...kernels.jit.compiling import in_place_kernel
from ...kernels.jit.constants import Span
from ...kernels.jit.intrinsics import start_of
from ...kernels.jit.lanewise import lanewise
from ...kernels.jit.pointers import further
from ...kernels.jit.tracing import Bits
from ..player import Lanes, Player, Policy, TwinnedPlayer
from ..strategy import Strategy


class Random(Strategy[Game[Any]]):
    """Plays any legal move, or in hangman any untried letter, each as likely as the next."""

    def policy(self, game: Game[Any]) -> Policy:
        span = game.positions.span
        if "custom" in game.families and span.move_count > 64:
            return lambda turn: _choose_in_frames(turn.lanes(turn.view.legal))
        return lambda turn: _choose(span, turn.view.legal, turn.keys, turn.number, turn.moves)

    def load(self, game: Game[Any]) -> Player:
        if "boards" in game.families:
            return TwinnedPlayer(self.policy(game), _choose_on_one_board)
        return super().load(game)


def _choose_on_one_board(plain: PlainBoard, key: int) -> int:
    legal = plain.get_move_list()
    return legal[plain_below(key, len(plain.moves), len(legal))]


@in_place_kernel
def _choose_in_frames(lanes: Lanes) -> None:
    """The same moves, from rows of words."""
    legal, over, keys, turn, moves = lanes
    for i in range(len(moves)):
        if not over[i]:
            words = further(start_of(legal), i * (legal.strides[0] >> 3))
            moves[i] = nth_member(words, below(keys[i], turn, count_members(words, legal.shape[1])))


@in_place_kernel
def _choose(span: Span, legal: Array, keys: Array, turn: int, moves: Array) -> None:
    _pick(span, legal, keys, turn, moves)


@lanewise  # runs it on each lane's item of those arrays
def _pick(span: Span, legal: Bits, key: Bits, turn: int, move: Bits) -> dict[str, Bits]:
    return {"move": any_move(span, legal, key, turn)}
