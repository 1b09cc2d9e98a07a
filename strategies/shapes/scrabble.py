"""`choose(moves, state)`, for Scrabble."""

from typing import Any, NamedTuple

from ...kernels.games.scrabble.notation import (
    LegalMoves,
    ScrabbleMove,
    ScrabbleState,
    board_rows,
    rack_text,
)
from ...kernels.games.scrabble.tiles import RACK_SIZE
from ..bots.shape import Bot, Candidate, Makers, Shape
from ..player import Ask


class _NoMove(NamedTuple):
    """So that a number is not taken for a move's code."""

    answer: Any

    def __repr__(self) -> str:
        return repr(self.answer)


class Choose(Shape):
    games = ("scrabble",)
    usage = "choose(moves, state)"
    names = ("choose",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(2)

    def prepare(self, plain: Any) -> Makers:
        view = plain.batch.view()
        plain.game.legal_plays(view.boards, view.rack[0])  # compiles the search
        return {}

    def asker(self, plain: Any, bot: Bot, seat: int) -> Ask:
        def ask(plain: Any) -> Any:
            view = plain.batch.view()
            counts = view.in_bag, view.points, view.opponent_points, view.scoreless
            board, rack = board_rows(view.boards), rack_text(view.rack[0])
            state = ScrabbleState(board, rack, *(count.item(0) for count in counts))
            plays = plain.game.legal_plays(view.boards, view.rack[0])
            moves = LegalMoves(board, rack, plays, state.in_bag >= RACK_SIZE)
            given = bot.call(moves, state)
            if not isinstance(given, ScrabbleMove) or not moves.has_code(given._code):
                return _NoMove(given)
            return given._code

        return ask


SHAPES = [Choose()]
