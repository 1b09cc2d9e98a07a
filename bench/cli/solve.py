import json
import re
import sys
from collections.abc import Iterable
from io import BufferedReader
from itertools import pairwise
from typing import Any, cast

import click

from ...kernels.spec import parse_spec
from . import _options

# Dashes and a word, unless the word is only marks, as in `--xo-----`.
_OPTION = re.compile(r"-h|--|--?(?![xo]+\b)[a-z]{2}.*", re.IGNORECASE)
_SHIELD = "\0"  # which no real argument can hold


class _TakesDashes(click.Command):
    """Lets a position start with a dash, as `-OO/XX-/---` does."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        options = (each for each in self.params if isinstance(each, click.Option))
        with_values = {name for option in options if not option.is_flag for name in option.opts}
        shielded = [
            word if before in with_values or _OPTION.fullmatch(word) else _SHIELD + word
            for before, word in pairwise(["", *arguments])
        ]
        return super().parse_args(context, shielded)


@click.command(
    "solve", cls=_TakesDashes, short_help="Give a position's best moves, or advice in a word game."
)
@click.argument("game")
@click.argument("positions", metavar="[POSITION]...", nargs=-1)
@click.option("--explain", is_flag=True, help="Show the board and each move's value.")
@click.option("--score-only", is_flag=True, help="Leave out the best moves, which is quicker.")
@click.option("--no-book", is_flag=True, help="Search without the opening book.")
@click.option("--missed", metavar="GUESSES", help="The wrong guesses. Hangman: es. Words: 12a,31e.")
@click.option(
    "--lives", metavar="N", type=int, help="Hangman: those left. Ranks by the chance to win."
)
@click.option("--by", metavar="[score|equity]", help="Scrabble: the ranking.  [default: score]")
@click.option("--rack", metavar="TILES", help="Scrabble: yours, with ? for a blank.")
@click.option(
    "--turn", metavar="N", type=int, help="Scrabble: an earlier turn of a GCG file, from 1."
)
@_options.format_option("text", "json")
def command(
    game: str, positions: tuple[str, ...], no_book: bool, form: str, **options: Any
) -> None:
    """Gives the exact score of each POSITION for the side to move, and the best moves.

    A connect-four position is its moves, as columns from 1. A tic-tac-toe position is its nine
    cells, which are numbered from 0. "" is the empty board. With no POSITION, it reads one a line
    from standard input. A score after a position, quotes and # comments are ignored.

    The word games get advice. In hangman a position is the word, with _ for each hidden letter,
    and in Words it is all the words. In Scrabble it is a GCG file, or a line of JSON with "board"
    (15 rows of 15, with . for a free square) and "rack".

    In your own game, a position is its moves with commas between, or its state in square brackets.

    \b
    Examples:
      playout solve connect_four 4453 --explain
      playout solve tic_tac_toe -OO/XX-/--- --format json
      playout solve "connect_four(columns=5, rows=4)" ""
      playout solve examples/nim.py "[3, 4, 5]"
      playout solve hangman _a__a_ --missed es --lives 3
      playout solve words c__t _o__e --missed 12a
      playout solve scrabble game.gcg --by equity --turn 5
    """
    from ...kernels.word_lists.text_file import read_lines
    from ..planning.catalog import make_game
    from ..solving import Options, read_arguments, read_positions, solve

    rules = make_game(parse_spec(game.removeprefix(_SHIELD)))
    texts: Iterable[str]
    if positions:
        texts = read_arguments(rules, [word.removeprefix(_SHIELD) for word in positions])
    else:
        if sys.stdin.isatty():
            print("Type one position a line; Ctrl-D ends.", file=sys.stderr)
        lines = read_lines(cast(BufferedReader, sys.stdin.buffer), "Standard input")
        texts = read_positions(rules, lines)
    solutions = solve(rules, texts, Options(book=not no_book, **options))
    if form == "json":
        records = ",\n ".join(json.dumps(solution.record) for solution in solutions)
        print(f"[{records}]")
    else:
        for solution in solutions:
            print(solution.text, flush=True)
