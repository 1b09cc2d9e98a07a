import json
from typing import Any

import click

from ...kernels.spec import parse_count, parse_size, parse_spec
from ...reports.wording.user_text import printable
from ..planning.experiment import DEFAULT_MOVE_TIME
from . import _options

EXIT_CODES = {"better": 0, "not better": 1, "undecided": 3}


@click.command("compare", short_help="Play only until it is clear whether A is better than B.")
@click.argument("game")
@click.argument("one", metavar="A")
@click.argument("other", metavar="B")
@click.option("--elo0", type=float, help="A lead that counts as not better.  [default: 0]")
@click.option("--elo1", type=float, help="A lead that counts as better.  [default: 10]")
@click.option(
    "--margin", type=float, help="That lead in a solo game.  [default: 0.01 wins, 0.1 points]"
)
@click.option("--metric", type=click.Choice(["wins", "points"]), help="What counts in a solo game.")
@click.option("--alpha", default=0.05, show_default=True, help='The chance of a false "better".')
@click.option("--beta", default=0.05, show_default=True, help='The chance of a false "not better".')
@click.option("--max-games", metavar="N", default="10M", show_default=True, help="Then give up.")
@_options.seed_option
@_options.jobs_option
@_options.cluster_option
@_options.move_time_option
@_options.memory_option
@click.option("--format", "form", type=click.Choice(["text", "table", "json"]), default="text")
def command(
    game: str,
    one: str,
    other: str,
    max_games: str,
    seed: int | None,
    jobs: int | None,
    cluster: str | None,
    move_time: float | None,
    memory: str | None,
    form: str,
    **hypotheses: Any,
) -> None:
    """Plays A and B at GAME until a sequential test decides whether A is better.

    Exits with 0 for better, 1 for not better, 3 for undecided and 2 for an error.

    \b
    Examples:
      playout compare connect_four "mcts(simulations=200)" "mcts(simulations=100)"
      playout compare hangman planner candidates --margin 0.001
    """
    from ..running.comparisons import Hypotheses, compare
    from ..running.runs import worker_pool

    specs = parse_spec(game), parse_spec(one), parse_spec(other)
    most_games = parse_count(max_games, "--max-games")
    limit = DEFAULT_MOVE_TIME if move_time is None else move_time
    with worker_pool(jobs, cluster) as pool:
        result = compare(
            *specs, Hypotheses(**hypotheses), most_games, seed or 0, pool, limit, parse_size(memory)
        )
    if form == "json":
        print(json.dumps(result.record(), indent=2, allow_nan=False))
    else:
        print("\n".join(map(printable, result.sentences())))
    raise click.exceptions.Exit(EXIT_CODES[result.verdict])
