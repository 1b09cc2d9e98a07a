"""One lane of a batch, as a user's compiled function sees it. docs/compiled.md is the contract.

Only whole numbers, booleans, positions and sets of moves come out: never `Bits`.
"""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from .chance import below
from .games.boards.board import Board, cell_of, has_line, moves_to, playable, winning_cells
from .jit.bits import as_int, count_bits, literal, load, nth_bit, resize, select
from .jit.compiling import inlined
from .jit.move_sets import new_moves, only
from .jit.records import Opaque, start_of
from .jit.tracing import Bits, traced

_KEY_STEP = np.uint64(0xD1342543DE82EF95)  # odd, so the keys of one turn's draws never repeat


class Chance(Opaque):
    """`_key` points to the lane's key, so positions that come from one another share a stream."""

    fields: ClassVar[Any] = "_key", "_turn"


class Position(Chance):
    fields: ClassVar[Any] = *Chance.fields, "_span", "_legal"


class BoardPosition(Position):
    fields: ClassVar[Any] = *Position.fields, "_mine", "_theirs"


class HangmanPosition(Position):
    fields: ClassVar[Any] = *Position.fields, "_lives", "_length", "_text", "_start", "_alphabet"


class CustomPosition(Position):
    fields: ClassVar[Any] = *Position.fields, "game", "state"


new_chance = Chance.maker()
_new_board = BoardPosition.maker()
_new_hangman = HangmanPosition.maker()
_new_custom = CustomPosition.maker()


@inlined
def board_position(board: Board, view: Any, lane: int, key: Any, turn: int) -> Any:
    mine, theirs, legal = view
    return _new_board((key, turn, board, load(legal, lane), load(mine, lane), load(theirs, lane)))


@inlined
def hangman_position(span: Any, view: Any, lane: int, key: Any, turn: int) -> Any:
    tried, lives, word_index, lengths, starts, text, alphabet = view
    word, untried = np.uint32(word_index[lane]), _others(span, load(tried, lane))
    known = key, turn, span, untried, np.int64(lives[lane]), np.int64(lengths[word])
    return _new_hangman((*known, start_of(text), np.int64(starts[word]), start_of(alphabet)))


def custom_position(span: Any, view: Any, lane: int, key: Any, turn: int) -> Any:
    """Compiled by its caller: unlike the others it counts references to an array."""
    game, states, legal = view
    return _new_custom((key, turn, span, load(legal, lane), game, states[lane]))


@traced
def _others(span: Any, moves: Bits) -> Bits:
    return resize(~moves & (1 << span.move_count) - 1, span.moves_width)


@Chance.method
def random(chance: Any, n: int) -> int:
    key = chance._key[0]
    chance._key[0] = key + _KEY_STEP
    return below(key, chance._turn, max(n, 0))


@Position.method
def random_move(position: Any, moves: Any) -> int:
    move = nth_bit(moves._bits, position.random(len(moves)))
    return select(moves._bits != 0, move, -1)


@Position.method
def legal_moves(position: Any) -> Any:
    return new_moves((position._span, position._legal))


@Position.attribute
def turn(position: Any) -> int:
    return position._turn


@BoardPosition.attribute
def rows(position: Any) -> int:
    return position._span.rows


@BoardPosition.attribute
def columns(position: Any) -> int:
    return position._span.columns


@BoardPosition.attribute
def in_a_row(position: Any) -> int:
    return position._span.in_a_row


@traced
def _completing(board: Board, stones: Bits, occupied: Bits) -> Bits:
    return moves_to(board, playable(board, occupied) & winning_cells(board, stones, occupied))


@BoardPosition.method
def winning_moves(position: Any) -> Any:
    moves = _completing(position._span, position._mine, position._mine | position._theirs)
    return new_moves((position._span, moves & position._legal))


@BoardPosition.method
def blocking_moves(position: Any) -> Any:
    moves = _completing(position._span, position._theirs, position._mine | position._theirs)
    return new_moves((position._span, moves & position._legal))


@BoardPosition.method
def would_win(position: Any, move: int) -> bool:
    cell = cell_of(position._span, position._mine | position._theirs, move)
    return (move in position.legal_moves()) & has_line(position._span, position._mine | cell)


@BoardPosition.method
def is_lost(position: Any) -> bool:
    return has_line(position._span, position._theirs)


@BoardPosition.method
def after(position: Any, move: int) -> Any:
    if move not in position.legal_moves():
        raise ValueError("position.after() was given a move that is not legal")
    board, theirs = position._span, position._theirs
    mine = position._mine | cell_of(board, position._mine | theirs, move)
    legal = select(has_line(board, mine), 0, moves_to(board, playable(board, mine | theirs)))
    return _new_board((position._key, position._turn + 1, board, legal, theirs, mine))


@traced
def _stone(board: Board, stones: Bits, row: int, column: int) -> int:
    inside = (row >= 0) & (row < board.rows) & (column >= 0) & (column < board.columns)
    return as_int(select(inside, stones >> board.bit(row, column) & 1, literal(0, stones)))


@BoardPosition.method
def cell(position: Any, row: int, column: int) -> int:
    board = position._span
    return _stone(board, position._mine, row, column) - _stone(board, position._theirs, row, column)


@HangmanPosition.attribute
def lives(position: Any) -> int:
    return position._lives


@HangmanPosition.attribute
def length(position: Any) -> int:
    return position._length


@HangmanPosition.method
def shown(position: Any, place: int) -> int:
    if not 0 <= place < position._length:
        return -1
    letter = np.int64(position._text[position._start + place])
    return -1 if count_bits(position._legal & only(position._legal, letter)) else int(letter)


@HangmanPosition.method
def move_for(position: Any, letter: str) -> int:
    code = ord(letter)
    for move in range(position._span.move_count):
        if position._alphabet[move] == code:
            return move
    return -1
