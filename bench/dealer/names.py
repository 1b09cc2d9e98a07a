"""Players' names. Each is also a folder's name, so it must suit every kind of disk."""

import re
import unicodedata
from collections.abc import Sequence

from ...kernels.errors import InputError
from ...kernels.games.scrabble.tiles import RACK_SIZE, TILE_SETS

_LONGEST = 240  # bytes of UTF-8, of the 255 that disks allow
_FORBIDDEN = '/\\:*?"<>|'
# Some scripts need the joiners, and macOS ignores them in a file's name.
_NO_JOINERS = dict.fromkeys([0x200C, 0x200D])
# Windows' devices, with any extension, and the short aliases that it gives to long names.
_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com\d|lpt\d) *(\..*)?|.*~\d+(\..*)?")


def folded(name: str) -> str:
    """Equal for any two names that a disk might take for one."""
    plain = unicodedata.normalize("NFKD", name.translate(_NO_JOINERS))
    return " ".join(unicodedata.normalize("NFKD", plain.casefold().upper().casefold()).split())


def without_accents(text: str) -> str:
    return "".join(c for c in folded(text) if not unicodedata.combining(c))


def parse_players(text: str) -> tuple[str, ...]:
    return tuple(" ".join(name.split()) for name in text.split(","))


def check_players(players: Sequence[str], tiles: str) -> None:
    seen: dict[str, str] = {}
    for name in players:
        _check_name(name)
        if (key := folded(name)) in seen:
            raise InputError(
                f"{seen[key]!r} and {name!r} could share one folder: "
                "give names that differ by more than case."
            )
        seen[key] = name
    most = sum(TILE_SETS[tiles].counts) // RACK_SIZE
    if not 1 <= len(players) <= most:
        raise InputError(f"The bag cannot serve {len(players)} players: name from 1 to {most}.")


def _check_name(name: str) -> None:
    key, shown = folded(name), name.translate(_NO_JOINERS)
    if not key:
        raise InputError("A player has no name: give names with commas between, such as Ann,Bo.")
    if bad := [c for c in shown if not c.isprintable() or set(folded(c)) & set(_FORBIDDEN)]:
        why = f"it holds {bad[0]!r}"
    elif key.startswith(".") or key.endswith("."):
        why = "it starts or ends with a dot"
    elif _RESERVED.fullmatch(key):
        why = "Windows reserves it"
    elif max(len(name.encode()), len(key.encode())) > _LONGEST:
        why = "it is too long"
    else:
        return
    raise InputError(f"{name!r} cannot name a player's folder, as {why}: choose another name.")


def seat_of(name: str, players: Sequence[str]) -> int | None:
    """Case never matters, and accents only where they tell two players apart."""
    for form in folded, without_accents:
        seats = [seat for seat, player in enumerate(players) if form(player) == form(name)]
        if len(seats) == 1:
            return seats[0]
    return None
