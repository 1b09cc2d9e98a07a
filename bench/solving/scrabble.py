"""The highest-scoring plays in a Scrabble position."""

import json
import re
from collections.abc import Iterable, Iterator

import numpy as np

from ...kernels.errors import InputError
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.moves import SIZE
from ...kernels.games.scrabble.notation import rack_text, written
from ...kernels.games.scrabble.tiles import BLANK, EMPTY, RACK_SIZE, SYMBOLS, TILE_SETS
from ..progress import waiting
from . import Options, Solution

_LISTED = 10
_FIELDS = "place", "word", "score", "tiles", "leave"


def solutions(game: Scrabble, positions: Iterable[str], options: Options) -> Iterator[Solution]:
    for number, text in enumerate(positions, 1):
        try:
            board, rack = _read(game, text)
        except InputError as fault:
            place = f"line {number} (blank lines and comments aside)"
            raise InputError(f"Position on {place}: {fault}") from None
        yield waiting("Finding plays", _solve, game, number, board, rack, options)


def _solve(game: Scrabble, number: int, board: list[str], rack: str, options: Options) -> Solution:
    slots = np.full(RACK_SIZE, EMPTY, np.int8)
    slots[: len(rack)] = [SYMBOLS.index(tile) for tile in rack]
    plays = game.legal_plays(game.boards_from(board), slots)
    scores = plays[:, 1]
    top = int(scores.max(initial=0))
    ties = int((scores == top).sum())
    values = {"n_placements": len(plays), "top_score": top, "n_top": ties}
    record = {"board": board, "rack": rack, **values, "score_sum": int(scores.sum())}
    found = f"{len(plays):,} play{'s' * (len(plays) != 1)}, top score {top}"
    lines = [f"Position {number}, rack {rack}: {found if len(plays) else 'no play'}"]
    if ties > 1:
        lines[0] += f", which {ties:,} reach"
    if options.explain:
        lines.append(f"     {' '.join(SYMBOLS[1 : SIZE + 1])}")
        lines += [f"  {row + 1:>2} {' '.join(marks)}" for row, marks in enumerate(board)]
    if options.score_only:
        return Solution(record, "\n".join(lines))
    best = [written(board, rack_text(slots), *play) for play in plays[:_LISTED].tolist()]
    for play in best:
        leave = f"keeps {play.leave}" * bool(play.leave)
        lines.append(f"  {play.score:>4}  {play.place:<3} {play.word:<{SIZE}}  {leave}".rstrip())
    listed = [{field: getattr(play, field) for field in _FIELDS} for play in best]
    return Solution({**record, "best_plays": listed}, "\n".join(lines))


def _read(game: Scrabble, text: str) -> tuple[list[str], str]:
    form = 'give one object a line, as {"board": [15 rows], "rack": "AEIRST?"}.'
    try:
        position = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"it is not JSON: {form}") from None
    for key in "board", "rack":
        if not isinstance(position, dict) or key not in position:
            raise InputError(f'it has no "{key}": {form}')
    board, rack = position["board"], position["rack"]
    if not isinstance(board, list) or not all(isinstance(row, str) for row in board):
        raise InputError(f"the board is not a list of strings: give {SIZE}, the top row first.")
    if len(board) != SIZE:
        raise InputError(f"the board needs {SIZE} rows, and has {len(board)}.")
    for number, row in enumerate(board, 1):
        if odd := re.search("[^.A-Za-z]", row):
            raise InputError(
                f"row {number} holds {odd[0]!r}: use . for a free square, A to Z for a tile, "
                "and a to z for a blank."
            )
        if len(row) != SIZE:
            raise InputError(f"row {number} needs {SIZE} squares, and has {len(row)}.")
    if not isinstance(rack, str) or not 1 <= len(rack) <= RACK_SIZE:
        raise InputError(f'the rack must be a string of 1 to {RACK_SIZE} tiles, as "AEIRST?".')
    if odd := re.search("[^?A-Za-z]", rack):
        raise InputError(f"the rack holds {odd[0]!r}: use A to Z, and ? for a blank.")
    if rack.count("?") > (most := TILE_SETS[game.tiles].counts[BLANK]):
        raise InputError(f"the rack has {rack.count('?')} blanks, and the set has only {most}.")
    return board, rack.upper()
