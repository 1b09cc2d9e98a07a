import dataclasses
from pathlib import Path

import click

from ...kernels.errors import InputError
from ...kernels.spec import parse_count, parse_size, parse_spec
from ...strategies.clock import TimeControl
from ..planning.experiment import DEFAULT_GAMES, JUDGED_GAMES, RECORD_LEVELS, Contest, Experiment
from . import _forecast, _options


@click.command("run", short_help="Play strategies, store every game, and report.")
@click.argument("game")
@click.argument("strategies", metavar="STRATEGY...", nargs=-1)
@_options.against_option("each other", multiple=True)
@_options.games_option("a matchup", str(DEFAULT_GAMES))
@click.option("--exact", is_flag=True, help="Play each word, or each opening from each seat, once.")
@_options.seed_option()
@_options.jobs_option
@_options.out_option
@click.option(
    "--record",
    type=click.Choice(RECORD_LEVELS),
    help="What to store of each game.  [default: outcomes]",
)
@click.option("--judge", is_flag=True, help="Have the solver find the mistakes in some games.")
@click.option(
    "--judge-games",
    metavar="N",
    help=f"How many games a matchup to judge.  [default: {JUDGED_GAMES}]",
)
@click.option("--sample", metavar="N", help="Draw N settings from the sweeps' grid.")
@click.option("--dry-run", is_flag=True, help="List the matchups, with their time and disk.")
@_options.cluster_option
@_options.think_option
@_options.clock_option
@_options.move_time_option
@_options.memory_option
@_options.keep_going_option
@click.option(
    "--replace", is_flag=True, help="Play a changed bot's matchups again; set the old games aside."
)
@_options.summary_format_option
@_options.report_option
def command(
    game: str,
    strategies: tuple[str, ...],
    against: tuple[str, ...],
    games: str | None,
    exact: bool,
    seed: int | None,
    jobs: int | None,
    out: Path | None,
    record: str | None,
    judge: bool,
    judge_games: str | None,
    sample: str | None,
    dry_run: bool,
    cluster: str | None,
    think: str | None,
    clock: str | None,
    move_time: float | None,
    memory: str | None,
    keep_going: bool,
    replace: bool,
    form: str,
    no_report: bool,
) -> None:
    """Plays each STRATEGY at GAME, or the experiment in a TOML file given in GAME's place.

    A matchup is GAME with one strategy, or with two if it has two players. Several strategies
    play a round robin, unless --against, which may be repeated, names their opponents.

    \b
    Examples:
      playout run hangman frequency candidates --exact
      playout run "connect_four(columns=8)" tactical --against random --games 1M
      playout run connect_four my_bot.py --against mcts --games 200
      playout run connect_four ./engine mcts alphabeta --think 10ms --games 200
      playout run connect_four class/ --keep-going --games 100 --out results/class --replace
      playout run scrabble equity highest_score --games 1000 --out results/scrabble
    """
    count = None if games is None else parse_count(games)
    judged = parse_count(judge_games, "--judge-games") if judge_games else judge * JUDGED_GAMES
    drawn = None if sample is None else parse_count(sample, "--sample")
    if game.lower().endswith(".toml"):
        if strategies or against or exact or judged:
            raise InputError(f"{game} says what to play and to judge: put these in the file.")
        experiment = _from_file(Path(game), count, drawn)
    else:
        specs = tuple(map(parse_spec, strategies)), tuple(map(parse_spec, against))
        experiment = Experiment((Contest(parse_spec(game), *specs, count, exact, judged, drawn),))
    seed = experiment.seed if seed is None else seed
    experiment = dataclasses.replace(
        experiment,
        seed=seed,
        record=record or experiment.record,
        move_time=experiment.move_time if move_time is None else move_time,
        keep_going=keep_going or experiment.keep_going,
        memory=parse_size(memory) or experiment.memory,
        replace=replace,
        time=TimeControl.of(think, clock) or experiment.time,
    )
    if dry_run:
        _forecast.show(experiment, jobs, out, form)
    else:
        _options.play_and_show(experiment, jobs, out, form, not no_report, cluster)


def _from_file(path: Path, games: int | None, sample: int | None) -> Experiment:
    from ..planning.experiment_file import read_experiment

    experiment = read_experiment(path)
    contests, source = experiment.contests, experiment.source
    if games is not None:
        contests = tuple(
            dataclasses.replace(contest, games=games, exact=False) for contest in contests
        )
        source += ("--games", str(games))
    if sample is not None:
        contests = tuple(dataclasses.replace(contest, sample=sample) for contest in contests)
        source += ("--sample", str(sample))
    return dataclasses.replace(experiment, contests=contests, source=source)
