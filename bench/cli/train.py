import click

from ...reports.wording.user_text import printable
from ..planning.experiment import DEFAULT_MOVE_TIME
from . import _options


@click.command("train", short_help="Teach a strategy that learns, and chart its progress.")
@click.argument("game")
@click.argument("strategy")
@_options.against_option("itself")
@_options.games_option("to learn from", required=True)
@_options.seed_option()
@_options.move_time_option
@_options.memory_option
def command(
    game: str,
    strategy: str,
    games: str,
    against: str | None,
    seed: int | None,
    move_time: float | None,
    memory: str | None,
) -> None:
    """Trains STRATEGY at GAME, by self-play or against an opponent. Training again continues.

    In the board games, learner keeps a database of positions. In Scrabble, equity fits a table
    of leave values by self-play.

    \b
    Examples:
      playout train tic_tac_toe "learner(database=noughts.sqlite)" --games 100k
      playout train connect_four "learner(database=bot.sqlite)" --games 1M --against random
      playout train scrabble "equity(leaves=my.parquet)" --games 40k
    """
    from ..training import train

    limit = DEFAULT_MOVE_TIME if move_time is None else move_time
    trained = train(
        game, strategy, games=games, against=against, seed=seed or 0, move_time=limit, memory=memory
    )
    for sentence in trained.sentences:
        print(printable(sentence))
    if trained.report:
        print(f"\nReport: {printable(str(trained.report))}")
