"""The guesses to make in a game of Words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Array
from ...kernels.games.words.game import MOST_WORDS, Words
from ...kernels.games.words.plain import Guess, guess_text, read_move
from ...kernels.word_lists.word_list import WordList
from ...reports.wording.user_text import printable
from . import Options, Solution
from ._patterns import (
    BLANK,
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

OPTIONS = ("missed",)
TAKES_SCORES = False
JOINS_ARGUMENTS = True
_LISTED = 10


def solutions(game: Words, positions: Iterable[str], options: Options) -> Iterator[Solution]:
    known = replace(game, count=1).known_words  # the position says how many words there are
    for text in positions:
        typed, missed, _ = unpack(text, options)
        patterns = _patterns(game, known.alphabet, typed)
        yield _solution(known, patterns, _misses(game.as_listed(missed), patterns), options)


def _patterns(game: Words, alphabet: str, typed: str) -> list[str]:
    texts = re.findall(r"[^\s,/]+", game.as_listed(typed))
    if not 1 <= len(texts) <= MOST_WORDS:
        raise InputError(
            f"There are {len(texts):,} patterns: give 1 to {MOST_WORDS}, as in c__t _o__e."
        )
    patterns = [read_pattern(text, alphabet) for text in texts]
    for pattern in patterns:
        game.check_length(pattern)
    if BLANK not in "".join(patterns):
        raise InputError("There is nothing to guess: write _ for each hidden letter.")
    return patterns


def _misses(typed: str, patterns: list[str]) -> list[Guess]:
    misses = []
    for text in re.findall(r"[0-9][0-9\s]{0,20}[^\s,0-9](?![^\s,0-9])|[^\s,]+", typed):
        guess = read_move(text, [*map(len, patterns)]) if text[0].isdigit() else text
        if isinstance(guess, str) or guess[2] in "_.-?*":
            raise InputError(
                f"{text[:40]!r} is not a miss: give each one's word, position and letter, "
                "as in --missed 12a,31e."
            )
        misses.append(guess)
    return sorted(set(misses))


def _possible(known: WordList, patterns: list[str], word: int, misses: list[Guess]) -> Array:
    """(words, length). The words of a game all differ, so none is a finished one."""
    pattern, find = patterns[word], known.alphabet.find
    grid = fitting(known, pattern)[1]
    for other, position, letter in misses:
        if other == word and pattern[position] == BLANK:
            grid = grid[grid[:, position] != find(letter)]
    for finished in patterns if BLANK in pattern else ():
        if BLANK not in finished and len(finished) == len(pattern):
            grid = grid[(grid != [*map(find, finished)]).any(1)]
    return grid


def _solution(
    known: WordList, patterns: list[str], misses: list[Guess], options: Options
) -> Solution:
    record: dict[str, Any] = {"position": " ".join(patterns)}
    record |= {"missed": [guess_text(*miss) for miss in misses]}
    record |= {"candidates": [], "words": [], "letters": []}
    lines, chances = [], {}
    for word, pattern in enumerate(patterns):
        grid = _possible(known, patterns, word, misses)
        total, named = len(grid), spelt(grid, known.alphabet, options.explain)
        counts = letter_counts(grid, known.alphabet, pattern) if BLANK in pattern else {}
        record["candidates"].append(total)
        record["words"].append(named)
        record["letters"].append({letter: count / total for letter, count in counts.items()})
        found = say_fitting(total, named) if BLANK in pattern else "finished"
        lines.append(printable(f"{word + 1}: {pattern}  {found}"))
        for position in (at for at, mark in enumerate(pattern) if mark == BLANK):
            for letter, count in enumerate(np.bincount(grid[:, position]).tolist()):
                if count:
                    chances[guess_text(word, position, known.alphabet[letter])] = count / total
    if options.score_only:
        return Solution(record, "\n".join(lines))

    ranked = sorted(chances, key=lambda guess: -chances[guess])
    best = [guess for guess in ranked if chances[guess] == chances[ranked[0]]]
    record |= {"ranked_by": "chance", "best_moves": best}
    record["guesses"] = {guess: chances[guess] for guess in ranked}
    if ranked:
        named_best = ", ".join(best[:_LISTED]) + ", ..." * (len(best) > _LISTED)
        lines.append(f"Best: {named_best}. Ranked by the chance of being right.")
        lines.append("  Word  Position  Letter   Right")
    for guess in ranked if options.explain else ranked[:_LISTED]:
        number, place = guess.split()[:2] if " " in guess else (guess[0], guess[1])
        lines.append(f"  {number:>4}  {place:>8}  {guess[-1]:>6}  {percent(chances[guess]):>6}")
    return Solution(record, "\n".join(lines))
