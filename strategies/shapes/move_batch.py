"""`move_batch(boards, legal)`: many positions at once, for neural networks."""

from typing import Any

import numpy as np

from ...kernels.game import LIVE
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.whole_numbers import as_flags, as_index
from ..bots.shape import Bot, Candidate, Shape
from ..player import Ask, Policy, Turn


class MoveBatch(Shape):
    games = ("boards",)
    usage = "move_batch(boards, legal)"
    names = ("move_batch",)
    block = 128
    priority = 3

    def fits(self, candidate: Candidate) -> bool:
        is_batched = candidate.name in self.names or candidate.asked_for[:1] == ("boards",)
        return candidate.takes(2) and is_batched

    def policy(self, game: Any, bot: Bot) -> Policy:
        def play(turn: Turn[Any]) -> None:
            if len(live := np.flatnonzero(turn.over == LIVE)):
                legal = as_flags(turn.view.legal[live], game.board.move_count)
                moves = _as_moves(bot.call(turn.view.cells(live), legal), *legal.shape)
                if len(live) > 1 and max(moves) < 0:  # one board may have spoilt the whole answer
                    raise TypeError("no move was given, so the boards are asked for in parts")
                turn.moves[live] = moves

        return play

    def asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        grid, signs = plain.grid, np.array([0, -1, 1] if seat else [0, 1, -1], np.int8)

        def ask(plain: PlainBoard) -> int:
            cells = signs[plain.cells.tolist()].reshape(1, grid.rows, grid.columns)
            legal = cells.reshape(1, -1)[:, : grid.placings] == 0
            if grid.steal:
                legal = np.append(legal, [[len(plain.moves) == 1]], axis=1)
            return _as_moves(bot.call(cells, legal), 1, grid.move_count)[0]

        return ask


def _as_moves(given: Any, boards: int, move_count: int) -> list[int]:
    """From an array, a tensor or a list. An answer of the wrong length is no move on any board."""
    values = given.tolist() if hasattr(given, "tolist") else given
    if not isinstance(values, list | tuple) or len(values) != boards:
        return [-1] * boards
    return [as_index(value, move_count) for value in values]


SHAPES = [MoveBatch()]
