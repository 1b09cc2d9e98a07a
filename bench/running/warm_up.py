"""Compiles and builds tables once, before play, or every worker would do so at the same time."""

from collections import defaultdict
from concurrent.futures import wait

from ...kernels.jit.compiling import compilations
from ...strategies.bots.user_bot import UserBot
from ..planning.plan import Planned
from ..playing.lineup import Lineup
from ..playing.match import Match
from ..playing.referee import compile_rules_of
from ..progress import Progress
from ..threads import in_thread, outcome
from ..workers.parallel import parallel


def prepare(planned: list[Planned], jobs: int = 1) -> None:
    """Once one matchup needs the compiler, several games' are taken to need it too. They then
    compile side by side in other processes, since the compiler never gives its memory back.
    """
    # Kernels differ too much for the number of matchups to tell the time left.
    with Progress("Compiling", len(planned), "matchups", lambda: None) as progress:
        for count, item in enumerate(planned, 1):
            before, rehearsal = compilations(), in_thread(_rehearse, [item.lineup])
            while not (wait([rehearsal], 0.05).done or (jobs > 1 and compilations() > before)):
                pass
            if not rehearsal.done() and len(games := _by_game(planned[count:])) > 1:
                with parallel(min(jobs, len(games)), alone_for=0) as spread:
                    for rehearsed in spread(_rehearse, games):
                        progress.update(count := count + rehearsed)
                outcome(rehearsal)
                return
            outcome(rehearsal)
            progress.update(count)


def _by_game(planned: list[Planned]) -> list[list[Lineup]]:
    games = defaultdict(list)
    for item in planned:
        games[item.matchup.game.name].append(item.lineup)
    return list(games.values())


def _rehearse(lineups: list[Lineup]) -> int:
    """Users' bots are left out: they are loaded only where they are guarded."""
    for lineup in lineups:
        if not lineup.has_bots:
            Match(lineup).release()
            continue
        players = [s.load(lineup.game) for s in lineup.strategies if not isinstance(s, UserBot)]
        if players:  # else starting Numba here would only delay the workers
            compile_rules_of(lineup.game, *players)
    return len(lineups)
