import random
from functools import partial

import numpy as np
import pytest
import reference_words
from reference_words import PlainWords, typed

from playout.bench.playing.referee import Referee
from playout.kernels.game import LOST, WON, Deals
from playout.kernels.games.words.batch import REVEAL
from playout.kernels.games.words.game import Words
from playout.strategies.player import Player
from playout.strategies.words.candidates import Candidates
from playout.strategies.words.frequency import Frequency
from playout.strategies.words.random import Random

GREEK_AND_RUSSIAN = "".join(map(chr, [*range(0x3B1, 0x3C2), *range(0x430, 0x45F)]))  # 64 letters


def play(game, strategy, deals):
    return Referee(game, [Player(strategy.policy(game))]).play(deals, keep_moves=True)


def made_up(tmp_path, alphabet, lengths):
    chance, path = random.Random(1), tmp_path / "list.txt"
    words = {"".join(chance.choices(alphabet, k=length)) for length in lengths}
    path.write_text("\n".join(sorted(words)), encoding="utf-8")
    return path


def assert_plays_as(reference, game, strategy, deals, checked):
    played, known = play(game, strategy, deals), game.known_words.spellings().to_list()
    for i in range(deals.count - checked, deals.count):
        plain = PlainWords(game, known, int(deals.keys()[i]))
        while not plain.over:
            move = reference(plain)
            assert played.moves[i, plain.turns] == game.parse_move(typed(move))
            plain.play(move)
        assert played.columns["turns"][i] == plain.turns
        assert played.columns["points"][i] == plain.points


@pytest.mark.parametrize(
    ("strategy", "reference"),
    [
        (Candidates(), reference_words.candidates),
        (Candidates(reveal_below=0.5), partial(reference_words.candidates, reveal_below=0.5)),
        (Frequency(), reference_words.frequency),
    ],
    ids=["candidates", "revealing", "frequency"],
)
@pytest.mark.parametrize(
    ("alphabet", "lengths", "options"),
    [
        ("abcde", [4, 5, 6] * 200, {}),
        ("abc", [3] * 20, {"count": 8, "attempts_divisor": 6}),
        ("abcé", [1, 2, 11] * 70, {"hide": 1, "min_length": 1, "max_length": 11, "count": 3}),
        (GREEK_AND_RUSSIAN, [3] * 200 + [17, 64] * 8, {"max_length": 64, "hide": 0.9}),
    ],
    ids=["crowded", "twins", "all hidden", "64 letters"],
)
def test_moves_are_those_of_plain_python(tmp_path, strategy, reference, alphabet, lengths, options):
    """The last games of a batch, which meet what `candidates` remembers of the others."""
    game = Words(words=made_up(tmp_path, alphabet, lengths), **options)
    assert_plays_as(reference, game, strategy, Deals(3, 0, 500), checked=10)


def test_candidates_agrees_with_plain_python_on_the_built_in_list():
    game = Words(max_length=5)
    assert_plays_as(reference_words.candidates, game, Candidates(), Deals(1, 0, 2000), checked=3)


def test_a_guess_just_as_likely_as_the_bar_is_made(tmp_path):
    """A tenth has no exact binary form, and ten words of one letter each have that chance."""
    (tmp_path / "ten.txt").write_text("\n".join("abcdefghij"))
    game = Words(words=tmp_path / "ten.txt", count=1, min_length=1, reveals=1, attempts_divisor=1)
    for bar, reveals in (0.1, False), (0.1001, True):
        first = play(game, Candidates(reveal_below=bar), Deals(0, 0, 5)).moves[:, 0]
        assert (first == REVEAL).tolist() == [reveals] * 5


def test_candidates_plays_alike_whatever_it_remembers():
    game, deals = Words(), Deals(5, 0, 2000)
    referee = Referee(game, [Player(Candidates().policy(game))])
    first, again = (referee.play(deals, keep_moves=True) for _ in range(2))
    played = np.arange(first.moves.shape[1]) < first.columns["turns"][:, None]
    assert np.array_equal(first.moves[played], again.moves[played])


def test_candidates_moves_legally_at_a_word_longer_than_any_it_knows(tmp_path):
    game = Words(words=made_up(tmp_path, "abc", [3] * 20)).with_words(["abcabcabc"])
    assert play(game, Candidates(), Deals(0, 0, 20)).columns["status"][0] in (WON, LOST)


def test_candidates_has_the_measured_values():
    """They are from 4,000 games: standard errors of 0.09 percentage points and 0.03 points."""
    columns = play(Words(), Candidates(), Deals(0, 0, 40_000)).columns
    assert np.isin(columns["status"], [WON, LOST]).all()
    assert (columns["status"] == WON).mean() == pytest.approx(0.997, abs=0.002)
    assert columns["points"].mean() == pytest.approx(16.2, abs=0.1)


def test_candidates_moves_legally_when_no_known_word_fits(tmp_path):
    stranger = Words(words=made_up(tmp_path, Words().alphabet, [*range(3, 10)] * 9))
    columns = (
        Referee(Words(), [Player(Candidates().policy(stranger))]).play(Deals(0, 0, 200)).columns
    )
    assert np.isin(columns["status"], [WON, LOST]).all()


def test_random_guesses_only_what_could_be_right():
    game, deals = Words(max_length=4, attempts_divisor=1), Deals(2, 0, 100)
    played, known = play(game, Random(), deals), game.known_words.spellings().to_list()
    letters = set()
    for key, moves in zip(deals.keys().tolist(), played.moves.tolist(), strict=True):
        plain = PlainWords(game, known, key)
        while not plain.over:
            move = moves[plain.turns]
            assert (move == REVEAL) == (plain.attempts == 0)
            if move != REVEAL:
                w, position, letter = move >> 12, move >> 6 & 63, game.alphabet[move & 63]
                assert position in plain.hidden[w] and letter not in plain.ruled_out(w, position)
                letters.add(letter)
            plain.play("r" if move == REVEAL else (w, position, letter))
    assert letters == set(game.alphabet)
