"""Words."""

from typing import Any, ClassVar

from rich.text import Text

from ...kernels.games.words.batch import HIDDEN, OTHER_LETTER, REVEAL, guess_parts
from ...kernels.games.words.game import Words
from ...kernels.games.words.plain import check_useful
from ...kernels.single_game import SingleGame
from ...strategies.hints import words_hint
from ...strategies.strategy import Strategy
from ._screen import Screen


class WordsScreen(Screen[Words]):
    adviser: ClassVar = "candidates"

    def with_word(self, word: str) -> Words:
        return self.game.with_words(self.game.as_listed(word).replace(",", " ").split())

    def instructions(self) -> str:
        return "Type a word's number, a position and a letter, as in 32a or 3 2 a; r reveals one."

    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        view, alphabet = single.batch.view(), self.game.alphabet
        width = 2 if view.lengths.max() < 10 else 3
        margin = len(str(self.game.count))
        lines = []
        for word, shown in enumerate(self._shown(single)):
            style = "bold" if view.hidden[0, word] else "bold green"
            line = Text.assemble((f"{word + 1:>{margin}}:", "cyan"), " ")
            line.append("".join(letter.rjust(width) for letter in shown), style)
            wrong = [
                f"{place + 1}{letter}"
                for place, letters in enumerate(view.wrong[0, word].tolist())
                for index, letter in enumerate(alphabet)
                if letters >> index & 1 and view.shown[0, word, place] == HIDDEN
            ]
            if wrong:
                line.append(f"   not {' '.join(wrong)}", "red")
            places = "".join(str(place + 1).rjust(width) for place in range(len(shown)))
            lines += [line, Text(" " * (margin + 2) + places, "dim")]
        counts = "Reveals: ", (str(view.reveals[0]), "bold")
        return [*lines, Text.assemble(*counts, "   Attempts: ", (str(view.attempts[0]), "bold"))]

    def read(self, single: SingleGame, typed: str) -> int:
        view = single.batch.view()
        move = self.game.parse_move(self.game.as_listed(typed), view.lengths[0].tolist())
        check_useful(move == REVEAL, view.attempts[0], view.reveals[0])
        return move

    def say(self, single: SingleGame, move: int) -> str:
        if move in (REVEAL, OTHER_LETTER):
            return "r (a reveal)" if move == REVEAL else "a letter that no word has"
        word, place, letter = guess_parts(move)
        return f"{word + 1} {place + 1} {self.game.alphabet[letter]}"

    def effect(self, single: SingleGame) -> str:
        if (move := single.moves[-1]) == REVEAL:
            return ""
        if single.batch.idle[0]:
            return "no attempts left"
        word, place, letter = guess_parts(move)
        missed = (
            move == OTHER_LETTER or int(single.batch.view().wrong[0, word, place]) >> letter & 1
        )
        return "wrong" if missed else "right"

    def ending(self, single: SingleGame) -> str:
        return f"The words were {', '.join(self._answers(single))}. {super().ending(single)}"

    def stored_move(self, single: SingleGame, stored: Any) -> int:
        return OTHER_LETTER if stored is None else self.game.parse_move(stored)

    def hint(self, single: SingleGame, strategy: Strategy[Any]) -> int:
        return words_hint(single, strategy, self.policy(strategy))

    def _shown(self, single: SingleGame) -> list[str]:
        return self._spelt(single, single.batch.view().shown[0])

    def _answers(self, single: SingleGame) -> list[str]:
        return self._spelt(single, single.batch.answers[0])

    def _spelt(self, single: SingleGame, words: Any) -> list[str]:
        lengths = single.batch.view().lengths[0]
        return [
            "".join("_" if at == HIDDEN else self.game.alphabet[at] for at in word[:length])
            for word, length in zip(words, lengths, strict=True)
        ]


SCREEN = WordsScreen
