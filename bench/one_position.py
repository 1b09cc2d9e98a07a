"""`solve` and `ask`: what the solver, or a strategy, makes of a position."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from types import SimpleNamespace
from typing import Any

from ..kernels.errors import InputError
from ..kernels.game import Deals, Game
from ..kernels.games.boards.board_game import BoardGame
from ..kernels.games.boards.notation import move_number, moves_in
from ..kernels.single_game import SingleGame
from . import solving
from .planning.catalog import make_game
from .planning.experiment import DEFAULT_MOVE_TIME, check_move_time, check_seed
from .planning.pickled_bots import plain_names
from .running.single_specs import game_spec, strategy_spec
from .terminal.strategies import Strategies
from .workers.processes import idle_processes


def solve(
    game: str,
    position: Any,
    *,
    explain: bool = False,
    score_only: bool = False,
    no_book: bool = False,
    missed: str | None = None,
    lives: int | None = None,
    by: str | None = None,
    rack: str | None = None,
    turn: int | None = None,
) -> Any:
    """Answers as `playout solve` does, with the keys of its JSON as attributes.

    A list of positions gives a list. Bad input raises `ValueError`.
    """
    options = solving.Options(explain, score_only, not no_book, missed, lives, by, rack, turn)
    rules = make_game(game_spec(game))
    solutions = solving.solve(rules, _texts(rules, position), options)
    answers = [SimpleNamespace(**solution.record) for solution in solutions]
    return answers if _is_many(position) else answers[0]


@idle_processes.sharing()
@plain_names()
def ask(
    game: str, strategy: Any, position: Any, *, seed: int = 0, move_time: float = DEFAULT_MOVE_TIME
) -> Any:
    """A strategy's move in a board position, numbered as `solve` numbers its `best_moves`.

    A list of positions gives a list. Bad input, or a bot's fault, raises `ValueError`.
    """
    check_seed(seed)
    check_move_time(move_time)
    rules, deals = make_game(game_spec(game)), Deals(seed, 0, 1)
    if not isinstance(rules, BoardGame):
        raise InputError(f"{rules.name} has no board positions: use connect_four or tic_tac_toe.")
    if SingleGame(rules, deals).moves:
        raise InputError(f"A position starts from the empty board: give {rules.name} no openings.")
    games = [(text, moves_in(rules.board, text)) for text in _texts(rules, position)]
    spec, answers = strategy_spec(strategy), []
    with closing(Strategies(rules, move_time)) as strategies:
        for text, moves in games:
            move = strategies.move(spec, SingleGame(rules, deals, moves), anew=True)
            if isinstance(move, str):
                name = spec.label or spec.text
                raise InputError(f"{name} has no move in position {text!r}: {move}.")
            answers.append(move_number(rules.board, move))
    return answers if _is_many(position) else answers[0]


def _is_many(position: Any) -> bool:
    return isinstance(position, Iterable) and not isinstance(position, str | bytes | Mapping)


def _texts(game: Game[Any], position: Any) -> list[str]:
    positions = position if _is_many(position) else [position]
    return [solving.read_value(game, each) for each in positions]
