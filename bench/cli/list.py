import dataclasses
import inspect
import textwrap
from typing import Any

import click

from ...kernels.spec import Spec, parse_spec, value_text


@click.command("list", short_help="List games, strategies and their parameters.")
@click.argument("game", required=False)
def command(game: str | None) -> None:
    """Lists the games and their strategies; with GAME, what each does, and its parameters.

    \b
    Examples:
      playout list hangman
      playout list examples/nim.py
    """
    from ..planning.catalog import find_game, find_strategy, game_names, strategy_names

    for spec in map(parse_spec, [game] if game else game_names()):
        kind: Any
        if spec.is_user_code:
            kind = _describe_file(spec)
        else:
            kind = find_game(spec.name)
            _describe(kind, "", in_full=bool(game))
        print("\n  Strategies:")
        for strategy in strategy_names(kind):
            _describe(find_strategy(kind, strategy), "  ", in_full=bool(game))
        print()
    _describe_engines(in_full=bool(game))
    if not game:
        print("`playout list GAME` explains each parameter.")


def _describe_engines(in_full: bool) -> None:
    from ...strategies.engines.engine import find_protocol, protocol_names

    print('An outside program plays as ./bot, or engine(command="./bot --fast", protocol=lines).')
    print("\n  Protocols:")
    for name in protocol_names():
        _describe(find_protocol(name), "  ", in_full)
    print()


def _describe_file(spec: Spec) -> Any:
    """Gives the game, or its class, for its strategies."""
    from ...kernels.games.classes.class_game import ClassGame, parameters_of
    from ...kernels.games.custom.custom_game import CustomGame
    from ...kernels.games.custom.rules import Rules
    from ..planning.catalog import find_class

    if issubclass(kind := find_class(spec), Rules):
        _describe(kind, "", in_full=True)
        return CustomGame
    _describe_as(kind.__name__, kind, parameters_of(kind), "", in_full=True)
    return ClassGame


def _describe(kind: Any, indent: str, in_full: bool) -> None:
    from ...kernels.parameters import declared_parameters

    listed = getattr(kind, "listed_parameters", declared_parameters(kind).values)
    _describe_as(kind.name, kind, list(listed()), indent, in_full)


def _describe_as(name: str, kind: Any, declared: list[Any], indent: str, in_full: bool) -> None:
    def show(text: str, depth: int) -> None:
        margin = indent + "    " * depth
        print(textwrap.fill(text, 100, initial_indent=margin, subsequent_indent=margin + "  "))

    defaults = [
        f"{p.name}={'...' if p.default is dataclasses.MISSING else value_text(p.default)}"
        for p in declared
    ]
    show(f"{name}({', '.join(defaults)})" if defaults else name, 0)
    if (in_full or not indent) and (about := inspect.getdoc(kind)):
        show(" ".join(about.split("\n\n")[0].split()), 1)
    for item in declared if in_full else ():
        if item.help:
            show(f"{item.name}: {item.help} ({item.wanted})", 1)
