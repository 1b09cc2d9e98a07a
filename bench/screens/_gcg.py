"""GCG, the text format in which Scrabble programs share games."""

import re
from collections.abc import Sequence

from ...kernels.games.scrabble.moves import EXCHANGE, PASS, Move
from ...kernels.games.scrabble.notation import board_rows, main_word, rack_text
from ...kernels.single_game import SingleGame
from ...reports.wording.user_text import printable

_LONGEST_NICKNAME = 24


def gcg(single: SingleGame, names: Sequence[str]) -> str:
    """The names are in seat order. A game cut short ends with the rack of the player to move."""
    nicknames = _nicknames(names)
    lines = ["#character-encoding UTF-8"]
    if (tiles := single.game.settings()["tiles"]) != "english":  # which readers assume
        lines.append(f"#tile-distribution {tiles}")
    for seat, name in enumerate(names):
        full_name = printable(" ".join(name.split())) or nicknames[seat]
        lines.append(f"#player{seat + 1} {nicknames[seat]} {full_name}")
    again, totals = SingleGame(single.game, single.deals), [0, 0]
    table = again.batch.table
    for code in single.moves:
        seat, move = again.seat_to_move, Move.from_code(code)
        rack, action = rack_text(table.racks[seat, 0]), move.text
        if move.kind not in (PASS, EXCHANGE):
            place, _, dotted = main_word(board_rows(again.batch.boards), move)
            action = f"{place} {dotted}"
        again.make(code)
        totals[seat] += (score := int(table.last_score[0]))
        lines.append(f">{nicknames[seat]}: {rack} {action} +{score} {totals[seat]}")
    racks = [rack_text(rack) for rack in table.racks[:, 0]]
    if not again.game_finished:
        return "\n".join([*lines, f"#rack{again.seat_to_move + 1} {racks[again.seat_to_move]}"])
    for seat in 1 - again.seat_to_move, again.seat_to_move:
        rack, final = racks[seat], int(table.points[seat, 0])
        change = abs(final - totals[seat])
        if not rack:
            lines.append(f">{nicknames[seat]}: ({racks[1 - seat]}) +{change} {final}")
        elif all(racks):
            lines.append(f">{nicknames[seat]}: {rack} ({rack}) -{change} {final}")
    return "\n".join(lines)


def _nicknames(names: Sequence[str]) -> list[str]:
    """One word each, and different, since they are all that says whose move a line is."""
    words = [
        re.sub("[^A-Za-z0-9]+", "_", name)[:_LONGEST_NICKNAME].strip("_") or "player"
        for name in names
    ]
    if words[0].lower() == words[1].lower():
        return [f"{word}_{seat + 1}" for seat, word in enumerate(words)]
    return words
