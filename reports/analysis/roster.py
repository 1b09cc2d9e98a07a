"""The roster: every folder or file that was entered, whether or not it played."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..folder.manifest import Entrant, Manifest, as_unicode, file_of
from .marks import Mark, Player, marks_of, players_of
from .results import Result

_SMALLEST_CLASS = 3  # of bots' files that were named one by one


@dataclass(eq=False)
class Submission:
    """A folder or a file, with all that came of it."""

    name: str
    path: str
    players: list[Player] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    problem: str | None = None  # why it has no bot


@dataclass(frozen=True)
class Line:
    """One row: a bot, or a submission that has none."""

    submission: Submission
    player: Player | None = None
    mark: Mark = field(default_factory=Mark)

    @property
    def status(self) -> str:
        if self.player:
            return "retired" if self.player.retired else "played"
        return "failed" if self.submission.failures else "no bot"


@dataclass(frozen=True)
class Roster:
    submissions: tuple[Submission, ...]  # by name
    lines: tuple[Line, ...]  # best first
    has_bots: bool  # else the lines are those of built-in strategies
    is_class: bool


def roster_of(manifest: Manifest, results: Sequence[Result]) -> Roster:
    everyone = players_of(results)
    bots = [player for player in everyone if player.entry.is_bot]
    has_bots = bool(bots or manifest.roster or manifest.unloaded)
    submissions = _submissions(manifest, bots) if has_bots else _built_in(everyone)
    marks = marks_of(bots if has_bots else everyone)
    lines = [Line(each, player, marks[player]) for each in submissions for player in each.players]
    lines += [Line(each) for each in submissions if not each.players]
    lines.sort(key=_order)
    is_class = bool(manifest.roster) or (has_bots and len(submissions) >= _SMALLEST_CLASS)
    return Roster(tuple(submissions), tuple(lines), has_bots, is_class)


def _order(line: Line) -> tuple[float, int]:
    if line.mark.rank:
        return line.mark.ranking, line.mark.rank
    return math.inf, 0 if line.player else 1 if line.submission.failures else 2


def _submissions(manifest: Manifest, bots: Sequence[Player]) -> list[Submission]:
    by_name = defaultdict(list)
    for bot in bots:
        by_name[bot.entry.name].append(bot)
    namesakes = Counter(entrant.name for entrant in manifest.roster)
    found: dict[str, Submission] = {}
    for entrant in manifest.roster:
        name = entrant.name if namesakes[entrant.name] == 1 else entrant.path
        players = [player for bot in entrant.bots for player in by_name.pop(bot, ())]
        failures = list(entrant.failures)
        if entrant.bots and not (players or failures):
            failures.append(f"{entrant.bots[0]} loaded, but the run has no matchup for it.")
        found[entrant.path] = Submission(
            as_unicode(name), entrant.path, players, failures, entrant.problem
        )

    def of_file(path: str) -> Submission:
        path = next((each.path for each in manifest.roster if _holds(each, path)), path)
        return found.setdefault(path, Submission(as_unicode(path), path))

    for bot in (bot for players in by_name.values() for bot in players):
        is_pickle = bot.entry.file.endswith(".pickle")  # whose path means nothing to anyone
        of_file(bot.entry.stored_label if is_pickle else bot.entry.file).players.append(bot)
    told = {line for entrant in manifest.roster for line in entrant.failures}
    for name, why in manifest.unloaded.items():
        if why not in told:
            of_file(file_of(name)).failures.append(why)
    return sorted(found.values(), key=lambda each: each.name.casefold())


def _holds(entrant: Entrant, file: str) -> bool:
    return f"{file}/".startswith(f"{entrant.path.rstrip('/')}/")


def _built_in(players: Sequence[Player]) -> list[Submission]:
    games = [player.sides[0].result.matchup.game.name for player in players]
    several = len(set(games)) > 1
    return [
        Submission(f"{as_unicode(game)}: " * several + player.entry.label, "", [player])
        for game, player in zip(games, players, strict=True)
    ]
