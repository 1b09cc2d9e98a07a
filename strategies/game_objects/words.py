"""One game of Words."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from ...kernels.errors import InputError
from ...kernels.games.words.plain import (
    POINTS_A_REVEAL,
    PlainWords,
    check_useful,
    deal_words,
    first_key,
    read_move,
)
from ...kernels.whole_numbers import whole_setting
from ...kernels.word_lists.spelling import as_word, built_in_words
from ..player import Ask
from .turn_taking import Solo, seed_or_new


class WordsGame(Solo, PlainWords):
    """Uncover several words at once: `targets`, or else `count` from the built-in list.

    With no `player`, a person is asked. A `seed` deals as the first game of a run with that seed.
    """

    _families = ("words",)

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
        seed = seed_or_new(seed, most=2**64 - 1)
        shortest = whole_setting("min_length", min_length, 1, 64)
        longest = whole_setting("max_length", max_length, shortest, 64)
        known, key = partial(_known, shortest, longest), first_key(seed)
        if targets is None:
            if (found := len(known())) < whole_setting("count", count, 1, 100):
                raise InputError(f"Only {found} words have those lengths: lower count={count}.")
            targets = deal_words(known(), count, key)
        elif isinstance(targets, str) or not len(targets):
            raise InputError(f"targets must be a list of words, not {targets!r}.")
        reveals = whole_setting(
            "reveals", len(targets) // 2 if reveals is None else reveals, 0, 1000
        )
        divisor = whole_setting("attempts_divisor", attempts_divisor, 1, 10_000)
        super().__init__(list(map(as_word, targets)), key, hide, reveals, divisor, known)
        self._settings = {"hide": hide, "reveals": reveals, "attempts_divisor": divisor}
        # Only a built-in takes the seed, and it refuses one above 2**63 - 1.
        self._seat_bots(player, seed=seed if isinstance(player, str) else None)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Release 0.1.0 pickled only the number of moves."""
        vars(self).update({"moves": [None] * state.get("_turns", 0)} | state)

    @property
    def game_lost(self) -> bool:
        return self.attempts == self.reveals == 0 and not self.game_won

    @property
    def points(self) -> int:
        return POINTS_A_REVEAL * self.reveals + self.attempts if self.game_won else 0

    def __str__(self) -> str:
        lines = []
        for number, shown in enumerate(self.discovered, 1):
            lines.append(f"{number:>3}:" + "".join(f"{letter:>3}" for letter in shown))
            lines.append("    " + "".join(f"{place + 1:>3}" for place in range(len(shown))))
        return "\n".join([*lines, f"Attempts: {self.attempts}   Reveals: {self.reveals}"])

    def _seat_built_in(self, spec: str, seat: int, seed: int) -> Ask:
        from .built_in import words_player

        return words_player(spec, self.targets, self._settings, seed)

    def _prompt(self) -> str:
        return "Word, position and letter, as in 32a, or r to reveal: "

    def _read(self, typed: str) -> Any:
        check_useful(typed.lower() == "r", self.attempts, self.reveals)
        return read_move(typed, [len(word) for word in self.targets])

    def _ending(self) -> str:
        if self.game_won:
            return f"You won. Points: {self.points}."
        return f"You lost. The words were {', '.join(self.targets)}."


@cache
def _known(shortest: int, longest: int) -> list[str]:
    return [word for word in built_in_words() if shortest <= len(word) <= longest]
