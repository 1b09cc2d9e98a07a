"""Hands a strategy to its trainer: the module of the same name in `trainers/`."""

from __future__ import annotations

import importlib
import pkgutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..kernels.errors import InputError
from ..kernels.game import Game
from ..strategies.strategy import Strategy
from . import trainers
from .catalog import make_game, make_strategy, strategy_names
from .experiment import check_seed
from .spec import parse_count, parse_spec


@dataclass(frozen=True)
class TrainingRequest:
    game: Game[Any]
    strategy: Strategy[Any]
    games: int  # to add; whole pairs in a two-player game
    seed: int
    opponent: Strategy[Any] | None  # None for self-play
    opponent_spec: str | None


@dataclass(frozen=True)
class Trained:
    sentences: tuple[str, ...]  # what was learnt, and how well it plays now
    report: Path | None


def train(
    game: str, strategy: str, *, games: int | str, against: str | None = None, seed: int = 0
) -> Trained:
    """Trains a strategy for `games` more games, by self-play or against an opponent."""
    count = parse_count(games)
    check_seed(seed)
    rules = make_game(parse_spec(game))
    pupil = make_strategy(rules, parse_spec(strategy))
    trainable = {module.name for module in pkgutil.iter_modules(trainers.__path__)}
    if pupil.name not in trainable:
        others = " or ".join(name for name in strategy_names(type(rules)) if name in trainable)
        fix = f"train {others}" if others else f"no {rules.name} strategy does"
        raise InputError(f"{pupil.name} does not learn: {fix}.")
    opponent = text = None
    if against is not None:
        spec = parse_spec(against)
        opponent, text = make_strategy(rules, spec), spec.text
    request = TrainingRequest(rules, pupil, count + -count % rules.players, seed, opponent, text)
    return importlib.import_module(f"{trainers.__name__}.{pupil.name}").train(request)
