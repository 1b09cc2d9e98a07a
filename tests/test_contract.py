"""What every game and every built-in strategy must do. New ones are picked up by themselves."""

import ast
import os
from pathlib import Path

import numpy as np
import pytest

from playout.bench.planning.catalog import find_game, find_strategy, game_names, strategy_names
from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.kernels.game import Deals
from playout.kernels.parameters import declared_parameters

ROOT = Path(__file__).parents[1]
PAIRS = [(game, name) for game in game_names() for name in strategy_names(find_game(game))]
# Where the default is missing, or is refused for this game.
SETTINGS = {("connect_four", "lookahead"): {"max_depth": 2}}
DEALS = 4
each_strategy = pytest.mark.parametrize(("game", "name"), PAIRS)


def match_for(game_name, name):
    game, kind = find_game(game_name)(), find_strategy(find_game(game_name), name)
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
    match.seats[0].player = lambda turn: turn.moves.fill(-1)
    columns = match.settled(match.play(Deals(0, 0, 3)).columns)
    assert np.all(columns["forfeit"] == 1) and np.all(columns["outcome"] == -1)


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            yield [*package, *(node.module or "").split(".")][0]


@pytest.mark.parametrize(
    ("folder", "barred"),
    [
        ("kernels", {"bench", "reports", "strategies", "click", "rich"}),
        ("strategies", {"bench", "reports"}),
        ("reports", {"bench", "kernels", "strategies", "numba"}),
    ],
)
def test_imports_go_one_way(folder, barred):
    for path in (ROOT / folder).rglob("*.py"):
        assert not set(imported_packages(path)) & (barred | {"playout"}), path
