"""`playout grade` for a user's `Rules`. A node is a frame's bytes."""

from typing import Any

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Array, Deals
from ...kernels.games.custom.custom_game import CustomGame
from ...kernels.games.custom.frames import LEGAL, MOVER, RESULT, SEAT, TURN
from ...kernels.games.custom.notation import frame_for, move_name, move_named, shown
from ...kernels.games.custom.plain import PlainPosition, legal_in
from ...kernels.position import LOSS, PLAY_ON, WIN
from ...kernels.single_game import SingleGame
from ...kernels.solver.state_graph import StateGraph
from ._tree import GameTree, Line

_COMPARED_DEALS = 2000


class RulesTree(GameTree[bytes]):
    game: CustomGame

    def __init__(self, game: CustomGame) -> None:
        super().__init__(game)
        if game.opening:
            raise InputError(f"grade sets its own positions: give {game.name} no opening.")
        self._graph, self._position = StateGraph(game, "grade"), PlainPosition.of(game.engine)
        self._first, *others = self.starts(Deals(0, 0, _COMPARED_DEALS))
        self.starts_at_random = any(other != self._first for other in others)

    def starts(self, deals: Deals) -> list[bytes]:
        return [frame.tobytes() for frame in self.game.start(deals).frames]

    def read(self, text: str) -> Line:
        frame = frame_for(self.game, text)
        if not frame[TURN]:
            return Line(frame.tobytes())
        line, node = Line(self._first), self._first
        for word in filter(None, map(str.strip, text.split("," if "," in text else None))):
            move = move_named(self.game, word, self.legal(node))
            assert move is not None
            line, node = line.then(move), self.after(node, move)
        return line

    def text(self, line: Line) -> str:
        if line.start != self._first or self.starts_at_random:
            return str(_frame(self.end_of(line))[self.game.engine.state_at :].tolist())
        names = [self.name(move) for move in line.moves]
        return ",".join(names) + "," * (len(names) == 1 and " " in names[0])

    def picture(self, node: bytes) -> list[str]:
        return shown(self.game, _frame(node))

    def seat(self, node: bytes) -> int:
        return int(_frame(node).item(SEAT))

    def legal(self, node: bytes) -> list[int]:
        return legal_in(self.game.engine, _frame(node))

    def after(self, node: bytes, move: int) -> bytes:
        position = self._position._point_at(_frame(node), np.zeros(1, np.uint64), False)
        return bytes(PlainPosition.after(position, move)._frame.tobytes())

    def result(self, node: bytes) -> int | None:
        result, mover = _frame(node)[[RESULT, MOVER]].tolist()
        if result == PLAY_ON:
            return None
        return {WIN: 1, LOSS: -1}.get(result, 0) * (-1 if mover else 1)

    def solve(self, node: bytes) -> int:
        value = int(np.sign(max(self._graph.move_scores(_frame(node).copy()).values())))
        return -value if self.seat(node) else value

    @staticmethod
    def new_game(game: CustomGame, deals: Deals, start: Any) -> SingleGame:
        single = SingleGame(game, deals)
        batch, frame = single.batch, _frame(start)
        batch.frames[0], batch.status[0] = frame, 0
        batch.first_word[:] = frame[LEGAL : LEGAL + 1].astype(batch.first_word.dtype)
        if batch.seats is not None:
            batch.seats[0] = frame[SEAT]
        return single

    def name(self, move: int) -> str:
        return move_name(self.game, move)

    def position_of(self, node: bytes) -> bytes:
        return _frame(node)[SEAT:].tobytes()


def _frame(node: bytes) -> Array:
    return np.frombuffer(node, np.int64)


game_tree = RulesTree
