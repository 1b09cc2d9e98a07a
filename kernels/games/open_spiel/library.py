"""Calls into OpenSpiel, whose errors are raised and also written to standard error."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from typing import Any

from ...errors import InputError, unknown

SEED = "rng_seed"  # the parameter of a game that rolls its own dice
_MOST_CHOICES = 12


def pyspiel() -> Any:
    try:
        return import_module("pyspiel")
    except ImportError:
        raise InputError(
            "open_spiel needs the extra openspiel: run pip install open_spiel."
        ) from None


def game_type(name: str) -> Any:
    """Its `GameType`. The games that OpenSpiel writes in Python register when imported."""
    if name not in _types():
        with quietly(), suppress(Exception):
            import_module("open_spiel.python.games")
        _types.cache_clear()
    if name not in (types := _types()):
        error = unknown("OpenSpiel game", name, types)
        if str(error).count(",") > _MOST_CHOICES:
            fix = "give one of pyspiel.registered_names(), such as othello or kuhn_poker"
            error = InputError(f"Unknown OpenSpiel game {name!r}: {fix}.")
        raise error
    return types[name]


@cache
def _types() -> dict[str, Any]:
    return {each.short_name: each for each in pyspiel().registered_games()}


def read_game_string(text: str) -> dict[str, Any]:
    """`go(board_size=5)` as its `name` and parameters."""
    with refusing(f"OpenSpiel cannot read {text!r}", "write it as name(parameter=value,...)"):
        read = pyspiel().game_parameters_from_string(re.sub(r"\s*([(),=])\s*", r"\1", text.strip()))
    return {"name": "", **read}


def checked(given: dict[str, Any]) -> dict[str, Any]:
    """A `name` and parameters, each of the type that OpenSpiel wants."""
    name = given["name"]
    declared, parameters = game_type(name).parameter_specification, {"name": name}
    for key, value in given.items():
        if key == "name":
            continue
        if key not in declared:
            raise unknown(f"{name} parameter", key, sorted(declared))
        wanted = type(declared[key])
        if wanted is dict and isinstance(value, str | dict):  # a game within a game
            value = checked(read_game_string(value) if isinstance(value, str) else value)
        elif wanted in (float, str) and type(value) in (int, float):
            value = wanted(value)
        if type(value) is not wanted or (wanted is int and abs(value) >= 2**31):
            nouns = {int: "a whole number", float: "a number", bool: "True or False"}
            noun = "a game, such as go" if wanted is dict else nouns.get(wanted, "text")
            raise InputError(f"{name}: {key} must be {noun}, not {value!r}.")
        parameters[key] = value
    return parameters


def load(parameters: dict[str, Any]) -> Any:
    rest = dict(parameters)
    return pyspiel().load_game(rest.pop("name"), rest)


def seeded(parameters: dict[str, Any], seed: int) -> dict[str, Any]:
    """With a seed for each game among them that takes one. One that was given shifts it."""
    inner = {k: seeded(v, seed) for k, v in parameters.items() if isinstance(v, dict)}
    takes_one = SEED in game_type(parameters["name"]).parameter_specification
    own = {SEED: (seed + parameters.get(SEED, 0)) % 2**30} if takes_one else {}
    return parameters | inner | own


@contextmanager
def quietly() -> Iterator[None]:
    sys.stderr.flush()
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


@contextmanager
def refusing(cause: str, fix: str) -> Iterator[None]:
    try:
        with quietly():
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{cause} ({said(error)}): {fix}.") from None


def said(error: BaseException) -> str:
    """Its message in one short line, without the place in OpenSpiel's source."""
    text = re.sub(r"\S+\.(?:cc|h):\d+:?", "", str(error))
    return " ".join(text.split())[:160].rstrip(".") or type(error).__name__
