"""Learns a leave table by self-play.

Each generation plays with the table so far, and fits the next by least squares: a leave's parts
should add up to the value (points, plus the next leave's) of the move that its player makes next.
"""

from pathlib import Path
from typing import Any, cast

import numpy as np
from filelock import FileLock, Timeout

from ...kernels.errors import InputError
from ...kernels.game import Array, Deals
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.tiles import RACK_SIZE, SYMBOLS
from ...kernels.jit.compiling import kernel
from ...kernels.spec import MOST_GAMES
from ...reports.folder.whole_file import write_whole
from ...strategies.player import Player, Turn
from ...strategies.scrabble._leave_table import NO_LETTERS, PARTS, LeaveTable, read_leaves
from ...strategies.scrabble.equity import PER_POINT, Equity, equity_policy
from ..playing.referee import Referee
from ..progress import Progress
from ..store.machine import core_count
from ..threads import interruptibly
from ..workers.parallel import parallel
from . import Trained, TrainingRequest

_GENERATIONS = 0.1, 0.2, 0.35, 0.55, 1.0  # where each ends; the last fit is the one that is kept
_PULL = 20.0  # towards a part's earlier value, as this many moves: it steadies the rare ones
_GAMES_A_TASK = 256


def train(request: TrainingRequest) -> Trained:
    game, path = cast(Scrabble, request.game), cast(Equity, request.strategy).leaves
    if path is None:
        raise InputError('Name the table to write: "equity(leaves=my.parquet)".')
    if request.opponent is not None:
        raise InputError("equity learns by self-play: leave out --against.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}: make it, or name another file.")
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), blocking=False):
            table = _train(game, path, request.games, request.seed)
    except Timeout:
        raise InputError(f"Another training is using {path}: wait for it.") from None
    alone = {symbol: table.values[tile] for tile, symbol in enumerate(SYMBOLS)}
    for symbol in SYMBOLS[1:]:
        alone[symbol] += table.values[PARTS.index("1v0c" if symbol in "AEIOU" else "0v1c")]
    ranked = [f"{symbol} {alone[symbol]:+.0f}" for symbol in sorted(alone, key=alone.__getitem__)]
    return Trained(
        (
            f"{path} has now learnt from {table.games:,} games.",
            f"Kept alone, the best tiles are worth {', '.join(ranked[:-4:-1])} points, and the "
            f"worst {', '.join(ranked[:3])}.",
        ),
        report=None,
    )


def _train(game: Scrabble, path: Path, games: int, seed: int) -> LeaveTable:
    table = read_leaves(path) if path.exists() else LeaveTable(np.zeros(len(PARTS)), game.tiles)
    if table.tiles != game.tiles:
        raise InputError(f"{path} is for {table.tiles} tiles: use those, or name another file.")
    before = table.games
    with Progress("Training", games, "games") as progress, parallel(core_count()) as spread:
        interruptibly(_play, (game, table.values, Deals(seed, 0, 1)))  # compiled here, once
        for end in (before + round(share * games) for share in _GENERATIONS):
            # Deals beyond any run's, so that no benchmark plays a game that was learnt from.
            tasks = [
                (
                    game,
                    table.values,
                    Deals(seed, MOST_GAMES + first, min(_GAMES_A_TASK, end - first)),
                )
                for first in range(table.games, end, _GAMES_A_TASK)
            ]
            sums, done = np.zeros((len(PARTS), len(PARTS) + 1), np.int64), table.games - before
            for part in spread(_play, tasks):
                sums, done = sums + part, min(done + _GAMES_A_TASK, end - before)
                progress.update(done)
            table = LeaveTable(_fit(sums, table.values), game.tiles, end)
            write_whole(path, table.to_parquet())
    return table


def _play(task: tuple[Scrabble, Array, Deals]) -> Array:
    """The sums for least squares: X'X, with X'y as a last column. Whole numbers add up exactly."""
    game, values, deals = task
    choose, sums = equity_policy(game, values), np.zeros((len(PARTS), len(PARTS) + 1), np.int64)

    def play(turn: Turn[Any]) -> None:
        earlier = turn.memory.get("parts")
        choose(turn)
        if earlier is not None:
            counts = (turn.over == 0) & (turn.view.in_bag >= RACK_SIZE)
            _add(earlier[counts], turn.memory["value"][counts], sums)

    Referee(game, [Player(play), Player(play)]).play(deals)
    return sums


@kernel
def _add(parts: Array, targets: Array, sums: Array) -> None:
    for i in range(len(targets)):
        for one in parts[i]:
            if one >= 0:
                sums[one, -1] += targets[i]
                for other in parts[i]:
                    if other >= 0:
                        sums[one, other] += 1


def _fit(sums: Array, earlier: Array) -> Array:
    """Every leave has just one count of vowels and consonants, so those parts carry the mean move,
    which is then taken out: keeping nothing is worth 0.
    """
    products, targets = sums[:, :-1], sums[:, -1] / PER_POINT
    prior = earlier.copy()
    moves = products.diagonal()[NO_LETTERS:].sum()
    prior[NO_LETTERS:] += (targets - products @ earlier)[NO_LETTERS:].sum() / max(moves, 1)
    values = np.linalg.solve(products + _PULL * np.eye(len(PARTS)), targets + _PULL * prior)
    values[NO_LETTERS:] -= values[NO_LETTERS]
    return values.round(2)
