"""An experiment: what to play, as the user asked for it."""

from dataclasses import dataclass
from typing import Any

from ...kernels.errors import InputError, unknown
from ...kernels.spec import Spec, size_text
from ...reports.folder.manifest import DEFAULT_MOVE_TIME as DEFAULT_MOVE_TIME
from ...reports.folder.manifest import Time
from ...reports.wording.shell import shell_line
from ...strategies.clock import TimeControl

DEFAULT_GAMES = 10_000
JUDGED_GAMES = 100
MOST_JUDGED_GAMES = 1_000_000
MOST_SEED = 2**63 - 1
RECORD_LEVELS = ("outcomes", "boards", "moves")


@dataclass(frozen=True)
class Contest:
    """One game spec and the strategies that play it."""

    game: Spec
    strategies: tuple[Spec, ...]
    against: tuple[Spec, ...] = ()
    games: int | None = None  # a matchup
    exact: bool = False
    judged: int = 0  # how many of each matchup's games the solver grades
    sample: int | None = None  # how many settings to draw from the sweeps

    def __post_init__(self) -> None:
        for spec in self.game, *self.strategies, *self.against:
            spec.refuse_ranges()
        if self.judged > MOST_JUDGED_GAMES:
            raise InputError(f"Up to {MOST_JUDGED_GAMES:,} games can be judged: ask for fewer.")
        if self.exact and self.games is not None:
            raise InputError("--exact sets the number of games itself: leave out --games.")
        if not self.strategies:
            listing = shell_line(["playout", "list", self.game.name])
            raise InputError(f"Name at least one strategy: `{listing}` has them.")


@dataclass(frozen=True)
class Experiment:
    contests: tuple[Contest, ...]
    seed: int = 0
    record: str = "outcomes"
    source: tuple[str, ...] = ()  # the arguments that name its file, if it came from one
    move_time: float = DEFAULT_MOVE_TIME
    keep_going: bool = False  # past a bot that fails to load
    memory: int | None = None  # bytes, for each bot
    replace: bool = False  # play a changed bot's matchups again
    mirrored: bool = False  # every matchup's luck, not only between settings of one strategy
    time: TimeControl | None = None

    def __post_init__(self) -> None:
        check_seed(self.seed)
        check_move_time(self.move_time)
        if self.time and (self.time.think or 0) >= self.guard_time:
            raise InputError("--move-time guards against hangs: make it longer than --think.")
        if self.record not in RECORD_LEVELS:
            raise unknown("record level", str(self.record), RECORD_LEVELS)

    @property
    def entrants(self) -> list[Spec]:
        return [spec for each in self.contests for spec in (*each.strategies, *each.against)]

    @property
    def guard_time(self) -> float:
        """`move_time`, whose default gives way to a long time control."""
        if self.time is None or self.move_time != DEFAULT_MOVE_TIME:
            return self.move_time
        return max(self.move_time, 2 * (self.time.first + self.time.increment))

    @property
    def stored_time(self) -> Time | None:
        return Time(**vars(self.time)) if self.time else None

    @property
    def command(self) -> str:
        """The command that plays it."""
        words = ["playout", *(self.source or _arguments(self.contests[0]))]
        words += ["--seed", str(self.seed)]
        words += ["--record", self.record] if self.record != "outcomes" else []
        if self.move_time != DEFAULT_MOVE_TIME:
            words += ["--move-time", f"{self.move_time:g}"]
        words += self.stored_time.option if self.stored_time else []
        words += ["--memory", size_text(self.memory)] if self.memory else []
        return shell_line(words + ["--keep-going"] * self.keep_going)


def check_seed(seed: Any) -> None:
    if type(seed) is not int or not 0 <= seed <= MOST_SEED:
        raise InputError(f"The seed must be a whole number from 0 to 2^63 - 1, not {seed!r}.")


def check_move_time(seconds: Any) -> None:
    if type(seconds) not in (int, float) or not 0 < seconds < 1e9:
        raise InputError(f"--move-time must be seconds, above 0, not {seconds!r}.")


def _arguments(contest: Contest) -> list[str]:
    def written(spec: Spec) -> str:
        return f"{spec.label}={spec.text}" if spec.label else spec.text

    words = ["run", written(contest.game), *map(written, contest.strategies)]
    for opponent in contest.against:
        words += ["--against", written(opponent)]
    if contest.sample:
        words += ["--sample", str(contest.sample)]
    if contest.judged:
        words += (
            ["--judge"] if contest.judged == JUDGED_GAMES else [f"--judge-games={contest.judged}"]
        )
    return words + (
        ["--exact"] if contest.exact else ["--games", f"{contest.games or DEFAULT_GAMES}"]
    )
