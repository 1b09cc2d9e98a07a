"""Scrabble positions, from lines of JSON and from GCG."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from os.path import exists
from pathlib import Path
from typing import Any, NamedTuple

from ...kernels.errors import InputError
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.gcg import MOST_LINES, GameRecord, Turn, is_gcg, read_gcg
from ...kernels.games.scrabble.moves import SIZE
from ...kernels.games.scrabble.notation import FREE
from ...kernels.games.scrabble.tiles import BLANK, RACK_SIZE, SYMBOLS, TILE_SETS
from ...kernels.word_lists import position_lines
from ...kernels.word_lists.text_file import read_text
from . import Options


class Position(NamedTuple):
    title: str
    board: list[str]
    rack: str
    facts: dict[str, Any]  # from GCG, for the answer's JSON
    turn: Turn | None = None


def positions_in(lines: Iterable[str]) -> Iterator[str]:
    """A line of JSON, a file's name, or all of a game in GCG."""
    lines, comments = iter(lines), list[str]()
    for line in lines:
        if is_gcg(line):
            yield "\n".join(islice(chain(comments, [line], lines), MOST_LINES + 1)) + "\n"
            return
        text = line.strip()
        in_header = comments and re.match("#(title|description|note) ", "".join(comments[-1:]))
        if not text or text.startswith("#") or (in_header and not text.startswith(("{", "["))):
            comments.append(line if text.startswith("#") or not in_header else f"#note {line}")
        elif text.startswith(("{", "[")):
            yield from position_lines.positions_in([line])
        else:
            yield text


def read_positions(game: Scrabble, texts: Iterable[str], options: Options) -> Iterator[Position]:
    for number, text in enumerate(texts, 1):
        if "\n" in text or text.startswith(("{", "[")):
            yield _position(game, text, "", number, options)
            continue
        is_file = exists(text)  # noqa: PTH110  (Path.exists raises for a long name)
        if not is_file and not re.search(r"\.(gcg|jsonl?)$", text, re.IGNORECASE):
            raise InputError(
                f"Position on line {number} (blank lines and comments aside): it is not JSON, "
                f"and there is no file {text[:80]!r}: give a GCG file, or a line of JSON."
            )
        lines = read_text(path := Path(text), "game").split("\n")
        if not (found := list(positions_in(lines))):
            raise InputError(f"{path.name} holds no game: give a GCG file.")
        if not found[0].startswith("{"):
            found = ["\n".join(lines) + "\n"]
        for place, each in enumerate(found, 1):
            yield _position(game, each, path.name, place, options)


def in_bag(game: Scrabble, board: list[str]) -> int:
    """Both racks are full for as long as the bag has tiles."""
    laid = SIZE * SIZE - "".join(board).count(FREE)
    return max(len(TILE_SETS[game.tiles].tiles) - laid - 2 * RACK_SIZE, 0)


def _position(game: Scrabble, text: str, file: str, number: int, options: Options) -> Position:
    if "\n" in text:
        try:
            return _from_gcg(game, read_gcg(text, game.tiles), options)
        except InputError as fault:
            raise InputError(f"In {file or 'the GCG'}, {fault}") from None
    try:
        if options.turn is not None:
            raise InputError("it has no turns: leave out --turn, or give a GCG file.")
        return Position(f"Position {number}", *_from_json(game, text, options.rack), {})
    except InputError as fault:
        place = f"line {number}{f' of {file}' * bool(file)} (blank lines and comments aside)"
        raise InputError(f"Position on {place}: {fault}") from None


def _from_gcg(game: Scrabble, record: GameRecord, options: Options) -> Position:
    coming = len(record.turns)
    number, last = coming if options.turn is None else options.turn, coming - record.is_over
    if options.turn is not None and not (type(number) is int and 1 <= number <= last):
        raise InputError(f"there is no turn {number!r:.40}: give --turn from 1 to {last}.")
    turn, notes = record.turns[number - 1], []
    seat, rack = turn.seat, turn.rack if options.rack is None else options.rack
    if options.rack is None:
        earlier = f", or --turn from 1 to {coming - 1}" * (coming > 1 and number == coming)
        if number > last:
            raise InputError(f"the game is over: give --turn from 1 to {last}, or --rack.")
        if not rack and number == coming and record.racks[1 - seat]:
            notes.append(f"{record.players[seat]} is to move, but has no rack in the file.")
            seat, rack = 1 - seat, record.racks[1 - seat]
        if not rack:
            raise InputError(
                f"{record.players[seat][:40]!r} has no rack on turn {number}: "
                f"give one, as in --rack AEIRST?{earlier}."
            )
    board, rack = list(turn.board), _rack(game, rack)
    notes += _doubts(game, record, number, rack)
    facts = {"turn": number, "player": record.players[seat]}
    facts |= {"points": turn.totals[seat], "opponent_points": turn.totals[1 - seat], "notes": notes}
    title = f"Turn {number}, {facts['player']} on {turn.totals[seat]} to {turn.totals[1 - seat]}"
    return Position(title, board, rack, facts, turn if turn.played else None)


def _doubts(game: Scrabble, record: GameRecord, number: int, rack: str) -> Iterator[str]:
    """What may make the advice wrong for this game."""
    if record.lexicon and not game.words:
        yield (
            f"The game uses {record.lexicon[:40]}, and these plays come from the built-in list: "
            "give yours as 'scrabble(words=FILE)'."
        )
    if odd := [turn for turn in record.turns[:number] if turn.score != turn.our_score]:
        yield (
            f"The file scores {odd[0].played} as {odd[0].score}, and {game.tiles} tiles on the "
            f"standard board give {odd[0].our_score}. Plays that differ: {len(odd)}."
        )
    tile_set = Counter(SYMBOLS[tile] for tile in TILE_SETS[game.tiles].tiles)
    laid = re.sub("[a-z]", "?", "".join(record.turns[number - 1].board)).replace(FREE, "")
    if extra := Counter(laid + rack) - tile_set:
        yield f"The board and the rack have more of {', '.join(sorted(extra))} than the set has."
    if len(rack) < RACK_SIZE < tile_set.total() - len(laid + rack):
        yield "The rack is not full, so its other tiles are left out: give them all with --rack."


def _from_json(game: Scrabble, text: str, other_rack: str | None) -> tuple[list[str], str]:
    form = 'give one object a line, as {"board": [15 rows], "rack": "AEIRST?"}.'
    try:
        position = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"it is not JSON: {form}") from None
    if isinstance(position, dict) and other_rack is not None:
        position["rack"] = other_rack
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
    return board, _rack(game, rack)


def _rack(game: Scrabble, rack: Any) -> str:
    if not isinstance(rack, str) or not 1 <= len(rack) <= RACK_SIZE:
        raise InputError(f'the rack must be a string of 1 to {RACK_SIZE} tiles, as "AEIRST?".')
    if odd := re.search("[^?A-Za-z]", rack):
        raise InputError(f"the rack holds {odd[0]!r}: use A to Z, and ? for a blank.")
    if rack.count("?") > (most := TILE_SETS[game.tiles].counts[BLANK]):
        raise InputError(f"the rack has {rack.count('?')} blanks, and the set has only {most}.")
    return rack.upper()
