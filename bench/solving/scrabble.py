"""The best moves in a Scrabble position, by score or by equity."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Array
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.moves import AS_BLANK, EXCHANGE, PASS, SIZE, TILE_BITS, Move
from ...kernels.games.scrabble.notation import ScrabbleMove, rack_text, written
from ...kernels.games.scrabble.tiles import BLANK, EMPTY, RACK_SIZE, SYMBOLS
from ...kernels.spec import parse_spec
from ...reports.wording.user_text import printable
from ..planning.catalog import make_built_in
from ..progress import waiting
from . import Options, Solution
from ._scrabble_positions import Position, in_bag, positions_in, read_positions

if TYPE_CHECKING:
    from ...strategies.scrabble.equity import Equity

__all__ = ["positions_in", "solutions"]

OPTIONS = "by", "rack", "turn"
TAKES_SCORES = False
TAKES_FILES = True
_LISTED = 10
_FIELDS = "place", "word", "score", "tiles", "leave"


def solutions(game: Scrabble, positions: Iterable[str], options: Options) -> Iterator[Solution]:
    equity = _equity(game, "score" if options.by is None else options.by)
    for position in read_positions(game, positions, options):
        yield waiting("Finding plays", _solve, game, position, equity, options)


def _equity(game: Scrabble, by: Any) -> Equity | None:
    if by == "score":
        return None
    if not isinstance(by, str) or by.partition("(")[0] != "equity":
        raise InputError(f"--by is {by!r:.40}: use score, equity or 'equity(leaves=FILE)'.")
    return cast("Equity", make_built_in(game, parse_spec(by)))


def _solve(game: Scrabble, position: Position, equity: Equity | None, options: Options) -> Solution:
    board, rack, bag = position.board, position.rack, in_bag(game, position.board)
    slots = np.full(RACK_SIZE, EMPTY, np.int8)
    slots[: len(rack)] = [SYMBOLS.index(tile) for tile in rack]
    boards = game.boards_from(board)
    plays = game.legal_plays(boards, slots)
    scores = plays[:, 1]
    top = int(scores.max(initial=0))
    ties = int((scores == top).sum())
    values = {"n_placements": len(plays), "top_score": top, "n_top": ties}
    record = {"board": board, "rack": rack, **values, "score_sum": int(scores.sum())}
    record |= {"in_bag": bag, **position.facts}
    found = f"{len(plays):,} play{'s' * (len(plays) != 1)}, top score {top}"
    lines = [f"{position.title}, rack {rack}: {found if len(plays) else 'no play'}"]
    if ties > 1:
        lines[0] += f", which {ties:,} reach"
    if options.explain:
        lines.append(f"     {' '.join(SYMBOLS[1 : SIZE + 1])}")
        lines += [f"  {row + 1:>2} {' '.join(marks)}" for row, marks in enumerate(board)]
    if not options.score_only:
        bonuses = equity.bonuses(game, boards.tiles[0, 0], slots, bag) if equity else None
        ranked = _by_equity(plays, bonuses, bag) if bonuses else plays[:, [0, 1, 1]]
        tied = int((ranked[:, 2] == ranked[:1, 2]).sum())
        rows = ranked[: max(tied, _LISTED), :2].tolist()
        moves = [written(board, rack_text(slots), *row) for row in rows]
        listed = [_entry(move, bonuses) for move in moves[:_LISTED]]
        record |= {"ranked_by": "equity" if equity else "score", "best_plays": listed}
        record["best_moves"] = [*map(str, moves[:tied])] or ["pass"]
        if equity:
            lines.append(f"Ranked by equity: the score plus {_KEPT[bag > 0]}. {bag} in the bag.")
            lines.append("  Equity  Score  Move")
        lines += map(_line, listed)
        if turn := position.turn:
            played: dict[str, Any] = {"move": turn.played, "score": turn.score}
            lines.append(f"Played: {turn.played}, for {turn.score}")
            if bonuses:
                played["equity"] = worth = _worth(turn.score, turn.tiles, bonuses)
                lines[-1] += "" if worth is None else f", equity {worth:.2f}"
            record["played"] = played
    lines += position.facts.get("notes", ())
    return Solution(record, "\n".join(map(printable, lines)))


_KEPT = "what the racks count at the end", "the value of the tiles kept"


def _by_equity(plays: Array, bonuses: dict[str, int], bag: int) -> Array:
    """(moves, [move, score, value]), in the order in which `equity` prefers them."""
    from ...strategies.scrabble.equity import PER_POINT

    plays = plays[np.argsort(plays[:, 0])]
    tiles = plays[:, :1] >> TILE_BITS * np.arange(RACK_SIZE) & (1 << TILE_BITS) - 1
    used = np.sort(np.where(tiles & AS_BLANK, BLANK, np.where(tiles, tiles, EMPTY)))
    choices, which = np.unique(used, axis=0, return_inverse=True)
    added = np.array([bonuses[rack_text(choice)] for choice in choices], np.int64)
    moves = np.column_stack([plays, PER_POINT * plays[:, 1] + added[which.ravel()]])
    if bag >= RACK_SIZE:
        exchanges = [(Move(EXCHANGE, tiles=given).code, 0, v) for given, v in bonuses.items()]
        moves = np.vstack([exchanges, moves])
    if not len(moves):
        return np.array([[Move(PASS).code, 0, 0]])
    return moves[np.argsort(-moves[:, 2], kind="stable")]


def _worth(score: int, tiles: str, bonuses: dict[str, int]) -> float | None:
    """A pass has no equity, nor has a move whose tiles are not known."""
    from ...strategies.scrabble.equity import PER_POINT

    bonus = bonuses.get("".join(sorted(tiles)))
    return None if bonus is None else (PER_POINT * score + bonus) / PER_POINT


def _entry(move: ScrabbleMove, bonuses: dict[str, int] | None) -> dict[str, Any]:
    entry = {field: getattr(move, field) for field in _FIELDS}
    if bonuses:
        entry |= {"kind": move.kind, "equity": _worth(move.score, move.tiles, bonuses)}
    return entry


def _line(entry: dict[str, Any]) -> str:
    move = f"{entry['place']:<3} {entry['word']}"
    if not entry["word"]:
        move = f"{entry['kind']} {entry['tiles']}"
    numbers = f"{entry['score']:>4}"
    if "equity" in entry:
        worth = "" if entry["equity"] is None else f"{entry['equity']:.2f}"
        numbers = f"{worth:>6}   {numbers}"
    leave = f"keeps {entry['leave']}" * bool(entry["leave"])
    return f"  {numbers}  {move:<{SIZE + 4}}  {leave}".rstrip()
