"""A function `(game, player)` that returns an OpenSpiel bot. It numbers moves as Playout does."""

from functools import cache
from typing import Any

from ...kernels.errors import InputError
from ...kernels.games.boards.board import Board
from ...kernels.games.boards.plain import PlainBoard
from ..bots.shape import Bot, Candidate, Makers, Shape
from ..player import Ask

_SEAT_NAMES = ("player", "player_id", "player_index", "pid", "seat")


class MakeBot(Shape):
    games = ("boards",)
    usage = "make_bot(game, player)"
    names = ("make_bot", "create_bot", "build_bot", "get_bot")
    priority = 4
    takes_pnum = False

    def fits(self, candidate: Candidate) -> bool:
        given = candidate.parameters[:2]
        if len(given) < 2 or not set(candidate.required) <= set(given):
            return False
        return candidate.name in self.names or (
            given[0].endswith("game") and given[1] in _SEAT_NAMES
        )

    def prepare(self, plain: PlainBoard) -> Makers:
        their_game(plain.grid)
        return {}

    def asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        game = their_game(plain.grid)
        made, state = bot.call(game, seat), game.new_initial_state()
        if not hasattr(made, "step"):
            raise InputError(
                f"A function (game, player) must return an OpenSpiel bot, not {made!r}."
            )
        inform = getattr(made, "inform_action", None)
        chosen = -1  # the number of the bot's own last move, of which it needs no telling

        def ask(plain: PlainBoard) -> Any:
            nonlocal chosen
            for number in range(state.move_number(), len(plain.moves)):
                if inform and number != chosen:
                    inform(state.clone(), number % 2, plain.moves[number])
                state.apply_action(plain.moves[number])
            chosen = len(plain.moves)
            return made.step(state.clone())

        return ask


@cache
def their_game(grid: Board) -> Any:
    try:
        import pyspiel
    except ImportError:
        raise InputError(
            "An OpenSpiel bot needs the extra openspiel: run pip install open_spiel."
        ) from None
    name = "connect_four" if grid.gravity else "tic_tac_toe"
    if not grid.gravity or (grid.columns, grid.rows, grid.in_a_row) == (7, 6, 4):
        return pyspiel.load_game(name)
    size = {"columns": grid.columns, "rows": grid.rows, "x_in_row": grid.in_a_row}
    if not size.keys() <= pyspiel.load_game(name).get_parameters().keys():
        raise InputError(
            "This OpenSpiel plays only four in a row on 7 x 6: use that board, or upgrade the "
            "extra openspiel with pip install -U open_spiel."
        )
    return pyspiel.load_game(name, size)


SHAPES = [MakeBot()]
