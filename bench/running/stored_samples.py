"""Whether bots, as they are read today, still play the games that a folder holds."""

from pathlib import Path

from ...reports.folder.chunks import Forfeit, list_chunks
from ...reports.folder.manifest import Matchup
from ...reports.folder.stored_games import read_rows, sound_chunks
from ..playing.lineup import Lineup
from ..review.past_games import PastGames, Wanted, past_games

# From each end of a matchup, since a bot that remembers plays its first games right.
_MOST_GAMES, _FEWEST_GAMES = 20, 4
_GAMES_IN_ALL = 2000
_SECONDS = 2.0  # for one end, going by the stored speed


def differing(
    folder: Path, seed: int, matchups: list[tuple[Matchup, Lineup]], jobs: int
) -> dict[int, bool]:
    """Whether a sample went otherwise, for each matchup that has games to compare."""
    most = min(_GAMES_IN_ALL // (2 * len(matchups)), _MOST_GAMES)
    wanted = [Wanted(each, lineup, _sample(folder, each, most)) for each, lineup in matchups]
    wanted = [each for each in wanted if each.indexes]
    past = past_games(folder, seed, wanted, jobs, afresh=True)
    return {each.matchup.number: _differs(games) for each, games in zip(wanted, past, strict=True)}


def _sample(folder: Path, matchup: Matchup, most: int) -> list[int]:
    """Without the deals that had a time-out, which depends on the machine."""
    if not (chunks := list(sound_chunks(list_chunks(folder, matchup), []))):
        return []
    pace = chunks[-1].notes().seconds / (chunks[-1].stop - chunks[-1].start)
    size = max(int(min(most, _SECONDS / max(pace, 1e-9))) // 2 * 2, _FEWEST_GAMES)
    first = [index for chunk in chunks[:size] for index in range(chunk.start, chunk.stop)[:size]]
    last = [index for chunk in chunks[-size:] for index in range(chunk.start, chunk.stop)[-size:]]
    rows = read_rows(folder, matchup, sorted({*first[:size], *last[-size:]}))
    forfeits, unit = dict(rows.select("game_index", "forfeit").rows()), len(matchup.players)
    late = {index // unit for index, code in forfeits.items() if abs(code) == Forfeit.TIME_OUT}
    return [index for index in forfeits if index // unit not in late]


def _differs(games: PastGames) -> bool:
    stored = {row["game_index"]: row for row in games.stored.iter_rows(named=True)}
    return any(
        row.get(column, value) != value
        for row in games.rows.iter_rows(named=True)
        if abs(row["forfeit"]) != Forfeit.TIME_OUT
        for column, value in stored[row["game_index"]].items()
    )
