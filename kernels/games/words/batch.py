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
from ...jit.compiling import in_place_kernel, inlined
from ...jit.tracing import traced
from ...word_lists.word_list import WordList
from .letters import copies, nth_member, only, signed, with_spare_end, without_lowest
from .plain import HIDING_STREAM, PLAY_STREAM, POINTS_A_REVEAL, WORDS_STREAM

HIDDEN, PAST_END = -1, -2  # in `WordsView.shown`
WORD_SHIFT, POSITION_SHIFT, FIELD = 12, 6, 63
REVEAL = 1 << 20
OTHER_LETTER = REVEAL + 1  # a guess of a letter that no word has, which costs an attempt
MOST_TURNS = 32767  # an int16. Only moves that change nothing can take a game this far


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

    def flat(self) -> "FlatView":
        arrays: list[Any] = [each.ravel() for each in self]
        return FlatView(self.shown.shape[1], self.shown.shape[2], *arrays)


class FlatView(NamedTuple):
    """A `WordsView` in one dimension, where word w of lane i is number `i * per_lane + w`.

    With unsigned indexes, a kernel then finds an item in one step.
    """

    per_lane: int
    longest: int
    shown: NDArray[np.int8]  # at `word * longest + position`
    wrong: NDArray[np.uint64]
    lengths: NDArray[np.uint8]
    hidden: NDArray[np.uint64]
    hidden_at_start: NDArray[np.uint64]
    letters_shown: NDArray[np.uint64]
    misses: NDArray[np.int16]
    attempts: NDArray[np.int16]
    reveals: NDArray[np.int16]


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
        self._state = keys, self.answers.ravel(), view.flat(), self.status
        listed = words.text, words.starts, self.word_index.ravel()
        _set_up(*self._state, *listed, setup, self._hidden_at_start)
        self._attempts_at_start = view.attempts.copy()

    def view(self) -> WordsView:
        return self._view

    def step(self, moves: Array) -> int:
        return _step(*self._state, self._letters_in_alphabet, moves, self.turns, self.idle)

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


@in_place_kernel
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


@in_place_kernel
def _set_up(
    keys: Array,
    answers: Array,
    view: FlatView,
    status: Array,
    text: Array,
    starts: Array,
    word_index: Array,
    setup: Setup,
    hidden_count: Array,
) -> None:
    count, longest = view.per_lane, view.longest
    for each in range(len(word_index)):  # a loop of its own, so that its cache misses overlap
        start = signed(starts[word_index[each]])
        length = view.lengths[each] = signed(starts[word_index[each] + 1]) - start
        for position in range(longest):
            letter = select(position < length, text[np.uint64(start + position)], PAST_END)
            answers[np.uint64(each * longest + position)] = letter
    for i in range(len(keys)):
        key, draws, letters, in_all = draw(keys[i], HIDING_STREAM), 0, 0, 0
        for number in range(count):
            word, start = np.uint64(i * count + number), (i * count + number) * longest
            length, hidden = signed(view.lengths[word]), np.uint64(0)
            while count_bits(hidden) < setup.to_hide[length]:
                position = scale(draw(key, draws), length)
                draws += 1
                hidden |= copies(answers, start, longest, answers[np.uint64(start + position)])
            view.hidden[word] = view.hidden_at_start[word] = hidden
            letters_shown = np.uint64(0)
            for position in range(longest):
                place = np.uint64(start + position)
                letter = view.shown[place] = select(
                    hidden & only(position) != 0, HIDDEN, answers[place]
                )
                letters_shown |= np.uint64(letter >= 0) << np.uint64(letter & FIELD)
            view.letters_shown[word] = letters_shown
            letters, in_all = letters + length, in_all + count_bits(hidden)
        hidden_count[i], view.attempts[i] = in_all, letters // setup.attempts_divisor
        status[i] = _verdict(in_all, view.attempts[i], view.reveals[i])


@in_place_kernel
def _step(
    keys: Array,
    answers: Array,
    view: FlatView,
    status: Array,
    alphabet_size: int,
    moves: Array,
    turns: Array,
    idle: Array,
) -> int:
    count, longest, live = view.per_lane, view.longest, 0
    for i in range(len(status)):
        if status[i] != LIVE:
            continue
        move, first_word = signed(moves[i]), i * count
        number, position, letter = move >> WORD_SHIFT, move >> POSITION_SHIFT & FIELD, move & FIELD
        word, place = np.uint64(first_word + number), (first_word + number) * longest + position
        is_guess = 0 <= number < count and position < view.lengths[word] and letter < alphabet_size
        if not is_guess and move != REVEAL and move != OTHER_LETTER:
            status[i] = ILLEGAL
            continue
        in_vain = (view.reveals[i] if move == REVEAL else view.attempts[i]) == 0
        unfinished, shows_more = 1, False
        if in_vain:
            pass
        elif move == REVEAL:
            view.reveals[i] -= 1
            unfinished, shows_more = 0, True
        elif move == OTHER_LETTER:
            view.attempts[i] -= 1
        elif view.hidden[word] & only(position) and answers[np.uint64(place)] == letter:
            unfinished, shows_more = _show(answers, view, word, letter), True
        else:
            view.attempts[i] -= 1
            view.misses[word] += 1
            view.wrong[np.uint64(place)] |= only(letter)
        if shows_more:  # in an unfinished word other than the one guessed, at a hidden position
            choices = 0
            for other in range(count):
                choices += (view.hidden[np.uint64(first_word + other)] != 0) & (other != number)
            if choices:
                key = draw(draw(keys[i], PLAY_STREAM), turns[i])
                to_skip, word = scale(draw(key, 0), choices), np.uint64(first_word)
                for other in range(count):
                    to_skip -= (view.hidden[np.uint64(first_word + other)] != 0) & (other != number)
                    word += np.uint64(to_skip >= 0)
                hidden = view.hidden[word]
                position = nth_member(hidden, scale(draw(key, 1), count_bits(hidden)), longest)
                letter = answers[np.uint64(signed(word) * longest + position)]
                unfinished += choices - 1 + _show(answers, view, word, letter)
        turns[i] += 1
        idle[i] = idle[i] + 1 if in_vain else 0
        verdict = _verdict(unfinished, view.attempts[i], view.reveals[i])
        status[i] = STALLED if verdict == LIVE and turns[i] == MOST_TURNS else verdict
        live += status[i] == LIVE
    return live


@traced
def _verdict(unfinished: int, attempts: int, reveals: int) -> Any:
    return select(unfinished == 0, WON, select(attempts | reveals == 0, LOST, LIVE))


@inlined
def _show(answers: Array, view: FlatView, word: np.uint64, letter: int) -> int:
    """Gives 1 if the word is still unfinished, and else 0."""
    start = signed(word) * view.longest
    positions = copies(answers, start, view.longest, letter)
    hidden = view.hidden[word] = view.hidden[word] & ~positions
    view.letters_shown[word] |= only(letter)
    while positions:
        view.shown[np.uint64(start + lowest_bit(positions))] = letter
        positions = without_lowest(positions)
    return signed(hidden != 0)
