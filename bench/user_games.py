"""Games that users' files add: `nim.py`, or `nim.py:Nim`."""

from __future__ import annotations

from pathlib import Path

from ..kernels.custom.game import CustomGame, blamed_on, load_rules
from ..kernels.custom.rules import Rules
from ..reports.manifest import Entry
from .catalog import configure
from .spec import Spec


def find_rules(spec: Spec) -> type[Rules]:
    return load_rules(*_file_and_class(spec))


def make_user_game(spec: Spec) -> CustomGame:
    source, _ = _file_and_class(spec)
    with blamed_on(source):
        return CustomGame.of(source, configure(find_rules(spec), spec))


def restore_user_game(entry: Entry, folder: Path) -> CustomGame:
    name = f"{entry.inputs['source']}:{entry.name.rpartition(':')[2]}"
    arguments = {key: value for key, value in entry.parameters.items() if key != "source"}
    return make_user_game(Spec(name, arguments, folder=folder))


def _file_and_class(spec: Spec) -> tuple[Path, str | None]:
    stem, colon, name = spec.name.rpartition(".py:")
    file = f"{stem}.py" if colon else spec.name
    return spec.folder / Path(file).expanduser(), name if colon else None
