"""Starts the bots' process early, so that its imports and this process's go on side by side.

Nothing here imports Numba or polars before that process is on its way.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...kernels.spec import Spec
    from ..planning.experiment import Experiment

# What the end of a run needs, the likeliest first.
_AFTER_PLAY = "...reports.output.summary_text", "scipy.special"
_FOR_REPORT = "..review.telling_games", "...reports.output.html"


@contextmanager
def head_start(bots: Iterable[Spec]) -> Iterator[None]:
    """For a command, around its imports and its work. `bots` may have built-ins among them."""
    from ..workers.processes import idle_processes

    with idle_processes.sharing():
        idle_processes.stock(1 if any(map(_is_outside, bots)) else 0)
        yield


@contextmanager
def processes_for(experiment: Experiment, for_report: bool = False) -> Iterator[None]:
    """They are shared between its stages, and one may be left from the last call, or for the next.

    While the first starts, this process imports what it will need later.
    """
    from ..workers.processes import idle_processes
    from ..workers.reuse import code_of

    bots = list(filter(_is_outside, experiment.entrants))
    games = [contest.game for contest in experiment.contests if contest.game.is_user_code]
    # A bot is measured by its process's growth, and a used one has freed memory to spare.
    code = code_of(bots + games) if bots and not experiment.memory else None
    with idle_processes.sharing(code):
        idle_processes.stock(1 if bots else 0)
        for module in _AFTER_PLAY + _FOR_REPORT * for_report:
            if idle_processes.is_starting:
                import_module(module, __package__)
        yield


def import_for_report() -> None:
    """After play. The bots' process will write the viewer's games, so it imports meanwhile too."""
    from ..workers.processes import idle_processes

    idle_processes.import_ahead("polars")
    for module in _AFTER_PLAY + _FOR_REPORT:
        import_module(module, __package__)


def _is_outside(spec: Spec) -> bool:
    """Whether it may be a bot or an engine. It takes the game's strategies to be sure."""
    return spec.is_user_code or spec.name == "engine" or os.path.exists(spec.path)  # noqa: PTH110
