"""A user's `Rules`: TURN, then the numbers of the state as the mover may see it."""

from typing import Any

from ....kernels.games.custom.frames import TURN
from ....kernels.games.custom.plain import legal_in
from ._wording import Wording, in_text, listed, read_number


def wording(game: Any, plain: Any) -> Wording:
    def write(plain: Any) -> str:
        frame = plain.batch.view().frames[0]
        legal, state = legal_in(game.engine, frame), frame[game.engine.state_at :].tolist()
        return f"{listed(legal)} {frame.item(TURN)} {listed(state)}"

    write(plain)  # compiles the view
    return in_text(write, read_number)
