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
@_options.format_option("text", "html", "gcg", is_checked=False)  # the game says which it has
@click.option("--boards", is_flag=True, help="In text, show the board after every move.")
def command(folder: Path, index: int, matchup: int | None, form: str, boards: bool) -> None:
    """Shows one game of the run folder DIR, and exits with 1 if it differs from its stored row.

    It reads the stored moves, or else plays the game again from the seed. Where the solver is
    quick, or the run was judged, it marks the mistakes, and says which threw the game away.
    The format html is a page with the viewer, and gcg is for Scrabble.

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
