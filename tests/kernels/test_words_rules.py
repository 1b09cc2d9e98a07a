import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_words import PlainWords, typed

from playout.bench.playing.referee import Referee
from playout.kernels.errors import InputError
from playout.kernels.game import ILLEGAL, LIVE, LOST, STALLED, WON, Deals
from playout.kernels.games.words.batch import REVEAL
from playout.kernels.games.words.game import Words
from playout.strategies.player import Player


@pytest.fixture(scope="module")
def small_list(tmp_path_factory):
    chance = random.Random(0)
    lengths = [*range(1, 10), 16, 17, 33, 64] * 30
    words = {"".join(chance.choices("abcdér", k=length)) for length in lengths}
    path = tmp_path_factory.mktemp("words") / "small.txt"
    path.write_text("\n".join(sorted(words)), encoding="utf-8")
    return path


def assert_same(game, batch, i, plain):
    view, letters = batch.view(), [*game.alphabet, "", "_"]
    for w, word in enumerate(plain.words):
        assert "".join(letters[code] for code in view.shown[i, w]) == plain.shown(w)
        assert view.lengths[i, w] == len(word)
        assert view.hidden[i, w] == sum(1 << p for p in plain.hidden[w])
        assert view.hidden_at_start[i, w] == sum(1 << p for p in plain.at_start[w])
        shown = set(plain.shown(w)) - {"_"}
        assert view.letters_shown[i, w] == sum(1 << letters.index(c) for c in shown)
        wrong = [0] * view.wrong.shape[2]
        for position, letter in plain.wrong[w]:
            wrong[position] |= 1 << letters.index(letter)
        assert view.wrong[i, w].tolist() == wrong
    columns = batch.columns()
    for name in "attempts", "reveals", "turns", "points":
        assert columns[name][i] == getattr(plain, name)
    assert columns["misses"][i] == view.misses[i].sum()
    assert batch.idle[i] == plain.idle
    assert batch.status[i] == (WON if plain.won else LOST if plain.over else LIVE)


@settings(max_examples=60)
@given(
    seed=st.integers(0, 2**32),
    options=st.fixed_dictionaries(
        {
            "count": st.integers(1, 11),
            "hide": st.sampled_from([0.7, 0, 0.1, 0.5, 1]),
            "min_length": st.integers(1, 4),
            "max_length": st.sampled_from([4, 9, 16, 17, 64]),
            "reveals": st.none() | st.integers(0, 6),
            "attempts_divisor": st.sampled_from([3, 1, 7, 500]),
        }
    ),
)
def test_any_moves_go_as_in_plain_python(small_list, seed, options):
    game, deals, chance = Words(words=small_list, **options), Deals(seed, 7, 2), random.Random(seed)
    known = game.known_words.spellings().to_list()
    batch, plains = game.start(deals), [PlainWords(game, known, k) for k in deals.keys().tolist()]
    for _ in range(60):
        moves = np.full(len(plains), -1, np.int32)
        for i, plain in enumerate(plains):
            assert_same(game, batch, i, plain)
            if not plain.over:
                w = chance.randrange(game.count)
                p = chance.randrange(len(plain.words[w]))
                letter = plain.words[w][p] if chance.random() < 0.7 else chance.choice("abér")
                move = "r" if chance.random() < 0.15 else (w, p, letter)
                plain.play(move)
                moves[i] = game.parse_move(typed(move))
        assert batch.step(moves) == sum(not plain.over for plain in plains)


def test_deals_have_the_measured_values():
    game = Words()
    columns = game.start(Deals(0, 0, 50_000)).columns()
    assert game.to_hide[3:10].tolist() == [2, 3, 4, 4, 5, 6, 6]
    assert columns["hidden_at_start"].mean() == pytest.approx(25.6, abs=0.1)
    assert columns["attempts_at_start"].mean() == pytest.approx(11.4, abs=0.05)
    assert columns["points"].dtype == columns["turns"].dtype == np.int16


@pytest.mark.parametrize("move", [-1, 5 << 12, 4 << 6, 26, REVEAL + 2, 2**31 - 1, -(2**31)])
def test_a_move_off_the_board_is_illegal(move):
    batch = Words(max_length=4).start(Deals(0, 0, 1))
    assert batch.step(np.array([move], np.int32)) == 0
    assert (batch.status[0], batch.turns[0], batch.columns()["points"][0]) == (ILLEGAL, 0, 0)


@pytest.mark.parametrize(("guess_every", "turns"), [(10**6, 100), (99, 32767)])
def test_moves_that_change_nothing_stall(guess_every, turns):
    def policy(turn):
        turn.moves.fill(REVEAL if (turn.number + 1) % guess_every else 25)

    game = Words(count=100, reveals=0, attempts_divisor=1)
    columns = Referee(game, [Player(policy)]).play(Deals(0, 0, 1)).columns
    assert (columns["status"][0], columns["turns"][0]) == (STALLED, turns)


def test_moves_are_stored_as_they_are_typed():
    game, texts = Words(count=12, max_length=12), ["32a", "r", "10 2 b", "1 12 r", "99z"]
    moves = [game.parse_move(text) for text in texts]
    assert game.stored_moves(np.array([*moves, -1], np.int32)).to_list() == [*texts, None]
    assert game.parse_move(" 3 2 A ") == moves[0] == 2 << 12 | 1 << 6


@pytest.mark.parametrize("text", ["", "3a", "123a", "02a", "62a", "30a", "35a", "32é", "32ab"])
def test_a_mistyped_move_is_refused(text):
    with pytest.raises(InputError):
        Words().parse_move(text, [4] * 5)


def test_too_few_words_get_one_line(tmp_path):
    path = tmp_path / "few.txt"
    path.write_text("cat\ndog\nox\nhen\ncow\n")
    with pytest.raises(InputError, match=r"^words: .*few.txt has too few .* 3 to 9 letters \(4\)"):
        Words(words=path).start(Deals(0, 0, 1))
    with pytest.raises(InputError, match="min_length=10 is above max_length=9"):
        Words(min_length=10)
