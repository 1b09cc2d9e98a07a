"""What the word games share: a word list, and the options that say how to read one."""

import unicodedata
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..game import Game, View
from ..parameters import parameter
from .entries import ListOptions, strip_accents
from .word_list import WordList, read_word_list


class WordGame(Game[View]):
    """A game that is played with a list of words."""

    words: Path | None = parameter(default=None, help="the word list; else the built-in one")
    proper_names: bool = parameter(
        default=False, help="keep the entries with capitals in a mostly lower-case list"
    )
    accents: str = parameter(
        default="keep", help="keep a list's accents, or strip them", choices=("keep", "strip")
    )
    column: Any | None = parameter(
        default=None, help="where a list's words are: a column's name, its number from 1, or all"
    )
    encoding: str | None = parameter(
        default=None, help="a list's encoding, such as cp1250; else it is worked out"
    )

    def __post_init__(self) -> None:
        # A name or a number, which is one kind more than `parameter` checks.
        column = self.column
        if not (column is None or isinstance(column, str) or (type(column) is int and column > 0)):
            raise InputError(
                f"{self.name}: column must be a name or a whole number from 1, not {column!r}."
            )
        super().__post_init__()

    def __getstate__(self) -> dict[str, Any]:
        """A deal that a person chose goes with the game, to the process of a bot that hints."""
        return super().__getstate__() | vars(self).get("_chosen", {})

    def read_list(self, path: Path | None) -> WordList:
        """A list, read with this game's options. None is the built-in one."""
        options = ListOptions(self.proper_names, self.accents, self.column, self.encoding)
        return read_word_list(path, options)

    def as_listed(self, typed: str) -> str:
        """What a person typed, in the case and with the accents that a list's words get."""
        text = unicodedata.normalize("NFC", typed.strip().lower())
        return strip_accents(text) if self.accents == "strip" else text

    def list_notes(self, path: Path | None, words: WordList) -> tuple[str, ...]:
        """How a list was understood, unless it is plain, and what was left out, for the summary."""
        notes = []
        if path and words.form:
            notes.append(f"Read {path.name} as {', '.join(words.form)}.")
        if path and words.left_out:
            notes.append(f"Left out of {path.name}: {'; '.join(map(str, words.left_out))}.")
        return tuple(notes)
