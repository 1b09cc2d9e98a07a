"""Experiment files, in TOML. docs/experiments.md describes them."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError, unknown
from ...kernels.spec import Spec, parse_count, parse_size, parse_spec
from ...strategies.clock import TimeControl
from .experiment import DEFAULT_MOVE_TIME, JUDGED_GAMES, Contest, Experiment

BUILT_IN = Path(__file__).with_name("bench.toml")
_CONTEST_KEYS = ("game", "strategies", "against", "games", "exact", "judge", "sample")
_TOP_KEYS = ("seed", "record", "think", "clock", "move_time", "memory", "keep_going", "run")


def read_experiment(path: Path) -> Experiment:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    with _at(str(path)):
        _check_keys(document, _TOP_KEYS + _CONTEST_KEYS)
        tables = document.get("run", [{}])
        if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
            raise InputError("run: write each game's table under [[run]], with double brackets.")
        shared = {key: value for key, value in document.items() if key in _CONTEST_KEYS}
        contests = []
        for number, table in enumerate(tables, 1):
            with _at(f"[[run]] {number}" if "run" in document else ""):
                _check_keys(table, _CONTEST_KEYS)
                replaced = {"games", "exact"} if table.keys() & {"games", "exact"} else set()
                inherited = {key: value for key, value in shared.items() if key not in replaced}
                contests.append(_contest(inherited | table, path.parent))
        source = ("bench",) if path == BUILT_IN else ("run", str(path))
        time = TimeControl.of(document.get("think"), document.get("clock"))
        for contest in contests:
            _check_names(contest)
        seed, record = document.get("seed", 0), document.get("record", "outcomes")
        move_time = document.get("move_time", DEFAULT_MOVE_TIME)
        if not isinstance(keep_going := document.get("keep_going", False), bool):
            raise InputError("keep_going: write true or false.")
        memory = parse_size(document.get("memory"), "memory")
        return Experiment(
            tuple(contests), seed, record, source, move_time, keep_going, memory, time=time
        )


@contextmanager
def _at(place: str) -> Iterator[None]:
    """Starts an error's line with where it arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


def _check_keys(table: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise unknown("key", key, known)


def _check_names(contest: Contest) -> None:
    """Tries the first setting of each spec now, so that an error can name its key."""
    from .bot_finder import is_bot
    from .catalog import make_built_in, make_game

    with _at("game"):
        game = make_game(contest.game.setting(0))
    for key, specs in ("strategies", contest.strategies), ("against", contest.against):
        with _at(key):
            for spec in specs:
                if not is_bot(game, spec):
                    make_built_in(game, spec.setting(0), is_timed=True)


def _contest(table: dict[str, Any], folder: Path) -> Contest:
    if not isinstance(table.get("game"), str):
        raise InputError('game: give one spec in quotes, such as game = "hangman(lives=6)".')
    if not isinstance(exact := table.get("exact", False), bool):
        raise InputError("exact: write true or false.")
    if exact and "games" in table:
        raise InputError("games: exact = true sets the number of games itself, so leave it out.")
    if not table.get("strategies"):
        raise InputError('strategies: give at least one, such as strategies = ["random"].')
    judge = table.get("judge", False)
    return Contest(
        game=_specs(table, "game", folder)[0],
        strategies=_specs(table, "strategies", folder),
        against=_specs(table, "against", folder),
        games=parse_count(table["games"], "games") if "games" in table else None,
        exact=exact,
        sample=parse_count(table["sample"], "sample") if "sample" in table else None,
        judged=judge * JUDGED_GAMES if isinstance(judge, bool) else parse_count(judge, "judge"),
    )


def _specs(table: dict[str, Any], key: str, folder: Path) -> tuple[Spec, ...]:
    texts = table.get(key, [])
    texts = [texts] if isinstance(texts, str) else texts
    with _at(key):
        if not (isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
            raise InputError('give a list of specs in quotes, such as ["random"].')
        return tuple(parse_spec(text, folder) for text in texts)
