"""`choose_action(state)`, for tic-tac-toe."""

from ...kernels.games.boards.plain import PlainBoard
from ..bots.shape import Bot, Candidate, Makers, Shape
from ..game_objects.tic_tac_toe import TicTacToeGame
from ..player import Ask


class ChooseAction(Shape):
    games = ("tic_tac_toe",)
    tag = "state"
    usage = "choose_action(state)"
    names = ("choose_action",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1)

    def prepare(self, plain: PlainBoard) -> Makers:
        return {"game": TicTacToeGame}

    def asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        return lambda plain: bot.call(
            {"board": ["-XO"[cell] for cell in plain.cells], "player_x": seat == 0}
        )


SHAPES = [ChooseAction()]
