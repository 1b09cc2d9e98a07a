"""What every game and every built-in strategy must do. New ones are picked up by themselves."""

import os
from pathlib import Path

import numpy as np
import pytest

from playout.bench.planning.catalog import (
    find_game,
    find_strategy,
    game_names,
    make_game,
    strategy_names,
)
from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.kernels.game import Deals
from playout.kernels.parameters import declared_parameters
from playout.kernels.plain_game import IllegalMove
from playout.kernels.single_game import SingleGame
from playout.kernels.spec import parse_spec

ROOT = Path(__file__).parents[1]
PAIRS = [(game, name) for game in game_names() for name in strategy_names(find_game(game))]
# Where the default is missing, or is refused for this game.
SETTINGS = {("connect_four", "lookahead"): {"max_depth": 2}}
SPECS = {"open_spiel": "open_spiel(name=leduc_poker)"}
DEALS = 4
each_strategy = pytest.mark.parametrize(("game", "name"), PAIRS)


def match_for(game_name, name):
    if game_name == "open_spiel":
        pytest.importorskip("pyspiel", reason="needs the extra `openspiel`")
    game = make_game(parse_spec(SPECS.get(game_name, game_name)))
    kind = find_strategy(find_game(game_name), name)
    strategy = kind(**SETTINGS.get((game_name, name), {}))
    opponent = find_strategy(type(game), "random")()
    return strategy, Match(Lineup(game, (strategy, opponent)[: game.players]))


def transcript(match, deals):
    rows = match.play(deals, keep_moves=True)
    columns = match.settled(rows.columns)
    return [
        " ".join(f"{name}={values[i]}" for name, values in columns.items())
        + ": "
        + " ".join(map(str, match.game.stored_moves(rows.moves[i, : columns["turns"][i]])))
        for i in range(len(rows))
    ]


@each_strategy
def test_a_game_is_the_same_alone_as_in_a_batch_and_has_no_forfeit(game, name):
    _, match = match_for(game, name)
    together = transcript(match, Deals(5, 0, DEALS))
    alone = [transcript(match, Deals(5, deal, 1)) for deal in reversed(range(DEALS))]
    assert together == [line for lines in reversed(alone) for line in lines]
    assert all("forfeit=0" in line for line in together)


@each_strategy
def test_games_change_only_with_a_new_version(game, name):
    """After raising a `version`, store the new games with PLAYOUT_STORE_PLAYTHROUGHS=1."""
    strategy, match = match_for(game, name)
    heading = f"{game} version {match.game.version}, {name} version {strategy.version}, seed 0"
    lines = [heading, *transcript(match, Deals(0, 0, DEALS))]
    path = ROOT / "tests" / "playthroughs" / game / f"{name}.txt"
    stored = path.read_text(encoding="utf-8").splitlines() if path.exists() else [""]
    if os.environ.get("PLAYOUT_STORE_PLAYTHROUGHS") and stored[0] != heading:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(stored := lines) + "\n", encoding="utf-8")
    assert lines == stored


@each_strategy
def test_everything_is_described(game, name):
    for kind in find_game(game), find_strategy(find_game(game), name):
        assert not kind.__doc__.startswith(f"{kind.__name__}(")
        assert all(parameter.help for parameter in declared_parameters(kind).values())


@pytest.mark.parametrize("game", game_names())
def test_a_move_that_is_no_move_forfeits(game):
    _, match = match_for(game, "random")
    match.players[0].policy = lambda turn: turn.moves.fill(-1)
    columns = match.settled(match.play(Deals(0, 0, 3)).columns)
    assert np.all(columns["forfeit"] == 1) and np.all(columns["outcome"] == -1)


TWINS = [
    "connect_four",
    "connect_four(columns=10, rows=7, in_a_row=5, opening=3)",
    "connect_four(columns=4, rows=1, in_a_row=2)",
    "tic_tac_toe(opening=1)",
    "hangman(lives=20)",
    "words(count=3, attempts_divisor=1)",
]


@pytest.mark.parametrize("spec", TWINS)
def test_a_plain_twin_plays_as_its_kernels_do(spec):
    """On any moves, legal or not. Each must end at the same move, and show the same."""
    game, rng = make_game(parse_spec(spec)), np.random.default_rng(0)
    deals = Deals(7, 3, 150)
    for lane, plain in enumerate(game.plain_games(deals)):
        single = SingleGame(game, deals.one(lane))
        while not single.game_finished:
            assert not plain.game_finished and plain.seat_to_move == single.seat_to_move
            assert (
                shown_by(plain) == shown_in(game, single.batch.view()) and plain.idle == single.idle
            )
            move = any_answer(game, plain, rng)
            try:
                plain.make_move(move)
            except IllegalMove:
                assert not single.make(move)
            else:
                assert single.make(game.move_codes([move])[0])
        assert plain.game_finished


def any_answer(game, plain, rng):
    if game.players == 2:
        return int(rng.integers(-1, game.board.move_count + 1))
    letter = str(rng.choice(list("eeaaiotnsrlzé")))
    if game.name == "hangman":
        return letter
    word = int(rng.integers(game.count))
    position = int(rng.integers(len(plain.targets[word])))
    guesses = ["r", (word, position, letter), (word, position, plain.targets[word][position])]
    return guesses[rng.choice(3, p=[0.1, 0.7, 0.2])]


def shown_by(plain):
    if hasattr(plain, "cells"):
        return [(0, 1, -1)[cell] * (1, -1)[plain.seat_to_move] for cell in plain.cells]
    if hasattr(plain, "lives"):
        return plain.lives, "".join(plain.discovered)
    return plain.attempts, plain.reveals, "".join(map("".join, plain.discovered))


def shown_in(game, view):
    if game.players == 2:
        return view.cells().ravel().tolist()
    letters = "".join((game.alphabet + "_")[code] for code in view.shown.ravel() if code >= -1)
    counts = [view.lives] if game.name == "hangman" else [view.attempts, view.reveals]
    return *(count[0] for count in counts), letters
