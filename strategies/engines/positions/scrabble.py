"""BOARD RACK IN_BAG POINTS OPPONENT_POINTS SCORELESS."""

from typing import Any

from ....kernels.games.scrabble.notation import LegalMoves, ScrabbleMove, board_rows, rack_text
from ....kernels.games.scrabble.tiles import RACK_SIZE
from ._wording import NOTHING, Wording, in_text, listed


def wording(game: Any, plain: Any) -> Wording:
    codes: dict[str, int] = {}
    view = plain.batch.view()
    game.legal_plays(view.boards, view.rack[0])  # compiles the search

    def write(plain: Any) -> str:
        nonlocal codes
        view = plain.batch.view()
        board, rack = board_rows(view.boards), rack_text(view.rack[0])
        plays = game.legal_plays(view.boards, view.rack[0])
        moves = LegalMoves(board, rack, plays, view.in_bag.item(0) >= RACK_SIZE)
        codes = {_word(move): move._code for move in moves}
        counts = view.in_bag, view.points, view.opponent_points, view.scoreless
        numbers = " ".join(str(count.item(0)) for count in counts)
        return f"{listed(codes)} {''.join(board)} {rack or NOTHING} {numbers}"

    return in_text(write, lambda word: codes.get(word, word))


def _word(move: ScrabbleMove) -> str:
    return f"{move.place or move.kind},{move.word or move.tiles or NOTHING},{move.score}"
