"""What people call users' bots: `alice`, where the folder stores `class/alice/bot.py:move`."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from .manifest import Entrant, Entry, Manifest, as_unicode

_ARGUMENT = re.compile(r"""(\w+)=(?:"[^"]*"|'(?:[^'\\]|\\.)*'|[^,)]*)""")
_HOW_IT_RUNS = "command", "protocol", "files", "log"


@dataclass(frozen=True)
class _Shortened(Entry):
    short_name: str = ""

    @property
    def shown_name(self) -> str:
        return self.short_name

    @property
    def stored_label(self) -> str:
        return as_unicode(self.spec)


def with_short_labels(manifest: Manifest) -> Manifest:
    """For showing, never for storing. A label that the user gave stays."""
    players = [player for matchup in manifest.matchups for player in matchup.players]
    if not (bots := {player.name: player for player in players if _is_unlabelled_bot(player)}):
        return manifest
    homes = {name: entrant for entrant in manifest.roster for name in entrant.bots}
    choices = {name: _choices(bot, homes.get(name)) for name, bot in bots.items()}
    games = {each.game.parameters.get("source") for each in manifest.matchups}
    for name, bot in bots.items():
        if bot.file in games:  # the file's name would be the game's
            choices[name] = [name.rpartition(":")[2], PurePosixPath(name).name, name]
    claims = Counter(choice for each in choices.values() for choice in {*each})
    for player in players:
        if not _is_unlabelled_bot(player):
            claims.update((player.label.partition("(")[0], player.label))
    claims.update(_without_suffix(each.name) for each in manifest.roster if not each.bots)
    names = {
        name: next((choice for choice in each if claims[choice] == 1), name)
        for name, each in choices.items()
    }

    namesakes: dict[str, dict[str, Entry]] = defaultdict(dict)
    for player in players:
        namesakes[player.name][player.key] = player

    def shortened(entry: Entry) -> Entry:
        if not _is_unlabelled_bot(entry):
            return entry
        name = as_unicode(names[entry.name])
        label = name + as_unicode(_arguments(entry, namesakes[entry.name]))
        return _Shortened(**vars(replace(entry, label=label)), short_name=name)

    matchups = (each.with_players([*map(shortened, each.players)]) for each in manifest.matchups)
    return replace(manifest, matchups=tuple(matchups))


def _arguments(bot: Entry, namesakes: dict[str, Entry]) -> str:
    """How an engine is run is left out, unless that tells it from another."""
    if not bot.is_engine:
        return bot.arguments_text

    def tells(name: str) -> bool:
        own = bot.parameters.get(name)
        return any(each.parameters.get(name) != own for each in namesakes.values())

    given = _ARGUMENT.finditer(bot.arguments_text)
    kept = [each[0] for each in given if each[1] not in _HOW_IT_RUNS or tells(each[1])]
    return f"({', '.join(kept)})" if kept else ""


def _is_unlabelled_bot(entry: Entry) -> bool:
    return entry.is_bot and entry.label == as_unicode(entry.spec)


def _choices(bot: Entry, home: Entrant | None) -> list[str]:
    """Shortest first. A bot takes the first that nobody else could."""
    file, function = PurePosixPath(bot.file.replace("\\", "/")), bot.name[len(bot.file) :]
    if home is None:
        folder = file.parent.name.strip(".")
        near = [folder, f"{folder}/{file.stem}"] if folder else []
        places = [file.stem, file.name, *near]
    elif file.name == home.name:
        places = [file.stem, file.name]
    else:
        places = [home.name, f"{home.name}/{file.stem}"]
    far = [_without_suffix(home.path)] if home else []
    return [*places, *far, *(place + function for place in places), bot.file, bot.name]


def _without_suffix(name: str) -> str:
    return name.removesuffix(".py").removesuffix(".ipynb")
