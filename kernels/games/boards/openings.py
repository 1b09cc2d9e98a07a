"""Openings for board games: random ones, all of some length, or those of a book.

A list of them is an array with a row each, and `NO_MOVE` after the end of a shorter one. Only a
book's can hold a steal.
"""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...chance import any_move, draw
from ...errors import InputError
from ...game import Array
from ...jit.compiling import kernel, routine
from ...word_lists.position_lines import positions_in
from ...word_lists.text_file import read_text
from .bitboards import cell_of, has_line, moves_to, playable, stones_from
from .board import Board
from .notation import moves_in, parse_position

NO_MOVE = -1
MOST_LISTED = 1_000_000
_MOST_ATTEMPTS = 20_000
_TRIAL_DEALS = 16
_TWO_MOVES = re.compile(r"\s*([1-9]\s+[1-9])\s*(#|$)")


def random_openings(board: Board, keys: NDArray[np.uint64], length: int) -> NDArray[np.int32]:
    """(deals, length) random moves, all drawn again for as long as they end the game."""
    # With no deals this is the rehearsal: better to refuse now than in the middle of a run.
    trial = keys if len(keys) else np.arange(_TRIAL_DEALS, dtype=np.uint64)
    attempts = _MOST_ATTEMPTS if len(keys) else _MOST_ATTEMPTS // 20
    moves = np.empty((len(trial), length), np.int32)
    if not _draw_openings(board, trial, attempts, moves):
        raise InputError(
            f"Random play nearly always ends this game within {length} moves: lower opening."
        )
    return moves[: len(keys)]


def all_openings(board: Board, length: int) -> NDArray[np.int32] | None:
    """Every one that leaves the game open, in order. None if there are over `MOST_LISTED`."""
    listed = np.zeros((1, 0), np.int32)
    for _ in range(length):
        longer = np.empty(
            (min(len(listed) * board.placings, MOST_LISTED + 1), listed.shape[1] + 1), np.int32
        )
        listed = longer[: _lengthen(board, listed, longer)]
        if len(listed) > MOST_LISTED:
            return None
    return listed


def read_book(board: Board, path: Path) -> NDArray[np.int32]:
    """Positions as `solve` takes them, one a line. One that is given again counts once."""
    lines, book = read_text(path, "opening book").splitlines(), dict[tuple[int, ...], list[int]]()
    if len(lines) > MOST_LISTED:
        raise InputError(f"{path.name} has over {MOST_LISTED:,} lines: use a part of it.")
    for number, line in enumerate(lines, 1):
        try:
            if board.gravity and (moves := _TWO_MOVES.match(line)):
                raise InputError(
                    f"{moves[1]} may be two moves, or a move and its score: "
                    "leave out the space, or the score."
                )
            for text in positions_in([line]):
                made = moves_in(board, text)  # after only one, a steal may be open
                book.setdefault((*parse_position(board, text)[:2], len(made) == 1), made)
        except InputError as error:
            raise InputError(f"{path.name}, line {number:,}: {error}") from None
    if not book:
        raise InputError(
            f"{path.name} holds no position: write one a line, as for `playout solve`."
        )
    longest = max(map(len, book.values()))
    return np.array(
        [moves + [NO_MOVE] * (longest - len(moves)) for moves in book.values()], np.int32
    )


@kernel
def _lengthen(board: Board, shorter: Array, longer: Array) -> int:
    """By each move that does not win, for as long as there is room. Gives their count."""
    count = 0
    for moves in shorter:
        mover = other = stones_from(board, 0)
        for move in moves:
            mover, other = other, mover | cell_of(board, mover | other, move)
        for move in range(board.placings):
            cell = cell_of(board, mover | other, move)
            if cell != 0 and count < len(longer) and not has_line(board, mover | cell):
                for turn in range(len(moves)):
                    longer[count, turn] = moves[turn]
                longer[count, len(moves)] = move
                count += 1
    return count


@kernel
def _draw_openings(board: Board, keys: Array, attempts: int, moves: Array) -> bool:
    for i in range(len(keys)):
        for attempt in range(attempts):
            if _stays_open(board, draw(keys[i], attempt), moves[i]):
                break
        else:
            return False
    return True


@routine
def _stays_open(board: Board, key: np.uint64, moves: Array) -> bool:
    mover = other = stones_from(board, 0)
    for turn in range(len(moves)):
        options = moves_to(board, playable(board, mover | other))
        moves[turn] = any_move(board, options, key, turn)
        mover, other = other, mover | cell_of(board, mover | other, moves[turn])
        if has_line(board, other):
            return False
    return True
