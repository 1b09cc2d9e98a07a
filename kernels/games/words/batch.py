"""The rules of Words, on a batch of games in lock step.

A guess is `word << 12 | position << 6 | letter`, each counted from 0; `REVEAL` is the other move.
Bit k of a set of positions is position k from the left, and of a set of letters is letter k.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...chance import draw, scale
from ...game import ILLEGAL, LIVE, LOST, STALLED, WON, Array, Batch
from ...jit.bits import count_bits, lowest_bit, select
from ...jit.compiling import in_place_kernel, inlined, kernel
from ...word_lists.word_list import WordList
from .letters import copies, nth_member, only, signed, with_spare_end, without_lowest
from .plain import HIDING_STREAM, PLAY_STREAM, POINTS_A_REVEAL, WORDS_STREAM

HIDDEN, PAST_END = -1, -2  # in `WordsView.shown`
WORD_SHIFT, POSITION_SHIFT, FIELD = 12, 6, 63
REVEAL = 1 << 20
OTHER_LETTER = REVEAL + 1  # a guess of a letter that no word has, which costs an attempt
MOST_TURNS = 32767  # an int16. Only moves that change nothing can take a game this far

_ANY_WORD = -1


class WordsView(NamedTuple):
    """What the player has seen. A kernel can take it whole."""

    shown: NDArray[np.int8]  # (lanes, count, longest): a letter, HIDDEN or PAST_END
    wrong: NDArray[np.uint64]  # (lanes, count, longest): the letters guessed there at a cost
    lengths: NDArray[np.uint8]  # (lanes, count)
    hidden: NDArray[np.uint64]  # (lanes, count): positions. Empty once the word is finished
    hidden_at_start: NDArray[np.uint64]  # (lanes, count)
    letters_shown: NDArray[np.uint64]  # (lanes, count)
    misses: NDArray[np.int16]  # (lanes, count): attempts spent on the word
    attempts: NDArray[np.int16]  # (lanes,) left
    reveals: NDArray[np.int16]  # (lanes,) left


class Setup(NamedTuple):
    """The settings that shape a deal."""

    words_a_game: int
    to_hide: NDArray[np.int64]  # by word length: the fewest positions to hide
    reveals: int
    attempts_divisor: int


class WordsBatch(Batch[WordsView]):
    idle: NDArray[np.uint8]

    def __init__(
        self, words: WordList, setup: Setup, keys: NDArray[np.uint64], drawn: bool = True
    ) -> None:
        """Unless they are `drawn`, each lane gets all the words, in order."""
        lanes = len(keys)
        each_word = lanes, setup.words_a_game
        each_position = *each_word, words.longest
        self._letters_in_alphabet = len(words.alphabet)
        self._keys = keys
        self._view = view = WordsView(
            shown=with_spare_end(each_position, PAST_END),
            wrong=np.zeros(each_position, np.uint64),
            lengths=np.empty(each_word, np.uint8),
            hidden=np.empty(each_word, np.uint64),
            hidden_at_start=np.empty(each_word, np.uint64),
            letters_shown=np.empty(each_word, np.uint64),
            misses=np.zeros(each_word, np.int16),
            attempts=np.empty(lanes, np.int16),
            reveals=np.full(lanes, setup.reveals, np.int16),
        )
        self.word_index = np.empty(each_word, np.int32)
        self.answers = with_spare_end(each_position, PAST_END)
        self.turns = np.zeros(lanes, np.int16)
        self.idle = np.zeros(lanes, np.uint8)
        self.status = np.empty(lanes, np.int8)
        self._hidden_at_start = np.zeros(lanes, np.int16)
        if drawn:
            _draw_words(keys, len(words), self.word_index)
        else:
            self.word_index[:] = np.arange(len(words))
        _spell(words.text, words.starts, self.word_index, self.answers, view.lengths)
        _set_up(keys, setup, self.answers, view, self._hidden_at_start, self.status)
        self._attempts_at_start = view.attempts.copy()

    def view(self) -> WordsView:
        return self._view

    def step(self, moves: Array) -> int:
        state = self.answers, self._view, self.turns, self.idle, self.status
        return _step(self._letters_in_alphabet, self._keys, moves, state)

    def columns(self) -> dict[str, Array]:
        attempts, reveals = self._view.attempts, self._view.reveals
        return {
            "turns": self.turns,
            "points": (POINTS_A_REVEAL * reveals + attempts) * (self.status == WON),
            "attempts": attempts,
            "reveals": reveals,
            "misses": self._attempts_at_start - attempts,
            "attempts_at_start": self._attempts_at_start,
            "hidden_at_start": self._hidden_at_start,
        }


@inlined
def guess(word: int, position: int, letter: int) -> int:
    """In a kernel: the move for this guess."""
    return word << WORD_SHIFT | position << POSITION_SHIFT | letter


def guess_parts(move: int) -> tuple[int, int, int]:
    return move >> WORD_SHIFT, move >> POSITION_SHIFT & FIELD, move & FIELD


@kernel
def _draw_words(keys: Array, words: int, word_index: Array) -> None:
    for i in range(len(keys)):
        key, draws, dealt = draw(keys[i], WORDS_STREAM), 0, 0
        while dealt < word_index.shape[1]:
            word_index[i, dealt] = scale(draw(key, draws), words)
            draws += 1
            is_new = True
            for earlier in range(dealt):
                is_new &= word_index[i, earlier] != word_index[i, dealt]
            dealt += is_new


@kernel
def _spell(text: Array, starts: Array, word_index: Array, answers: Array, lengths: Array) -> None:
    for i in range(len(word_index)):
        for word in range(word_index.shape[1]):
            start = signed(starts[word_index[i, word]])
            length = signed(starts[word_index[i, word] + 1]) - start
            lengths[i, word] = length
            for position in range(answers.shape[2]):
                letter = text[start + position]
                answers[i, word, position] = select(position < length, letter, PAST_END)


@in_place_kernel
def _set_up(
    keys: Array, setup: Setup, answers: Array, view: WordsView, hidden_count: Array, status: Array
) -> None:
    for i in range(len(keys)):
        key, draws, letters = draw(keys[i], HIDING_STREAM), 0, 0
        for word in range(setup.words_a_game):
            length, hidden = signed(view.lengths[i, word]), np.uint64(0)
            while count_bits(hidden) < setup.to_hide[length]:
                position = scale(draw(key, draws), length)
                draws += 1
                hidden |= _copies(answers, i, word, answers[i, word, position])
            view.hidden[i, word] = view.hidden_at_start[i, word] = hidden
            letters_shown = np.uint64(0)
            for position in range(answers.shape[2]):
                is_hidden = hidden & only(position) != 0
                letter = select(is_hidden, HIDDEN, answers[i, word, position])
                view.shown[i, word, position] = letter
                letters_shown |= np.uint64(letter >= 0) << np.uint64(letter & FIELD)
            view.letters_shown[i, word] = letters_shown
            hidden_count[i] += count_bits(hidden)
            letters += length
        view.attempts[i] = letters // setup.attempts_divisor
        status[i] = _verdict(view, i)


@in_place_kernel
def _step(alphabet_size: int, keys: Array, moves: Array, state: tuple[Any, ...]) -> int:
    (answers, view, turns, idle, status), live = state, 0
    for i in range(len(status)):
        if status[i] != LIVE:
            continue
        move = signed(moves[i])
        word, position, letter = move >> WORD_SHIFT, move >> POSITION_SHIFT & FIELD, move & FIELD
        if (
            move != REVEAL
            and move != OTHER_LETTER
            and not (
                0 <= word < answers.shape[1]
                and position < view.lengths[i, word]
                and letter < alphabet_size
            )
        ):
            status[i] = ILLEGAL
            continue
        key = draw(draw(keys[i], PLAY_STREAM), turns[i])
        in_vain = (view.reveals[i] if move == REVEAL else view.attempts[i]) == 0
        if in_vain:
            pass
        elif move == REVEAL:
            view.reveals[i] -= 1
            _show_at_random(answers, view, i, _ANY_WORD, key)
        elif move == OTHER_LETTER:
            view.attempts[i] -= 1
        elif view.hidden[i, word] & only(position) and answers[i, word, position] == letter:
            _show(answers, view, i, word, letter)
            _show_at_random(answers, view, i, word, key)
        else:
            view.attempts[i] -= 1
            view.misses[i, word] += 1
            view.wrong[i, word, position] |= only(letter)
        turns[i] += 1
        idle[i] = idle[i] + 1 if in_vain else 0
        verdict = _verdict(view, i)
        status[i] = STALLED if verdict == LIVE and turns[i] == MOST_TURNS else verdict
        live += status[i] == LIVE
    return live


@inlined
def _verdict(view: WordsView, i: int) -> int:
    hidden = np.uint64(0)
    for word in range(view.hidden.shape[1]):
        hidden |= view.hidden[i, word]
    if not hidden:
        return WON
    return LIVE if view.attempts[i] | view.reveals[i] else LOST


@inlined
def _copies(answers: Array, i: int, word: int, letter: int) -> np.uint64:
    _, count, longest = answers.shape
    return copies(answers, (i * count + word) * longest, longest, letter)


@inlined
def _show(answers: Array, view: WordsView, i: int, word: int, letter: int) -> None:
    positions = _copies(answers, i, word, letter)
    view.hidden[i, word] &= ~positions
    view.letters_shown[i, word] |= only(letter)
    while positions:
        view.shown[i, word, lowest_bit(positions)] = letter
        positions = without_lowest(positions)


@inlined
def _show_at_random(answers: Array, view: WordsView, i: int, but: int, key: np.uint64) -> None:
    """Picks an unfinished word other than `but`, if there is one, then a hidden position."""
    choices = 0
    for word in range(view.hidden.shape[1]):
        choices += (view.hidden[i, word] != 0) & (word != but)
    if not choices:
        return
    to_skip, chosen = scale(draw(key, 0), choices), 0
    for word in range(view.hidden.shape[1]):
        to_skip -= (view.hidden[i, word] != 0) & (word != but)
        chosen += to_skip >= 0
    hidden = view.hidden[i, chosen]
    position = nth_member(hidden, scale(draw(key, 1), count_bits(hidden)), answers.shape[2])
    _show(answers, view, i, chosen, answers[i, chosen, position])
