"""An OpenSpiel bot, kept in step with a game that is played here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from ...kernels.errors import InputError

MAKER_NAMES = ("make_bot", "create_bot", "build_bot", "get_bot")
_SEAT_NAMES = ("player", "player_id", "player_index", "pid", "seat")


def is_maker(name: str, parameters: Sequence[str]) -> bool:
    """Whether a function with these positional parameters is meant to return an OpenSpiel bot."""
    return len(parameters) >= 2 and (
        name in MAKER_NAMES or (parameters[0].endswith("game") and parameters[1] in _SEAT_NAMES)
    )


@cache
def load_game(name: str, columns: int, rows: int, in_a_row: int) -> Any:
    try:
        import pyspiel
    except ImportError:
        raise InputError(
            "An OpenSpiel bot needs the extra openspiel: run pip install open_spiel."
        ) from None
    if name == "tic_tac_toe" or (columns, rows, in_a_row) == (7, 6, 4):
        return pyspiel.load_game(name)
    size = {"columns": columns, "rows": rows, "x_in_row": in_a_row}
    if not size.keys() <= pyspiel.load_game(name).get_parameters().keys():
        raise InputError(
            "This OpenSpiel plays only four in a row on 7 x 6: use that board, or upgrade the "
            "extra openspiel with pip install -U open_spiel."
        )
    return pyspiel.load_game(name, size)


def asker(make_bot: Callable[..., Any], game: Any, seat: int) -> Callable[[Sequence[int]], Any]:
    """Gives a function of all the moves so far. OpenSpiel numbers moves as Playout does."""
    bot, state = make_bot(game, seat), game.new_initial_state()
    if not hasattr(bot, "step"):
        raise InputError(f"A function (game, player) must return an OpenSpiel bot, not {bot!r}.")
    inform = getattr(bot, "inform_action", None)
    chosen = -1  # the number of the bot's own last move, of which it needs no telling

    def ask(moves: Sequence[int]) -> Any:
        nonlocal chosen
        for number in range(state.move_number(), len(moves)):
            if inform and number != chosen:
                inform(state.clone(), number % 2, moves[number])
            state.apply_action(moves[number])
        chosen = len(moves)
        return bot.step(state.clone())

    return ask
