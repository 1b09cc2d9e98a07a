"""Prints what `run --dry-run` finds."""

import json
from pathlib import Path

from ...reports.wording.user_text import printable
from ..planning.experiment import Experiment
from ..progress import duration, short_count


def show(experiment: Experiment, jobs: int | None, out: Path | None, form: str) -> None:
    from ..running.dry_runs import forecast
    from ..running.runs import checked_jobs

    cores = checked_jobs(jobs)
    forecasts = forecast(experiment, cores, out)
    if form == "json":
        rows = [
            {
                "game": each.matchup.game.label,
                "strategy": each.matchup.strategy.label,
                "opponent": each.matchup.opponent.label if each.matchup.opponent else None,
                "games": each.games,
                "seconds": each.seconds,
                "bytes": each.bytes,
            }
            for each in forecasts
        ]
        print(json.dumps(rows, indent=2))
        return
    print(f"{'Games':>15}  {'On a core':>10}  {'Disk':>8}  Matchup")
    for each in forecasts:
        time = "unknown" if each.seconds is None else duration(each.seconds)
        size = "unknown" if each.bytes is None else _size(each.bytes)
        print(f"{each.games:>15,}  {time:>10}  {size:>8}  {printable(each.matchup.title)}")
    seconds = sum(each.seconds or 0 for each in forecasts) / cores
    about = "over" if any(each.seconds is None for each in forecasts) else "about"
    print(
        f"\nIn all: {len(forecasts):,} matchup{'s' * (len(forecasts) != 1)} and "
        f"{short_count(sum(each.games for each in forecasts))} games, taking {about} "
        f"{duration(seconds)} with --jobs {cores} and "
        f"{_size(sum(each.bytes or 0 for each in forecasts))} of disk. Nothing was stored."
    )


def _size(size: float) -> str:
    scale, unit = next(
        pair for pair in ((1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (0, "")) if size >= pair[0]
    )
    return f"{size / scale:,.{int(size < 10 * scale)}f} {unit}" if unit else f"{size:.0f} B"
