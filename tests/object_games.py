"""Plain classes and OpenSpiel's games, played in this process."""

from functools import lru_cache
from pathlib import Path

from playout.bench.planning.catalog import make_built_in, make_game
from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.kernels.game import Deals
from playout.kernels.spec import parse_spec


@lru_cache(maxsize=1)
def _game(spec, folder):
    return make_game(parse_spec(spec, folder))


def play(spec, *strategies, deals=10):
    """The stored columns, and `moves`."""
    game = _game(spec, Path.cwd())
    match = Match(Lineup(game, tuple(make_built_in(game, parse_spec(s)) for s in strategies)))
    played = match.play(Deals(0, 0, deals), keep_moves=True)
    return match.settled(played.columns) | {"moves": played.moves}


def first_play(spec, deal=0):
    [plain] = _game(spec, Path.cwd()).plain_games(Deals(0, deal, 1))
    return plain
