"""A solo game: playout run examples/games/wordle.py examples/games/wordle.py:fitting"""

from functools import cached_property
from pathlib import Path

import numpy as np
from numba import njit

from playout.kernels import InputError, Rules, parameter, read_words

# The state is the secret word's number, the guesses made, and then each guess and its clue.
SECRET, MADE, GUESSES = 0, 1, 2
HIDDEN = -1
LENGTH = 5
GREY, YELLOW, GREEN = 0, 1, 2  # a clue has two bits a letter, the first letter's lowest


@njit
def clue(guess, secret):
    """Each letter of the secret colours one letter of the guess: greens first, then leftmost."""
    colours = used = 0
    for place in range(LENGTH):
        if guess[place] == secret[place]:
            colours |= GREEN << 2 * place
            used |= 1 << place
    for place in range(LENGTH):
        for other in range(LENGTH if guess[place] != secret[place] else 0):
            if guess[place] == secret[other] and not used >> other & 1:
                colours |= YELLOW << 2 * place
                used |= 1 << other
                break
    return colours


class Wordle(Rules):
    """Find a five-letter word. Each guess shows which letters are right, and which misplaced."""

    words: Path | None = parameter(default=None, help="a word list, in place of the built-in one")
    tries: int = parameter(default=6, help="how many guesses there are", low=1, high=20)
    strict: bool = parameter(default=False, help="allow only guesses that fit every clue so far")

    players = 1

    @cached_property
    def spellings(self):
        return [word for word in read_words(self.words) if len(word) == LENGTH]

    @cached_property
    def letters(self):
        return np.array([[ord(letter) for letter in word] for word in self.spellings], np.int32)

    @property
    def state_size(self):
        return GUESSES + 2 * self.tries

    @property
    def move_count(self):
        """A move is a word's number."""
        return len(self.spellings)

    def check(self):
        if not self.spellings:
            raise InputError(f"{self.words} has no word of five letters: give another list.")

    @njit
    def start(self, state, chance):
        state[SECRET] = chance.random(self.move_count)

    @njit
    def fits(self, state, word):
        for at in range(GUESSES, GUESSES + 2 * state[MADE], 2):
            if clue(self.letters[state[at]], self.letters[word]) != state[at + 1]:
                return False
        return True

    @njit
    def legal(self, state, allowed):
        for word in range(self.move_count):
            allowed[word] = not self.strict or self.fits(state, word)

    @njit
    def apply(self, state, move):
        at = GUESSES + 2 * state[MADE]
        state[at], state[at + 1] = move, clue(self.letters[move], self.letters[state[SECRET]])
        state[MADE] += 1
        if move == state[SECRET]:
            return self.WIN
        return self.LOSS if state[MADE] == self.tries else self.PLAY_ON

    @njit
    def hide(self, state, seat):
        state[SECRET] = HIDDEN

    @njit
    def imagine(self, state, seat, chance):
        """Draws until a word fits, so each that does is as likely."""
        state[SECRET] = chance.random(self.move_count)
        while not self.fits(state, state[SECRET]):
            state[SECRET] = chance.random(self.move_count)

    @njit
    def points(self, state, seat):
        """One for finding the word, and one for each guess to spare."""
        is_found = state[MADE] > 0 and state[GUESSES + 2 * state[MADE] - 2] == state[SECRET]
        return 1 + self.tries - state[MADE] if is_found else 0

    def show(self, state):
        lines = []
        for at in range(GUESSES, GUESSES + 2 * state[MADE], 2):
            marks = (".?!"[state[at + 1] >> 2 * place & 3] for place in range(LENGTH))
            lines.append(f"{self.spellings[state[at]]}  {''.join(marks)}")
        if state[SECRET] != HIDDEN:
            lines.append(f"The word is {self.spellings[state[SECRET]]}.")
        return "\n".join(
            [*lines, f"Guesses left: {self.tries - state[MADE]} (! right, ? misplaced)"]
        )

    def move_name(self, move):
        return self.spellings[move]


@njit
def fitting(position):
    """Guesses any word that could be the secret."""
    return position.imagined().state[SECRET]
