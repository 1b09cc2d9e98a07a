import json
import sys
from typing import Any

import click

from ...reports.wording.user_text import printable
from ..planning.experiment import DEFAULT_MOVE_TIME
from . import _options


@click.command("tune", short_help="Find a strategy's best setting, and measure the gain.")
@click.argument("game")
@click.argument("strategy")
@_options.against_option("its own settings")
@_options.games_option("in all", "20k", default="20k")
@_options.metric_option
@_options.seed_option()
@_options.jobs_option
@_options.out_option
@_options.cluster_option
@_options.think_option
@_options.clock_option
@_options.move_time_option
@_options.memory_option
@_options.format_option("text", "table", "json")
@_options.report_option
def command(
    game: str,
    strategy: str,
    seed: int | None,
    move_time: float | None,
    form: str,
    no_report: bool,
    **rest: Any,
) -> None:
    """Searches the ranges and choices in STRATEGY for the setting that plays GAME best.

    between(LOW, HIGH) is a range, and any sweep is a choice. The last fifth of the games plays the
    winner and the defaults on fresh deals, and only that is quoted.

    \b
    Examples:
      playout tune connect_four "mcts(exploration=between(0.1, 10, log=True))"
      playout tune connect_four "bot.py:move(centre=between(0, 10.0), depth=[2, 4])" --games 50k
      playout tune words "candidates(reveal_below=between(0, 1.0))" --metric points --games 100k
    """
    from ..tuning.tune import tune

    limit = DEFAULT_MOVE_TIME if move_time is None else move_time
    tuned = tune(game, strategy, seed=seed or 0, move_time=limit, report=not no_report, **rest)
    where = f"Games: {tuned.folder}" if no_report else f"Report: {tuned.folder / 'report.html'}"
    print(printable(where), file=sys.stderr if form == "json" else sys.stdout)
    print(json.dumps(vars(tuned), indent=2, allow_nan=False) if form == "json" else f"\n{tuned}")
