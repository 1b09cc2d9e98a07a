"""Rebuilds a stored matchup's game and strategies, from the run folder alone."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.games.user_files.file_game import BESIDE
from ...kernels.spec import Spec, parse_spec
from ...reports.folder.manifest import Entry, Matchup
from ...reports.folder.tuning import read_tuning
from ...strategies.bots.user_bot import CODE, UserBot
from ...strategies.clock import TimeControl
from ...strategies.engines.engine import Engine
from ...strategies.strategy import Strategy
from ..playing.lineup import Lineup
from .catalog import find_strategy, game_in_file, make_game
from .experiment import DEFAULT_MOVE_TIME


def restore_lineup(folder: Path, matchup: Matchup) -> Lineup:
    entries = matchup.entries
    for copy in (copy for entry in entries for copy in entry.inputs.values()):
        if not (folder / copy).is_file():
            raise InputError(
                f"{folder / copy} is missing: restore it, or repeat the run's command."
            )
    game = restore_game(matchup.game, folder)
    time = TimeControl(**vars(matchup.time)) if matchup.time else None
    strategies = tuple(_strategy(game, entry, folder, time) for entry in entries[1:])
    for item, entry in zip((game, *strategies), entries, strict=True):
        if item.version != entry.version:
            raise InputError(
                f"{folder} was played with version {entry.version} of {entry.name}, and version "
                f"{item.version} plays other games: use the Playout that made it."
            )
    return Lineup(game, strategies, matchup.mirrored, time, matchup.keeps_moves, matchup.salt)


def as_played(folder: Path, matchup: Matchup, index: int) -> Matchup:
    """With the settings that played this game, if it is one of a tuning's search."""
    if not (matchup.strategy.part and (tuning := read_tuning(folder))):
        return matchup
    own = (each for each in tuning.stretches if each.matchup == matchup.number)
    if not (stretch := next((each for each in own if each.start <= index < each.stop), None)):
        raise InputError(f"The search has not reached game {index}: resume it.")
    players = []
    for choice, values in stretch.sides:
        entry, spec = tuning.choices[choice], parse_spec(tuning.choices[choice].spec)
        text = replace(spec, arguments=spec.arguments | values).text
        players.append(replace(entry, spec=text, label=text, parameters=entry.parameters | values))
    return matchup.with_players([*players, *matchup.players[len(players) :]])


def _strategy(
    game: Game[Any], entry: Entry, folder: Path, time: TimeControl | None
) -> Strategy[Any]:
    copies = {name: (folder / copy).resolve() for name, copy in entry.inputs.items()}
    code = {name.removeprefix(CODE): path for name, path in copies.items() if name.startswith(CODE)}
    if entry.is_engine:
        return Engine(
            title=entry.name,
            code=code,
            arguments={name: copies.get(name, value) for name, value in entry.parameters.items()},
            move_time=entry.move_time or DEFAULT_MOVE_TIME,
            memory=entry.memory,
            time=time,
        )
    if not code:
        return find_strategy(type(game), entry.name)(**entry.parameters | copies)
    given = parse_spec(entry.spec).arguments
    return UserBot(
        title=entry.name,
        attribute=entry.name.rpartition(":")[2],
        code=code,
        arguments={name: copies.get(name, value) for name, value in given.items()},
        defaults={},
        move_time=entry.move_time or DEFAULT_MOVE_TIME,
        memory=entry.memory,
        shape=entry.shape,
        time=time,
    )


def restore_game(entry: Entry, folder: Path) -> Game[Any]:
    """A stored run's game, reading the copies of its files in the run folder."""
    name, arguments = entry.name, entry.parameters | entry.inputs
    if not Spec(name).is_user_code:
        return make_game(Spec(name, arguments, folder=folder))
    beside = [key for key in entry.inputs if key.startswith(BESIDE)]
    code = {key.removeprefix(BESIDE): folder / arguments.pop(key) for key in beside}
    spec = Spec(f"{arguments.pop('source')}:{name.rpartition(':')[2]}", arguments, folder=folder)
    return game_in_file(spec, code or {spec.path.name: spec.path})
