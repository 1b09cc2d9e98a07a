"""Reads a Scrabble move as players write it, and says what is wrong with one that is not legal."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from ...kernels.errors import InputError
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.moves import ACROSS, CENTRE, DOWN, EXCHANGE, PASS, SIZE, Move
from ...kernels.games.scrabble.notation import FREE, Square, crosswise, square_name, word_along
from ...kernels.games.scrabble.tiles import RACK_SIZE, SYMBOLS

_EXCHANGE = re.compile(r"(?:exchange\b|-)([a-z?, ]*)", re.IGNORECASE | re.ASCII)
_PLAY = re.compile(r"(\d\d?[a-z]|[a-z]\d\d?)\s+([a-z.()]+)", re.IGNORECASE | re.ASCII)


def readings(
    game: Scrabble, board: Sequence[str], rack: str, in_bag: int, typed: str
) -> list[Move]:
    """The legal moves that the text may mean: several, if it leaves open where a blank goes."""
    text = "".join(c for c in unicodedata.normalize("NFKD", typed) if not unicodedata.combining(c))
    if text.lower() in ("pass", "-"):
        return [Move(PASS)]
    if found := _EXCHANGE.fullmatch(text):
        return [_exchange(rack, in_bag, re.sub("[, ]", "", found[1]).upper())]
    if not (found := _PLAY.fullmatch(text)):
        raise InputError(
            f"{typed[:40]!r} is not a move: type 8H WORD across, H8 WORD down, "
            "exchange ABC or pass."
        )
    place, word = found[1].upper(), re.sub("[()]", "", found[2])
    if len(word) < 2:
        raise InputError("A word has two letters or more: include those already on the board.")
    start = Move.from_text(f"{place} {word}")
    laid = _laid(board, start, place)
    move = Move(start.kind, *next(iter(laid)), "".join(laid.values()))
    whole_place, whole, _ = word_along(board, move)
    if len(whole) > len(word):
        raise InputError(
            f"That joins other tiles to make {whole.upper()}, from {whole_place}: "
            "type the whole word."
        )
    spellings = _with_blanks(rack, move.tiles) if word.islower() else [move.tiles]
    _check_held(rack, spellings[0])
    crossing = {
        square: word_along(board, crosswise(Move(move.kind, *square, tile)))[1].upper()
        for square, tile in laid.items()
    }
    crossing = {square: made for square, made in crossing.items() if len(made) > 1}
    if not (crossing or len(laid) < len(word) or divmod(CENTRE, SIZE) in laid):
        if any(row.strip(FREE) for row in board):
            raise InputError(f"{whole.upper()} is not joined to any tile: play through or by one.")
        raise InputError("The first word must cover the centre square, H8.")
    if not _is_listed(game, whole):
        raise InputError(f"{whole.upper()} is not a word in this list: try another.")
    for square, made in crossing.items():
        if not _is_listed(game, made):
            raise InputError(
                f"The crossing word at {square_name(square)}, {made}, is not a word in this list: "
                "try another play."
            )
    return [move._replace(tiles=tiles) for tiles in spellings]


def _exchange(rack: str, in_bag: int, tiles: str) -> Move:
    if in_bag < RACK_SIZE:
        raise InputError(
            f"An exchange needs {RACK_SIZE} tiles in the bag, and it has {in_bag}: play or pass."
        )
    if not tiles:
        raise InputError(f"Name the tiles to give back, as in exchange {rack[-3:]}; ? is a blank.")
    _check_held(rack, tiles)
    return Move(EXCHANGE, tiles=tiles)


def _laid(board: Sequence[str], start: Move, place: str) -> dict[Square, str]:
    """The new tiles, for a move that holds the whole word and its first square."""
    if not (0 <= start.row < SIZE and start.column < SIZE):
        raise InputError(
            f"{place} is off the board: rows are 1 to {SIZE}, and columns A to {SYMBOLS[SIZE]}."
        )
    down, across = start.kind == DOWN, start.kind == ACROSS
    if (start.row if down else start.column) + len(start.tiles) > SIZE:
        raise InputError(f"From {place}, that word runs off the board: start it earlier.")
    laid = {}
    for step, letter in enumerate(start.tiles):
        square = start.row + step * down, start.column + step * across
        there, name = board[square[0]][square[1]], square_name(square)
        if there == FREE == letter:
            raise InputError(f"{name} has no tile to play through: type its letter.")
        if there == FREE:
            laid[square] = letter
        elif letter.upper() not in (FREE, there.upper()):
            raise InputError(
                f"{name} holds {there.upper()}, not {letter.upper()}: "
                "the row comes first for across (8H), and the column for down (H8)."
            )
    if not laid:
        raise InputError("That word is already on the board: lay at least one tile.")
    return laid


def _with_blanks(rack: str, letters: str) -> list[str]:
    """Each way to spell the letters with the fewest blanks; in capitals, if there is no way."""
    letters = letters.upper()
    lacking = sorted((Counter(letters) - Counter(rack)).elements())
    if len(lacking) > rack.count("?"):
        return [letters]
    return [
        "".join(letter.lower() if at in places else letter for at, letter in enumerate(letters))
        for places in combinations(range(len(letters)), len(lacking))
        if sorted(letters[at] for at in places) == lacking
    ]


def _check_held(rack: str, tiles: str) -> None:
    lacking = Counter(re.sub("[a-z]", "?", tiles)) - Counter(rack)
    if lacking:
        names = ", ".join(
            f"{'another ' * (tile in rack)}{'blank' if tile == '?' else tile}" for tile in lacking
        )
        tip = " A small letter among capitals is a blank." * ("?" in rack or "?" in lacking)
        raise InputError(f"You lack {names}: your rack is {' '.join(rack)}.{tip}")


def _is_listed(game: Scrabble, word: str) -> bool:
    rows = game.word_map.words
    return bytes(map(SYMBOLS.index, word.upper())) in rows.view(f"S{rows.shape[1]}")
