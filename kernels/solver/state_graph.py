"""Solves a user's game by listing every position that can follow from one.

A score is for the seat to move: `SOON - n` for a win in n moves, the negative for a loss, and 0 for
a draw. Positions may repeat, so scores are passed back along the moves until none changes.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..chance import below, draw
from ..errors import InputError
from ..game import Array, Deals
from ..games.custom.custom_game import CustomGame
from ..games.custom.frames import (
    ADVANCE,
    COUNT,
    LEGAL,
    MOST_TURNS,
    RESULT,
    SEAT,
    SETTLE,
    STATE,
    TURN,
    ask,
    copy_frame,
    frame_at,
    member_from,
    nth_member,
    worth,
)
from ..games.custom.plain import legal_in
from ..jit.compiling import in_place_kernel, inlined, routine
from ..jit.intrinsics import on_stack, start_of
from ..jit.pointers import further
from ..position import PLAY_ON
from .grading import Grade

SOON = 1 << 30
MOST_POSITIONS = 2_000_000
_MOST_WORDS, _MOST_EDGES = 1 << 25, 1 << 24
_TRIED_DEALS = 8
_ENDS = -2  # the edge of a move that ends the game is this, plus its worth to the mover


class _Graph(NamedTuple):
    sizes: Array  # how many positions there are, and how many of those are solved
    states: Array  # a row a position: the seat to move, and the state
    slots: Array  # a hash table of positions, counting from 1
    firsts: Array  # each position's first edge. They are in the order of its moves
    edges: Array  # twice the next position, plus 1 if the same seat moves there
    scores: Array
    room: Array  # for two frames


class StateGraph:
    def __init__(self, game: CustomGame, asker: str) -> None:
        """`asker` starts a refusal. It is refused now if the game's first deals are too large."""
        self._game, self._asker, engine = game, asker, game.engine
        if game.has_dice or game.has_secrets:
            raise InputError(
                f"{asker}: {game.name} has {'secrets' if game.has_secrets else 'dice'}, and only "
                "a game with no chance in play and no secrets is solved: use mcts."
            )
        width = 1 + game.rules.state_size
        most = min(MOST_POSITIONS, _MOST_WORDS // width)
        self._graph = _Graph(
            np.zeros(2, np.int64),
            np.empty((most, width), np.int64),
            np.zeros(2 << most.bit_length(), np.int32),
            np.zeros(most + 1, np.int32),
            np.empty(_MOST_EDGES, np.int32),
            np.empty(most, np.int32),
            np.empty((2, engine.size), np.int64),
        )

    def try_first_deals(self) -> None:
        for frame in self._game.start(Deals(0, 0, _TRIED_DEALS)).frames:
            self.move_scores(frame)

    def move_scores(self, frame: Array) -> dict[int, int]:
        moves = legal_in(self._game.engine, frame)
        scores = np.empty(len(moves), np.int64)
        if moves:
            self._with_room(_score_moves, frame, scores)
        return dict(zip(moves, scores.tolist(), strict=True))

    def choose(self, frames: Array, over: Array, keys: Array, moves: Array) -> None:
        """In each live lane, any of the best moves."""
        self._with_room(_choose, frames, over.copy(), keys, moves)

    def grades(self, deals: Deals, moves: list[int]) -> list[Grade]:
        """Of one game's moves, after its opening."""
        batch, grades = self._game.start(deals), []
        for turn in range(batch.turn, len(moves)):
            scores = self.move_scores(frame := batch.frames[0])
            values = np.sign([max(scores.values()), scores[moves[turn]]]).tolist()
            grades.append(Grade(turn, frame.item(SEAT), *values))
            batch.step(np.array(moves[turn : turn + 1], self._game.move_type))
        return grades

    def _with_room(self, kernel: Any, *arguments: Any) -> None:
        """The kernel gives how many positions it got through, or -1 once it has done them all."""
        graph = self._graph
        while True:
            was_empty, done = not graph.sizes[0], 0
            try:
                if (done := self._game.engine.call(kernel, graph, *arguments)) < 0:
                    return
            finally:
                if done >= 0:
                    graph.sizes[:] = graph.slots[:] = 0
            if was_empty and not done:
                raise InputError(
                    f"{self._asker}: {self._game.name} is too large to solve, with over "
                    f"{len(graph.states):,} positions or {_MOST_EDGES:,} moves between them: "
                    "use smaller settings, or alphabeta or mcts."
                )


graph_for = lru_cache(maxsize=1)(StateGraph)


@routine
def _place_of(graph: _Graph, table: Any, frame: Any) -> int:
    """It is added if it is new. -1 if there is no room."""
    states, slots, state = graph.states, graph.slots, further(frame, table[STATE] - 1)
    mixed = np.uint64(frame[SEAT])
    for k in range(1, states.shape[1]):
        mixed = draw(mixed, 0) ^ np.uint64(state[k])
    slot = np.int64(draw(mixed, 0) >> np.uint64(1)) & len(slots) - 1
    while slots[slot]:
        place = slots[slot] - 1
        is_same = states[place, 0] == frame[SEAT]
        for k in range(1, states.shape[1]):
            is_same &= states[place, k] == state[k]
        if is_same:
            return int(place)
        slot = slot + 1 & len(slots) - 1
    place = graph.sizes[0]
    if place == len(states):
        return -1
    graph.sizes[0] = slots[slot] = place + 1
    states[place, 0], graph.scores[place] = frame[SEAT], 0
    for k in range(1, states.shape[1]):
        states[place, k] = state[k]
    return int(place)


@inlined
def _add_edges(graph: _Graph, table: Any, place: int) -> bool:
    frame, key = start_of(graph.room), on_stack(np.uint64(0))
    frame[RESULT], frame[SEAT], frame[TURN] = PLAY_ON, graph.states[place, 0], -1  # so no limit
    for k in range(1, graph.states.shape[1]):
        frame[table[STATE] - 1 + k] = graph.states[place, k]
    ask(table, SETTLE, frame, 0, key)
    first, move = graph.firsts[place], -1
    if first + frame[COUNT] > len(graph.edges):
        return False
    graph.firsts[place + 1] = first + frame[COUNT]
    for edge in range(first, first + frame[COUNT]):
        move = member_from(further(frame, LEGAL), move + 1)
        child = copy_frame(table, frame, frame_at(frame, table, 1))
        ask(table, ADVANCE, child, move, key)
        if child[RESULT] != PLAY_ON:
            graph.edges[edge] = _ENDS + worth(child, frame[SEAT])
            continue
        after = _place_of(graph, table, child)
        if after < 0:
            return False
        graph.edges[edge] = 2 * after + (child[SEAT] == frame[SEAT])
    return True


@inlined
def _through(graph: _Graph, edge: int, moves_left: int) -> int:
    """A move's score. A result that comes after the game's last move is a draw."""
    code = np.int64(graph.edges[edge])
    score = SOON * (code - _ENDS) if code < 0 else graph.scores[code >> 1] * (2 * (code & 1) - 1)
    return 0 if SOON - abs(score) >= moves_left else int(score - np.sign(score))


@routine
def _solved(graph: _Graph, table: Any, frame: Any) -> int:
    """Its place, or -1 if there is no room for all that follow from it."""
    root, known = _place_of(graph, table, frame), graph.sizes[1]
    place = known
    while place < graph.sizes[0]:
        if not _add_edges(graph, table, place):
            return -1
        place += 1
    graph.sizes[1], has_changed = place, True
    while has_changed:
        has_changed = False
        for place in range(graph.sizes[0] - 1, known - 1, -1):
            best = -SOON
            for edge in range(graph.firsts[place], graph.firsts[place + 1]):
                best = max(best, _through(graph, edge, SOON))
            has_changed |= best != graph.scores[place]
            graph.scores[place] = best
    return root


@in_place_kernel
def _score_moves(rules: Array, graph: _Graph, frame: Array, scores: Array) -> int:
    place = _solved(graph, start_of(rules), start_of(frame))
    if place < 0:
        return 0
    for k in range(len(scores)):
        scores[k] = _through(graph, graph.firsts[place] + k, rules[MOST_TURNS] - frame[TURN])
    return -1


@in_place_kernel
def _choose(
    rules: Array, graph: _Graph, frames: Array, over: Array, keys: Array, moves: Array
) -> int:
    """It marks each lane that it has done as `over`."""
    table, done = start_of(rules), 0
    for i in range(len(moves)):
        if over[i]:
            continue
        frame = frame_at(start_of(frames), table, i)
        place = _solved(graph, table, frame)
        if place < 0:
            return done
        best, ties, chosen = -SOON, 0, 0
        for k in range(frame[COUNT]):
            score = _through(graph, graph.firsts[place] + k, table[MOST_TURNS] - frame[TURN])
            if score >= best:
                best, ties = score, 1 if score > best else ties + 1
                chosen = k if below(draw(keys[i], k), frame[TURN], ties) == 0 else chosen
        moves[i], over[i], done = nth_member(further(frame, LEGAL), chosen), 1, done + 1
    return -1
