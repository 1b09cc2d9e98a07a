"""Where a command finds the files that bots' names stand for, today's and the stored ones."""

import os
from pathlib import Path

from ...kernels.parameters import user_path
from ...reports.folder.manifest import file_of
from ..planning.experiment import Experiment


class Places:
    def __init__(self, experiment: Experiment, names: set[str], renamed: dict[str, str]) -> None:
        """`names` are those of the bots, files and folders that planning met.

        `renamed` has the new name of each stored bot that is now reached by another path.
        """
        specs = [
            spec
            for contest in experiment.contests
            for spec in (*contest.strategies, *contest.against)
            if not is_pickled(spec.name)
        ]
        self._base = specs[0].folder if specs else Path()
        self._known: dict[str, Path] = {}
        self._aliases: dict[Path, Path] = {}  # a folder of bots: where it was, and where it is
        met = {place for name in names for place in (self.of(name), *self.of(name).parents)}
        whole = {spec.name for spec in specs if spec.name == file_of(spec.name)}
        self._searched = {self.of(name) for name in whole} & met
        aliases = {}
        for old, new in renamed.items():
            for folder in self._searched.intersection(self.of(new).parents):
                inside = self.of(new).relative_to(folder).parts
                was = Path(*self.of(old).parts[: -len(inside)])
                if was.joinpath(*inside) == self.of(old) and not was.exists():
                    aliases[was] = folder
        self._aliases, self._known = aliases, {}

    def of(self, name: str) -> Path:
        """The file or folder of a bot or an entrant."""
        if name not in self._known:
            path = self._base / user_path(file_of(name))
            path = Path(os.path.abspath(path))  # noqa: PTH100  (two links to one file are two bots)
            moved = next((each for each in path.parents if each in self._aliases), None)
            self._known[name] = self._aliases[moved] / path.relative_to(moved) if moved else path
        return self._known[name]

    def bot(self, name: str) -> tuple[Path, str]:
        """Equal for one bot, by whichever path."""
        return self.of(name), name.removeprefix(file_of(name))

    def is_searched(self, name: str) -> bool:
        """Whether the command asks for every bot in that file or folder."""
        return not self._searched.isdisjoint((self.of(name), *self.of(name).parents))


def is_pickled(name: str) -> bool:
    return file_of(name).endswith(".pickle")
