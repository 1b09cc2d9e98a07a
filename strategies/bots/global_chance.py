"""Seeds the global generators that bots draw from."""

import random
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from .sources import imported_names


class GlobalChance:
    """Seeding costs as much as a quick bot's whole game, so it is done only where it can matter."""

    def __init__(self, files: Iterable[Path]) -> None:
        imported = set[str]()
        for path in files:
            imported |= {"anything"} if path.suffix == ".pickle" else imported_names(path)
        self._numpy = bool(imported - sys.stdlib_module_names or imported & {"importlib", "pickle"})
        self._python = self._numpy or bool(imported & {"random", "statistics"})
        self._latest = -1

    def seed(self, seed: int, game: int) -> None:
        """Once for a game, however many bots play it."""
        if self._python and game != self._latest:
            self._latest = game
            seed_global_chance(seed << 64 | game, self._numpy)
            if torch := sys.modules.get("torch"):
                torch.manual_seed(int(np.random.randint(2**31)))


def seed_global_chance(seed: int, with_numpy: bool = True) -> None:
    random.seed(seed)
    if with_numpy:
        np.random.seed(random.getrandbits(32))
