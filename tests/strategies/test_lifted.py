import random
import runpy
from pathlib import Path

import numpy as np
import pytest
from numba import njit

from playout.bench.planning.bot_finder import make_strategy
from playout.bench.planning.catalog import make_game
from playout.bench.playing.referee import Referee
from playout.kernels import InputError
from playout.kernels.game import ILLEGAL, LOST, WON, Deals
from playout.kernels.spec import parse_spec
from playout.strategies.bots.matching import fit_of
from playout.strategies.bots.shape import Bot, shapes_for
from playout.strategies.player import Player

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def example(name, function):
    return runpy.run_path(str(EXAMPLES / "compiled" / f"{name}.py"))[function]


def policy(game, bot, **arguments):
    if isinstance(bot, str):
        return make_strategy(game, parse_spec(bot)).policy(game)
    shape = fit_of(shapes_for(game.families), bot, bot.__name__, set(arguments)).shape
    return shape.policy(game, Bot(bot, bot, arguments))


def play(spec, *bots, first=0, count=300, **arguments):
    game = make_game(parse_spec(spec))
    seats = [Player(policy(game, bot, **arguments)) for bot in bots]
    return Referee(game, seats).play(Deals(3, first, count), keep_moves=True)


def games(played):
    return [m[:n].tolist() for m, n in zip(played.moves, played.columns["turns"], strict=True)]


@pytest.mark.parametrize(
    "spec", ["connect_four", "tic_tac_toe", "connect_four(columns=10, rows=7, in_a_row=5)"]
)
def test_lifted_tactical_plays_the_built_in_games(spec):
    lifted = example("tactical", "tactical")
    assert games(play(spec, lifted, lifted)) == games(play(spec, "tactical", "tactical"))


def test_lifted_random_plays_the_built_in_hangman_games():
    assert games(play("hangman", example("tactical", "anything"))) == games(
        play("hangman", "random")
    )


def test_hangman_position_shows_only_guessed_letters():
    played = play("hangman", example("letters", "guess"), order="qabcde")
    words = make_game(parse_spec("hangman")).targets.spellings()[played.columns["word_index"]]
    assert any("q" in word for word in words)
    for word, moves in zip(words, games(played), strict=True):
        assert "".join(chr(97 + m) for m in moves[:2]) == ("qu" if "q" in word else "qa")


@njit
def expect(truth):  # pytest rewrites `assert` into what Numba cannot compile
    if not truth:
        raise AssertionError


@njit
def self_checking(position):
    legal, wins = position.legal_moves(), position.winning_moves()
    expect(len(legal - wins) + len(legal & wins) == len(legal | wins) == len(legal))
    expect(-1 not in legal and 256 not in legal and position.cell(-1, 0) == 0)
    for move in legal:
        after = position.after(move)
        expect(position.would_win(move) == (move in wins) == after.is_lost())
        expect(move not in legal.without(move))
        row = position.rows - 1
        while position.cell(row, move):
            expect(after.cell(row, move) == -position.cell(row, move))
            row -= 1
        expect(after.cell(row, move) == -1)
    if position.turn == 20:
        return 256 if position.random(2) else None
    return position.random_move(legal)


def test_helpers_agree_and_an_answer_that_is_no_move_forfeits():
    columns = play("connect_four", self_checking, "random").columns
    assert columns["turns"].max() == 20
    assert set(columns["status"].tolist()) == {WON, LOST, ILLEGAL}


def test_looking_ahead_beats_tactical_in_any_batch():
    careful = example("careful", "careful")
    played = play("connect_four", careful, "tactical")
    assert (played.columns["status"] == WON).mean() > 0.8
    assert games(play("connect_four", careful, "tactical", first=7, count=5)) == games(played)[7:12]


@pytest.mark.parametrize("spec", ["connect_four", "hangman", str(EXAMPLES / "nim.py")])
def test_whole_batch_is_legal_and_the_same_in_any_batch(spec):
    bots = [example("whole_batch", "choose_moves")] * (1 if spec == "hangman" else 2)
    played = play(spec, *bots)
    assert played.columns["status"].max() < ILLEGAL
    assert len(set(map(tuple, games(played)))) > 200
    assert games(play(spec, *bots, first=7, count=5)) == games(played)[7:12]


def test_whole_batch_sees_the_board_from_the_movers_side():
    seen = []

    def choose_moves(view, live, keys):
        seen.append(view.cells[0])
        return np.full(len(live), view.turn % 2)

    play("connect_four", choose_moves, choose_moves, count=1)
    assert seen[-2][:, :2].tolist() == [[0, 0]] * 3 + [[-1, 0], [-1, 1], [-1, 1]]
    assert not seen[-2].flags.writeable


@njit
def misspelt(position):
    return position.legal_move()


@njit
def fractional(position):
    return position.columns / 2


@njit
def _roll():
    return random.randrange(7)


@njit
def unseeded(position):
    return _roll()


def unseeded_batch(view, live, keys):
    return np.random.randint(7, size=len(live))


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        (misspelt, f"test_lifted.py, line {misspelt.__code__.co_firstlineno + 2}: .*legal_move"),
        (fractional, "returns float64"),
        (unseeded, r"position\.random\(n\)"),
        (unseeded_batch, "from keys"),
    ],
)
def test_refusals_are_one_line(bot, words):
    with pytest.raises(InputError, match=words) as refused:
        play("connect_four", bot, "random")
    assert "\n" not in str(refused.value)
