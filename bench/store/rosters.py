"""Keeps a folder's roster right when another command adds to it."""

from dataclasses import replace

from ...reports.folder.manifest import Entrant, Manifest
from ..planning.roll import Roll
from .places import Places


def with_roll(manifest: Manifest, roll: Roll, asked: set[str], places: Places) -> Manifest:
    """`manifest` has the new matchups and the old roster. `asked` has the command's bots.

    What the command has looked at again is as it found it, and the rest stays.
    """
    players = (entry for matchup in manifest.matchups for entry in matchup.players)
    playing = dict.fromkeys(entry.name for entry in players if entry.is_bot)
    tried = {places.bot(name) for name in (*asked, *roll.unloaded)}
    tried |= {(file, "") for file, _ in tried}
    settled = {
        name: why
        for name, why in manifest.unloaded.items()
        if places.is_searched(name) or places.bot(name) in tried
    }
    unloaded = {name: why for name, why in manifest.unloaded.items() if name not in settled}

    entrants = {places.of(each.path): each for each in roll.entrants.values()}
    listed = {place.parent for place in entrants}
    for old in manifest.roster:
        place, bots = places.of(old.path), tuple(name for name in old.bots if name in playing)
        if new := entrants.get(place):
            entrants[place] = _with_bots(new, bots)
        elif place.parent not in listed:
            failures = tuple(line for line in old.failures if line not in settled.values())
            entrants[place] = replace(old, bots=bots, failures=failures)
        elif bots := tuple(name for name in bots if name not in asked):  # it has left the folder
            entrants[place] = Entrant(old.name, old.path, bots)

    entered = {name for entrant in entrants.values() for name in entrant.bots}
    for name in playing:
        file = places.of(name)
        home = next((each for each in (file, *file.parents) if each in entrants), None)
        if home and name not in entered:
            entrants[home] = _with_bots(entrants[home], (name,))
    return replace(manifest, unloaded=unloaded | roll.unloaded, roster=tuple(entrants.values()))


def _with_bots(entrant: Entrant, more: tuple[str, ...]) -> Entrant:
    bots = tuple(dict.fromkeys((*entrant.bots, *more)))
    return replace(entrant, bots=bots, problem=None if bots else entrant.problem)
