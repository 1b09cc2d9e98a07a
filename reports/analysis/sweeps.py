"""Finds the parameters that a run varies, and lays its results out along them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ..folder.manifest import Entry, as_unicode
from ..statistics.intervals import Estimate
from .best_setting import Best, best_by_rating, best_by_score
from .claims import Claims
from .differences import Field, comparable, is_round_robin
from .results import Result
from .tournament import Tournament

Value: TypeAlias = int | float | str
Role: TypeAlias = Literal["game", "strategy", "opponent"]


@dataclass(frozen=True)
class Point:
    """One setting's result."""

    series: str  # who played, without the swept parameters
    setting: Mapping[str, Value]  # the swept parameters that apply to it
    strength: Estimate
    points: Estimate | None
    seconds_per_move: float | None
    player: Entry


@dataclass(frozen=True)
class Sweep:
    role: Role  # whose parameters it is about
    subject: str  # "mcts against tactical", or "hangman"
    measure: str  # of strength: "Win rate", "Score" or "Rating"
    axes: Mapping[str, tuple[Value, ...]]  # each parameter's values: all numbers, or all text
    own_axes: tuple[str, ...]  # those that belong to `role`
    points: tuple[Point, ...]
    best: Best | None = None  # only a strategy's settings have one
    anchor: Entry | None = None  # of ratings


def player_sweeps(
    fields: Sequence[Field], tournament: Tournament | None, claims: Claims, seed: int
) -> tuple[Sweep, ...]:
    """The sweeps over strategies and opponents within one setting of a game."""
    results = as_asked(result for field in fields for result in field.ranked)
    if tournament and is_round_robin(fields):
        return _rating_sweeps(results, tournament, seed)
    sweeps = []
    opponents = _by_name(each.matchup.opponent for each in results if each.matchup.opponent)
    for name, entries in opponents.items():
        met = [
            each
            for each in results
            if (opponent := each.matchup.opponent) and opponent.name == name
            if not each.is_self_play
        ]
        if len(entries) > 1 and len({each.matchup.key[2] for each in met}) > 1:
            sweeps.append(score_sweep("opponent", entries[0].shown_name, met))
    for field in fields:
        for name, entries in _by_name(each.matchup.strategy for each in field.ranked).items():
            if len(entries) > 1:
                family = [each for each in field.ranked if each.matchup.strategy.name == name]
                against = f" against {field.opponent.label}" if field.opponent else ""
                subject = entries[0].shown_name + against
                best = best_by_score(family, field.differences, claims, seed)
                sweeps.append(score_sweep("strategy", subject, as_asked(family), best))
    return tuple(sweep for sweep in sweeps if len(sweep.points) > 1)


def setting_text(setting: Mapping[str, Value]) -> str:
    return ", ".join(f"{name}={_value_text(value)}" for name, value in setting.items())


def _value_text(value: Value) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def score_sweep(
    role: Role, subject: str, results: Sequence[Result], best: Best | None = None
) -> Sweep:
    matchups = [each.matchup for each in results]
    sides: dict[Role, dict[str, _Family]] = {
        "game": _families(each.game for each in matchups),
        "strategy": _families(each.strategy for each in matchups),
        "opponent": _families(each.opponent for each in matchups if each.opponent),
    }
    axes: dict[str, tuple[Value, ...]] = {}
    axis_names: dict[tuple[Role, str, str], str] = {}
    for side in sorted(sides, key=lambda side: side != role):
        for name, family in sides[side].items():
            for parameter, values in family.axes.items():
                owner = "opponent " * (side == "opponent") + f"{family.shown_name} "
                axis = parameter if side == role != "opponent" else owner + parameter
                axis_names[side, name, parameter], axes[axis] = axis, values
    own_axes = tuple(axis for (side, _, _), axis in axis_names.items() if side == role)

    points = []
    for result in comparable(results):
        assert result.score
        setting, names = {}, []
        for side, families in sides.items():
            if entry := getattr(result.matchup, side):
                family = families[entry.name]
                for parameter, value in family.setting(entry).items():
                    setting[axis_names[side, entry.name, parameter]] = value
                if side != "game":
                    names.append(entry.shown_name if family.axes else entry.label)
        setting = {axis: setting[axis] for axis in axes if axis in setting}
        pace, player = result.seconds_per_move, result.matchup.strategy
        series = as_unicode(" vs ".join(names))
        points.append(Point(series, setting, result.score, result.points, pace, player))
    has_draws = any(each.draws or each.matchup.opponent for each in results)
    measure = "Score" if has_draws else "Win rate"
    return Sweep(role, subject, measure, axes, own_axes, tuple(points), best)


def _rating_sweeps(
    results: Sequence[Result], tournament: Tournament, seed: int
) -> tuple[Sweep, ...]:
    entries = []
    paces: dict[str, list[float]] = defaultdict(list)
    for result in results:
        for entry, pace in (
            (result.matchup.strategy, result.seconds_per_move),
            (result.matchup.opponent, result.opponent_seconds_per_move),
        ):
            if entry:
                entries.append(entry)
                paces[entry.key] += [pace] if pace else []
    ratings = {each.player.key: each.elo for each in tournament.ratings if each.is_known}
    sweeps = []
    for name, family in _families(entries).items():
        series = family.shown_name
        points = tuple(
            Point(series, family.setting(entry), ratings[key], None, _mean(paces[key]), entry)
            for entry in family.entries
            if (key := entry.key) in ratings
        )
        if len(points) > 1:
            best = best_by_rating(name, tournament, seed)
            axes, anchor = family.axes, tournament.ratings[tournament.anchor].player
            sweeps.append(
                Sweep("strategy", series, "Rating", axes, tuple(axes), points, best, anchor)
            )
    return tuple(sweeps)


class _Family:
    """Entries of one name, and the parameters in which they differ."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.shown_name = as_unicode(entries[0].shown_name)
        self.axes: dict[str, tuple[Value, ...]] = {}
        self._numeric: set[str] = set()
        names = dict.fromkeys(name for entry in entries for name in entry.parameters)
        for name in names:
            if all(type(entry.parameters.get(name)) in (int, float) for entry in entries):
                self._numeric.add(name)
            values = list(dict.fromkeys(self._value(entry, name) for entry in entries))
            if len(values) > 1:
                self.axes[name] = tuple(sorted(values) if name in self._numeric else values)

    def setting(self, entry: Entry) -> dict[str, Value]:
        return {name: self._value(entry, name) for name in self.axes}

    def _value(self, entry: Entry, name: str) -> Value:
        value: Value = entry.parameters.get(name, "(default)")
        if name in self._numeric:
            return value
        return json.dumps(value) if isinstance(value, dict) else as_unicode(str(value))


def _families(entries: Iterable[Entry]) -> dict[str, _Family]:
    return {name: _Family(each) for name, each in _by_name(entries).items()}


def _by_name(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    named: dict[str, dict[str, Entry]] = defaultdict(dict)
    for entry in entries:
        named[entry.name].setdefault(entry.key, entry)
    return {name: list(each.values()) for name, each in named.items()}


def as_asked(results: Iterable[Result]) -> list[Result]:
    """As they were asked for, which is the order of values that are not numbers."""
    return sorted(results, key=lambda result: result.matchup.number)


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
