"""`guess(discovered, missed, attempts, reveals)`, for Words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...kernels.errors import InputError
from ...kernels.games.words.batch import POSITION_SHIFT, REVEAL, WORD_SHIFT, WordsView
from ...kernels.games.words.game import Words
from ..game_objects.words import as_guess
from ..strategy import Player, Turn
from . import Bot, Candidate, IllegalMove, Shape


class Guess(Shape[Words]):
    games = ("words",)
    usage = "guess(discovered, missed, attempts, reveals)"
    names = ("guess",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(4)

    def filled_in(self, game: Words) -> dict[str, Callable[[int], Any]]:
        known = game.known_words.spellings().to_list()
        return {"words": lambda seat: known[:]}

    def start(self, game: Words, bot: Bot, seat: int) -> Player:
        alphabet = game.alphabet
        marks = alphabet + "_"  # a hidden letter is -1

        def play(turn: Turn[WordsView]) -> None:
            view = turn.view
            lengths = view.lengths[0].tolist()
            discovered = [
                [marks[letter] for letter in shown[:length]]
                for shown, length in zip(view.shown[0].tolist(), lengths, strict=True)
            ]
            missed = [_missed(wrong, alphabet) for wrong in view.wrong[0].tolist()]
            given = bot.call(discovered, missed, view.attempts.item(0), view.reveals.item(0))
            turn.moves[0] = _as_move(given, lengths, alphabet)

        return play


def _missed(wrong: list[int], alphabet: str) -> list[tuple[int, str]]:
    return [
        (position, letter)
        for position, letters in enumerate(wrong)
        if letters
        for index, letter in enumerate(alphabet)
        if letters >> index & 1
    ]


def _as_move(given: Any, lengths: list[int], alphabet: str) -> int:
    try:
        guess = as_guess(given, lengths)
    except InputError:
        raise IllegalMove(given) from None
    if guess is None:
        return REVEAL
    word, position, letter = guess
    if letter not in alphabet:
        raise IllegalMove(given)
    return word << WORD_SHIFT | position << POSITION_SHIFT | alphabet.index(letter)


SHAPES = [Guess()]
