"""What the word games share: a word list, and the options that say how to read one."""

from __future__ import annotations

from pathlib import Path

from .game import Game, View
from .parameters import parameter
from .word_list import WordList, read_word_list


class WordGame(Game[View]):
    """A game that is played with a list of words."""

    words: Path | None = parameter(default=None, help="the word list; else the built-in one")

    def read_list(self, path: Path | None) -> WordList:
        """A list, read with this game's options. None is the built-in one."""
        return read_word_list(path)

    def list_notes(self, path: Path | None, words: WordList) -> tuple[str, ...]:
        """What was left out of a list, for the summary."""
        if not (path and words.left_out):
            return ()
        return (f"Left out of {path.name}: {'; '.join(map(str, words.left_out))}.",)
