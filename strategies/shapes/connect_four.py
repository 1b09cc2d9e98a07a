"""`move(board)`, for connect four."""

from ...kernels.games.boards.plain import PlainBoard
from ..bots.shape import Bot, Candidate, Makers, Shape
from ..game_objects.connect_four_board import ConnectFourBoard
from ..player import Ask


class Move(Shape):
    games = ("connect_four",)
    tag = "board"
    usage = "move(board)"
    names = ("move",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1) and (candidate.name in self.names or not candidate.works_on_cells)

    def prepare(self, plain: PlainBoard) -> Makers:
        return {"game": ConnectFourBoard.copy_of(PlainBoard(plain.grid)).clone}

    def asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        move, copy_of = bot.call, ConnectFourBoard.copy_of
        return lambda plain: move(copy_of(plain))


SHAPES = [Move()]
