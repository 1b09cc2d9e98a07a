"""The strategies that a person plays against, or asks for a move."""

import sys
from functools import partial
from typing import Any

from ...kernels.game import Game
from ...kernels.single_game import SingleGame
from ...kernels.spec import Spec
from ...reports.folder.chunks import Forfeit
from ...reports.wording.user_text import printable
from ...strategies.bots.user_bot import UserBot
from ...strategies.engines.engine import Engine
from ...strategies.player import Seating
from ...strategies.strategy import Strategy
from ..planning.bot_finder import make_strategy
from ..playing.single_moves import move_of
from ..progress import waiting
from ..supervision.faults import Fault
from ..supervision.guard import Guard
from ..supervision.printouts import Printouts
from ..supervision.supervisor import BotLost, supervise
from ..workers.local import ProcessWorker

_NO_LIMIT = 1e8  # seconds


class Strategies:
    """Users' bots move in a supervised process, and by default may take their time."""

    def __init__(self, game: Game[Any], move_time: float = _NO_LIMIT) -> None:
        self._move_time = move_time
        self._game, self._made = game, dict[str, Strategy[Any]]()
        self._guard, self._process = Guard(), ProcessWorker()
        self._printouts = Printouts()

    def named(self, spec: Spec) -> Strategy[Any]:
        if spec.text not in self._made:
            strategy = self._made[spec.text] = make_strategy(self._game, spec, self._move_time)
            if not isinstance(strategy, UserBot):
                waiting("Getting ready", strategy.load, self._game)
        return self._made[spec.text]

    def move(self, spec: Spec, single: SingleGame, anew: bool) -> int | str:
        """Its move, or else its fault in words. The details go to standard error."""
        seating = Seating(self._game, single.deals, single.seat_to_move)
        question = self.named(spec), seating, single.moves, anew
        late = f"it took over {self._move_time:g} s"
        try:
            if isinstance(question[0], UserBot):
                heard = partial(supervise, names=[question[0].name], hear=self._printouts.hear)
                answer = waiting("Thinking", heard, self._process, move_of, *question)
            else:
                answer = waiting("Thinking", move_of, self._guard, *question)
        except BotLost as lost:
            if lost.kind is Forfeit.TIME_OUT:
                return late
            return f"it {lost.memory or 'killed its process'}"
        if not isinstance(answer, Fault):
            return answer
        is_engine = isinstance(question[0], Engine)
        if answer.kind is Forfeit.ILLEGAL_MOVE:
            said, *exchange = answer.detail.split("\n") if is_engine else [answer.detail]
            _show(exchange)
            return f"it chose an illegal move. {said.rstrip('.')}"
        _show(lines := answer.detail.splitlines())
        if answer.kind is Forfeit.TIME_OUT:
            return late
        return printable(f"i{lines[0][1:].removesuffix('.')}" if is_engine else lines[-1])

    def close(self) -> None:
        self._process.stop()


def _show(lines: list[str]) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr, flush=True)
