"""The letters to guess in a game of hangman."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Array
from ...kernels.games.hangman.game import Hangman
from ...reports.wording.user_text import printable
from ..progress import waiting
from . import Options, Solution
from ._patterns import (
    BLANK,
    check_letters,
    fitting,
    letter_counts,
    percent,
    positions_in,
    read_pattern,
    say_fitting,
    spelt,
    unpack,
)

__all__ = ["positions_in", "solutions"]

OPTIONS = "missed", "lives"
TAKES_SCORES = False
_LISTED = 10
_MOST_LIVES = 127


def solutions(game: Hangman, positions: Iterable[str], options: Options) -> Iterator[Solution]:
    for text in positions:
        yield _solution(game, *_read(game, text, options), options)


def _read(game: Hangman, text: str, options: Options) -> tuple[str, str, int | None]:
    typed, missed, lives = unpack(text, options)
    marks = game.as_listed(typed).split()
    if len(marks) > 1 and max(map(len, marks)) > 1:  # `_ a _` is one word, as `play` draws it
        raise InputError(f"{typed[:40]!r} is not one word: write it as in _a__a_ --missed es.")
    pattern = read_pattern("".join(marks), game.alphabet)
    if BLANK not in pattern:
        raise InputError(
            f"{pattern!r} has nothing to guess: write _ for each hidden letter, with no spaces."
        )
    missed = "".join(dict.fromkeys(re.sub(r"[\s,]", "", game.as_listed(missed))))
    check_letters(missed, game.alphabet, "--missed")
    if both := [letter for letter in missed if letter in pattern]:
        raise InputError(f"{both[0]!r} is both shown in {pattern} and missed: take it out of one.")
    if lives is not None and not (type(lives) is int and 1 <= lives <= _MOST_LIVES):
        raise InputError(f"--lives is {lives!r:.40}: give the lives left, from 1 to {_MOST_LIVES}.")
    return pattern, missed, lives


def _solution(
    game: Hangman, pattern: str, missed: str, lives: int | None, options: Options
) -> Solution:
    places, grid = fitting(game.known_words, pattern, missed)
    total, counts = len(places), letter_counts(grid, game.alphabet, pattern + missed)
    ranked = [letter for letter in counts if counts[letter]]
    record: dict[str, Any] = {"position": pattern, "missed": missed, "lives": lives}
    record |= {"candidates": total, "words": spelt(grid, game.alphabet, options.explain)}
    record["letters"] = {letter: count / total for letter, count in counts.items()}
    title = pattern + f", missed {missed}" * bool(missed)
    lines = [printable(f"{title}: {say_fitting(total, record['words'])}")]
    if options.score_only:
        return Solution(record, lines[0])

    wins: dict[str, int] = {}
    record["ranked_by"] = "win_chance" if lives else "chance"
    measure = "the chance of being in the word; --lives N ranks by the chance to win"
    if lives:
        wins, exact = waiting("Looking ahead", _wins, game, places, ranked, lives)
        ranked.sort(key=lambda letter: -wins[letter])
        record |= {"win_chances": {letter: wins[letter] / total for letter in ranked}}
        record["exact"] = exact
        play = "with best play" if exact else "with the best play found, which is not proven best"
        measure = f"the chance to win on {lives} {'life' if lives == 1 else 'lives'}, {play}"
    worths = {letter: (wins.get(letter), counts[letter]) for letter in ranked}
    record["best_moves"] = [letter for letter in ranked if worths[letter] == worths[ranked[0]]]
    if ranked:
        lines += [f"Best: {', '.join(record['best_moves'])}. Ranked by {measure}."]
        lines += ["  Letter  In the word" + "     Wins" * bool(wins)]
    for letter in ranked if options.explain else ranked[:_LISTED]:
        won = f"  {percent(wins[letter] / total):>7}" if wins else ""
        lines.append(f"  {letter:>6}  {percent(counts[letter] / total):>11}{won}")
    return Solution(record, "\n".join(lines))


def _wins(
    game: Hangman, places: Array, letters: list[str], lives: int
) -> tuple[dict[str, int], bool]:
    from ...strategies.hangman._letter_wins import wins_by_letter

    chosen = np.zeros(len(game.known_words), np.bool_)
    chosen[places] = True
    wins, exact = wins_by_letter(game.known_words.subset(chosen), game.move_codes(letters), lives)
    return dict(zip(letters, wins, strict=True)), exact
