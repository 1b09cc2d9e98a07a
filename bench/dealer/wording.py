"""What each person reads. Before the end, only `tray_text` may name a tile."""

from collections.abc import Iterable

from ...kernels.games.scrabble.tiles import SYMBOLS, TILE_SETS, rack_points
from .table import Table


def tray_text(table: Table, seat: int) -> str:
    tray = table.tray(seat)
    lines = [
        f"Player:    {table.players[seat]}",
        f"Turn:      {len(table.turns)}",
        "",
        f"Tray:      {_spelt(tray)}",
        f"Position:  {' '.join(str(slot + 1) for slot in range(len(tray)))}",
        f"Remaining: {table.left}",
    ]
    own = [(number, turn) for number, turn in enumerate(table.turns, 1) if turn.move.seat == seat]
    if own:
        number, turn = own[-1]
        lines += [
            "",
            f"Your last move was turn {number}.",
            f"{'Played:' if turn.move.kind == 'play' else 'Traded:'}    {_spelt(turn.given)}",
            f"Drawn:     {_spelt(turn.drawn)}",
        ]
    if (out := table.gone_out) is not None:
        lines += ["", f"The game is over: {table.players[out]} went out."]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def seating(table: Table) -> str:
    return f"Players: {', '.join(table.players)}. Tiles: {table.tiles}."


def news(table: Table) -> str:
    """The last turn, and then the bag or the result."""
    said = f"Turn {len(table.turns)}: {_last_turn(table)}." if table.turns else "No moves yet."
    if (out := table.gone_out) is None:
        return f"{said} {_bag(table)}"
    lines = [said, f"The game is over: {table.players[out]} went out."]
    for seat, name in enumerate(table.players):
        if seat != out:
            points = rack_points(table.rack(seat), TILE_SETS[table.tiles].points)
            lines.append(f"{name} has {_spelt(table.tray(seat))} left: {_count(points, 'point')}.")
    return "\n".join(lines)


def undoing(before: Table, after: Table) -> str:
    return f"Undid turn {len(before.turns)}, in which {_last_turn(before)}. {_bag(after)}"


def _last_turn(table: Table) -> str:
    turn = table.turns[-1]
    name, tiles = table.players[turn.move.seat], _count(len(turn.given), "tile")
    if turn.move.kind == "trade":
        return f"{name} traded {tiles}"
    return f"{name} played {tiles} and drew {len(turn.drawn) or 'none'}"


def _bag(table: Table) -> str:
    return f"The bag has {_count(table.left, 'tile')}." if table.left else "The bag is empty."


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def _spelt(tiles: Iterable[int]) -> str:
    return " ".join(SYMBOLS[tile] for tile in tiles)
