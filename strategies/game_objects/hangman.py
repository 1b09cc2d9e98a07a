"""One game of hangman."""

from typing import Any

from ...kernels.games.hangman.plain import PlainHangman
from ...kernels.whole_numbers import whole_setting
from ...kernels.word_lists.spelling import as_word, built_in_words
from ..player import Ask
from .turn_taking import Solo


class HangmanGame(Solo, PlainHangman):
    """Guess the letters of `target`. With no `player`, a person is asked."""

    _families = ("hangman",)

    def __init__(
        self, target: str, player: Any = None, lives: int = 10, *, seed: int | None = None
    ) -> None:
        super().__init__(as_word(target), whole_setting("lives", lives, 1, 127), built_in_words)
        self._seat_bots(player, seed=seed)

    @property
    def game_won(self) -> bool:
        return "_" not in self.discovered

    @property
    def game_lost(self) -> bool:
        return self.lives == 0

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Release 0.1.0 pickled the moves under another name."""
        vars(self).update({"moves": state.get("_guessed"), "known_words": built_in_words} | state)

    def __str__(self) -> str:
        wrong = " ".join(self.wrong_letters) or "none"
        return f"{' '.join(self.discovered)}\nLives: {self.lives}   Wrong: {wrong}"

    def _seat_built_in(self, spec: str, seat: int, seed: int) -> Ask:
        from .built_in import hangman_player

        return hangman_player(spec, self.target, self.lives, seed)

    def _prompt(self) -> str:
        return "Letter: "

    def _read(self, typed: str) -> str:
        return typed

    def _ending(self) -> str:
        return "You won." if self.game_won else f"You lost. The word was {self.target}."
