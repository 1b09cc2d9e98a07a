import sys
from pathlib import Path

import click

from ...kernels.errors import InputError
from ...kernels.games.scrabble.tiles import TILE_SETS
from . import _options


# Extra words are refused here, since click would print them, and they may be someone's letters.
# Moves are collected, since click would keep the last of two without a word.
@click.command(
    "deal",
    short_help="Deal Scrabble tiles for a game over a video call.",
    context_settings={"allow_extra_args": True},
)
@click.argument("folder", metavar="TABLE", type=click.Path(path_type=Path))
@click.option("--players", metavar="NAMES", help="Who plays, with commas between.")
@click.option(
    "--tiles",
    type=click.Choice(list(TILE_SETS), case_sensitive=False),
    help="The set of tiles.  [default: english]",
)
@_options.seed_option("a new one")
@click.option("--player", metavar="NAME", multiple=True, help="Who makes the move.")
@click.option("--play", metavar="LETTERS", multiple=True, help="The tiles laid; ? is a blank.")
@click.option(
    "--trade", metavar="POSITIONS", multiple=True, help="The tiles traded, by position from 1."
)
@click.option("--undo", count=True, metavar="", help="Take back the last move.")
def command(
    folder: Path,
    players: str | None,
    tiles: str | None,
    seed: int | None,
    player: tuple[str, ...],
    play: tuple[str, ...],
    trade: tuple[str, ...],
    undo: int,
) -> None:
    """Keeps one Scrabble bag in the folder TABLE, for people who play on their own boards.

    Each player reads TABLE/trays/NAME/tray.txt, in a folder that you share with them alone. You
    see nobody's tiles until the game ends. With no move given, it starts a table or carries
    on, and on a terminal it asks for each move.

    \b
    Examples:
      playout deal friday --players Ann,Bo,Cy
      playout deal friday --player Ann --play "QU?Z"
      playout deal friday --player Bo --trade 1,3,7
      playout deal friday --undo
    """
    from ..dealer import wording
    from ..dealer.folder import TableFolder
    from ..dealer.names import parse_players
    from ..dealer.prompts import deal_by_prompts, show_table

    if click.get_current_context().args:
        raise InputError("There are words left over: put quotes round anything with spaces in it.")
    if len(play) + len(trade) + undo > 1 or len(player) > 1:
        raise InputError("A command makes one move: give one of --play, --trade and --undo, once.")
    if (play or trade) and not player:
        raise InputError("The move has no player: add --player NAME.")
    if player and undo:
        raise InputError("--undo takes back the last move, whoever made it: leave out --player.")
    if player and not (play or trade):
        raise InputError("--player needs a move: add --play or --trade. --players starts a table.")

    place = TableFolder(folder, None if players is None else parse_players(players), tiles, seed)
    if undo:
        print(wording.undoing(*place.undo()))
    elif player:
        print(wording.news(place.move(player[0], "play" if play else "trade", (play or trade)[0])))
    elif sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        deal_by_prompts(place)
    else:
        show_table(place)
