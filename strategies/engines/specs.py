"""From a spec to an engine: `engine(command=...)`, a program's path, or an `engine.txt`."""

import ast
import math
import os
import re
import shlex
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.parameters import declared_parameters, user_path
from ...kernels.spec import Spec, parse_spec
from ..worlds.source_file import SUFFIXES
from .commands import is_binary, is_script, read_command
from .engine import OURS, Engine, find_protocol, protocol_names

NAME = "engine"
SPEC_FILE = "engine.txt"  # holds a spec, whose paths start beside it
_EXAMPLE = 'engine(command="./bot")'
_READS = re.compile(rb"\bstdin\b|\binput\(|\bfileinput\b")
_SPEAKS = re.compile(rb"""["'](ready|ugiok)(\\n)?["']|\b(bestmove|place_disc) """)


def is_engine(spec: Spec) -> bool:
    """Of a spec that names no built-in strategy. Python in a file of any name is still a bot."""
    if spec.name == NAME and (spec.arguments or not os.path.exists(spec.path)):  # noqa: PTH110
        return "command" in spec.arguments or not spec.path.is_dir()
    path = spec.path
    if path.suffix == ".py" and "protocol" in spec.arguments and not spec.attribute:
        is_known = spec.setting(0).arguments["protocol"] in protocol_names()
        return os.path.isfile(path) and (is_known or _runs_itself(path))  # noqa: PTH113
    if path.suffix in (*SUFFIXES, ".pickle") or not os.path.isfile(path):  # noqa: PTH113
        return False
    if path.name == SPEC_FILE or is_binary(path) or _runs_itself(path):
        return True
    with suppress(OSError, SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        return not any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in nodes)
    return True


def engine_hint(spec: Spec) -> str:
    """For a Python file that failed as a bot, if it looks like an engine."""
    if spec.path.suffix != ".py" or spec.attribute:
        return ""
    try:
        code = spec.path.read_bytes()
    except OSError:
        return ""
    runs = _runs_itself(spec.path)
    if not (_READS.search(code) and (runs or _SPEAKS.search(code))):
        return ""
    command = shlex.join([spec.name] if runs else ["python3", spec.name])
    return f"If it is an engine, write {shlex.quote(Spec(NAME, {'command': command}).text)}."


def _runs_itself(path: Path) -> bool:
    return is_script(path) and os.access(path, os.X_OK)


def make_engine(spec: Spec, **limits: Any) -> Engine:
    """For one setting. `limits` are further fields of a `UserBot`."""
    given, folder, first = dict(spec.arguments), spec.folder, list[Path]()
    is_file = spec.name != NAME or not given
    if is_file and spec.path.name == SPEC_FILE:
        given, folder, first = _in_file(spec).arguments | given, spec.path.parent, [spec.path]
    elif is_file and spec.path.is_file():
        if "command" in given:
            raise InputError(f"{spec.name} is the command: leave that out, or write {_EXAMPLE}.")
        given["command"] = spec.name if spec.is_user_code else f"./{spec.name}"
    _check(spec, given)
    log, kind = given.pop("log", False), find_protocol(given.setdefault("protocol", "lines"))
    command = read_command(given["command"], folder, given.get("files", ""), first)
    for name in given.keys() - {*OURS, *declared_parameters(kind)}:
        if isinstance(given[name], str) and os.path.isfile(path := folder / user_path(given[name])):  # noqa: PTH113
            given[name] = path
    return Engine(
        title=spec.name if is_file else command.main,
        code=command.files,
        installed=command.installed,
        arguments=given | {"command": command.text},
        log=_log_file(folder / user_path(log)) if isinstance(log, str) else bool(log),
        users_folder=Path.cwd(),
        **limits,
    )


def title_of(spec: Spec) -> str:
    """For one setting, which may be faulty."""
    with suppress(InputError):
        return make_engine(spec, move_time=0).title
    return spec.text if spec.name == NAME else spec.name


def by_command(spec: Spec) -> list[Spec]:
    """One for each program and protocol of a sweep. Their options are still swept."""
    swept = {name: spec.arguments[name] for name in spec.sweeps if name in OURS}
    return [
        replace(one, arguments=spec.arguments | one.arguments)
        for one in replace(spec, arguments=swept).settings()
    ]


def _in_file(spec: Spec) -> Spec:
    try:
        written = parse_spec(spec.path.read_text("utf-8-sig", "replace"), spec.path.parent)
    except OSError as error:
        raise InputError(f"Cannot read {spec.name} ({error.strerror}): mend that.") from None
    except InputError:
        written = Spec("")
    if written.name != NAME or written.sweeps:
        raise InputError(f"{spec.name} must hold one engine's spec: write {_EXAMPLE} in it.")
    return written


def _check(spec: Spec, given: dict[str, Any]) -> None:
    if not isinstance(given.get("command"), str):
        raise InputError(f"{spec.name} needs a command, as text: write {_EXAMPLE}.")
    if not isinstance(given.get("files", ""), str):
        raise InputError(f'{spec.name}: files must be text: write files="*.bin data".')
    if not isinstance(given.get("log"), str | bool | None):
        raise InputError(f"{spec.name}: log must be a file, or True: write log=engine.log.")
    for name, value in given.items():
        is_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
        is_text = isinstance(value, str) and (value.isprintable() or name == "command")
        if not (is_number or is_text or name == "log"):
            raise InputError(
                f"{spec.name}: {name} cannot be {value!r}: give a number, True, False, "
                "or text on one line."
            )


def _log_file(path: Path) -> Path:
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"Cannot write the log {path}: give a file in a folder that exists.")
    return path.absolute()
