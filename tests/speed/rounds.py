"""Running one row: its sides take turns, and every result is checked."""

import json
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from subprocess import CalledProcessError

from measuring import measure
from row import WrongResult

PEER = "peer"  # stands for a source in the keys of a row's measurements
REFUSED = 2  # Playout's exit code for a command that it does not understand


def measure_row(row, sources, rounds):
    """Each round's measurement, by (a source or PEER, a command's title)."""
    now, *earlier = sources
    with tempfile.TemporaryDirectory(dir=now.folder.parent) as scratch:
        homes = {source: Path(scratch, source.folder.name) for source in sources}
        sides = [*((PEER, [peer]) for peer in row.peers), *((s, row.steps) for s in sources)]
        _prepare(row, now, homes[now], [*row.steps, *row.peers])
        for source in earlier:
            try:
                _prepare(row, source, homes[source], row.steps)
            except CalledProcessError as error:
                if error.returncode != REFUSED:
                    raise
                print(f"{row.name}: {source.name} refuses: {error.stderr.strip()}", file=sys.stderr)
                sides.remove((source, row.steps))
        taken = defaultdict(list)
        for _ in range(rounds):
            for side, commands in sides:
                source = now if side is PEER else side
                for command, measurement in _round(row, source, homes[source], commands):
                    taken[side, command.title].append(measurement)
            sides.reverse()
    _check_agreement(row, taken, now)
    return dict(taken)


def _prepare(row, source, home, commands):
    cache = home / "cache" if row.own_cache else source.cache
    home.mkdir()
    cache.mkdir(exist_ok=True)
    warm_ups = [] if row.own_cache else [c.warm_up for c in commands if c.warm_up]
    for folder, each in (home, row.prepare), (home / "warm-up", warm_ups):
        folder.mkdir(exist_ok=True)
        for arguments in each:
            measure(arguments, folder, source.environment(cache), cores=row.cores)


def _round(row, source, home, commands):
    with tempfile.TemporaryDirectory(dir=home) as name:
        folder = Path(name)
        cache = shutil.copytree(home / "cache", folder / "cache") if row.own_cache else source.cache
        seconds = {"": 0}
        for command in commands:
            options = {"cores": row.cores, "copies": command.copies, "stdin": command.stdin}
            measurement = measure(command.arguments, folder, source.environment(cache), **options)
            seconds[command.title] = own = measurement.seconds - seconds[command.beyond]
            measurement = measurement._replace(seconds=own / command.times)
            label = f"{row.name} ({source.name}): {command.title}"
            print(f"{label}: {measurement.seconds:.2f} s", file=sys.stderr)
            try:
                for output in measurement.outputs if command.check else ():
                    command.check(json.loads(output))
            except (WrongResult, json.JSONDecodeError) as error:
                raise WrongResult(f"{label}: {error}") from None
            yield command, measurement


def _check_agreement(row, taken, now):
    def value(side, command, key):
        return json.loads(taken[side, command.title][0].outputs[0])[0][key]

    for key in row.agree:
        for peer in row.peers:
            ours, theirs = value(now, row.steps[0], key), value(PEER, peer, key)
            if ours != theirs:
                raise WrongResult(f"{row.name}: {key} is {ours}, but {theirs} for {peer.title}")
