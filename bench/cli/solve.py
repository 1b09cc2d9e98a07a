import json
import re
import sys
from collections.abc import Iterable
from io import BufferedReader
from itertools import pairwise
from typing import cast

import click

from ...kernels.spec import parse_spec

# Dashes and a word, unless the word is only marks, as in `--xo-----`.
_OPTION = re.compile(r"-h|--|--?(?![xo]+\b)[a-z]{2}.*", re.IGNORECASE)
_LONE_SCORE = re.compile(r"\n(0|[-+]\d+)$", re.MULTILINE)  # as in `4453 -2` without quotes
_SHIELD = "\0"  # which no real argument can hold


class _TakesDashes(click.Command):
    """Lets a position start with a dash, as `-OO/XX-/---` does."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        shielded = [
            word if before == "--format" or _OPTION.fullmatch(word) else _SHIELD + word
            for before, word in pairwise(["", *arguments])
        ]
        return super().parse_args(context, shielded)


@click.command("solve", cls=_TakesDashes, short_help="Give a position's score and best moves.")
@click.argument("game")
@click.argument("positions", metavar="[POSITION]...", nargs=-1)
@click.option("--explain", is_flag=True, help="Show the board and each move's value.")
@click.option("--score-only", is_flag=True, help="Leave out the best moves, which is quicker.")
@click.option("--no-book", is_flag=True, help="Search without the opening book.")
@click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", help="Of the answers."
)
def command(
    game: str, positions: tuple[str, ...], explain: bool, score_only: bool, no_book: bool, form: str
) -> None:
    """Gives the exact score of each POSITION for the side to move, and the best moves.

    A connect-four position is its moves, as columns from 1. A tic-tac-toe position is its nine
    cells, which are numbered from 0. "" is the empty board. With no POSITION, it reads one a line
    from standard input. A score after a position, quotes and # comments are ignored.

    A Scrabble position is a line of JSON with "board" (15 rows of 15, with . for a free square)
    and "rack". Its answer is the ten plays that score most.

    In your own game, a position is its moves with commas between, or its state in square brackets.

    \b
    Examples:
      playout solve connect_four 4453 --explain
      playout solve tic_tac_toe -OO/XX-/--- --format json
      playout solve "connect_four(columns=5, rows=4)" ""
      playout solve examples/nim.py "[3, 4, 5]"
      playout solve scrabble < positions.jsonl
    """
    from ..planning.catalog import make_game
    from ..solving import Options, solve, takes_scores

    rules = make_game(parse_spec(game.removeprefix(_SHIELD)))
    texts = _positions(positions, takes_scores(rules))
    options = Options(explain, score_only, book=not no_book)
    solutions = solve(rules, texts, options)
    if form == "json":
        records = ",\n ".join(json.dumps(solution.record) for solution in solutions)
        print(f"[{records}]")
    else:
        for solution in solutions:
            print(solution.text, flush=True)


def _positions(arguments: tuple[str, ...], scores: bool) -> Iterable[str]:
    from ...kernels.word_lists.position_lines import positions_in
    from ...kernels.word_lists.text_file import read_lines

    if arguments:
        text = "\n".join(word.removeprefix(_SHIELD).strip() or '""' for word in arguments)
        text = _LONE_SCORE.sub("", text) if scores else text
        return list(positions_in(text.splitlines(), scores))
    if sys.stdin.isatty():
        print("Type one position a line; Ctrl-D ends.", file=sys.stderr)
    return positions_in(
        read_lines(cast(BufferedReader, sys.stdin.buffer), "Standard input"), scores
    )
