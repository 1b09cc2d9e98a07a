"""A built-in strategy's move in a word game whose earlier moves it may not have made.

A hint takes the game so far, the strategy, and the strategy's policy for that game.
"""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from ..kernels.games.hangman.game import Hangman
from ..kernels.games.words.batch import REVEAL, guess_parts
from ..kernels.games.words.game import Words
from ..kernels.single_game import SingleGame
from ..kernels.word_lists.word_list import WordList
from .hangman.candidates import Candidates
from .hangman.entropy import Entropy
from .hangman.ngram import Ngram
from .hangman.planner import Planner
from .player import Policy, new_turn
from .strategy import Strategy
from .words.candidates import Candidates as WordsCandidates
from .words.frequency import Frequency
from .words.random import Random

_MOST_LIVES = 127
_TREES = Candidates, Entropy, Planner


def hangman_hint(single: SingleGame, strategy: Strategy[Any], policy: Policy) -> int:
    """Most built-in players assume that they made every guess, so they get their own game."""
    if isinstance(strategy, Ngram):  # it reads the whole view
        return new_turn(single).ask(policy, single)
    *own, move = _until_untried(single, policy)
    off_its_tree = isinstance(strategy, _TREES) and set(own) != set(single.moves)
    if off_its_tree and len(possible := possible_words(single)):
        game = cast(Hangman, single.game)
        rest = replace(game, lives=int(single.batch.lives[0])).with_lists(game.targets, possible)
        move = _until_untried(single, strategy.policy(rest))[-1]
    return move


def possible_words(single: SingleGame) -> WordList:
    """The known words that fit a game of hangman."""
    known, shown = cast(Hangman, single.game).known_words, single.batch.view().shown[0]
    fits = known.lengths == len(shown)
    letters = known.text[known.starts[:-1][fits, None] + np.arange(len(shown))]
    fits[fits] = np.where(shown < 0, ~np.isin(letters, single.moves), letters == shown).all(1)
    return known.subset(fits)


def _until_untried(single: SingleGame, policy: Policy) -> list[int]:
    """The policy's guesses at this word, up to the first that the person has not made.

    So it learns nothing that the person does not know.
    """
    own = SingleGame(single.game, single.deals)
    own.batch.lives[0] = _MOST_LIVES
    turn = new_turn(own)
    while (move := turn.ask(policy, own)) in single.moves and move not in own.moves:
        own.make(move)
    return [*own.moves, move]


def words_hint(single: SingleGame, strategy: Strategy[Any], policy: Policy) -> int:
    """A strategy that knows nothing like a word outside the list hands over to a simpler one."""
    # A person may pay for guessing a letter that already shows there. That rules nothing out.
    view, turn = single.batch.view(), new_turn(single)
    showing = np.where(view.shown < 0, 0, np.uint64(1) << view.shown.clip(0).astype(np.uint64))
    move = turn.ask(policy, single, view._replace(wrong=view.wrong & ~showing))
    simpler: Strategy[Words] | None = None
    if isinstance(strategy, WordsCandidates) and move != REVEAL:
        simpler = None if turn.memory["facts"]["possible"][0, guess_parts(move)[0]] else Frequency()
    elif isinstance(strategy, Frequency) and move == REVEAL and view.attempts[0]:
        simpler = Random()
    if simpler is None:
        return move
    return words_hint(single, simpler, simpler.policy(cast(Words, single.game)))
