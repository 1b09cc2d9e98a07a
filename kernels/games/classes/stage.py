"""Where a plain class's code runs: with the deal's dice, in silence, and with its faults told."""

import io
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from ...errors import GameFault, InputError
from ...user_code import users_traceback
from ..objects.luck import Luck
from ..user_files.game_file import Code, GameFile, at_home
from .copying import quick_copy
from .dice import Dice, one_at_a_time
from .generators import generators_among, reached, reseed
from .members import Members

_IMPORTED = re.compile(r"(?:^|[;:])\s*(?:from\s+(\w+)|import\s+([\w., ]+))", re.MULTILINE)
_CHANCE = re.compile(r"random|secrets|statistics|importlib|__import__")


class _Silence(io.StringIO):
    """A search would print a game's messages thousands of times, and nobody is there to type."""

    def write(self, text: str) -> int:
        return len(text)


_SILENCE = _Silence()


class Stage:
    """One for each game in each process."""

    def __init__(self, file: GameFile, code: Code, title: str) -> None:
        self.title, self._file = title, file
        self.code = {name: path.absolute() for name, path in code.items()}
        self.stays_home = True  # its code needs its own folder, not only when it loads
        self.shifts_seeds = False  # see `Dice.take_over`
        self.dice = dice_for(code, file)
        own = [module.__name__ for module in file.modules]
        names = (item for module in file.modules for item in vars(module).items())
        # What belongs to the modules and classes is the same in every game, so no copy has its own.
        self._shared = reached((v for k, v in names if not k.startswith("__")), {}, own)
        self._kept = generators_among(self._shared)

    def running(self, luck: Luck, game: Any = None) -> AbstractContextManager[None]:
        return _Running(self, luck, game)

    def generators_in(self, game: Any) -> list[Any]:
        """Beyond those of its modules and classes."""
        return generators_among(reached([game], self._shared)) if self.dice else []

    def copy_of(self, game: Any, members: Members, new_seed: Callable[[int], int] | None) -> Any:
        """With `new_seed`, its generators start afresh: `clone` may have copied or shared them."""
        if not members.has_clone:
            copy = quick_copy(game, self._shared)
        elif not isinstance(copy := members.kind.clone(game), members.kind) or copy is game:  # type: ignore[attr-defined]
            raise members.bad("clone", copy, "return a new game")
        if new_seed:
            for generator in self.generators_in(copy):
                reseed(generator, new_seed(64))
        return copy

    def enter(self, luck: Luck, game: Any) -> list[Callable[[], Any]]:
        """Gives what undoes it."""
        undo: list[Callable[[], Any]] = []
        if self.stays_home:
            (home := at_home(self.code, self._file.neighbours)).__enter__()
            undo.append(lambda: home.__exit__(None, None, None))
        if self.dice:
            kept = [*self._kept, *self.generators_in(game)]
            undo.append(self.dice.take_over(luck, kept, self.shifts_seeds and game is None))
        return undo

    def fault(self, error: BaseException) -> InputError:
        frames = users_traceback(error).stack
        libraries = "site-packages", sys.base_prefix + "/lib", sys.base_prefix + "\\Lib", "<"
        own = [f for f in frames if not any(each in f.filename for each in libraries)]
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200].rstrip(":")
        if not own:
            return GameFault(f"{self.title} failed in play ({cause}): mend the game.")
        place = f"{Path(own[-1].filename).name} line {own[-1].lineno}"
        fix = "take moves through play(move)" if isinstance(error, EOFError) else "mend the game"
        return GameFault(f"{place}: {own[-1].name} failed ({cause}): {fix}.")


class _Running:
    def __init__(self, stage: Stage, luck: Luck, game: Any) -> None:
        self._stage, self._luck, self._game = stage, luck, game

    def __enter__(self) -> None:
        one_at_a_time.acquire()
        try:
            self._undo = self._stage.enter(self._luck, self._game)
        except BaseException:
            one_at_a_time.release()
            raise
        self._streams, sys.stdin, sys.stdout = (sys.stdin, sys.stdout), _SILENCE, _SILENCE

    def __exit__(self, kind: Any, error: BaseException | None, trace: Any) -> None:
        sys.stdin, sys.stdout = self._streams
        try:
            for undo in reversed(self._undo):
                undo()
        finally:
            one_at_a_time.release()
        if isinstance(error, Exception | SystemExit) and not isinstance(error, InputError):
            raise self._stage.fault(error) from None


def dice_for(code: Code, file: GameFile | None = None) -> Dice | None:
    """None for code that cannot draw: taking over the generators costs more than most moves."""
    scripts = {name: path for name, path in code.items() if name.endswith(".py")}
    text = "\n".join(path.read_text("utf-8", "replace") for path in scripts.values())
    imported = {
        name.split()[0].partition(".")[0]
        for found in _IMPORTED.findall(text)
        for name in "".join(found).split(",")
        if name.strip()
    }
    own = {part for name in scripts for part in name.removesuffix(".py").split("/")}
    libraries = imported - own - sys.stdlib_module_names
    if not (libraries - {"numpy"} or _CHANCE.search(text)):
        return None
    return Dice(file.modules if file else (), uses_numpy=bool(libraries))
