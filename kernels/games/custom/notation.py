"""A user's game in words: its states, its moves, and positions for `solve`."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ...game import Array, Deals
from ...position import PLAY_ON
from .batch import settle_frame
from .custom_game import CustomGame
from .frames import RESULT
from .plain import PlainPosition, legal_in

_STATE = re.compile(r"\[([-\d\s,]*)\]", re.ASCII)
_NUMBER = re.compile(r"-?[0-9]{1,19}")


def shown(game: CustomGame, frame: Array) -> list[str]:
    state = frame[game.engine.state_at :].copy()
    if "show" in game.members:
        return game.call_plain("show", state).expandtabs().splitlines()
    return [f"State: {' '.join(map(str, state.tolist()))}"]


def move_name(game: CustomGame, move: int) -> str:
    return game.call_plain("move_name", move) if "move_name" in game.members else str(move)


def move_named(game: CustomGame, text: str, legal: Sequence[int]) -> int | None:
    """Among the legal ones. A number counts only in a game that does not name its moves."""
    names = {move_name(game, move).strip(): move for move in reversed(legal)}
    return names.get(text, {name.lower(): move for name, move in names.items()}.get(text.lower()))


def frame_for(game: CustomGame, text: str) -> Array:
    """From the moves so far, or from a state in square brackets. The game is not over there."""
    engine = game.engine
    if state := _STATE.fullmatch(text):
        numbers = state[1].replace(",", " ").split()
        fit = all(_NUMBER.fullmatch(each) and -(2**63) <= int(each) < 2**63 for each in numbers)
        if not fit or len(numbers) != game.rules.state_size:
            raise InputError(
                f"{text[:80]} is no state of {game.name}: "
                f"give {game.rules.state_size:,} whole numbers in square brackets."
            )
        frame = np.array([0] * engine.state_at + list(map(int, numbers)), np.int64)
        engine.call(settle_frame, frame)
    else:
        frame = _after_moves(game, text)
    if frame[RESULT] != PLAY_ON:
        raise InputError(f"The game is over in position {text[:80]!r}: give an earlier one.")
    return frame


def _after_moves(game: CustomGame, text: str) -> Array:
    starts = game.start(Deals(0, 0, 64)).frames
    if (starts != starts[0]).any():
        example = ",".join(map(str, starts[0, game.engine.state_at :].tolist()))
        raise InputError(f'{game.name} starts at random: give a state, such as "[{example}]".')
    position = PlainPosition.of(game.engine)._point_at(starts[0], np.zeros(1, np.uint64), False)
    for word in filter(None, map(str.strip, text.split("," if "," in text else None))):
        legal = legal_in(game.engine, position._frame)
        if (move := move_named(game, word, legal)) is None:
            names = ", ".join(move_name(game, each) for each in legal[:20])
            fix = f"choose from {names}" if legal else "the game is over by then"
            raise InputError(f"In position {text[:80]!r}, {word[:40]!r} is not legal: {fix}.")
        position = PlainPosition.after(position, move)
    return position._frame
