"""One game of Words."""

from __future__ import annotations

import itertools
import re
import secrets
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ...kernels.errors import InputError
from ...kernels.whole_numbers import as_index, whole_setting
from ...kernels.word_lists.spelling import as_letter, as_word, built_in_words
from .turn_taking import TurnTaking, method_of

T = TypeVar("T")

_CLOSE_GUESS = re.compile(r"([0-9])([0-9])\s*([^\s0-9]+)")
_SPACED_GUESS = re.compile(r"([0-9]{1,9})\s+([0-9]{1,9})\s*([^\s0-9]+)")
_WORDS, _HIDING, _PLAY = range(3)  # the streams of a deal's key
_64_BITS = 2**64 - 1


class WordsGame(TurnTaking):
    """Uncover several words at once: `targets`, or else `count` from the built-in list.

    With no `player`, a person is asked. A `seed` deals as the first game of a run with that seed.
    """

    def __init__(
        self,
        targets: Sequence[str] | None = None,
        player: Any = None,
        *,
        count: int = 5,
        hide: float = 0.7,
        min_length: int = 3,
        max_length: int = 9,
        reveals: int | None = None,
        attempts_divisor: int = 3,
        seed: int | None = None,
    ) -> None:
        if isinstance(hide, bool) or not isinstance(hide, int | float) or not 0 <= hide <= 1:
            raise InputError(f"hide must be a number from 0 to 1, not {hide!r}.")
        seed = secrets.randbits(64) if seed is None else whole_setting("seed", seed, 0, _64_BITS)
        self._key = _draw(_draw(_draw(seed, 0), 0), 0)
        shortest = whole_setting("min_length", min_length, 1, 64)
        self._lengths = range(shortest, whole_setting("max_length", max_length, shortest, 64) + 1)
        if targets is None:
            targets = self._deal(whole_setting("count", count, 1, 100))
        elif isinstance(targets, str) or not len(targets):
            raise InputError(f"targets must be a list of words, not {targets!r}.")
        self.targets = [as_word(word) for word in targets]
        self.discovered = self._hide(hide)
        self.missed: list[list[tuple[int, str]]] = [[] for _ in self.targets]
        divisor = whole_setting("attempts_divisor", attempts_divisor, 1, 10_000)
        self.attempts = sum(map(len, self.targets)) // divisor
        reveals = len(self.targets) // 2 if reveals is None else reveals
        self.reveals = whole_setting("reveals", reveals, 0, 1000)
        self._turns = 0
        self._bots = [None if player is None else self._seat_bot(player)]

    @property
    def game_won(self) -> bool:
        return not any("_" in shown for shown in self.discovered)

    @property
    def game_lost(self) -> bool:
        return self.attempts == self.reveals == 0 and not self.game_won

    @property
    def game_finished(self) -> bool:
        return self.game_won or self.game_lost

    @property
    def points(self) -> int:
        return 3 * self.reveals + self.attempts if self.game_won else 0

    def make_move(self, move: Any) -> None:
        """Guesses `(word, position, letter)`, counting from 0, or spends a reveal for `"r"`."""
        self._check_unfinished()
        guess = as_guess(move, [len(word) for word in self.targets])
        in_vain = not (self.attempts if guess else self.reveals)
        self._idle = self._idle + 1 if in_vain else 0
        if in_vain:
            pass
        elif guess:
            self._guess(*guess)
        else:
            self.reveals -= 1
            self._show_at_random(but=None)
        self._turns += 1

    def play_game(self) -> bool:
        """Plays to the end, and says whether the game was won."""
        self._play_out()
        return self.game_won

    def __str__(self) -> str:
        lines = []
        for number, shown in enumerate(self.discovered, 1):
            lines.append(f"{number:>3}:" + "".join(f"{letter:>3}" for letter in shown))
            lines.append("    " + "".join(f"{place + 1:>3}" for place in range(len(shown))))
        return "\n".join([*lines, f"Attempts: {self.attempts}   Reveals: {self.reveals}"])

    def _known(self) -> list[str]:
        return [word for word in built_in_words() if len(word) in self._lengths]

    def _deal(self, count: int) -> list[str]:
        known, key, draws = self._known(), _draw(self._key, _WORDS), itertools.count()
        if len(known) < count:
            raise InputError(f"Only {len(known)} words have those lengths: lower count={count}.")
        dealt: dict[str, None] = {}
        while len(dealt) < count:
            dealt[_pick(known, key, next(draws))] = None
        return list(dealt)

    def _hide(self, share: float) -> list[list[str]]:
        key, draws, discovered = _draw(self._key, _HIDING), itertools.count(), []
        for word in self.targets:
            shown = word
            while shown.count("_") < round(len(word) * share):
                shown = shown.replace(_pick(word, key, next(draws)), "_")
            discovered.append(list(shown))
        return discovered

    def _guess(self, word: int, position: int, letter: str) -> None:
        if self.discovered[word][position] == "_" and self.targets[word][position] == letter:
            self._show(word, letter)
            self._show_at_random(but=word)
        else:
            self.attempts -= 1
            self.missed[word] = sorted({*self.missed[word], (position, letter)})

    def _show(self, word: int, letter: str) -> None:
        for position, hidden in enumerate(self.targets[word]):
            if hidden == letter:
                self.discovered[word][position] = letter

    def _show_at_random(self, but: int | None) -> None:
        key = _draw(_draw(self._key, _PLAY), self._turns)
        if others := [w for w, shown in enumerate(self.discovered) if "_" in shown and w != but]:
            word = _pick(others, key, 0)
            hidden = [place for place, shown in enumerate(self.discovered[word]) if shown == "_"]
            self._show(word, self.targets[word][_pick(hidden, key, 1)])

    def _seat_bot(self, player: Any) -> Callable[[], Any]:
        guess = method_of(player, ("guess",), {"words": self._known, "pnum": lambda: 1}).call
        return lambda: guess(
            [shown[:] for shown in self.discovered],
            [missed[:] for missed in self.missed],
            self.attempts,
            self.reveals,
        )

    def _prompt(self) -> str:
        return "Word, position and letter, as in 32a, or r to reveal: "

    def _read(self, typed: str) -> Any:
        if typed.lower() == "r":
            if not self.reveals:
                raise InputError("No reveals are left: guess a letter.")
            return "r"
        if not self.attempts:
            raise InputError("No attempts are left: type r to reveal.")
        match = _CLOSE_GUESS.fullmatch(typed) or _SPACED_GUESS.fullmatch(typed)
        if not match:
            raise InputError(f"{typed[:40]!r} is not a move: type one like 32a or 3 2 a, or r.")
        word, position = int(match[1]), int(match[2])
        if not 1 <= word <= len(self.targets):
            raise InputError(f"There is no word {word}: choose from 1 to {len(self.targets)}.")
        if not 1 <= position <= (length := len(self.targets[word - 1])):
            raise InputError(f"Word {word} has no position {position}: choose from 1 to {length}.")
        return word - 1, position - 1, match[3]

    def _ending(self) -> str:
        if self.game_won:
            return f"You won. Points: {self.points}."
        return f"You lost. The words were {', '.join(self.targets)}."


def as_guess(move: Any, lengths: Sequence[int]) -> tuple[int, int, str] | None:
    """A bot's move, checked against the words' lengths. None is a reveal."""
    if isinstance(move, str) and move == "r":
        return None
    if isinstance(move, tuple | list) and len(move) == 3:
        word = as_index(move[0], len(lengths))
        if word >= 0 and (position := as_index(move[1], lengths[word])) >= 0:
            return word, position, as_letter(move[2])
    raise InputError(f'{move!r} is not a move: give (word, position, letter), from 0, or "r".')


def _draw(key: int, counter: int) -> int:
    """`kernels.chance.draw`, without Numba."""
    x = (key + (counter + 1) * 0x9E3779B97F4A7C15) & _64_BITS
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    x = (x ^ x >> 27) * 0x94D049BB133111EB & _64_BITS
    return x ^ x >> 31


def _pick(items: Sequence[T], key: int, counter: int) -> T:
    return items[_draw(key, counter) * len(items) >> 64]
