"""A user's bot counts as deterministic only if its exact games are the same under other luck."""

from collections import Counter
from collections.abc import Sequence

from ...reports.folder.chunks import Chunk, list_chunks
from ...reports.folder.manifest import Matchup
from ..playing.lineup import Lineup
from ..playing.task import TaskResult
from ..store.run_folder import RunFolder
from ..supervision.fault_log import FaultLog
from ..supervision.retirement import Standing
from ..workers.backlog import Backlog, Pending
from ..workers.local import WorkerPool
from ..workers.scheduler import Scheduler, passing_store


def observe_repeatability(
    folder: RunFolder, entered: Sequence[tuple[Matchup, Lineup]], pool: WorkerPool
) -> None:
    """Each matchup's first chunk is played first, which is enough to show most bots' chance."""
    lineups = {matchup.number: lineup for matchup, lineup in entered}
    chunks = {
        each.number: list_chunks(folder.path, each)
        for each in folder.manifest.matchups
        if each.number in lineups and _is_in_question(each)
    }
    alike = {number: its for number, its in chunks.items() if _can_be_compared(its)}
    asked, seed = list(alike), folder.manifest.seed ^ 1
    if not asked:
        return
    same = _same_again(seed, lineups, {number: its[:1] for number, its in alike.items()}, pool)
    longer = {number: alike[number] for number in same if alike[number][1:]}
    same = same - longer.keys() | _same_again(seed, lineups, longer, pool)
    folder.amend({number: {"repeatable": number in same} for number in asked})


def _is_in_question(matchup: Matchup) -> bool:
    has_bots = any(each.is_bot for each in matchup.players)
    could_be = all(each.is_bot or each.deterministic for each in matchup.players)
    is_open = matchup.exact and matchup.repeatable is None and not matchup.retirement
    return is_open and has_bots and could_be


def _can_be_compared(chunks: list[Chunk]) -> bool:
    """Format 1 has no digests, and a time-out or a crash is no rule of play."""
    return all(notes.digest is not None and not notes.strikes for notes in map(Chunk.notes, chunks))


def _same_again(
    seed: int, lineups: dict[int, Lineup], chunks: dict[int, list[Chunk]], pool: WorkerPool
) -> set[int]:
    gaps = Counter({n: sum(each.notes().digest or 0 for each in its) for n, its in chunks.items()})

    def subtract(number: int, done: TaskResult) -> None:
        gaps[number] -= Chunk(done.start, done.stop, done.path).notes().digest or 0

    backlog = Backlog(
        Pending(n, lineups[n], True, [(0, its[-1].stop)], Standing()) for n, its in chunks.items()
    )
    with passing_store(seed, "outcomes", subtract) as store:
        Scheduler(store, backlog, pool, fault_log=FaultLog(games=())).play()
    return {number for number in chunks if gaps[number] % 2**64 == 0}
