"""The dealer's rules. A table is its settings, a secret key and the moves: the rest follows.

No refusal depends on a tray, but for the one bit of whether it holds all the tiles of a play,
and none repeats letters that were typed.
"""

from __future__ import annotations

import hashlib
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from ...kernels.errors import InputError
from ...kernels.games.scrabble.tiles import (
    EMPTY,
    RACK_SIZE,
    SYMBOLS,
    TILE_SETS,
    put_in_bag,
    refill,
    take_from_rack,
)
from .names import check_players, seat_of, without_accents

Kind = Literal["play", "trade"]
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})


class RefusedError(InputError):
    """A move that cannot be made. The table is as it was."""


@dataclass(frozen=True)
class Move:
    seat: int
    kind: Kind
    items: tuple[int, ...]  # the tiles of a play, or the slots of a trade, from 0


@dataclass(frozen=True)
class Turn:
    move: Move
    given: tuple[int, ...] = field(repr=False)  # the tiles laid or traded
    drawn: tuple[int, ...] = field(repr=False)


def key_for(seed: int | None) -> bytes:
    return secrets.token_bytes(32) if seed is None else hashlib.sha256(b"%d" % seed).digest()


def parse_move(seat: int, kind: Kind, text: str) -> Move:
    return Move(seat, kind, _parse_letters(text) if kind == "play" else _parse_positions(text))


def _parse_letters(text: str) -> tuple[int, ...]:
    letters = re.sub(r"[\s,]", "", without_accents(text).translate(_LIGATURES)).upper()
    if not set(letters) <= set(SYMBOLS):
        raise RefusedError("A play is letters from A to Z, with ? for a blank: name those laid.")
    if not 1 <= len(letters) <= RACK_SIZE:
        raise RefusedError(
            f"A play lays from 1 to {RACK_SIZE} tiles: name only those that left the tray."
        )
    return tuple(map(SYMBOLS.index, letters))


def _parse_positions(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").split()
    positions = [str(slot + 1) for slot in range(RACK_SIZE)]
    if not words or not set(words) <= set(positions):
        raise RefusedError(
            f"A trade names positions from 1 to {RACK_SIZE}, never letters: "
            "give them with commas between, such as 1,3,7."
        )
    if len(set(words)) < len(words):
        raise RefusedError("That trade names a position twice: give each once.")
    return tuple(sorted(map(positions.index, words)))


class Table:
    def __init__(
        self, players: tuple[str, ...], tiles: str, key: bytes, moves: Iterable[Move] = ()
    ) -> None:
        check_players(players, tiles)
        self.players, self.tiles, self.key = players, tiles, key
        self.turns: list[Turn] = []
        every_tile = TILE_SETS[tiles].tiles
        self.bag, self.left, self._returns = [EMPTY] * len(every_tile), 0, 0
        self._put_in_bag(every_tile)
        self._racks = [[EMPTY] * RACK_SIZE for _ in players]
        for rack in self._racks:
            self.left = refill(rack, self.bag, self.left)
        for move in moves:
            self.make(move)

    def rack(self, seat: int) -> list[int]:
        return list(self._racks[seat])

    def tray(self, seat: int) -> list[int]:
        """Never sorted, or a position would hint at its letter."""
        return [tile for tile in self._racks[seat] if tile != EMPTY]

    @property
    def gone_out(self) -> int | None:
        """The seat that ended the game."""
        return next((seat for seat in range(len(self.players)) if not self.tray(seat)), None)

    @property
    def next_seat(self) -> int:
        """A suggestion only: people pass."""
        return (self.turns[-1].move.seat + 1) % len(self.players) if self.turns else 0

    def seat(self, name: str) -> int:
        if (seat := seat_of(name, self.players)) is None:
            raise RefusedError(f"Unknown player {name!r}: choose from {', '.join(self.players)}.")
        return seat

    def check_allows(self, kind: Kind) -> None:
        if (seat := self.gone_out) is not None:
            raise RefusedError(
                f"The game is over, as {self.players[seat]} went out: "
                "use --undo, or deal in a new folder."
            )
        if kind == "trade" and self.left < RACK_SIZE:
            raise RefusedError(
                f"A trade needs {RACK_SIZE} tiles in the bag, which has {self.left}: play or pass."
            )

    def make(self, move: Move) -> None:
        self.check_allows(move.kind)
        rack, before = self.rack(move.seat), self.left
        if move.kind == "play":
            given = move.items
            if not all(take_from_rack(rack, tile) for tile in given):
                raise RefusedError(
                    f"{self.players[move.seat]} does not hold all of those tiles: "
                    "name only those that left the tray, with ? for a blank."
                )
        else:
            given = tuple(rack[slot] for slot in move.items)
            for slot in move.items:
                rack[slot] = EMPTY
        self.left = refill(rack, self.bag, before)
        drawn = tuple(reversed(self.bag[self.left : before]))
        if move.kind == "trade":
            self._put_in_bag(given)
        self._racks[move.seat] = rack
        self.turns.append(Turn(move, given, drawn))

    def before_last_turn(self) -> Table:
        if not self.turns:
            raise RefusedError("There is nothing to undo: make a move first.")
        return Table(self.players, self.tiles, self.key, [turn.move for turn in self.turns[:-1]])

    def _put_in_bag(self, tiles: Iterable[int]) -> None:
        """Places come from a hash, since `random` may shuffle otherwise in another Python."""
        for tile in tiles:
            bits = hashlib.sha256(self.key + self._returns.to_bytes(8, "big")).digest()
            place = int.from_bytes(bits, "big") % (self.left + 1)
            self.left = put_in_bag(self.bag, self.left, tile, place)
            self._returns += 1
