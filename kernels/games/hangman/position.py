"""Hangman as a user's compiled bot sees it. It shows only the letters that were guessed."""

from typing import Any, ClassVar

import numpy as np

from ...jit.bits import count_bits, load
from ...jit.compiling import inlined
from ...jit.constants import Span
from ...jit.intrinsics import start_of
from ...jit.move_sets import only
from ...position import Position, Positions


class HangmanPosition(Position):
    fields: ClassVar[Any] = *Position.fields, "_lives", "_length", "_text", "_start", "_alphabet"


_new = HangmanPosition.maker()


class HangmanPositions(Positions):
    @staticmethod
    @inlined
    def at(span: Span, arrays: Any, lane: int, key: Any, turn: int) -> Any:
        legal, lives, word_index, lengths, starts, text, alphabet = arrays
        word, untried = np.uint32(word_index[lane]), load(legal, lane)
        known = key, turn, span, untried, np.int64(lives[lane]), np.int64(lengths[word])
        return _new((*known, start_of(text), np.int64(starts[word]), start_of(alphabet)))

    def arrays(self, view: Any) -> tuple[Any, ...]:
        words, dealt = view._batch.words, view._batch.word_index
        return view.legal, view.lives, dealt, words.lengths, words.starts, words.text, words.codes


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
