import itertools

import numpy as np
import pytest

from playout.bench.playing.referee import Referee
from playout.kernels.game import WON, Deals
from playout.kernels.games.hangman.game import Hangman
from playout.strategies.hangman._letter_model import EMPTY, letter_model
from playout.strategies.hangman.ngram import _DISCOUNT, Ngram
from playout.strategies.player import Player


def hangman(tmp_path, words, known, **settings):
    for name, listed in ("words", words), ("known", known):
        (tmp_path / name).write_text("\n".join(listed), encoding="utf-8")
    return Hangman(words=tmp_path / "words", known=tmp_path / "known", **settings)


def play_all(game, strategy):
    table = Referee(game, [Player(strategy.policy(game))])
    return table.play(Deals(0, 0, game.exact_games(), exact=True), keep_moves=True)


def chance_of(model, letters):
    state, chance = model["successor"][EMPTY, -1], 1.0
    for letter in [*letters, -1]:
        chance *= float(model["chance"][state, letter])
        state = model["successor"][state, letter]
    return chance


def test_it_wins_over_81_percent_of_the_unseen_tenth():
    played = play_all(Hangman(holdout=0.1, lives=6), Ngram())
    assert len(played.moves) == 6350
    assert np.mean(played.columns["status"] == WON) >= 0.81


@pytest.mark.parametrize("order", [2, 3, 7])
def test_guesses_are_those_of_a_sum_over_every_spelling(tmp_path, order):
    known = ["abba", "abcd", "bad", "cab", "dab", "dada", "a", "cadd"]
    game = hangman(tmp_path, ["bcda", "dcc", "aab", "b"], known)
    model = letter_model(game.known_words, order, _DISCOUNT)
    assert np.allclose(model["chance"].sum(axis=1), 1) and model["chance"].min() > 0
    played = play_all(game, Ngram(order=order, beam=50_000))
    for word, moves, turns in zip(
        game.targets.spellings(), played.moves, played.columns["turns"], strict=True
    ):
        for turn in range(turns):
            tried = set(moves[:turn].tolist())
            untried = sorted({0, 1, 2, 3} - tried)
            options = [[c] if c in tried else untried for c in map("abcd".index, word)]
            weights = {s: chance_of(model, s) for s in itertools.product(*options)}
            absent = {
                letter: np.prod(
                    [
                        1
                        - sum(w for s, w in weights.items() if s[p] == letter)
                        / sum(weights.values())
                        for p in range(len(word))
                    ]
                )
                for letter in untried
            }
            assert absent[moves[turn]] == pytest.approx(min(absent.values()), abs=2e-3)


def test_a_word_unlike_any_known_one_still_gets_new_letters(tmp_path):
    game = hangman(tmp_path, ["жук", "z" * 64, "qx" * 30], ["a"], lives=100)
    played = play_all(game, Ngram(beam=100))
    assert (played.columns["status"] == WON).all()
    for moves, turns in zip(played.moves, played.columns["turns"], strict=True):
        assert len(set(moves[:turns])) == turns
