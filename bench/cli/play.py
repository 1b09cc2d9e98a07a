import click

from ...kernels.spec import parse_spec
from . import _options

_SEATS = ("first", "second")


@click.command("play", short_help="Play a game yourself, at the terminal.")
@click.argument("game")
@click.argument("strategy", required=False)
@click.option(
    "--seat", type=click.Choice(_SEATS), default="first", help="Your seat.  [default: first]"
)
@_options.seed_option("a new one")
@click.option(
    "--word",
    "--words",
    "words",
    metavar="WORD",
    multiple=True,
    help="The word to guess in hangman, or those in Words, with commas between.",
)
@click.option("--hints", metavar="STRATEGY", help="Who answers `hint`.  [default: a strong one]")
def command(
    game: str,
    strategy: str | None,
    seat: str,
    seed: int | None,
    words: tuple[str, ...],
    hints: str | None,
) -> None:
    """Lets you play GAME against STRATEGY, or with none against a second person.

    In a solo game, STRATEGY gives the hints. Type a move, or hint, help or quit.

    \b
    Examples:
      playout play connect_four mcts
      playout play tic_tac_toe perfect --seat second
      playout play hangman --word jazz
      playout play words --seed 7
      playout play words --words planet,jazz,orchard
      playout play scrabble highest_score
    """
    from ..planning.catalog import make_game
    from ..terminal.play import play_at_terminal

    play_at_terminal(
        make_game(parse_spec(game)),
        None if strategy is None else parse_spec(strategy),
        seat=_SEATS.index(seat),
        seed=seed,
        word=",".join(words) if words else None,
        hints=None if hints is None else parse_spec(hints),
    )
