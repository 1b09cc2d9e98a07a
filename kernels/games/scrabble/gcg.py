"""Reads GCG, the text format in which Scrabble programs share games.

A file is a record of what happened at a table, so its words are not looked up, and a play need not
come from the rack beside it: many racks are written down only in part.
"""

import re
from typing import NamedTuple

from ...errors import InputError
from .moves import BINGO, LETTER_FACTORS, SIZE, WORD_FACTORS
from .notation import FREE, Square, square_name
from .tiles import BLANK, RACK_SIZE, SYMBOLS, TILE_SETS

MOST_LINES = 10_000
_LONGEST_EVENT = 500  # characters
_EVENT = re.compile(r">\s*(.+?)\s*:\s+(.*)|>([^:]+):(.*)")
# After the running total, some files list the crossing words.
_ACTION = re.compile(
    r"""(?:(?P<rack>[a-z?_]+)\ )??
    (?: (?P<place>\d\d?[a-z]|[a-z]\d\d?)\ (?P<word>(?:[a-z.]|\([a-z.]+\))+)
      | (?P<withdrawn>--)
      | -(?P<exchanged>[a-z?_]*|[0-7])
      | \((?P<reason>[a-z?_\ ]*)\) )
    \ (?P<score>\+?-?\d{1,5})(?:\ (?P<total>[-+]?\d{1,5})(?:\ .*)?)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_USUAL = {"#game-type": ("classic",), "#board-layout": ("crosswordgame", "standard15", "standard")}

Board = tuple[str, ...]


class Turn(NamedTuple):
    """A position, and what was done in it."""

    board: Board
    seat: int
    rack: str  # empty if the file does not give it
    totals: tuple[int, ...]  # by seat, before the move
    played: str = ""  # `8H QUiZ`, `exchange UV` or `pass`; empty for the turn still to come
    score: int = 0
    tiles: str = ""  # that left the rack, with ? for a blank
    our_score: int = 0  # on the standard board, with the tiles that were asked for


class GameRecord(NamedTuple):
    players: tuple[str, ...]  # nicknames
    turns: list[Turn]  # plays, exchanges and passes, then the turn still to come
    racks: tuple[str, ...]  # by seat, after the last move
    is_over: bool
    lexicon: str


def is_gcg(line: str) -> bool:
    """Whether only GCG has such a line."""
    return bool(re.match(r"\s*(>|#(player[12]|rack[12]|character-encoding)\s)", line))


def read_gcg(text: str, tiles: str = "english") -> GameRecord:
    """An error starts with the line's number."""
    reader = _Reader(tiles)
    for number, line in enumerate(text.split("\n", MOST_LINES), 1):
        try:
            if number > MOST_LINES:
                raise InputError(f"the limit is {MOST_LINES:,} lines: give one game.")
            reader.read(" ".join(line.split()))
        except InputError as fault:
            raise InputError(f"line {number}: {fault}") from None
    return reader.record()


class _Reader:
    def __init__(self, tiles: str) -> None:
        self._tiles, self._lexicon = tiles, ""
        self._board: Board = (FREE * SIZE,) * SIZE
        self._players, self._racks, self._totals = ["", ""], ["", ""], [0, 0]
        self._turns: list[Turn] = []
        self._is_over = self._in_note = False

    def record(self) -> GameRecord:
        seat = 1 - self._turns[-1].seat if self._turns else 0
        coming = Turn(self._board, seat, self._racks[seat], tuple(self._totals))
        players = tuple(name or f"Player {n}" for n, name in enumerate(self._players, 1))
        turns = [*self._turns, coming]
        return GameRecord(players, turns, tuple(self._racks), self._is_over, self._lexicon)

    def read(self, line: str) -> None:
        event = _EVENT.fullmatch(line[:_LONGEST_EVENT])
        if line.startswith("#"):
            keyword, _, value = line.partition(" ")
            self._pragma(keyword.lower(), value)
        elif event:
            name, rest = event[1] or event[3], event[2] or event[4] or ""
            action = _ACTION.fullmatch(rest)
            if action or name in self._players or not self._in_note:
                self._in_note = False
                action = action or _unreadable(rest)
                self._event(self._seat(name, action), action)
        elif line and not self._in_note:
            _unreadable(line)

    def _pragma(self, keyword: str, value: str) -> None:
        self._in_note = keyword in ("#note", "#description", "#title", "#comment")
        if keyword in ("#player1", "#player2"):
            seat, name = int(keyword[-1]) - 1, value.partition(" ")[0]
            if self._turns:
                raise InputError("a player is named after the first move: give one game a file.")
            self._players[seat] = name
        elif re.fullmatch(r"#player\d+", keyword):
            raise InputError("there is a third player: give a game between two.")
        elif keyword in ("#rack1", "#rack2"):
            self._racks[int(keyword[-1]) - 1] = _rack(value)
        elif keyword == "#lexicon":
            self._lexicon = value
        elif keyword == "#tile-distribution" and value.lower() != self._tiles:
            if value.lower() not in TILE_SETS:
                raise InputError(f"the tiles are {value[:40]!r}: use {' or '.join(TILE_SETS)}.")
            raise InputError(
                f"the game has {value.lower()} tiles: solve 'scrabble(tiles={value.lower()})'."
            )
        elif keyword in _USUAL and value.lower() not in _USUAL[keyword]:
            raise InputError(f"{keyword} is {value[:40]!r}: give a game of standard Scrabble.")

    def _seat(self, name: str, action: re.Match[str]) -> int:
        """Without `#player` lines, the players are seated as they move."""
        if self._players == [name, name]:  # as Quackle writes players who have no names
            last = self._turns[-1].seat if self._turns else 1
            if action["reason"] is not None and action["total"]:
                before = int(action["total"]) - int(action["score"].lstrip("+"))
                return last if self._totals[last] == before else 1 - last
            return last if action["withdrawn"] or action["reason"] else 1 - last
        for names, wanted in (
            (self._players, name),
            ([each.casefold() for each in self._players], name.replace(" ", "_").casefold()),
            (self._players, ""),
        ):
            if wanted in names:
                seat = names.index(wanted)
                self._players[seat] = self._players[seat] or name
                return seat
        one, other = (each[:40] for each in self._players)
        raise InputError(f"{name[:40]!r} is not a player: use {one!r} or {other!r}.")

    def _event(self, seat: int, action: re.Match[str]) -> None:
        score = int(action["score"].lstrip("+"))
        if action["withdrawn"]:
            self._withdraw(seat)
            score = -abs(score)
        elif action["reason"] is not None:  # else it is the tiles left on a rack at the end
            self._is_over |= action["reason"].lower() not in ("challenge", "time")
        else:
            turn = Turn(self._board, seat, _rack(action["rack"] or ""), tuple(self._totals))
            if action["place"]:
                turn = self._play(turn, action["place"].upper(), action["word"])
            elif (given := action["exchanged"]) in ("", "0"):
                turn = turn._replace(played="pass")
            elif given.isdigit():
                turn = turn._replace(played=f"exchange {given}")
            else:
                turn = turn._replace(played=f"exchange {_rack(given)}", tiles=_rack(given))
            self._turns.append(turn._replace(score=score))
            self._racks[seat], self._is_over = "", False
        self._totals[seat] = int(action["total"] or self._totals[seat] + score)

    def _withdraw(self, seat: int) -> None:
        last = self._turns[-1] if self._turns else None
        if last is None or last.seat != seat or last.board == self._board:
            raise InputError("-- takes back a play, and this player has not just made one.")
        self._board, self._racks[seat] = last.board, last.rack

    def _play(self, turn: Turn, place: str, word: str) -> Turn:
        across = place[0].isdigit()
        number, letter = (place[:-1], place[-1]) if across else (place[1:], place[0])
        row, column = int(number) - 1, SYMBOLS.index(letter) - 1
        grid, laid, spelt, is_through = [list(marks) for marks in self._board], [], "", False
        for mark in word:
            if mark in "()":
                is_through = mark == "("
                continue
            if not (0 <= row < SIZE and column < SIZE):
                raise InputError(f"{place} {word[:40]} runs off the board: check its square.")
            there, name = grid[row][column], square_name((row, column))
            if there == FREE and (is_through or mark == FREE):
                raise InputError(
                    f"{place} {word} goes through {name}, which is free: check its square."
                )
            if there == FREE:
                grid[row][column] = mark
                laid.append((row, column))
            elif mark.upper() not in (FREE, there.upper()):
                raise InputError(
                    f"{place} {word} needs {mark} on {name}, which holds {there}: check its square."
                )
            spelt += grid[row][column]
            row, column = row + (not across), column + across
        if not 1 <= len(laid) <= RACK_SIZE:
            raise InputError(f"{place} {word} lays {len(laid)} tiles: a play has 1 to {RACK_SIZE}.")
        board = self._board = tuple(map("".join, grid))
        if sum(map(str.islower, "".join(board))) > TILE_SETS[self._tiles].counts[BLANK]:
            raise InputError(
                f"{place} {word} makes too many blanks: write other tiles as capitals."
            )
        return turn._replace(
            played=f"{place} {spelt}",
            tiles=re.sub("[a-z]", "?", "".join(board[r][c] for r, c in laid)),
            our_score=_score(board, laid, TILE_SETS[self._tiles].points),
        )


def _unreadable(text: str) -> re.Match[str]:
    if odd := re.search(r"[^\W\d_a-zA-Z]", text):
        raise InputError(f"{text[:60]!r} holds {odd[0]!r}: the tiles must be from A to Z.")
    raise InputError(f"{text[:60]!r} is not GCG: write a move as >Ann: AEINRST 8D RETAINS +66 66.")


def _rack(text: str) -> str:
    if not re.fullmatch(f"[A-Za-z?_]{{0,{RACK_SIZE}}}", text):
        raise InputError(
            f"{text[:40]!r} is not a rack: give up to {RACK_SIZE} of A to Z, and ? for a blank."
        )
    return text.upper().replace("_", "?")


def _score(board: Board, laid: list[Square], points: tuple[int, ...]) -> int:
    """Of the tiles just laid. Unlike `board.score_of`, it scores a word that no list has."""
    words = {_run(board, square, step) for square in laid for step in ((0, 1), (1, 0))}
    total = BINGO * (len(laid) == RACK_SIZE)
    for word in words:
        value, factor = 0, 1
        for row, column in word:
            tile, square = board[row][column], row * SIZE + column
            worth = 0 if tile.islower() else points[SYMBOLS.index(tile)]
            if (row, column) in laid:
                worth, factor = worth * LETTER_FACTORS[square], factor * WORD_FACTORS[square]
            value += worth
        total += int(value * factor) * (len(word) > 1)
    return total


def _run(board: Board, square: Square, step: Square) -> frozenset[Square]:
    """The unbroken line of tiles through a square."""
    found = set()
    for way in -1, 1:
        row, column = square
        while 0 <= row < SIZE and 0 <= column < SIZE and board[row][column] != FREE:
            found.add((row, column))
            row, column = row + way * step[0], column + way * step[1]
    return frozenset(found)
