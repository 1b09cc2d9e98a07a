import math
from collections import defaultdict
from functools import cache
from random import Random

import numpy as np
import pytest

from playout.bench.playing.referee import Referee
from playout.kernels.errors import InputError
from playout.kernels.game import WON, Deals
from playout.kernels.games.hangman.game import Hangman
from playout.strategies import hangman_bounds
from playout.strategies.hangman import candidates, entropy, planner
from playout.strategies.hangman.candidates import Candidates
from playout.strategies.hangman.entropy import Entropy
from playout.strategies.hangman.planner import Planner
from playout.strategies.player import Player

WIDE = "aeiou" + "".join(chr(0x4E00 + k) for k in range(59))


@pytest.fixture
def hangman(tmp_path, monkeypatch):
    """Makes games on throwaway lists, whose trees stay out of the user's cache."""

    def build_only(module, key, build):
        tables = build()
        for table in tables.values():
            table.flags.writeable = False
        return tables

    for module in candidates, entropy, planner:
        monkeypatch.setattr(module, "cached_tables", build_only)

    def make(lives, **lists):
        for name, words in lists.items():
            (tmp_path / f"{name}.txt").write_text("\n".join(words), encoding="utf-8")
        return Hangman(lives=lives, **{name: tmp_path / f"{name}.txt" for name in lists})

    return make


def play(game, strategy, keep_moves=False):
    table = Referee(game, [Player(strategy.policy(game))])
    return table.play(Deals(0, 0, game.exact_games(), exact=True), keep_moves)


def wins_by_length(game, strategy):
    columns = play(game, strategy).columns
    won = columns["word_index"][columns["status"] == WON]
    return np.bincount(game.targets.lengths[won], minlength=65)


def guesses(game, strategy):
    played = play(game, strategy, keep_moves=True)
    rows = zip(played.moves.tolist(), played.columns["turns"], strict=True)
    return ["".join(game.alphabet[move] for move in moves[:turns]) for moves, turns in rows]


def random_words(seed, most):
    random = Random(seed)
    letters = "abcdefghi"[: random.randint(3, 9)]
    lengths = random.choice([[2], [3], [4], [1, 2, 3], [3, 5]])
    count = random.randint(2, most)
    return sorted(
        {"".join(random.choices(letters, k=random.choice(lengths))) for _ in range(count)}
    )


def answer(word, letter):
    return tuple(place for place, other in enumerate(word) if other == letter)


def split(words, letter):
    groups = defaultdict(list)
    for word in words:
        groups[answer(word, letter)].append(word)
    return groups


def brute_force(words, lives):
    """The most wins for each length, by trying every letter in every state."""

    @cache
    def best(possible, untried, lives):
        if not lives:
            return 0
        if not untried:
            return len(possible)
        return max(
            sum(
                best(tuple(group), untried & set("".join(group)) - {letter}, lives - (not places))
                for places, group in split(possible, letter).items()
            )
            for letter in untried
        )

    by_length = {len(word): tuple(w for w in words if len(w) == len(word)) for word in words}
    return {n: best(same, frozenset("".join(same)), lives) for n, same in by_length.items()}


def plain_entropy(target, known):
    possible, tried = [word for word in known if len(word) == len(target)], ""

    def rank(letter):
        groups = split(possible, letter)
        return math.prod(len(g) ** len(g) for g in groups.values()), len(groups[()]), letter

    while set(target) - set(tried):
        tried += min(set("".join(possible)) - set(tried), key=rank)
        possible = split(possible, tried[-1])[answer(target, tried[-1])]
    return tried


@pytest.mark.parametrize(("lives", "at_least", "proven_from"), [(10, 63_100, 8), (6, 59_500, 9)])
def test_planner_reaches_its_targets_on_the_built_in_list(lives, at_least, proven_from):
    game = Hangman(lives=lives)
    wins, bounds = wins_by_length(game, Planner()), Planner().upper_bounds(game)
    assert wins.sum() >= at_least
    assert (wins >= wins_by_length(game, Candidates())).all()
    assert all(wins[length] <= bound for length, bound in bounds.items())
    assert all(wins[n] == bound for n, bound in bounds.items() if n >= proven_from)


def test_planner_wins_two_of_four_words_where_candidates_wins_one(hangman):
    game = hangman(1, words=["abc", "abd", "aef", "egh"])
    assert wins_by_length(game, Planner()).sum() == 2
    assert Planner().upper_bounds(game) == {3: 2}


def test_planner_finds_and_proves_the_brute_force_optimum(hangman):
    for seed in range(100):
        words, lives = random_words(seed, 50), 1 + seed % 4
        game, best = hangman(lives, words=words), brute_force(words, lives)
        wins = wins_by_length(game, Planner(effort=1))
        assert {length: wins[length] for length in best} == best, seed
        assert Planner(effort=1).upper_bounds(game) == best, seed


def test_a_search_cut_short_keeps_a_sound_bound_and_matches_candidates(hangman, monkeypatch):
    monkeypatch.setattr(planner, "_WORK_AN_EFFORT", 200)
    cut_short = 0
    for seed in range(40):
        words, lives = random_words(seed, 90), 1 + seed % 4
        game, best = hangman(lives, words=words), brute_force(words, lives)
        greedy = wins_by_length(game, Candidates())
        for strategy in (Planner(effort=effort) for effort in (1, 5, 20, 70, 300)):
            wins, bounds = wins_by_length(game, strategy), strategy.upper_bounds(game)
            assert all(greedy[n] <= wins[n] <= best[n] <= bounds[n] for n in best), seed
            cut_short += sum(best.values()) < sum(bounds.values()) < len(words)
    assert cut_short > 20


def test_with_no_effort_planner_plays_as_candidates(hangman):
    game = hangman(3, words=random_words(5, 200))
    assert guesses(game, Planner(effort=0)) == guesses(game, Candidates())


def test_a_negative_effort_is_refused():
    with pytest.raises(InputError, match="effort"):
        Planner(effort=-1)


def test_entropy_agrees_with_exact_arithmetic(hangman):
    for seed in range(40):
        words = random_words(seed, 80)
        expected = [plain_entropy(word, words) for word in words]
        assert guesses(hangman(26, words=words), Entropy()) == expected, seed


def test_whole_number_logarithms_are_accurate():
    logs = np.zeros(100_000, np.int64)
    entropy._fill_logs(logs)
    assert np.abs(logs[1:] / 2**28 - np.log2(np.arange(1, len(logs)))).max() < 1e-7


def test_the_last_letters_and_positions_of_the_widest_lists_count(hangman):
    a, b, c, d, e, f, g, h = WIDE[:-9:-1]
    words = [WIDE[:56] + "a" * 5 + end for end in (a + b + c, a + b + d, a + e + f, e + g + h)]
    assert wins_by_length(hangman(1, words=words), Planner()).sum() == 2
    expected = [plain_entropy(word, words) for word in sorted(words)]
    assert guesses(hangman(64, words=words), Entropy()) == expected


@pytest.mark.parametrize("strategy", [Entropy, Planner])
def test_unseen_words_get_only_untried_letters(hangman, strategy):
    targets = sorted([WIDE, WIDE[-3:], "io", WIDE[30:40]])
    game = hangman(64, words=targets, known=["ea", "oui"])
    for word, letters in zip(targets, guesses(game, strategy()), strict=True):
        assert len(set(letters)) == len(letters)
        assert set(letters) >= set(word)


def test_the_bounds_have_a_public_name(tmp_path):
    (words := tmp_path / "words.txt").write_text("abc\nabd\naef\negh\n")
    assert hangman_bounds(words=words, lives=1) == {3: 2}
    with pytest.raises(ValueError, match="did you mean lives"):
        hangman_bounds(live=1)
