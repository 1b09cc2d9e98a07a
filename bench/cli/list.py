import dataclasses
import inspect
import textwrap
from typing import Any

import click

from ...kernels.spec import parse_spec, value_text


@click.command("list", short_help="List games, strategies and their parameters.")
@click.argument("game", required=False)
def command(game: str | None) -> None:
    """Lists the games and their strategies; with GAME, what each does and takes.

    \b
    Examples:
      playout list hangman
      playout list examples/nim.py
    """
    from ..planning.catalog import find_game, find_strategy, game_names, strategy_names

    for spec in map(parse_spec, [game] if game else game_names()):
        kind: Any
        if spec.is_user_code:
            from ...kernels.games.custom.custom_game import CustomGame
            from ..planning.catalog import find_rules

            kind = CustomGame
            _describe(find_rules(spec), "", in_full=True)
        else:
            kind = find_game(spec.name)
            _describe(kind, "", in_full=bool(game))
        print("\n  Strategies:")
        for strategy in strategy_names(kind):
            _describe(find_strategy(kind, strategy), "  ", in_full=bool(game))
        print()
    if not game:
        print("`playout list GAME` explains each parameter.")


def _describe(kind: Any, indent: str, in_full: bool) -> None:
    from ...kernels.parameters import declared_parameters

    def show(text: str, depth: int) -> None:
        margin = indent + "    " * depth
        print(textwrap.fill(text, 100, initial_indent=margin, subsequent_indent=margin + "  "))

    declared = declared_parameters(kind).values()
    defaults = [
        f"{p.name}={'...' if p.default is dataclasses.MISSING else value_text(p.default)}"
        for p in declared
    ]
    show(f"{kind.name}({', '.join(defaults)})" if defaults else kind.name, 0)
    if in_full or not indent:
        show(" ".join((inspect.getdoc(kind) or "").split("\n\n")[0].split()), 1)
    for item in declared if in_full else ():
        show(f"{item.name}: {item.help} ({item.wanted})", 1)
