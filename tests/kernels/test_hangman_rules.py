import pickle
from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playout.bench.playing.referee import Referee
from playout.kernels.errors import InputError
from playout.kernels.game import ILLEGAL, LIVE, LOST, STALLED, WON, Deals
from playout.kernels.games.hangman.batch import HIDDEN, PAST_END
from playout.kernels.games.hangman.game import Hangman
from playout.kernels.word_lists.spelling import BUILT_IN
from playout.strategies.player import Player

LETTERS = [chr(0x4E00 + k) for k in range(64)]


@dataclass
class Reference:
    word: list
    alphabet_size: int
    lives: int
    status: int = LIVE
    turns: int = 0
    idle: int = 0
    tried: set = field(default_factory=set)

    def guess(self, letter):
        """Returns the positions that hold the letter."""
        if self.status != LIVE:
            return []
        if not 0 <= letter < self.alphabet_size:
            self.status = ILLEGAL
            return []
        self.turns += 1
        self.idle = self.idle + 1 if letter in self.word and letter in self.tried else 0
        self.lives -= letter not in self.word
        self.tried.add(letter)
        self.status = WON if self.tried >= set(self.word) else LIVE if self.lives else LOST
        return [place for place, found in enumerate(self.word) if found == letter]

    def shown(self, width):
        shown = [letter if letter in self.tried else HIDDEN for letter in self.word]
        return shown + [PAST_END] * (width - len(shown))


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")

    def write(words, name="words.txt"):
        (folder / name).write_text("\n".join(words), encoding="utf-8")
        return folder / name

    return write


def mask(bits):
    return sum(1 << bit for bit in bits)


@pytest.mark.parametrize("size", [1, 3, 26, 32, 33, 64])
@settings(max_examples=15)
@given(data=st.data(), lives=st.sampled_from([1, 2, 10, 127]), seed=st.integers(0, 2**32))
def test_every_move_agrees_with_plain_python(write, size, data, lives, seed):
    spelling = st.text(LETTERS[:size], min_size=1, max_size=64)
    words = data.draw(st.lists(spelling, min_size=1, max_size=6))
    words = sorted({*words, LETTERS[size - 1], "".join(LETTERS[:size])})
    batch = Hangman(words=write(words), lives=lives).start(Deals(0, 0, 75, exact=True))
    games = [
        Reference([LETTERS.index(letter) for letter in words[lane % len(words)]], size, lives)
        for lane in range(75)
    ]
    chance = np.random.default_rng(seed)
    for turn in range(30):
        right = [game.word[chance.integers(len(game.word))] for game in games]
        moves = np.where(
            chance.random(len(games)) < 0.6, right, chance.integers(size, size=len(games))
        )
        wild = chance.choice([-128, -1, size, 64, 127], len(games))
        moves = np.where(chance.random(len(games)) < 0.02, wild, moves).astype(np.int8)
        found = [game.guess(move) for game, move in zip(games, moves.tolist(), strict=True)]
        assert batch.step(moves) == sum(game.status == LIVE for game in games)
        if turn == 4:
            kept = np.flatnonzero(batch.status == LIVE).astype(np.int32)
            batch = batch.select(kept)
            games, found = [games[k] for k in kept], [found[k] for k in kept]
        view, columns = batch.view(), batch.columns()
        assert batch.status.tolist() == [game.status for game in games]
        assert batch.idle.tolist() == [game.idle for game in games]
        assert columns["turns"].tolist() == [game.turns for game in games]
        assert columns["lives"].tolist() == view.lives.tolist() == [game.lives for game in games]
        assert view.tried.tolist() == [mask(game.tried) for game in games]
        assert view.lengths.tolist() == [len(game.word) for game in games]
        assert view.revealed.tolist() == [mask(places) for places in found]
        assert view.shown.tolist() == [game.shown(view.shown.shape[1]) for game in games]


def test_repeating_a_right_letter_stalls_and_a_wrong_one_loses(write):
    game = Hangman(words=write(["aa", "ab", "bc"]))
    table = Referee(game, [Player(lambda turn: turn.moves.fill(0))])
    columns = table.play(Deals(0, 0, 3, exact=True)).columns
    assert columns["status"].tolist() == [WON, STALLED, LOST]
    assert columns["turns"].tolist() == [1, 101, 10]
    assert columns["lives"].tolist() == [10, 10, 0]


def test_a_player_who_never_quite_stalls_plays_on(write):
    game = Hangman(words=write(["abcde"]))
    table = Referee(game, [Player(lambda turn: turn.moves.fill(turn.number // 100))])
    columns = table.play(Deals(0, 0, 1)).columns
    assert (columns["status"][0], columns["turns"][0]) == (WON, 401)


def test_columns_have_their_stored_types():
    columns = Hangman().start(Deals(0, 0, 1)).columns()
    types = {name: values.dtype for name, values in columns.items()}
    assert types == {"turns": np.int16, "word_index": np.int32, "lives": np.int8}


def test_deals_are_uniform_and_depend_on_seed_and_index_alone(write):
    game = Hangman(words=write("abcdefg"))
    dealt = game.start(Deals(5, 0, 70_000)).word_index
    assert np.abs(np.bincount(dealt) - 10_000).max() < 400  # 4.3 standard deviations
    assert game.start(Deals(5, 300, 50)).word_index.tolist() == dealt[300:350].tolist()
    assert game.start(Deals(6, 300, 50)).word_index.tolist() != dealt[300:350].tolist()


def test_a_tenth_held_out_is_every_tenth_word_from_the_first():
    words, game = BUILT_IN.read_text().split(), Hangman(holdout=0.1)
    assert game.lookup()["word"].to_list() == words[::10]
    assert game.known_words.spellings().to_list() == [w for k, w in enumerate(words) if k % 10]
    assert game.exact_games() == 6_350
    assert game.notes() == ("The strategies know 0 of the 6,350 target words.",)


@pytest.mark.parametrize(("holdout", "targets"), [(0.3, 19_050), (1 / 3, 21_167), (1e-30, 1)])
def test_any_share_can_be_held_out(holdout, targets):
    game = Hangman(holdout=holdout)
    assert (len(game.targets), len(game.known_words)) == (targets, 63_500 - targets)


def test_two_lists_share_one_alphabet(write):
    game = Hangman(words=write(["fed", "bed", "o'er"]), known=write(["cab", "bed"], "known.txt"))
    assert game.alphabet == game.known_words.alphabet == "abcdef"
    assert {name: list(values) for name, values in game.lookup().items()} == {
        "word_index": [0, 1],
        "word": ["bed", "fed"],
        "word_length": [3, 3],
    }
    assert game.notes() == (
        "The strategies know 1 of the 2 target words.",
        'Left out of words.txt: 1 with more than letters (such as "o\'er").',
    )


def test_moves_are_stored_as_letters():
    moves = np.array([0, 25, 26, -1], np.int8)
    assert Hangman().stored_moves(moves).to_list() == ["a", "z", None, None]


def test_a_game_travels_to_workers_without_its_words():
    game = Hangman(lives=6)
    assert game.exact_games() == 63_500
    assert len(pickle.dumps(game)) < 500
    assert pickle.loads(pickle.dumps(game)).exact_games() == 63_500


def test_settings_that_cannot_be_played_are_refused(write):
    one, many = write(["a"]), write(LETTERS, "known.txt")
    for settings_given, cause in [
        ({"lives": 0}, "lives must be"),
        ({"lives": 128}, "lives must be"),
        ({"holdout": 1}, "leaves no known word"),
        ({"holdout": 0.5, "words": one}, "leaves no known word"),
        ({"holdout": 0.1, "known": one}, "give only one"),
        ({"words": one, "known": many}, "65 different letters"),
    ]:
        with pytest.raises(InputError, match=cause):
            Hangman(**settings_given).exact_games()
