import sys
from pathlib import Path

import click

from ...reports.wording.user_text import printable
from . import _options

MISMATCH = 1


@click.command("replay", short_help="Show one game of a run, move by move.")
@_options.folder_argument
@click.option("--index", metavar="K", type=int, required=True, help="The game's index, from 0.")
@click.option("--matchup", metavar="M", type=int, help="Its matchup.  [default: the first]")
@click.option(
    "--format",
    "form",
    metavar="FORMAT",
    default="text",
    help="text; html, for a page on which to step through it; or gcg for Scrabble.",
)
@click.option("--boards", is_flag=True, help="In text, show the board after every move.")
def command(folder: Path, index: int, matchup: int | None, form: str, boards: bool) -> None:
    """Plays a game of the run in DIR again from the seed, and checks it against its stored row.

    It lists the moves. Where the solver is quick, or the run was judged, it grades them, and says
    which one threw the game away. It exits with 1 if the game and its row differ.

    \b
    Examples:
      playout replay results/first --index 12
      playout replay results/league --index 0 --matchup 2 --boards
      playout replay results/first --index 12 --format html > game.html
      playout replay results/scrabble --index 0 --format gcg > game.gcg
    """
    from ..review.replay import replay

    if mismatch := replay(folder, index, matchup, form, boards):
        print(printable(mismatch), file=sys.stderr)
        raise click.exceptions.Exit(MISMATCH)
