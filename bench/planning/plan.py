"""From an experiment to its matchups: sweeps expanded, strategies paired, settings checked."""

import bisect
import hashlib
import itertools
import math
import random
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.games.custom.custom_game import CustomGame
from ...kernels.games.objects.object_game import ObjectGame
from ...kernels.games.user_files.file_game import BESIDE
from ...kernels.parameters import Configurable
from ...kernels.spec import Spec
from ...reports.folder.manifest import Entry, Matchup, as_unicode
from ...strategies.bots.user_bot import CODE, UserBot
from ...strategies.engines.engine import Engine
from ...strategies.strategy import Strategy
from ..playing.lineup import Lineup
from ..progress import warn
from .bot_finder import BotFinder, introduce_bots, is_bot
from .catalog import make_built_in, make_game
from .experiment import DEFAULT_GAMES, Contest, Experiment
from .roll import Roll

MOST_MATCHUPS = 20_000
_ROUNDS = 5  # a round robin with more matchups a strategy than this gets a hint


@dataclass(frozen=True)
class Planned:
    matchup: Matchup  # its number and traits are the run folder's to give
    lineup: Lineup
    judged: int = 0  # games

    def with_luck(self, mirrored: bool) -> "Planned":
        matchup = replace(self.matchup, mirrored=mirrored)
        return replace(self, matchup=matchup, lineup=replace(self.lineup, mirrored=mirrored))


def plan(experiment: Experiment, roll: Roll | None = None) -> list[Planned]:
    """With `keep_going`, bots that fail to load are listed in `roll`."""
    roll = roll or Roll()
    limits = experiment.guard_time, experiment.memory
    with BotFinder(*limits, roll, experiment.keep_going, experiment.time) as finder:
        wholes = [c for asked in experiment.contests if (c := _with_bots(asked, finder))]
    if not wholes:
        raise InputError(f"Nothing is left to play. {next(iter(roll.unloaded.values()))}")
    _check_size(sum(min(whole.sample or math.inf, _size(whole)) for whole in wholes))
    contests = [part for whole in wholes for part in _sampled(whole, experiment.seed)]
    _check_size(sum(map(_size, contests)))
    planned: dict[Any, Planned] = {}
    for contest in contests:
        entrants = sum(spec.size for spec in contest.strategies)
        if not contest.against and _size(contest) > contest.game.size * entrants * _ROUNDS:
            warn(
                f"A round robin of {entrants:,} strategies is {_size(contest):,} matchups; with "
                f"--against and one opponent it would be {contest.game.size * entrants:,}."
            )
        for game_spec in contest.game.settings():
            for pair in _pair_up(experiment, contest, game_spec, finder):
                key, (one, *rest) = pair.matchup.key, pair.matchup.players
                are_alike = any(x.name == one.name and x.key != one.key for x in rest)
                item = pair.with_luck(bool(rest) and (experiment.mirrored or are_alike))
                planned[key] = _both(planned[key], item) if key in planned else item
    return list(planned.values())


def introduce(planned: list[Planned]) -> None:
    """Says how each of users' bots is read."""
    entries = (entry for item in planned for entry in item.matchup.entries)
    labels = {entry.name: entry.label for entry in entries if ".pickle:" in entry.name}
    introduce_bots((each for item in planned for each in item.lineup.strategies), labels)


def _both(first: Planned, again: Planned) -> Planned:
    """A matchup that is asked for twice is played once, with the larger counts."""
    if first.matchup.exact != again.matchup.exact:
        raise InputError(f"{again.matchup.title} is asked for with and without exact: keep one.")
    matchup = replace(first.matchup, games=max(first.matchup.games, again.matchup.games))
    return replace(first, matchup=matchup, judged=max(first.judged, again.judged))


def _with_bots(contest: Contest, finder: BotFinder) -> Contest | None:
    """With each file or folder replaced by its bots. None if too few of them load."""
    game = make_game(contest.game.setting(0))
    strategies, against = (
        tuple(
            bot
            for spec in specs
            for bot in (finder.find(game, spec) if is_bot(game, spec) else [spec])
        )
        for specs in (contest.strategies, contest.against)
    )
    if not strategies or (contest.against and not against):
        return None
    return replace(contest, strategies=strategies, against=against)


def _check_size(size: float) -> None:
    if size > MOST_MATCHUPS:
        raise InputError(
            f"This is {size:,} matchups, and the limit is {MOST_MATCHUPS:,}: sweep fewer values, "
            "draw some with --sample, or use --against in place of a round robin."
        )


def _size(contest: Contest) -> int:
    strategies = sum(spec.size for spec in contest.strategies)
    if contest.against:
        return contest.game.size * strategies * sum(spec.size for spec in contest.against)
    if make_game(contest.game.setting(0)).players == 1:
        return contest.game.size * strategies
    return contest.game.size * max(strategies * (strategies - 1) // 2, 1)


def _sampled(contest: Contest, seed: int) -> list[Contest]:
    """A contest for each drawn setting of the game, with its drawn strategies and the unswept.

    A larger sample starts with the draws of a smaller one, so a run can be extended.
    """
    swept = [spec for spec in contest.strategies if spec.sweeps]
    ends = list(itertools.accumulate(spec.size for spec in swept)) or [1]
    if not contest.sample or contest.sample >= contest.game.size * ends[-1]:
        return [contest]
    chance, drawn = random.Random(seed), set[int]()
    while len(drawn) < contest.sample:
        drawn.add(chance.randrange(contest.game.size * ends[-1]))
    contests = []
    for game, points in itertools.groupby(sorted(drawn), lambda point: point // ends[-1]):
        strategies = []
        for place in (point % ends[-1] for point in points if swept):
            which = bisect.bisect(ends, place)
            strategies.append(swept[which].setting(place - ends[which] + swept[which].size))
        strategies += [spec for spec in contest.strategies if not spec.sweeps]
        contests.append(
            replace(contest, game=contest.game.setting(game), strategies=tuple(strategies))
        )
    return contests


def _pair_up(
    experiment: Experiment, contest: Contest, game_spec: Spec, finder: BotFinder
) -> list[Planned]:
    game = make_game(game_spec)

    def entrants(specs: tuple[Spec, ...]) -> list[tuple[Entry, Strategy[Any]]]:
        settings = [setting for spec in specs for setting in spec.settings()]
        made = [
            finder.bot(game, s)
            if is_bot(game, s)
            else make_built_in(game, s, bool(experiment.time))
            for s in settings
        ]
        return list(zip(map(describe, made, settings), made, strict=True))

    strategies, opponents = entrants(contest.strategies), entrants(contest.against)
    sides: list[tuple[tuple[Entry, Strategy[Any]], ...]]
    if game.players == 1:
        if opponents:
            raise InputError(f"{game.name} is a solo game: leave out --against.")
        sides = [(strategy,) for strategy in strategies]
    elif opponents:
        sides = list(itertools.product(strategies, opponents))
    else:
        sides = list(itertools.combinations(strategies, 2)) or [(strategies[0], strategies[0])]
    if contest.judged and isinstance(game, ObjectGame):
        raise game.needs_rules("--judge")
    if contest.judged and not game.has_solver:
        raise InputError(f"{game.name} has no solver to judge its moves: leave out --judge.")
    if contest.judged and isinstance(game, BoardGame):
        game.board.refuse_steal("The solver, which --judge needs,")
    if contest.judged and isinstance(game, CustomGame):
        from ...kernels.solver.state_graph import graph_for

        graph_for(game, "--judge").try_first_deals()
    entry, games = describe(game, game_spec), _games(contest, game)
    planned = []
    for (one, strategy), *rest in sides:
        lineup = Lineup(game, (strategy, *(each for _, each in rest)), time=experiment.time)
        lineup = replace(lineup, keeps_moves=not lineup.is_repeatable)
        matchup = Matchup(0, entry, one, rest[0][0] if rest else None, games, contest.exact)
        matchup = replace(matchup, time=experiment.stored_time, keeps_moves=lineup.keeps_moves)
        planned.append(Planned(matchup, lineup, min(contest.judged + contest.judged % 2, games)))
    return planned


def _games(contest: Contest, game: Game[Any]) -> int:
    if not contest.exact:
        return -(-(contest.games or DEFAULT_GAMES) // game.players) * game.players
    if (deals := game.exact_games()) is None:
        raise InputError(f"{game.name} {game.why_not_exact()}.")
    return deals * game.players


def describe(item: Configurable, spec: Spec) -> Entry:
    """A game or strategy as the manifest keeps it."""
    settings, files = item.settings(), item.files()
    inputs = {name: _stored_name(f"{item.name}: {name}", path) for name, path in files.items()}
    if code := [name for name in inputs if name.startswith((CODE, BESIDE))]:
        together = hashlib.sha256(repr([(n, inputs[n]) for n in code]).encode()).hexdigest()[:16]
        inputs |= {name: f"inputs/{together}/{name.partition('/')[2]}" for name in code}
    return Entry(
        name=item.name,
        spec=spec.text,
        label=as_unicode(spec.label or spec.text),
        parameters=settings
        | {name: path.as_posix() for name, path in files.items() if name not in code},
        version=item.version,
        inputs=inputs,
        deterministic=isinstance(item, Strategy) and item.deterministic,
        move_time=item.move_time if isinstance(item, UserBot) else None,
        memory=item.memory if isinstance(item, UserBot) else None,
        shape=item.shape if isinstance(item, UserBot) else None,
        reading=getattr(item, "remark", "").removeprefix("is read as "),
        cautions=tuple(f"It {each}." for each in getattr(item, "cautions", ())),
        installed=item.installed if isinstance(item, Engine) else {},
    )


def _stored_name(what: str, path: Path) -> str:
    """Where the run folder keeps its copy of an input file."""
    try:
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "not a plain file"
            raise InputError(f"{what}: {path} is {kind}: give the path of a file.")
        status = path.stat()
        return f"inputs/{_hash(path.resolve(), status.st_mtime_ns, status.st_size)}/{path.name}"
    except OSError as error:
        raise InputError(
            f"{what}: cannot read {path} ({error.strerror}): check the path."
        ) from None


@lru_cache(maxsize=1024)
def _hash(path: Path, *_stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
