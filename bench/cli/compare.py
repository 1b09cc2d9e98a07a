import json
from typing import Any

import click

from ...kernels.errors import InputError
from ...kernels.spec import parse_spec
from ..imports import heavy_imports
from ..planning.experiment import DEFAULT_MOVE_TIME
from ..running.head_start import head_start
from . import _options

FAILED, UNDECIDED = 1, 3


@click.command("compare", short_help="Play only until it is clear whether A is better than B.")
@click.argument("game")
@click.argument("one", metavar="A")
@click.argument("other", metavar="B")
@click.option(
    "--no-worse-than",
    type=float,
    metavar="LEAD",
    help="Pass unless A is this much worse: in Elo, or else in the units of --margin.",
)
@click.option("--max-forfeits", type=int, metavar="N", help="Fail if A forfeits more games.")
@click.option(
    "--elo0", metavar="ELO", type=float, help="A lead that counts as not better.  [default: 0]"
)
@click.option(
    "--elo1", metavar="ELO", type=float, help="A lead that counts as better.  [default: 10]"
)
@click.option(
    "--margin",
    metavar="LEAD",
    type=float,
    help="A lead in solo wins, or in points, that counts as better.  "
    "[default: 0.01 wins, 0.1 points, or 1 point with two players; in your own game, by its scale]",
)
@_options.metric_option
@click.option(
    "--alpha", metavar="P", default=0.05, show_default=True, help='The chance of a false "better".'
)
@click.option(
    "--beta",
    metavar="P",
    default=0.05,
    show_default=True,
    help='The chance of a false "not better".',
)
@click.option(
    "--max-games",
    metavar="N",
    default="10M",
    show_default=True,
    help="Stop undecided after so many games.",
)
@_options.seed_option()
@_options.jobs_option
@_options.cluster_option
@_options.think_option
@_options.clock_option
@_options.move_time_option
@_options.memory_option
@_options.format_option("text", "table", "json")
def command(
    game: str,
    one: str,
    other: str,
    seed: int | None,
    move_time: float | None,
    form: str,
    **rest: Any,
) -> None:
    """Plays the strategies A and B at GAME until it is clear whether A is better, or no worse.

    It stores nothing. It exits with 0 if A passes, 1 if it fails, 3 if that is undecided, and 2
    for an error.

    \b
    Examples:
      playout compare connect_four "mcts(simulations=200)" "mcts(simulations=100)"
      playout compare hangman planner candidates --margin 0.001
      playout compare "connect_four(opening=4)" new.py old.py --no-worse-than 10 --max-forfeits 0
    """
    limit = DEFAULT_MOVE_TIME if move_time is None else move_time
    try:
        with head_start(map(parse_spec, (one, other))):
            with heavy_imports():
                from ..running.comparisons import compare, has_failed

            result = compare(game, one, other, seed=seed or 0, move_time=limit, **rest)
        text = json.dumps(vars(result), indent=2, allow_nan=False) if form == "json" else result
        print(text, flush=True)
    except BrokenPipeError:
        raise InputError("A pipe closed before the verdict was written: read it all.") from None
    if not result:
        raise click.exceptions.Exit(FAILED if has_failed(result) else UNDECIDED)
