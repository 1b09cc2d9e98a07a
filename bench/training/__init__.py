"""`playout train`. Each module here trains the strategy of its name, by its function `train`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.plugins import find_plugin, plugins
from ...kernels.spec import parse_count, parse_size, parse_spec
from ...reports.folder.chunks import Forfeit
from ...reports.folder.manifest import as_unicode
from ...strategies.bots.user_bot import UserBot
from ...strategies.strategy import Strategy
from ..planning.bot_finder import make_strategy
from ..planning.catalog import make_game, strategy_names
from ..planning.experiment import DEFAULT_MOVE_TIME, check_move_time, check_seed
from ..supervision.guard import Guard
from ..supervision.printouts import Printouts
from ..supervision.supervisor import BotLost, supervise
from ..workers.local import ProcessWorker


@dataclass(frozen=True)
class TrainingRequest:
    game: Game[Any]
    strategy: Strategy[Any]
    games: int  # to add; whole pairs in a two-player game
    seed: int
    opponent: Strategy[Any] | None  # None for self-play
    opponent_spec: str | None
    guard: Guard | None = None  # if the opponent is a user's bot


@dataclass(frozen=True)
class Trained:
    sentences: tuple[str, ...]  # what was learnt, and how well it plays now
    report: Path | None


def train(
    game: str,
    strategy: str,
    *,
    games: int | str,
    against: str | None = None,
    seed: int = 0,
    move_time: float = DEFAULT_MOVE_TIME,
    memory: str | None = None,
) -> Trained:
    """Trains a strategy for `games` more games, by self-play or against an opponent."""
    count = parse_count(games)
    size = parse_size(memory)
    check_seed(seed)
    check_move_time(move_time)
    rules = make_game(parse_spec(game))
    pupil = make_strategy(rules, parse_spec(strategy))
    if not (trainer := find_plugin(__name__, [pupil.name])):
        others = " or ".join(name for name in strategy_names(rules) if name in plugins(__name__))
        fix = f"train {others}" if others else f"no {rules.name} strategy does"
        raise InputError(f"{pupil.name} does not learn: {fix}.")
    opponent = text = None
    if against is not None:
        spec = parse_spec(against)
        opponent, text = make_strategy(rules, spec, move_time), as_unicode(spec.text)
        if isinstance(opponent, UserBot):
            opponent = replace(opponent, memory=size)
    request = TrainingRequest(rules, pupil, count + -count % rules.players, seed, opponent, text)
    if not isinstance(opponent, UserBot):
        return trainer.train(request)
    kept = "What was saved is kept."
    process = ProcessWorker()
    try:
        return supervise(
            process,
            _train_guarded,
            trainer.train,
            request,
            names=[None, opponent.name],
            hear=Printouts().hear,
        )
    except BotLost as lost:
        if lost.memory:
            raise InputError(f"{text} {lost.memory}: mend it, or raise that. {kept}") from None
        cause = "had to be killed" if lost.kind is Forfeit.TIME_OUT else "killed its process"
        raise InputError(f"{text} {cause}: mend it, or raise --move-time. {kept}") from None
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"Stopped. {kept}") from None
    finally:
        process.stop()


def _train_guarded(
    guard: Guard, train: Callable[..., Trained], request: TrainingRequest
) -> Trained:
    return train(replace(request, guard=guard))
