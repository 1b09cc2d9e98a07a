"""What a sweep shows, in sentences."""

import re
from collections import defaultdict

from ..analysis.best_setting import Rematch
from ..analysis.sweeps import Point, Sweep, setting_text
from ..folder.manifest import DEFAULT_MOVE_TIME, Entry
from .digits import counted, number, percent
from .shell import shell_line

_SEEDS = 2**63
MOST_NAMED = 5  # settings in a sentence, or sentences on one sweep


def sweep_sentences(sweep: Sweep) -> list[str]:
    return _best_setting(sweep) if sweep.role == "strategy" else _spans(sweep)


def is_command(sentence: str) -> bool:
    """Such a line is for copying, and must not be wrapped."""
    return sentence.startswith("playout run ")


def shown(sweep: Sweep, point: Point) -> str:
    if sweep.anchor and sweep.anchor.key == point.player.key:
        return "0 Elo (the anchor)"
    strength = point.strength
    return str(number(strength, " Elo", "+") if sweep.measure == "Rating" else percent(strength))


def _best_setting(sweep: Sweep) -> list[str]:
    if not (best := sweep.best):
        return [f"No setting of {sweep.subject} can be called best: the same few games repeat."]
    by_key = {point.player.key: point for point in sweep.points}
    winner, others = by_key[best.player.key], len(sweep.points) - 1
    sentences = [
        f"Of {len(sweep.points):,} settings of {sweep.subject}, the best "
        f"{sweep.measure.lower()} is at {setting_text(winner.setting)}: "
        f"{shown(sweep, winner)}."
    ]
    how = "on the same deals, allowing for the number of comparisons"
    if best.rivals:
        named = [setting_text(by_key[each.key].setting) for each in best.rivals[:MOST_NAMED]]
        if more := len(best.rivals) - len(named):
            named.append(f"and {more:,} more")
        count = counted(len(best.rivals), "setting")
        if best.rematch:
            sentences.append(f"{count} cannot be told from it ({how}): {'; '.join(named)}.")
        else:
            sentences.append(f"It is exactly level with {count}: {'; '.join(named)}.")
    else:
        rest = {1: "the other", 2: "both others"}.get(others, f"all {others:,} others")
        sentences[0] += f" It is clearly ahead of {rest}{f' ({how})' if best.rematch else ''}."
    if best.rematch:
        sentences += [
            f"A winner's {sweep.measure.lower()} is biased upward, since luck helped to pick it. "
            "Confirm it on fresh deals:",
            _command(best.rematch),
        ]
    return sentences


def _spans(sweep: Sweep) -> list[str]:
    """How far each strategy's result moves. An easier game or opponent is not a better one."""
    by_series: dict[str, list[Point]] = defaultdict(list)
    for point in sweep.points:
        by_series[point.series].append(point)
    sentences = []
    for series, points in by_series.items():
        if len(points) < 2:
            continue
        low, *_, high = sorted(points, key=lambda point: point.strength.value)
        lead_in = f"Over {len(points):,} matchups, the {sweep.measure.lower()} of {series}"
        if low.strength.value == high.strength.value:
            sentences.append(f"{lead_in} stays at {shown(sweep, low)}.")
        else:
            sentences.append(
                f"{lead_in} runs from {shown(sweep, low)} at {setting_text(low.setting)} "
                f"to {shown(sweep, high)} at {setting_text(high.setting)}."
            )
    if len(sentences) > MOST_NAMED:
        return [*sentences[:MOST_NAMED], "The table has the other strategies."]
    return sentences


def _command(rematch: Rematch) -> str:
    like, players, against, seed = rematch
    words = ["playout", "run", _spec(like.game), *map(_spec, players)]
    for opponent in against:
        words += ["--against", _spec(opponent)]
    words += ["--exact"] if like.exact else ["--games", str(like.games)]
    words += like.time.option if like.time else []
    words += _limits([*players, *against])
    return shell_line([*words, "--seed", str((seed + 1) % _SEEDS)])


def _limits(players: list[Entry]) -> list[str]:
    """Those of its bots, since they decide who forfeits."""
    seconds = max(each.move_time or 0 for each in players)
    words = ["--move-time", f"{seconds:g}"] if seconds not in (0, DEFAULT_MOVE_TIME) else []
    memory = max(each.memory or 0 for each in players)
    return [*words, "--memory", f"{memory // 10**6}MB"] if memory else words


def _spec(entry: Entry) -> str:
    """With each file's path as it was found: an experiment file's paths start at that file."""
    spec = entry.spec
    for name in entry.inputs:
        path = entry.parameters.get(name)
        written = re.search(rf'[( ]{re.escape(name)}="([^"]*)"', spec)
        if written and isinstance(path, str) and '"' not in path:
            spec = spec[: written.start(1)] + path + spec[written.end(1) :]
    return spec
