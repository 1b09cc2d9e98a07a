from pathlib import Path

import click

from ...kernels.errors import InputError
from ...kernels.spec import parse_count, parse_size, parse_spec
from ...strategies.clock import TimeControl
from ..planning.experiment import DEFAULT_MOVE_TIME, Contest, Experiment
from . import _options

DEFAULT_COUNT = 500


@click.command("grade", short_help="Count a strategy's mistakes, with no opponent.")
@click.argument("game")
@click.argument("strategies", metavar="STRATEGY...", nargs=-1)
@click.option(
    "--positions",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Positions, one a line, as for `solve`.  [default: a seeded set]",
)
@click.option(
    "--count", metavar="N", help=f"Positions in the seeded set.  [default: {DEFAULT_COUNT}]"
)
@_options.seed_option()
@_options.jobs_option
@_options.think_option
@_options.move_time_option
@_options.memory_option
@_options.keep_going_option
@_options.summary_format_option
def command(
    game: str,
    strategies: tuple[str, ...],
    positions: Path | None,
    count: str | None,
    seed: int | None,
    jobs: int | None,
    think: str | None,
    move_time: float | None,
    memory: str | None,
    keep_going: bool,
    form: str,
) -> None:
    """Asks each STRATEGY for its move in many positions of GAME, and counts its mistakes: moves
    that turn a win into less, or a draw into a loss.

    In tic-tac-toe and in small games of your own, it also plays every line that an opponent could
    play, and says that the strategy never loses or gives the shortest game that beats it.

    \b
    Examples:
      playout grade connect_four my_bot.py mcts tactical
      playout grade connect_four "alphabeta(depth=[2, 4, 6])" --positions endings.txt
      playout grade tic_tac_toe "lookahead(deterministic=True)" tactical --format json
    """
    from ..grading.grades import grade
    from ..grading.text import render
    from ..running.runs import checked_jobs
    from ..running.single_specs import game_spec

    if positions and count is not None:
        raise InputError(
            "--count sizes the seeded set, and --positions replaces it: give only one."
        )
    experiment = Experiment(
        (Contest(game_spec(game), tuple(map(parse_spec, strategies))),),
        seed=seed or 0,
        move_time=DEFAULT_MOVE_TIME if move_time is None else move_time,
        keep_going=keep_going,
        memory=parse_size(memory),
        time=TimeControl.of(think, None),
    )
    size = DEFAULT_COUNT if count is None else parse_count(count, "--count")
    print(render(grade(experiment, positions or size, checked_jobs(jobs)), form))
