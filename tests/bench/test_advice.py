"""`solve` for hangman and Words, against plain filters of the list; and Words' chosen words."""

import json
import pickle
import random
import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from io import BufferedReader, BytesIO

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from playout.bench import solve, solving
from playout.bench.cli import play as play_command
from playout.bench.cli import solve as solve_command
from playout.bench.planning.catalog import make_game
from playout.kernels.errors import InputError
from playout.kernels.game import Deals
from playout.kernels.single_game import SingleGame
from playout.kernels.spec import parse_spec
from playout.kernels.word_lists.word_list import read_words

WORDS = read_words()


def answers(*arguments, input=None):
    done = CliRunner().invoke(solve_command.command, [*arguments, "--format", "json"], input=input)
    assert done.exit_code == 0, done.exception
    return json.loads(done.stdout)


def shown(word, letters):
    return "".join(letter if letter in letters else "_" for letter in word)


def fits(pattern, missed=""):
    same_length = (word for word in WORDS if len(word) == len(pattern))
    return [word for word in same_length if shown(word, pattern + missed) == pattern]


@cache
def wins(words, letter, lives):
    """With the best play after this guess."""
    groups = defaultdict(list)
    for word in words:
        groups[shown(word, letter)].append(word)
    return sum(most_wins(tuple(g), lives - (letter not in seen)) for seen, g in groups.items())


def most_wins(words, lives):
    if not lives or len(words) == 1:
        return int(lives > 0)
    telling = (c for c in set("".join(words)) if len({shown(word, c) for word in words}) > 1)
    return max(wins(words, letter, lives) for letter in telling)


@pytest.mark.parametrize("seed", range(12))
def test_hangman_agrees_with_a_plain_filter(seed):
    chance = random.Random(seed)
    word = chance.choice(WORDS)
    tried = chance.sample(sorted(set("etaoinshrdlu") - {word[0]}), seed % 7)
    pattern, missed = shown(word, tried), "".join(c for c in tried if c not in word)
    (answer,) = answers("hangman", pattern.upper(), "--missed", missed)
    words = fits(pattern, missed)
    counts = Counter(letter for word in words for letter in set(word) - set(tried))
    untried = set("abcdefghijklmnopqrstuvwxyz") - set(tried)
    assert (answer["candidates"], answer["words"]) == (len(words), words[:10])
    assert answer["letters"] == {letter: counts[letter] / len(words) for letter in untried}
    assert answer["best_moves"] == sorted(c for c in counts if counts[c] == max(counts.values()))


@pytest.mark.parametrize(
    ("pattern", "missed", "lives"),
    [("_a__a_", "es", 1), ("_a__a_", "es", 2), ("_ill", "", 4), ("_u_k", "e", 3), ("ja_", "", 9)],
)
def test_the_chance_to_win_is_that_of_a_full_search(pattern, missed, lives):
    answer, words = solve("hangman", pattern, missed=missed, lives=lives), fits(pattern, missed)
    letters = set("".join(words)) - set(pattern)
    assert answer.exact and answer.ranked_by == "win_chance"
    assert answer.win_chances == {c: wins(tuple(words), c, lives) / len(words) for c in letters}


def test_lives_change_the_best_letter(write):
    write("list.txt", "abc\nabd\naef\negh\n")
    assert solve("hangman(words=list.txt)", "___").best_moves == ["a"]
    answer = solve("hangman(words=list.txt)", "___", lives=1)
    assert (answer.best_moves, answer.win_chances["e"]) == (["e"], 0.5)


def test_a_search_that_is_cut_short_says_so():
    answer = solve("hangman", "____", lives=6)
    assert not answer.exact
    assert 1200 < max(answer.win_chances.values()) * answer.candidates <= 1915  # docs/planner.md


def test_patterns_are_spelt_as_the_list_is(write):
    write("list.txt", "été\nôté\nete\nкот\nкит\n")  # noqa: RUF001
    assert solve("hangman(words=list.txt)", "_ T E\u0301").words == ["ôté"]
    assert solve("hangman(words=list.txt, accents=strip)", "É_É").words == ["ete"]
    assert solve("hangman(words=list.txt)", "К_Т", missed="О").best_moves == ["и"]  # noqa: RUF001


@pytest.mark.parametrize("pattern", ["qq_z", "é__", "_" * 64])
def test_no_word_fitting_is_an_answer(pattern):
    answer = solve("hangman", pattern, lives=3)
    assert (answer.candidates, answer.letters, answer.best_moves) == (0, {}, [])


@pytest.mark.parametrize(
    "arguments",
    [("hangman", "-a--a-", "--missed", "e, s", "--lives", "2"), ("words", "c__t", "--missed=12a")],
)
def test_an_answer_is_read_back_with_its_misses(arguments):
    (answer,) = answers(*arguments)
    assert answers(arguments[0], input=BufferedReader(BytesIO(json.dumps([answer]).encode()))) == [
        answer
    ]


def test_words_agrees_with_a_plain_filter():
    (answer,) = answers("words", "C__T", "_o__e,cart", "--missed", "12o,2 1 h 11c")
    first = [word for word in fits("c__t") if word[1] != "o" and word != "cart"]
    second = [word for word in fits("_o__e") if word[0] != "h"]
    chances = {
        f"{number}{at + 1}{letter}": count / len(words)
        for number, words, blanks in [(1, first, (1, 2)), (2, second, (0, 2, 3))]
        for at in blanks
        for letter, count in Counter(word[at] for word in words).items()
    }
    assert answer["candidates"] == [len(first), len(second), 1]
    assert answer["letters"][1]["r"] == sum("r" in word for word in second) / len(second)
    assert answer["guesses"] == chances
    assert answer["best_moves"] == sorted(g for g in chances if chances[g] == max(chances.values()))


@pytest.mark.parametrize(
    ("game", "position", "options", "fault"),
    [
        ("hangman", "_a_", {"missed": "a"}, "both shown"),
        ("hangman", "_a_ es", {}, "not one word"),
        ("hangman", "_1_", {}, "holds '1'"),
        ("hangman", "_a_", {"lives": 0}, "from 1 to 127"),
        ("hangman", "_a_", {"by": "equity"}, "takes no --by"),
        ("tic_tac_toe", "", {"lives": 0}, "takes no --lives"),
        ("words", "c_t", {"missed": "es"}, "not a miss"),
        ("words", "c_t", {"missed": "21a"}, "no word 2"),
        ("words", "c__________", {}, "max_length=11"),
        ("words", "cat dog", {}, "nothing to guess"),
    ],
)
def test_bad_input_is_named(game, position, options, fault):
    with pytest.raises(InputError, match=fault):
        solve(game, position, **options)


@pytest.mark.parametrize("name", ["hangman", "words"])
@given(position=st.text('___aeÉß1 ,."{}', max_size=7), missed=st.text("112 ,ter_é", max_size=5))
def test_any_text_gets_an_answer_or_one_line(name, position, missed):
    game = make_game(parse_spec(name))
    with suppress(InputError):
        (answer,) = solving.solve(game, [position], solving.Options(missed=missed))
        assert "_" in answer.record["position"]


def test_play_words_takes_chosen_words():
    arguments = ["words(hide=1)", "--words", "Jazz,qqq", "--seed", "1"]
    done = CliRunner().invoke(play_command.command, arguments, input="hint\n11j\n12a\n13z\n")
    assert re.search("Hint from candidates.*You win. The words were jazz, qqq", done.stdout, re.S)


@pytest.mark.parametrize(
    ("words", "fault"), [("cat,cat", "twice"), ("at", "min_length=2"), ("c4t", "'4'"), (",", "0 w")]
)
def test_bad_chosen_words_are_named(words, fault):
    assert fault in str(
        CliRunner().invoke(play_command.command, ["words", "--word", words]).exception
    )


def test_a_chosen_deal_reaches_the_process_of_a_bot_that_hints():
    words = pickle.loads(pickle.dumps(make_game(parse_spec("words")).with_words(["jazz", "cat"])))
    (twin,) = words.plain_games(deals := Deals(0, 0, 1))
    assert twin.targets == ["jazz", "cat"]
    assert SingleGame(words, deals).batch.view().lengths.tolist() == [[4, 3]]
    hangman = pickle.loads(pickle.dumps(make_game(parse_spec("hangman")).with_word("jazz")))
    assert hangman.targets.as_strings() == ["jazz"]
