"""One game or one strategy, as Python gives it."""

from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.spec import Spec, parse_spec
from .runs import specs_of


def game_spec(game: Any) -> Spec:
    if not isinstance(game, str):
        raise InputError(f'A game is a spec such as "connect_four", not {type(game).__name__}.')
    return _unswept(parse_spec(game))


def strategy_spec(strategy: Any, out: Path | None = None) -> Spec:
    """In any form that `run` takes."""
    if strategy is None or isinstance(strategy, int | float):
        raise InputError(f"{strategy!r} is no strategy: give a spec, or a bot's function or class.")
    if len(specs := specs_of(strategy, out)) != 1:
        raise InputError(f"That is {len(specs)} strategies where one is needed: give one.")
    return _unswept(specs[0])


def _unswept(spec: Spec) -> Spec:
    spec.refuse_ranges()
    if spec.sweeps:
        raise InputError(f"{spec.text} is a sweep: give one value, or use `playout run`.")
    return spec
