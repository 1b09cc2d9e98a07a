from collections import Counter
from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playout.bench.playing.referee import Referee
from playout.kernels.errors import InputError
from playout.kernels.game import LOST, WON, Deals
from playout.kernels.games.hangman.game import Hangman
from playout.strategies.hangman import candidates
from playout.strategies.hangman.alphabetical import Alphabetical
from playout.strategies.hangman.by_length import ByLength
from playout.strategies.hangman.candidates import Candidates
from playout.strategies.hangman.fixed import Fixed
from playout.strategies.hangman.frequency import Frequency
from playout.strategies.hangman.list_frequency import ListFrequency
from playout.strategies.hangman.reverse import Reverse
from playout.strategies.player import Player
from playout.strategies.search.random import Random

ALL = [Random, Alphabetical, Reverse, Fixed, Frequency, ListFrequency, ByLength, Candidates]
WIDE = "aeiou" + "".join(chr(0x4E00 + k) for k in range(59))


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")

    def write(words, name="words.txt"):
        (folder / name).write_text("\n".join(words), encoding="utf-8")
        return folder / name

    return write


@pytest.fixture
def no_stored_trees(monkeypatch):
    """Keeps the trees of throwaway lists out of the user's cache."""
    monkeypatch.setattr(candidates, "cached_tables", lambda module, key, build: read_only(build()))


def read_only(tables):
    for table in tables.values():
        table.flags.writeable = False
    return tables


def play(game, strategy, deals=None, keep_moves=False):
    table = Referee(game, [Player(strategy.policy(game))])
    return table.play(deals or Deals(0, 0, game.exact_games(), exact=True), keep_moves)


def guesses(game, strategy, deals=None):
    played = play(game, strategy, deals, keep_moves=True)
    rows = zip(played.moves.tolist(), played.columns["turns"], strict=True)
    return ["".join(game.alphabet[move] for move in moves[:turns]) for moves, turns in rows]


def plain_candidates(target, known, alphabet, lives):
    same_length = [word for word in known if len(word) == len(target)]
    tried = ""
    while set(target) - set(tried) and len(set(tried) - set(target)) < lives:
        fits = [
            word
            for word in same_length
            if all(
                a == b or (a not in tried and b not in tried)
                for a, b in zip(word, target, strict=True)
            )
        ]
        counts = Counter(letter for word in fits for letter in set(word))
        counts = counts or Counter("".join(same_length or known))
        tried += max((letter for letter in alphabet if letter not in tried), key=counts.__getitem__)
    return tried


@pytest.mark.parametrize(
    ("strategy", "lives", "wins"),
    [
        (Reverse(), 10, 467),
        (Alphabetical(), 10, 3_049),
        (Fixed(order=""), 10, 3_049),
        (Fixed(order="esiarntolcdugpmhbyfvkwxqzj"), 10, 29_750),
        (Frequency(), 10, 20_446),
        (ListFrequency(), 10, 29_750),
        (ByLength(), 10, 29_891),
        (Candidates(), 10, 62_976),
        (Candidates(), 6, 58_823),
    ],
    ids=str,
)
def test_wins_on_the_built_in_list_are_the_known_counts(strategy, lives, wins):
    statuses = Counter(play(Hangman(lives=lives), strategy).columns["status"].tolist())
    assert statuses == {WON: wins, LOST: 63_500 - wins}


@pytest.mark.parametrize(
    ("strategy", "order"),
    [
        (Frequency(), "etaoihnsrdlumwcyfgpbvkxjqz"),
        (ListFrequency(), "esiarntolcdugpmhbyfvkwxqzj"),
        (Fixed(order="ZéB"), "zbacdefghijklmnopqrstuvwxy"),
    ],
    ids=str,
)
def test_orders_are_the_known_ones(strategy, order):
    assert max(guesses(Hangman(lives=26), strategy), key=len) == order


def test_a_corpus_is_counted_whatever_its_case(write):
    corpus = write(["D d, D! E\u0301 é", "b c?"], "corpus.txt")
    assert guesses(Hangman(words=write(["abcdé"])), Frequency(corpus=corpus)) == ["débca"]


def test_unusable_orders_and_corpora_are_refused(write):
    for make, cause in [
        (lambda: Fixed(order="abA"), "repeats 'a'"),
        (lambda: Fixed(order="a,b"), "only letters"),
        (lambda: Fixed(order="жя"), "no word has"),
        (lambda: Frequency(corpus=write(["123"], "corpus.txt")), "none of the words' letters"),
        (lambda: Frequency(corpus="absent.txt"), "corpus absent.txt does not exist"),
    ]:
        with pytest.raises(InputError, match=cause):
            make().policy(Hangman())


def test_candidates_wins_one_of_four_words_where_two_can_be_won(write, no_stored_trees):
    game = Hangman(words=write(["abc", "abd", "aef", "egh"]), lives=1)
    assert play(game, Candidates()).columns["status"].tolist() == [WON, LOST, LOST, LOST]


@pytest.mark.parametrize(
    ("letters", "longest"), [("abc", 3), ("abcdef", 5), (WIDE, 64)], ids=["narrow", "plain", "wide"]
)
@settings(max_examples=40)
@given(data=st.data(), lives=st.sampled_from([1, 3, 64]))
def test_candidates_agrees_with_plain_python(write, no_stored_trees, letters, longest, data, lives):
    lists = st.lists(st.text(letters, min_size=1, max_size=longest), min_size=1, max_size=30)
    known = sorted({*data.draw(lists), letters[-longest:]})
    targets = sorted({*known[::2], *data.draw(lists)})
    game = Hangman(words=write(targets), known=write(known, "known.txt"), lives=lives)
    expected = [plain_candidates(word, known, game.alphabet, lives) for word in targets]
    assert guesses(game, Candidates()) == expected


@pytest.mark.parametrize("strategy", ALL)
def test_unseen_words_in_a_wide_alphabet_get_only_untried_letters(write, no_stored_trees, strategy):
    targets = sorted([WIDE, WIDE[-3:], "io", WIDE[30:40]])
    game = Hangman(words=write(targets), known=write(["ea", "oui"], "known.txt"), lives=64)
    for word, letters in zip(targets, guesses(game, strategy()), strict=True):
        assert len(set(letters)) == len(letters)
        assert set(letters) >= set(word)


@pytest.mark.parametrize("strategy", ALL)
def test_dropping_finished_lanes_changes_no_game(strategy):
    game, deals = Hangman(holdout=0.1), Deals(3, 100, 5_000)
    dropped, kept = (play(game, strategy(), deals, keep).columns for keep in (False, True))
    assert all(np.array_equal(dropped[name], kept[name]) for name in kept)


@pytest.mark.parametrize("strategy", ALL)
def test_deterministic_means_that_the_seed_changes_nothing(strategy):
    first, second = (guesses(Hangman(), strategy(), Deals(s, 0, 50, exact=True)) for s in (0, 1))
    assert (first == second) == strategy().deterministic


@pytest.mark.parametrize("letters", [ascii_lowercase, WIDE], ids=["narrow", "wide"])
def test_random_gives_each_letter_each_turn_equally_often(write, letters):
    size = len(letters)
    game = Hangman(words=write([letters]))
    moves = play(game, Random(), Deals(0, 0, 400 * size), keep_moves=True).moves
    assert (np.sort(moves, axis=1) == np.arange(size)).all()
    counts = np.array([np.bincount(turn) for turn in moves.T])
    assert np.abs(counts - 400).max() < 100  # 5 standard deviations
